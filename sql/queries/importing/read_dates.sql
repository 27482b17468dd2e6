UPDATE hubbub_staged
SET created_at = NULL, is_utc = true
WHERE written_time IS NOT NULL AND created_at IS NOT NULL;  -- Guesses count no longer.

-- Put each written time of day on the date that its spelling was found to mean.
UPDATE hubbub_staged
SET created_at = times.created_at, is_utc = times.is_utc, written_time = NULL
FROM (
    WITH clocks AS (
        SELECT
            rowid AS row,
            file,
            hubbub_spelling(written_time) AS spelling,
            regexp_extract(written_time, hubbub_clock_pattern(), ['hour', 'minute', 'second']) AS clock,
            coalesce(try_cast(clock['hour'] AS INTEGER), 0) AS hours,
            coalesce(try_cast(clock['minute'] AS INTEGER), 0) AS minutes,
            coalesce(try_cast(replace(clock['second'], ',', '.') AS DOUBLE), 0) AS seconds
        FROM hubbub_staged
        WHERE written_time IS NOT NULL
    )

    SELECT
        row,
        day::DATE
        + to_hours(CASE meridiem WHEN 'a' THEN hours % 12 WHEN 'p' THEN hours % 12 + 12 ELSE hours END)
        + to_minutes(minutes - coalesce(offset_minutes, 0))
        + to_seconds(seconds) AS created_at,
        offset_minutes IS NOT NULL AS is_utc
    FROM clocks
    JOIN hubbub_dates USING (file, spelling)
    WHERE hours < 24 AND minutes < 60 AND seconds < 61
) AS times
WHERE hubbub_staged.rowid = times.row;
