-- Hubbub's tables that have the columns of a result.
SELECT schema_name, table_name
FROM duckdb_columns()
SEMI JOIN duckdb_tables() USING (table_oid)
WHERE database_name = current_database()
    AND (
        schema_name = 'hubbub_internal'
        OR schema_name = 'main' AND table_name IN (SELECT name FROM hubbub_internal.objects WHERE NOT is_macro)
    )
    AND column_name IN ('entity', 'period_start', 'period_end')
GROUP BY ALL
HAVING count(*) = 3
ORDER BY ALL
