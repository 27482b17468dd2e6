"""Hubbub's version. Results stored by another version are computed again when asked for."""

__version__ = "0.2.0"
