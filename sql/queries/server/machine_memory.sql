-- DuckDB's default limit is 80% of the memory of the machine, or of its container.
SELECT parse_formatted_bytes(current_setting('memory_limit')) / 0.8
