SELECT column_name AS "column", data_type AS type, coalesce(comment, '') AS description
FROM duckdb_columns()
WHERE database_name = current_database() AND schema_name = 'main' AND lower(table_name) = lower($name)
ORDER BY column_index
