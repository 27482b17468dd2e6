-- Every table, view and macro in schema main.
SELECT DISTINCT is_macro, lower(name) AS name, comment
FROM (
    SELECT false AS is_macro, database_name, schema_name, table_name AS name, comment FROM duckdb_tables()
    UNION ALL
    SELECT false, database_name, schema_name, view_name, comment FROM duckdb_views() WHERE NOT internal
    UNION ALL
    SELECT true, database_name, schema_name, function_name, comment FROM duckdb_functions() WHERE NOT internal
)
WHERE database_name = current_database() AND schema_name = 'main'
