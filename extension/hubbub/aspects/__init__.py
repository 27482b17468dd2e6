"""The stages of aspect discovery that touch the database."""
