"""What the model said: stored, pinned to its revision, looked up, and screened for the gallery."""
