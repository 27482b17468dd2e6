-- What the translation of MySQL's functions of text calls. Arguments arrive converted.

CREATE MACRO hubbub_server.mysql_left(text, n) AS left(text, (n + abs(n)) // 2);

CREATE MACRO hubbub_server.mysql_right(text, n) AS right(text, (n + abs(n)) // 2);

CREATE MACRO hubbub_server.mysql_substring(text, start) AS
CASE WHEN start = 0 OR -start > length(text) THEN left(text, 0) ELSE substring(text, start) END;

-- DuckDB's reverse keeps the parts of an emoji or an accented letter together.
CREATE MACRO hubbub_server.mysql_reverse(text) AS
array_to_string(list_reverse(regexp_extract_all(text, '(?s).')), '');

CREATE MACRO hubbub_server.hubbub_own.before_nth(text, delimiter, n) AS
left(text, CAST(list_sum(list_transform(split(text, delimiter)[:n], lambda part: length(part))) AS BIGINT)
    + length(delimiter) * (least(n, len(split(text, delimiter))) - 1));

CREATE MACRO hubbub_server.mysql_substring_index(text, delimiter, n) AS
CASE
    WHEN delimiter IS NULL OR n IS NULL THEN NULL
    WHEN delimiter = '' OR n = 0 THEN left(text, 0)
    WHEN n > 0 THEN hubbub_server.hubbub_own.before_nth(text, delimiter, n)
    ELSE hubbub_server.mysql_reverse(hubbub_server.hubbub_own.before_nth(
        hubbub_server.mysql_reverse(text), hubbub_server.mysql_reverse(delimiter), -n
    ))
END;

CREATE MACRO hubbub_server.mysql_locate(sought, text, start) AS
CASE
    WHEN sought IS NULL OR text IS NULL OR start IS NULL THEN NULL
    WHEN start < 1 OR start > length(text) + 1 THEN 0
    ELSE coalesce(nullif(instr(substring(text, start), sought), 0) + start - 1, 0)
END;

CREATE MACRO hubbub_server.mysql_lpad(text, n, filler) AS
CASE WHEN n >= 0 THEN lpad(text, CAST(n AS INTEGER), filler) END;

CREATE MACRO hubbub_server.mysql_rpad(text, n, filler) AS
CASE WHEN n >= 0 THEN rpad(text, CAST(n AS INTEGER), filler) END;

-- MySQL leaves the small sharp s alone.
CREATE MACRO hubbub_server.mysql_upper(text) AS
CASE
    WHEN contains(text, 'ß')
        THEN array_to_string(list_transform(split(text, 'ß'), lambda part: upper(part)), 'ß')
    ELSE upper(text)
END;

CREATE MACRO hubbub_server.mysql_strcmp(a, b) AS CAST(a > b AS INTEGER) - CAST(a < b AS INTEGER);

CREATE MACRO hubbub_server.mysql_find_in_set(sought, listed) AS
CASE
    WHEN sought IS NULL OR listed IS NULL THEN NULL
    WHEN listed = '' THEN 0
    ELSE coalesce(list_position(split(listed, ','), sought), 0)
END;

CREATE MACRO hubbub_server.mysql_elt(place, choices) AS CASE WHEN place > 0 THEN choices[place] END;

CREATE MACRO hubbub_server.mysql_joined(texts, separator) AS
list_aggregate(texts, 'string_agg', separator);

CREATE MACRO hubbub_server.mysql_without_last_line_end(text) AS
CASE
    WHEN regexp_matches(text, '[\n-\r\x{85}\x{2028}\x{2029}]$')
        THEN error('$ in a regular expression is not supported on text that ends with a line break.')
    ELSE text
END;

-- After a match, ICU finds an empty one in the same place, and RE2 does not.
CREATE MACRO hubbub_server.mysql_regexp_replace(text, pattern, replacement, options) AS
CASE
    WHEN regexp_matches('', pattern) AND NOT regexp_matches(pattern, '^\^[^|]*$|^\$$')
        THEN error('REGEXP_REPLACE is not supported with a pattern that matches empty text.')
    WHEN text = '' THEN ''
    ELSE regexp_replace(text, pattern, replacement, options)
END;

-- MySQL takes any value for an array of one.
CREATE MACRO hubbub_server.mysql_json_extract(document, path) AS
CASE
    WHEN contains(path, '[0]') AND json_extract(document, path) IS NULL AND document IS NOT NULL
        THEN error('[0] in a JSON path is not supported where it finds nothing.')
    ELSE json_extract(document, path)
END;

-- MySQL spaces arrays and orders keys in its own way.
CREATE MACRO hubbub_server.mysql_json_scalar(value) AS
CASE
    WHEN json_type(value) IN ('ARRAY', 'OBJECT')
        THEN error('Extracting a JSON array or object is not supported. Name one value in it.')
    ELSE CAST(value AS VARCHAR)
END;

CREATE MACRO hubbub_server.mysql_json_unquote(value) AS
CASE
    WHEN json_type(value) = 'VARCHAR' THEN json_extract_string(value, '$')
    ELSE hubbub_server.mysql_json_scalar(value)
END
