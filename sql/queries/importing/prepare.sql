-- The table in which an import gathers its records, and the rules for reading their fields.
CREATE OR REPLACE TEMP TABLE hubbub_staged (
    file INTEGER,
    id VARCHAR,
    number BIGINT,  -- the id, if it is a whole number
    created_at TIMESTAMP,
    is_utc BOOLEAN,  -- else created_at is a local time so far
    written_time VARCHAR,  -- as the file has it, while created_at is missing or a guess
    text VARCHAR,
    author VARCHAR,
    lang VARCHAR,
    retweet_of VARCHAR,
    extra JSON,
    reason VARCHAR,  -- why the record is rejected
    record VARCHAR
);

-- Several times as fast as count(*) FILTER (condition).
CREATE OR REPLACE TEMP MACRO hubbub_count(condition) AS count(nullif(condition, false));

-- Trimming is slow, so only what needs it is trimmed.
CREATE OR REPLACE TEMP MACRO hubbub_trimmed(value) AS CASE
    WHEN value < '!' OR suffix(value, ' ') OR suffix(value, chr(10)) OR suffix(value, chr(9))
        THEN nullif(trim(value, e' \t\r\n'), '')
    ELSE value
END;

CREATE OR REPLACE TEMP MACRO hubbub_known(value) AS CASE
    WHEN strlen(value) > 4 THEN value
    WHEN NOT list_contains(['NA', 'N/A', 'n/a', '#N/A', 'NaN', 'nan', 'NaT', 'None', 'NULL', 'null'], value)
        THEN value
END;

-- A cast alone would also accept 5.4E+17 and 1.5.
CREATE OR REPLACE TEMP MACRO hubbub_whole_number(value) AS CASE
    WHEN try_cast(value AS BIGINT)::VARCHAR = value THEN try_cast(value AS BIGINT)
END;

-- Ids come quoted against spreadsheets ('123', ="123") or formatted by them (123.0, 1,234).
CREATE OR REPLACE TEMP MACRO hubbub_id(value) AS CASE
    WHEN regexp_full_match(value, '[\s''"=]*(\d+|\d{1,3}([, ]\d{3})+)(\.0+)?[\s''"]*')
        THEN regexp_replace(value, '\.0+|\D', '', 'g')
    ELSE hubbub_known(hubbub_trimmed(value))
END;

CREATE OR REPLACE TEMP MACRO hubbub_has_exponent(id) AS
regexp_full_match(id, '\d([.,]\d+)?[eE]\+?\d\d');

-- Whether different tweets may have this id: a row number, a label, or a long number with no more
-- than the 15 digits that a spreadsheet keeps.
CREATE OR REPLACE TEMP MACRO hubbub_may_be_shared(id, number) AS CASE
    WHEN number IS NULL THEN NOT contains(id, '://')
    WHEN number >= 1_000_000_000_000_000_000 THEN number % 10_000 = 0
    ELSE number < 1_000_000_000 OR number % 1000 = 0
END;

CREATE OR REPLACE TEMP MACRO hubbub_status_id(link) AS
nullif(regexp_extract(link, '/status(?:es)?/(\d+)', 1), '');

-- A Twitter id counts milliseconds since November 2010 in its upper bits, and a Weibo id, since
-- 2011, seconds. Shorter numbers hold no time.
CREATE OR REPLACE TEMP MACRO hubbub_seconds_in_id(number) AS CASE
    WHEN number >= 10_000_000_000_000_000 THEN ((number >> 22) + 1288834974657) // 1000
    WHEN number >= 3_000_000_000_000_000 THEN (number >> 22) + 515483463
END;

CREATE OR REPLACE TEMP MACRO hubbub_seconds_to_id(number, created_at) AS
hubbub_seconds_in_id(number) - epoch_us(created_at) // 1_000_000;

-- Time zones differ by whole quarters of an hour.
CREATE OR REPLACE TEMP MACRO hubbub_zone_offset(seconds) AS round(seconds / 900) * 900;

CREATE OR REPLACE TEMP MACRO hubbub_in_utc(instant) AS make_timestamp(epoch_us(instant));

-- The common spellings of a time without a zone: ISO 8601, bare digits, and Excel's count of days.
CREATE OR REPLACE TEMP MACRO hubbub_local_time(written) AS CASE
    WHEN strlen(written) = 19 AND written LIKE '20__-%:__' THEN try_cast(written AS TIMESTAMP)
    WHEN strlen(written) > 19 AND (suffix(written, 'Z') OR NOT contains(written, '.')) THEN NULL
    WHEN regexp_full_match(written, '\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?)?')
        THEN try_cast(written AS TIMESTAMP)
    WHEN regexp_full_match(written, '20\d{6}(\d{4}|\d{6})?')
        THEN try_strptime(rpad(written, 14, '0'), '%Y%m%d%H%M%S')
    WHEN regexp_full_match(written, '[345]\d{4}([.,]\d+)?')
        THEN DATE '1899-12-30' + to_seconds(round(replace(written, ',', '.')::DOUBLE * 86400))
