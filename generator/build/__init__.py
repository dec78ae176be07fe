"""From a site's source to its gallery. `pipeline.py` shows the whole way on one screen."""
