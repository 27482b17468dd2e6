"""Hubbub's version. Aspects stored by another version are computed again when asked for."""

__version__ = "0.3.0"
