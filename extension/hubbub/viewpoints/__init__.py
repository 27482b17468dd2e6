"""The stored chain of an entity's viewpoints."""
