SELECT
    CASE WHEN c.database_name = $mysql THEN $mysql ELSE c.schema_name END AS schema_name,
    c.table_name,
    t.table_oid IS NULL AS is_view,
    t.estimated_size AS table_rows,
    coalesce(t.comment, v.comment, '') AS table_comment,
    c.column_name,
    c.column_index AS position,
    coalesce(c.data_type, 'VARCHAR') AS type,
    c.is_nullable,
    coalesce(c.comment, '') AS comment
FROM duckdb_columns() AS c
LEFT JOIN duckdb_tables() AS t USING (table_oid)
LEFT JOIN duckdb_views() AS v ON v.view_oid = c.table_oid
WHERE NOT c.internal AND CASE
    WHEN c.database_name = $mysql THEN c.schema_name = 'main'
    ELSE c.database_name = current_database()
        AND c.schema_name <> 'hubbub_internal'
        AND (NOT starts_with(lower(c.table_name), 'hubbub_') OR c.table_name = 'hubbub_runs')
END
