"""Exports from stored results: prints, posters, labels, variations, plotter files and films."""
