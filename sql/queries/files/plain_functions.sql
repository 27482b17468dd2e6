-- Functions whose value depends on their arguments and the time zone alone, and macros that use no others.
WITH others AS (
    SELECT function_name
    FROM duckdb_functions()
    WHERE function_type IN ('aggregate', 'window', 'scalar')
    GROUP BY function_name
    HAVING NOT bool_or(function_type = 'scalar' AND stability = 'CONSISTENT')
)
SELECT function_name
FROM duckdb_functions()
WHERE function_type IN ('scalar', 'macro')
    AND NOT list_has_any(
        regexp_extract_all(coalesce(macro_definition, ''), '(\w+)"?\(', 1),
        (SELECT list(function_name) FROM others)
    )
EXCEPT
FROM others
