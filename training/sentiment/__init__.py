"""Training the sentiment model."""
