"""From raw text to tagged tokens, languages, near-duplicate groups and sentiment."""
