-- What Tab completes.
SELECT lower(unnest([table_name, column_name])) AS name
FROM duckdb_columns()
WHERE NOT internal AND database_name = current_database() AND schema_name = 'main'
UNION
SELECT lower(function_name)
FROM duckdb_functions()
WHERE NOT internal AND database_name = current_database() AND schema_name = 'main'
ORDER BY name
