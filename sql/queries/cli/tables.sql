-- The tables and views that a user would query, Hubbub's and their own.
SELECT name, coalesce(comment, '') AS description
FROM (
    SELECT database_name, schema_name, table_name AS name, comment FROM duckdb_tables()
    UNION ALL
    SELECT database_name, schema_name, view_name, comment FROM duckdb_views() WHERE NOT internal
)
WHERE database_name = current_database() AND schema_name = 'main'
ORDER BY name
