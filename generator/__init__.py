"""Noken: art and reports about a language model's embedding space."""

__version__ = "0.2.0"
