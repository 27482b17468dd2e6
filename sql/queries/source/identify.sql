SELECT schema_name, name, is_table, oid
FROM (
    SELECT database_name, schema_name, table_name AS name, true AS is_table, table_oid AS oid FROM duckdb_tables()
    UNION ALL
    SELECT database_name, schema_name, view_name, false, view_oid FROM duckdb_views()
)
WHERE database_name = current_database()
    AND schema_name || '.' || lower(name) IN ('hubbub_internal.chosen_tweets', 'main.tweets')
ORDER BY schema_name = 'main'
