"""What people say about a brand, person or event, in DuckDB."""
