-- What the translation of MySQL's functions of dates calls. Arguments arrive converted, and a time
-- is its microseconds.

CREATE MACRO hubbub_server.mysql_is_date(text) AS
regexp_full_match(text, ' *\d{4}[-/.]\d\d?[-/.]\d\d? *|\d{8}');

-- MySQL reads many more forms, so only text without a leading digit is surely no date.
CREATE MACRO hubbub_server.mysql_text_moment(text) AS
CASE
    WHEN regexp_full_match(text, '[1-9]\d{3}-\d\d?-\d\d?([ T]([01]?\d|2[0-3]):\d\d?(:\d\d?(\.\d{1,6})?)?)?')
        THEN TRY_CAST(text AS TIMESTAMP)
    WHEN regexp_matches(text, '^\s*\d')
        THEN error('Incorrect date. Write it as ''2013-03-05 10:20:30'', or use STR_TO_DATE.')
END;

-- Against a DATE, MySQL keeps or drops the time in computed text according to its plan.
CREATE MACRO hubbub_server.mysql_compared_moment(text, with_date) AS
CASE
    WHEN with_date AND regexp_matches(text, '[ T].*[1-9]')
        THEN error('Comparing a DATE with computed text that has a time is not supported. Use CAST.')
    WHEN text IS NOT NULL THEN coalesce(
        hubbub_server.mysql_text_moment(text), error('Text that is compared with a date must be one.')
    )
END;

CREATE MACRO hubbub_server.mysql_text_time(text) AS
CASE
    WHEN regexp_full_match(text, '-?[0-7]?\d\d?:[0-5]?\d(:[0-5]?\d(\.\d{1,6})?)?')
        THEN epoch_us(CAST(text AS INTERVAL))
    WHEN regexp_full_match(text, '\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d{1,6})?')
        THEN epoch_us(CAST(TRY_CAST(text AS TIMESTAMP) AS TIME))
    WHEN text IS NOT NULL THEN error('Incorrect time. Write it as ''10:20:30''.')
END;

