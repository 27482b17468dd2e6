"""The stored chain of an entity's viewpoints, which two procedures build on."""
