SELECT json::VARCHAR AS raw, NULL::VARCHAR AS fault
FROM read_ndjson_objects($path, compression = $compression, hive_partitioning = false)
