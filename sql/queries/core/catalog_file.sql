SELECT path, readonly FROM duckdb_databases() WHERE database_name = current_database()
