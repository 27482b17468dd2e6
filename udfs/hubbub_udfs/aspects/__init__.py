"""Aspect discovery (Das and Kannan, 2014)."""
