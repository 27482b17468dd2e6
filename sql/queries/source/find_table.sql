-- As in SQL, the first of two parts is a schema, or else an attached database.
SELECT nullif(database_name, current_database()), schema_name, name
FROM (
    SELECT database_name, schema_name, table_name AS name FROM duckdb_tables() WHERE NOT temporary
    UNION ALL
    SELECT database_name, schema_name, view_name FROM duckdb_views() WHERE NOT temporary AND NOT internal
)
WHERE lower(name) = lower($name)
    AND schema_name <> 'hubbub_internal'
    AND (
        lower(database_name) = lower(coalesce($catalog, current_database()))
        AND lower(schema_name) = lower(coalesce($schema, 'main'))
        OR $catalog IS NULL AND lower(database_name) = lower($schema) AND schema_name = 'main'
    )
ORDER BY database_name <> current_database()
