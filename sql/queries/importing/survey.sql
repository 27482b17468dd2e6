-- What each file's records show about its times and its ids.
WITH clues AS (
    SELECT
        *,
        rowid AS row,
        hubbub_seconds_to_id(number, created_at) AS gap,
        CASE WHEN NOT is_utc THEN hubbub_zone_offset(gap) END AS zone_offset,
        CASE
            WHEN written_time IS NULL OR reason IS NOT NULL THEN NULL
            WHEN day(created_at) > 12 THEN day(created_at)::VARCHAR
        END AS late_day
    FROM hubbub_staged
)

SELECT
    file,
    min(row) AS first_row,
    count(*) - hubbub_count(reason = 'blank') AS records,
    count(reason) AS faulty,
    count(created_at) AS timed,
    hubbub_count(written_time IS NOT NULL AND reason IS NULL AND created_at IS NULL) AS unread,
    hubbub_count(written_time IS NOT NULL AND created_at IS NOT NULL) AS guessed,
    count(late_day) AS late_in_month,
    hubbub_count(prefix(written_time, late_day)) AS day_first,
    hubbub_count(NOT is_utc) AS local,
    hubbub_count(abs(gap - zone_offset) <= 61 AND abs(zone_offset) <= 14 * 3600) AS confirmed,
    hubbub_count(zone_offset <> 0) AS shifted,
    hubbub_count(abs(gap) > 2 * 86400) AS contradicted,
    hubbub_count(created_at NOT BETWEEN '1970-01-01' AND '2200-01-01') AS implausible,
    hubbub_count(
        number IS NULL AND reason IS NULL AND (id IS NULL OR hubbub_has_exponent(id))
    ) AS nameless,
    hubbub_count(number >= 1_000_000_000_000_000) AS long_ids,
    -- Spreadsheets keep 15 digits, and floating-point numbers 53 bits, which print as 17 digits.
    hubbub_count(
        number >= 1_000_000_000_000_000 AND number % CASE
            WHEN number >= 1_000_000_000_000_000_000 THEN 100
            ELSE 10
        END = 0
    ) AS ending_in_zeros,
    hubbub_count(
        number > 9_007_199_254_740_992 AND try_cast(number::DOUBLE AS BIGINT) = number
    ) AS floating
FROM clues
GROUP BY file
ORDER BY file;
