"""Geometry and statistics of the embedding space, in numpy and scipy."""
