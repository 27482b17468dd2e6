"""Saying which tweets there are, and which of them make up an entity."""
