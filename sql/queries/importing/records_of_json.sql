-- Each JSON record is parsed once, for the paths that its layout needs.
SELECT raw, cells, coalesce(fault, CASE WHEN cells IS NULL THEN 'not valid JSON' END) AS fault
FROM (
    SELECT *, try(json_extract_string(raw, [{paths}])) AS cells
    FROM (
{lines}
    )
)
