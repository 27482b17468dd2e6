"""The stored chain of an entity's viewpoints, and the summaries along it."""
