-- A well-formed UTF-8 table. Strict: DuckDB's lenient mode drops cells and quotes in silence.
SELECT *, NULL::VARCHAR AS raw, NULL::VARCHAR AS fault
FROM read_csv(
    $path,
    columns = $columns,
    delim = $separator,
    header = $header,
    compression = $compression,
    quote = '"',
    escape = '"',
    strict_mode = true,
    auto_detect = false,
    hive_partitioning = false
)