CREATE MACRO hubbub_server.mysql_time_text(time) AS
if(time < 0, '-', '')
|| printf('%02d', abs(time) // 3600000000)
|| strftime(make_timestamp(abs(time)), ':%M:%S.%f');

-- A TIME reaches 838:59:59.
CREATE MACRO hubbub_server.mysql_time_or_null(time) AS
CASE WHEN abs(time) <= 3020399000000 THEN time END;

CREATE MACRO hubbub_server.mysql_clamp_time(time) AS
sign(time) * least(abs(time), 3020399000000);

CREATE MACRO hubbub_server.mysql_maketime(hour, minute, second) AS
CASE WHEN minute BETWEEN 0 AND 59 AND second BETWEEN 0 AND 59 THEN hubbub_server.mysql_clamp_time(
    if(hour < 0, -1, 1) * (abs(hour) * 3600 + minute * 60 + second) * 1000000
) END;

-- MySQL would show a quotient's first places, and compute with more.
CREATE MACRO hubbub_server.mysql_exact_seconds(seconds, places) AS
CASE
    WHEN seconds <> round(seconds, places)
        THEN error('So long a quotient is not supported as seconds. ROUND it.')
    ELSE seconds
END;

CREATE MACRO hubbub_server.mysql_round_time(time, places) AS round(time, places - 6);

CREATE MACRO hubbub_server.mysql_moment_or_null(moment) AS
CASE WHEN year(moment) BETWEEN 1 AND 9999 THEN moment END;

CREATE MACRO hubbub_server.mysql_moved_text(moment, is_date) AS
replace(
    left(strftime(moment, '%Y-%m-%d %H:%M:%S.%f'), if(is_date, 10, 26)), '.000000', ''
);

-- The day on which a date's week starts decides its year. Modes 0, 2, 4 and 6 start weeks on
-- Sunday. In modes 1, 3, 4 and 6 a week belongs to the year that has its fourth day.
CREATE MACRO hubbub_server.hubbub_own.deciding_day(day, mode) AS
day - CAST((dayofweek(day) + 7 - mode % 2) % 7 - if(mode IN (1, 3, 4, 6), 3, 0) AS INTEGER);

CREATE MACRO hubbub_server.mysql_yearweek(day, mode) AS
list_transform(
    [hubbub_server.hubbub_own.deciding_day(day, mode)],
    lambda decider: 100 * year(decider) + (dayofyear(decider) + 6) // 7
)[1];

-- Modes 0, 1, 4 and 5 never name a week of another year.
CREATE MACRO hubbub_server.mysql_week(day, mode) AS
CASE
    WHEN mode & 2 = 2 THEN hubbub_server.mysql_yearweek(day, mode) % 100
    ELSE (dayofyear(day) + (hubbub_server.hubbub_own.deciding_day(day, mode) - day) + 6) // 7
END;

CREATE MACRO hubbub_server.mysql_ordinal(n) AS
n || CASE WHEN n // 10 = 1 THEN 'th' ELSE coalesce(['st', 'nd', 'rd'][n % 10], 'th') END;

-- A month has passed once the day of the month and the time have been reached again.
CREATE MACRO hubbub_server.mysql_months_between(earlier, later) AS
list_transform(
    [[earlier, later]],
    lambda ends: (
        date_diff('month', ends[1], ends[2]) * 2678400000000
        + epoch_us(ends[2]) - epoch_us(date_trunc('month', ends[2]))
        - epoch_us(ends[1]) + epoch_us(date_trunc('month', ends[1]))
    ) // 2678400000000
)[1];

CREATE MACRO hubbub_server.hubbub_own.full_year(year) AS
year + CASE WHEN year < 70 THEN 2000 WHEN year < 100 THEN 1900 ELSE 0 END;

CREATE MACRO hubbub_server.mysql_makedate(year, day) AS
CASE WHEN day > 0 AND year BETWEEN 0 AND 9999 THEN hubbub_server.mysql_moment_or_null(
    make_date(hubbub_server.hubbub_own.full_year(year), 1, 1) + CAST(day - 1 AS INTEGER)
) END;

-- MySQL counts 1970-01-01 as day 719,528.
CREATE MACRO hubbub_server.mysql_to_days(day) AS day - DATE '1970-01-01' + 719528;

CREATE MACRO hubbub_server.mysql_to_seconds(moment) AS
(epoch_us(moment) + 719528 * 86400000000) // 1000000;

CREATE MACRO hubbub_server.mysql_from_days(days) AS
CASE
    WHEN days NOT BETWEEN 366 AND 3652424 THEN error('FROM_DAYS gives only the years 1 to 9999.')
    ELSE DATE '1970-01-01' + CAST(days - 719528 AS INTEGER)
END;

-- MySQL's Unix times end in the year 3001.
CREATE MACRO hubbub_server.mysql_unix_microseconds(moment) AS
CASE WHEN epoch_us(moment) NOT BETWEEN 1000000 AND 32536771199999999 THEN 0 ELSE epoch_us(moment) END;

CREATE MACRO hubbub_server.mysql_from_unixtime(time) AS
CASE WHEN time BETWEEN 0 AND 32536771199999999 THEN make_timestamp(time) END;

CREATE MACRO hubbub_server.mysql_convertible(moment) AS
CASE
    WHEN moment NOT BETWEEN TIMESTAMP '1970-01-02' AND TIMESTAMP '3001-01-01'
        THEN error('Only times from 2 January 1970 to the year 3000 can change their zone.')
    ELSE moment
END;

CREATE MACRO hubbub_server.mysql_from_utc(moment, zone) AS timezone(zone, timezone('UTC', moment));

-- Of an hour that a clock repeats, MySQL takes the first, and DuckDB the second. A time that a clock
-- skips is the moment of the change.
CREATE MACRO hubbub_server.mysql_to_utc(moment, zone) AS
list_transform(
    [{'clock': moment, 'place': zone, 'utc': timezone('UTC', timezone(zone, moment))}],
    lambda t: CASE
        WHEN hubbub_server.mysql_from_utc(t.utc - INTERVAL 1 HOUR, t.place) = t.clock
            THEN t.utc - INTERVAL 1 HOUR
        WHEN hubbub_server.mysql_from_utc(t.utc, t.place) <> t.clock
            THEN t.utc - (t.clock - date_trunc('hour', t.clock))
        ELSE t.utc
    END
)[1];

-- STR_TO_DATE's fields arrive as text, which is empty where the format or the text has none.
CREATE MACRO hubbub_server.hubbub_own.field(digits) AS coalesce(TRY_CAST(digits AS INTEGER), 0);

-- A name may be cut short, so long as it starts only one of the list.
CREATE MACRO hubbub_server.hubbub_own.place_of(word, names) AS
CASE WHEN len(split(names, ' ' || lower(word))) = 2
    THEN len(split(split_part(names, ' ' || lower(word), 1), ' '))
END;

CREATE MACRO hubbub_server.hubbub_own.in_week(year, week, weekday, first) AS
make_date(year, 1, 1 + 3 * first)
+ CAST(
    if(
        first = 1,
        1 - isodow(make_date(year, 1, 4)),
        (7 - dayofweek(make_date(year, 1, 1))) % 7
    )
    + 7 * (nullif(if(week > 53, 0, week), 0) - 1)
    + (hubbub_server.hubbub_own.place_of(
        weekday, ' sunday monday tuesday wednesday thursday friday saturday'
    ) + 6 - first) % 7
    AS INTEGER
);

CREATE MACRO hubbub_server.hubbub_own.date_of(f) AS
CASE
    WHEN f.sunday_year <> '' THEN hubbub_server.hubbub_own.in_week(
        CAST(f.sunday_year AS INTEGER), TRY_CAST(f.sunday_week AS INTEGER), f.weekday, 0
    )
    WHEN f.monday_year <> '' THEN hubbub_server.hubbub_own.in_week(
        CAST(f.monday_year AS INTEGER), TRY_CAST(f.monday_week AS INTEGER), f.weekday, 1
    )
    ELSE TRY_CAST(
        if(
            length(f.year) > 2,
            lpad(f.year, 4, '0'),
            CAST(hubbub_server.hubbub_own.full_year(TRY_CAST(f.year AS INTEGER)) AS VARCHAR)
        )
        || '-' || coalesce(
            TRY_CAST(f.month AS INTEGER),
            hubbub_server.hubbub_own.place_of(
                f.month_name,
                ' january february march april may june july august september october november december'
            ),
            month(try_strptime(f.month_abbreviation, '%b'))
        )
        || '-' || f.day AS DATE
    )
END;

CREATE MACRO hubbub_server.hubbub_own.time_of(f) AS
CASE
    WHEN hubbub_server.hubbub_own.field(f.hour) < 24
        AND hubbub_server.hubbub_own.field(f.minute) < 60
        AND hubbub_server.hubbub_own.field(f.second) < 60
        AND (f.hour12 = '' OR hubbub_server.hubbub_own.field(f.hour12) BETWEEN 1 AND 12)
        AND upper(f.half) IN ('', 'AM', 'PM')
    THEN CAST(
        3600 * hubbub_server.hubbub_own.field(f.hour)
        + 3600 * (hubbub_server.hubbub_own.field(f.hour12) % 12 + if(upper(f.half) = 'PM', 12, 0))
        + 60 * hubbub_server.hubbub_own.field(f.minute)
        + hubbub_server.hubbub_own.field(f.second)
        AS BIGINT
    ) * 1000000 + hubbub_server.hubbub_own.field(rpad(f.fraction, 6, '0'))
END;

CREATE MACRO hubbub_server.mysql_parsed_date(fields) AS
list_transform([fields], lambda f: hubbub_server.hubbub_own.date_of(f))[1];

CREATE MACRO hubbub_server.mysql_parsed_time(fields) AS
list_transform(
    [fields],
    lambda f: CASE WHEN f.hour || f.hour12 || f.minute || f.second <> '' THEN hubbub_server.hubbub_own.time_of(f) END
)[1];

CREATE MACRO hubbub_server.mysql_parsed_moment(fields) AS
list_transform(
    [fields],
    lambda f: hubbub_server.hubbub_own.date_of(f) + to_microseconds(hubbub_server.hubbub_own.time_of(f))
)[1]
