"""How large an export's parts may be. Each limit is far above real use (docs/limits.md)."""

# X allows 25,000 characters in a post, of at most four bytes each.
MAX_TEXT_BYTES = 100_000
# One row of a delimited file. DuckDB's own reader stops at the same size.
MAX_ROW_CHARACTERS = 2_000_000
# A table's columns, or a JSON file's top-level keys. Brandwatch's, the widest, are a few hundred.
MAX_COLUMNS = 1_000
# One JSON value outside a top-level array: a page of tweets, or a whole Mastodon outbox.
MAX_JSON_CHARACTERS = 250_000_000
