"""Finding names in tweets, and comparing the Wikipedia articles that they stand for."""
