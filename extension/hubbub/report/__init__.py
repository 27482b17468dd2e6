"""A picture of what people say about an entity, as one HTML file that works offline."""

from hubbub.report.page import render

__all__ = ["render"]
