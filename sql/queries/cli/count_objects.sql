SELECT (SELECT count(*) FROM information_schema.tables)
    + (SELECT count(*) FROM duckdb_functions() WHERE NOT internal)
