"""Noken: art and reports about a language model's embedding space."""

__version__ = "0.1.0"
