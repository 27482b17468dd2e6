-- Hubbub's tables and views that are gone, and whether something else now has their name.
SELECT ours.name, present.name IS NOT NULL
FROM hubbub_internal.objects AS ours
LEFT JOIN (
    SELECT database_name, schema_name, table_name AS name, comment FROM duckdb_tables()
    UNION ALL
    SELECT database_name, schema_name, view_name, comment FROM duckdb_views()
) AS present
    ON lower(present.name) = ours.name AND database_name = current_database() AND schema_name = 'main'
WHERE NOT ours.is_macro AND (present.name IS NULL OR present.comment IS DISTINCT FROM ours.comment)
