-- MySQL's functions that DuckDB lacks or gives another meaning, and that sqlglot leaves alone.
-- A client's NAME(...) becomes mysql_name(...).

-- Sunday is 1.
CREATE MACRO hubbub_server.mysql_dayofweek(moment) AS dayofweek(CAST(moment AS DATE)) + 1;

-- Monday is 0.
CREATE MACRO hubbub_server.mysql_weekday(moment) AS isodow(CAST(moment AS DATE)) - 1;

CREATE MACRO hubbub_server.served.sunday_before(moment) AS
CAST(moment AS DATE) - CAST(dayofweek(CAST(moment AS DATE)) AS INTEGER);

-- Modes 0 and 2 count weeks from the first Sunday; 1 and 3 are ISO weeks. Modes 0 and 1 never
-- name a week of another year.
CREATE MACRO hubbub_server.mysql_week(moment, mode := 0) AS
CAST(
    CASE mode
        WHEN 0 THEN CAST(strftime(CAST(moment AS DATE), '%U') AS INTEGER)
        WHEN 1 THEN (dayofyear(CAST(moment AS DATE)) - isodow(CAST(moment AS DATE)) + 10) // 7
        WHEN 2 THEN CAST(strftime(hubbub_server.served.sunday_before(moment), '%U') AS INTEGER)
        WHEN 3 THEN week(CAST(moment AS DATE))
        ELSE error('WEEK has modes 0 to 3 here.')
    END AS INTEGER
);

CREATE MACRO hubbub_server.mysql_yearweek(moment, mode := 0) AS
CASE
    WHEN mode IN (0, 2) THEN CAST(strftime(hubbub_server.served.sunday_before(moment), '%Y%U') AS INTEGER)
    WHEN mode IN (1, 3) THEN yearweek(CAST(moment AS DATE))
    ELSE error('YEARWEEK has modes 0 to 3 here.')
END;

CREATE MACRO hubbub_server.mysql_datediff
    (later, earlier) AS CAST(later AS DATE) - CAST(earlier AS DATE),
    (part, earlier, later) AS date_diff(part, earlier, later);

CREATE MACRO hubbub_server.mysql_adddate
    (moment, span INTERVAL) AS CAST(moment AS TIMESTAMP) + span,
    (moment, days BIGINT) AS CAST(moment AS TIMESTAMP) + to_days(days);

CREATE MACRO hubbub_server.mysql_subdate(moment, span) AS hubbub_server.mysql_adddate(moment, -span);

CREATE MACRO hubbub_server.mysql_makedate(year, day) AS make_date(year, 1, 1) + CAST(day - 1 AS INTEGER);

-- MySQL counts 1970-01-01 as day 719,528.
CREATE MACRO hubbub_server.mysql_to_days(moment) AS CAST(moment AS DATE) - DATE '1970-01-01' + 719528;

CREATE MACRO hubbub_server.mysql_from_days(days) AS DATE '1970-01-01' + CAST(days - 719528 AS INTEGER);

CREATE MACRO hubbub_server.mysql_unix_timestamp(moment := now()) AS
CAST(floor(epoch(CAST(moment AS TIMESTAMP))) AS BIGINT);

CREATE MACRO hubbub_server.mysql_from_unixtime(seconds) AS CAST(to_timestamp(seconds) AS TIMESTAMP);

CREATE MACRO hubbub_server.mysql_now(digits := 0) AS CAST(now() AS TIMESTAMP);

CREATE MACRO hubbub_server.mysql_utc_timestamp(digits := 0) AS CAST(now() AS TIMESTAMP);

CREATE MACRO hubbub_server.mysql_current_timestamp(digits := 0) AS CAST(now() AS TIMESTAMP);

CREATE MACRO hubbub_server.served.is_offset(zone) AS zone[1] IN ('+', '-');

CREATE MACRO hubbub_server.served.zone_name(zone) AS
CASE WHEN hubbub_server.served.is_offset(zone) OR zone = 'SYSTEM' THEN 'UTC' ELSE zone END;

CREATE MACRO hubbub_server.served.zone_offset(zone) AS
CAST(CASE WHEN hubbub_server.served.is_offset(zone) THEN ltrim(zone, '+') ELSE '00:00' END AS INTERVAL);

-- A zone is a name, or an offset such as '+05:30'.
CREATE MACRO hubbub_server.mysql_convert_tz(moment, source, target) AS
timezone(
    hubbub_server.served.zone_name(target),
    timezone(hubbub_server.served.zone_name(source), CAST(moment AS TIMESTAMP))
) - hubbub_server.served.zone_offset(source) + hubbub_server.served.zone_offset(target);

CREATE MACRO hubbub_server.mysql_time(moment) AS CAST(moment AS TIME);

CREATE MACRO hubbub_server.mysql_log(x) AS ln(x), (base, x) AS log(base, x);

CREATE MACRO hubbub_server.mysql_substring_index(text, delimiter, n) AS
array_to_string(
    CASE WHEN n < 0 THEN split(text, delimiter)[n:] ELSE split(text, delimiter)[:n] END, delimiter
)
