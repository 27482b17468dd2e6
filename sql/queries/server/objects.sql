-- Every table, view and macro that a client could name, and the views that use_tweets made.
-- Replacing one of Hubbub's objects clears its comment, after which it counts as the owner's.
WITH everything AS (
    SELECT 'table' AS kind, database_name, schema_name, table_name AS name, [] AS parameters,
        NULL AS sql, comment
    FROM duckdb_tables()
    UNION ALL
    SELECT 'view', database_name, schema_name, view_name, [], sql, comment
    FROM duckdb_views()
    WHERE NOT internal
    UNION ALL
    SELECT function_type, database_name, schema_name, function_name, parameters, macro_definition,
        comment
    FROM duckdb_functions()
    WHERE NOT internal AND function_type IN ('macro', 'table_macro')
)
SELECT
    e.kind,
    CASE WHEN e.database_name = $mysql THEN $mysql ELSE lower(e.schema_name) END,
    lower(e.name),
    [lower(parameter) FOR parameter IN e.parameters],
    e.sql,
    e.database_name = $mysql OR EXISTS (
        FROM hubbub_internal.objects AS o
        WHERE e.schema_name = 'main'
            AND o.name = lower(e.name)
            AND o.is_macro = (e.kind LIKE '%macro')
            AND o.comment = e.comment
    )
FROM everything AS e
WHERE CASE
    WHEN e.database_name = $mysql THEN e.schema_name = 'main'
    WHEN e.database_name <> current_database() THEN false
    WHEN e.schema_name = 'hubbub_internal' THEN e.kind = 'view'
    ELSE NOT starts_with(lower(e.name), 'hubbub_') OR e.name = 'hubbub_runs'
END
