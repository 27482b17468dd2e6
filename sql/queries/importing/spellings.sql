-- The distinct ways in which the times not yet read are written, apart from the time of day.
SELECT
    file,
    hubbub_spelling(written_time) AS spelling,
    min(written_time) AS example,
    epoch_ms(min(hubbub_seconds_in_id(number)) * 1000)::DATE AS day_in_id
FROM hubbub_staged
WHERE reason IS NULL AND strlen(written_time) <= 80
GROUP BY ALL
ORDER BY ALL;
