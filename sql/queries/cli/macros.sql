SELECT DISTINCT
    function_name AS name,
    CASE
        WHEN function_type = 'macro' THEN 'function'
        WHEN contains(macro_definition, 'hubbub_internal."call"(') THEN 'procedure'
        ELSE 'table function'
    END AS kind,
    coalesce(comment, '') AS description
FROM duckdb_functions()
WHERE NOT internal AND database_name = current_database() AND schema_name = 'main'
    AND NOT starts_with(function_name, 'hubbub_')
ORDER BY name