END;

-- The common spellings of an instant: ISO 8601, Twitter's, and seconds to nanoseconds since 1970.
CREATE OR REPLACE TEMP MACRO hubbub_instant(written) AS CASE
    WHEN strlen(written) = 25 AND (contains(written, ' -') OR contains(written, ' +'))
        THEN hubbub_in_utc(try_strptime(written, '%Y-%m-%d %H:%M:%S %z'))
    WHEN strlen(written) = 30 AND contains(written, ' +')
        THEN hubbub_in_utc(try_strptime(written, '%a %b %d %H:%M:%S %z %Y'))
    WHEN regexp_full_match(
        written, '\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d(:?\d\d)?)'
    ) THEN hubbub_in_utc(try_cast(written AS TIMESTAMPTZ))
    WHEN regexp_full_match(written, '[12]\d{9}(\d{3}){0,3}(\.\d+)?')
        THEN make_timestamp(rpad(replace(written, '.', ''), 16, '0')::BIGINT)
    -- With Excel's five decimals, the time would be hours out.
    WHEN regexp_full_match(written, '[12]\.\d{6,}[eE]\+?(0?9|12|15|18)')
        THEN make_timestamp(round(split_part(lower(written), 'e', 1)::DOUBLE * 1e15)::BIGINT)
END;

-- The pattern asks for the digits that strptime would let go missing. A failing strptime is slow.
CREATE OR REPLACE TEMP MACRO hubbub_guess(written, pattern, month_first, day_first) AS CASE
    WHEN written NOT LIKE pattern THEN NULL
    WHEN written < '13' OR written[2] < '0' THEN try_strptime(written, month_first)
    ELSE try_strptime(written, day_first)
END;

CREATE OR REPLACE TEMP MACRO hubbub_clock_pattern() AS
'(\d{1,2})[:：时点](\d\d)(?:[:：分](\d\d(?:[.,]\d+)?))?';

CREATE OR REPLACE TEMP MACRO hubbub_spelling(written) AS
regexp_replace(written, hubbub_clock_pattern(), '@');

-- Twitter's three escapes are so common that SQL undoes them. Python undoes the rest.
CREATE OR REPLACE TEMP MACRO hubbub_plain(text) AS CASE
    WHEN NOT (
        contains(text, '&') OR contains(text, '<') OR contains(text, '\') OR contains(text, '[')
        OR contains(text, '_x00')
    ) THEN text
    WHEN regexp_matches(text, '<[/a-zA-Z]|\\u|_x00|\[/|\]#|&(#|[b-fh-km-zA-Z]\w+;|(a[^m]|[gl][^t])\w*;)')
        THEN hubbub_without_markup(text)
    ELSE replace(replace(replace(text, '&lt;', '<'), '&gt;', '>'), '&amp;', '&')
END;

CREATE OR REPLACE TEMP MACRO hubbub_escaped_lines(text) AS
replace(replace(text, '\r\n', '\n'), '\n', chr(10));

CREATE OR REPLACE TEMP MACRO hubbub_json_string(text) AS try(text::JSON ->> '$');

CREATE OR REPLACE TEMP MACRO hubbub_first_key(object) AS try(json_keys(object)[1]);

-- Reddit leaves a word in the place of what is gone.
CREATE OR REPLACE TEMP MACRO hubbub_is_gone(text) AS text IS NULL OR text IN ('[deleted]', '[removed]');

CREATE OR REPLACE TEMP MACRO hubbub_heading(title) AS title || e'\n\n';

-- Scripts that write text.encode() to a CSV file leave b'caf\xc3\xa9'. NULL for any other text.
CREATE OR REPLACE TEMP MACRO hubbub_python_bytes(text) AS try(decode(
    nullif(regexp_extract(text, '^b[''"](.*)[''"]$', 1), '')
        .replace('\\', '\x5c')
        .replace('\n', '\x0a')
        .replace('\r', '\x0d')
        .replace('\t', '\x09')
        .replace('\''', '\x27')::BLOB
));

CREATE OR REPLACE TEMP MACRO hubbub_retweet_prefix(text) AS
nullif(regexp_extract(text, '^RT @\w+: '), '');

-- A text without the mark, and the link, with which a platform ends one that it has cut.
CREATE OR REPLACE TEMP MACRO hubbub_start_of(text) AS
regexp_replace(text, '(?s)^(.+?)\s*(…|\.\.\.) ?(全文|https?://\S*)?$', '\1');

-- What tells a tweet from others when its id does not. Stored texts may still hold markup.
CREATE OR REPLACE TEMP MACRO hubbub_content(created_at, text) AS hash(created_at, hubbub_plain(text));

CREATE OR REPLACE TEMP MACRO hubbub_is_content_id(id) AS
prefix(id, 'h') AND regexp_matches(id, '^h[0-9a-f]{20}');

CREATE OR REPLACE TEMP MACRO hubbub_content_id(created_at, text, author) AS
left(md5(concat(epoch_us(created_at), ' ', author, ' ', text)), 20);
