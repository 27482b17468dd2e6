INSERT INTO hubbub_internal.wikipedia_topics FROM read_parquet($topics) ORDER BY title
