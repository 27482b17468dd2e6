"""The stored summaries along a chain of viewpoints."""
