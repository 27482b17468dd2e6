-- Lines as text, so that each is parsed only once.
SELECT raw, NULL::VARCHAR AS fault
FROM read_csv(
    $path,
    columns = {'raw': 'VARCHAR'},
    delim = chr(1),
    compression = $compression,
    header = false,
    quote = '',
    escape = '',
    auto_detect = false,
    hive_partitioning = false
)
WHERE CASE WHEN raw >= '!' THEN true ELSE trim(raw, e' \t') <> '' END
