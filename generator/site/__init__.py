"""Pages, search, and the output folder."""
