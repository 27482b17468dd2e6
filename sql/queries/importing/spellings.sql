-- The distinct ways in which the times not yet read are written, apart from the time of day.
SELECT file, hubbub_spelling(written_time) AS spelling, min(written_time) AS example
FROM hubbub_staged
WHERE reason IS NULL AND strlen(written_time) <= 80
GROUP BY ALL
ORDER BY ALL;
