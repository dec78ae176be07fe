"""Reads and validates a site's source folder."""
