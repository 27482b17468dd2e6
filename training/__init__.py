"""Scripts that rebuild the shipped weights and tables."""
