SELECT
    readonly,
    EXISTS (
        FROM duckdb_schemas()
        WHERE database_name = current_database() AND lower(schema_name) = 'hubbub_internal'
    ),
    EXISTS (
        FROM duckdb_tables()
        WHERE database_name = current_database() AND schema_name = 'hubbub_internal' AND table_name = 'format'
    )
FROM duckdb_databases()
WHERE database_name = current_database()
