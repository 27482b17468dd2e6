-- Each JSON record is parsed once, for the paths that its layout needs.
SELECT *, json_extract_string(CASE WHEN fault IS NULL THEN raw END, [{paths}]) AS cells
FROM (
{lines}
)
