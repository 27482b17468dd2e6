-- What each file's records show about its times and its ids.
WITH clues AS (
    SELECT
        *,
        hubbub_seconds_to_id(number, created_at) AS gap,
        CASE WHEN abs(gap) <= 14 * 3600 + 61 THEN hubbub_zone_offset(gap) END AS zone_offset,
        CASE
            WHEN written_time IS NULL OR reason IS NOT NULL THEN NULL
            WHEN day(created_at) > 12 THEN day(created_at)::VARCHAR
        END AS late_day
    FROM hubbub_staged
),

counts AS (
    SELECT
        file,
        count(*) AS records,
        count(reason) AS faulty,
        count(created_at) AS timed,
        hubbub_count(written_time IS NOT NULL AND reason IS NULL AND created_at IS NULL) AS unread,
        hubbub_count(written_time IS NOT NULL AND created_at IS NOT NULL) AS guessed,
        count(late_day) AS late_in_month,
        hubbub_count(prefix(written_time, late_day)) AS day_first,
        hubbub_count(NOT is_utc) AS local,
        hubbub_count(abs(gap - zone_offset) <= 61) AS confirmed,
        hubbub_count(zone_offset <> 0) AS shifted,
        hubbub_count(abs(gap) <= 2 * 86400) AS near,
        hubbub_count(created_at NOT BETWEEN '1970-01-01' AND '2200-01-01') AS implausible,
        hubbub_count(
            number IS NULL AND reason IS NULL AND (id IS NULL OR hubbub_has_exponent(id))
        ) AS nameless,
        hubbub_count(number >= 1e15::BIGINT) AS long_ids,
        -- Spreadsheets keep 15 digits, and floating-point numbers 53 bits, which print as 17 digits.
        hubbub_count(
            number >= 1e15::BIGINT AND number % if(number >= 1e18::BIGINT, 100, 10) = 0
        ) AS ending_in_zeros,
        hubbub_count(number > 1::BIGINT << 53 AND try_cast(number::DOUBLE AS BIGINT) = number) AS floating
    FROM clues
    GROUP BY file
)

SELECT
    file,
    faulty > 0 AS has_faults,
    -- Guesses hold if some days are past the 12th, and all on the same side of the month. Rejected
    -- records have guesses too, which must not tip what the ids are taken to tell.
    unread = 0 AND (
        guessed = 0
        OR late_in_month > 0 AND day_first IN (0, late_in_month) AND implausible = 0
        AND least(abs(confirmed - 0.9 * timed), abs(2 * near - timed)) >= 2 * faulty
    ) AS dates_are_read,
    day_first > 0 AS is_day_first,
    local > 0 AS has_local_times,
    -- Nearly all times are those inside the tweets' ids, but for a zone's offset.
    confirmed > 0.9 * timed AS ids_tell_zone,
    shifted > 0 AS ids_disagree,
    timed < records OR implausible > 0 AS has_gaps,
    timed > 0 AS has_times,
    2 * near > timed AS ids_hold_times,
    nameless > 0 AS lacks_ids,
    -- A fifth of true ids end in a zero, and about half fit a float, but never all of many.
    greatest(ending_in_zeros, floating) > 0.95 * long_ids AS ids_are_rounded
FROM counts;
