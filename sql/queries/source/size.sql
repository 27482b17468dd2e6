-- The rowid that the table's next row will get.
SELECT estimated_size FROM duckdb_tables() WHERE database_name = current_database() AND table_oid = $oid
