SELECT {column}::VARCHAR FROM hubbub_staged WHERE {column} IS DISTINCT FROM {back} LIMIT 1;
