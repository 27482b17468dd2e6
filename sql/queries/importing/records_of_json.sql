-- Each JSON record is parsed once, for the paths that its layout needs.
SELECT raw, cells, coalesce(fault, CASE WHEN cells IS NULL THEN 'not valid JSON' END) AS fault
FROM (
    SELECT
        *,
        coalesce(
            try(json_extract_string(raw, [{paths}])),
            try(json_extract_string(hubbub_whole_characters(raw), [{paths}]))
        ) AS cells
    FROM (
{lines}
    )
)
