-- What a name in a view may stand for: a view's SQL, or NULL for a table.
SELECT sql
FROM (
    SELECT database_name, schema_name, table_name AS name, NULL AS sql FROM duckdb_tables()
    UNION ALL
    SELECT database_name, schema_name, view_name, sql FROM duckdb_views() WHERE NOT internal
)
WHERE lower(name) = lower($name)
    AND list_has_all(
        [lower(database_name), lower(schema_name)],
        list_transform(CAST($qualifiers AS VARCHAR[]), lambda part: lower(part))
    )
