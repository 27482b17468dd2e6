"""A call of a procedure and what it leaves: stored results, its run, and its notes."""
