SELECT DISTINCT lower(function_name), starts_with(function_type, 'table')
FROM duckdb_functions()
WHERE database_name = 'system' AND function_type <> 'pragma'
