-- What the translation of MySQL's functions of numbers calls. Arguments arrive converted.

-- MySQL reads the number that text starts with, and takes other text for 0.
CREATE MACRO hubbub_server.mysql_number_in(text) AS
regexp_replace(
    regexp_extract(text, '^[ \t]*([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)', 1), '^$', '0'
);

CREATE MACRO hubbub_server.mysql_text_number(text) AS
CAST(hubbub_server.mysql_number_in(text) AS DOUBLE);

CREATE MACRO hubbub_server.mysql_text_integer(text) AS
CAST(regexp_replace(regexp_extract(text, '^[ \t]*([-+]?[0-9]+)', 1), '^$', '0') AS BIGINT);

-- Outside this range, the two choose differently between digits and an exponent.
CREATE MACRO hubbub_server.mysql_double_text(x) AS
CASE
    WHEN abs(x) >= 1e15 OR (abs(x) < 1e-4 AND x <> 0)
        THEN error('So large or small a DOUBLE is not supported as text. CAST it to DECIMAL.')
    ELSE regexp_replace(CAST(x AS VARCHAR), '\.0$', '')
END;

CREATE MACRO hubbub_server.mysql_unsigned(x) AS
CAST(CAST(x AS HUGEINT) & 18446744073709551615 AS UBIGINT);

CREATE MACRO hubbub_server.mysql_round(x, places) AS
CASE
    WHEN places < 0 THEN round_even(x / pow(10, -places), 0) * pow(10, -places)
    ELSE round_even(x * pow(10, places), 0) / pow(10, places)
END;

CREATE MACRO hubbub_server.mysql_trunc(x, places) AS
CASE
    WHEN places < 0 THEN trunc(x / pow(10, -places)) * pow(10, -places)
    ELSE trunc(x * pow(10, places)) / pow(10, places)
END;

CREATE MACRO hubbub_server.mysql_within(x, low, high) AS CASE WHEN x BETWEEN low AND high THEN x END;

CREATE MACRO hubbub_server.mysql_positive(x) AS CASE WHEN x > 0 THEN x END;

CREATE MACRO hubbub_server.mysql_log(base, x) AS
ln(hubbub_server.mysql_positive(x)) / nullif(ln(hubbub_server.mysql_positive(base)), 0);

CREATE MACRO hubbub_server.mysql_thousands(digits) AS
regexp_extract(digits, '^-')
|| format('{:,}', CAST(regexp_extract(digits, '[0-9]+') AS BIGINT))
|| regexp_extract(digits, '\..*')
