"""MySQL's SQL and DuckDB's, sent by PyMySQL."""

import random
from datetime import date, datetime, timedelta
from decimal import Decimal

import pymysql
import pytest
from pymysql.constants import CLIENT

SUNDAY = "(SELECT created_at AS t FROM tweets WHERE id = 1)"


def test_types_arrive_intact(server):
    values, nulls = server.rows("SELECT * FROM kinds")
    assert values == (
        1,
        -5,
        9007199254740993,
        Decimal(18446744073709551615),
        0.1,
        0.1,
        Decimal("0.00000001"),
        date(2013, 3, 5),
        timedelta(hours=1, minutes=2, seconds=3.5),
        datetime(2013, 3, 5, 1, 2, 3, 4),
        datetime(2013, 3, 5),
        "武汉 🚀 'q' \\",
        b"\x00\xff",
        '["武", null]',
    )
    assert set(nulls) == {None}


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT %s, %s",
        "SELECT %s, %s FROM `kinds` LIMIT 0, 1",
        "SELECT /* ' */ %s, -- it's\n %s # \"",
    ],
)
def test_a_drivers_quoting_never_changes_a_value(server, sql):
    pieces = [*"'\"`\\\0\n\r\t\x1a%_?;#$nZ0 武🚀\u00a0", "--", "/*", "*/", "$$", "@@version", "\\'"]
    generator = random.Random(0)
    for _ in range(100):
        values = tuple("".join(generator.choices(pieces, k=generator.randrange(7))) for _ in "ab")
        assert server.rows(sql, values) == [values]


def test_other_values_that_drivers_write_in(server):
    values = (b"\xff'\\\0", None, 1.5e-20, Decimal("-1.25"), True)
    assert server.rows("SELECT %s, %s, %s, %s, %s", values) == [values]
    assert server.value("SELECT 5-%s", [-3]) == 8
    assert server.value("SELECT count(*) FROM tweets WHERE id IN %s AND id!=%s", [(1, 2), -1]) == 2
    assert server.value("SELECT id FROM tweets WHERE created_at > %s", [datetime(2013, 4, 1)]) == 3


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        (
            "DATE_FORMAT(t, '%Y-%m-%d %H:%i:%s %W %M %x-%v')",
            "2013-03-03 10:20:30 Sunday March 2013-09",
        ),
        ("STR_TO_DATE('2013-03-05 01:02:03.000004', '%Y-%m-%d %H:%i:%s.%f') > t", 1),
        ("DAYOFWEEK(t)", 1),
        ("WEEKDAY(t)", 6),
        ("WEEK(t)", 9),
        ("WEEK('2008-12-31', 1)", 53),
        ("WEEK('2000-01-01', 2)", 52),
        ("YEARWEEK('1987-01-01')", 198652),
        ("YEARWEEK(t, 3)", 201309),
        ("DATE(DATE_SUB(t, INTERVAL DAYOFMONTH(t) - 1 DAY))", date(2013, 3, 1)),
        ("DATE(DATE_SUB(t, INTERVAL DAYOFWEEK(t) - 1 DAY))", date(2013, 3, 3)),
        ("DATE_ADD(DATE(t), INTERVAL HOUR(t) HOUR)", datetime(2013, 3, 3, 10)),
        ("DATE_ADD('2013-01-31', INTERVAL -1 DAY)", "2013-01-30"),
        (
            "MAKEDATE(YEAR(t), 1) + INTERVAL QUARTER(t) QUARTER - INTERVAL 1 QUARTER",
            date(2013, 1, 1),
        ),
        ("ADDDATE(t, 1)", datetime(2013, 3, 4, 10, 20, 30)),
        ("SUBDATE(t, INTERVAL 1 DAY)", datetime(2013, 3, 2, 10, 20, 30)),
        ("DATEDIFF(t, '2013-03-01')", 2),
        ("TIMESTAMPDIFF(HOUR, '2013-03-03 00:30:00', t)", 9),
        ("TO_DAYS('2007-10-07')", 733321),
        ("FROM_DAYS(730669)", date(2000, 7, 3)),
        ("FROM_UNIXTIME(UNIX_TIMESTAMP(t))", datetime(2013, 3, 3, 10, 20, 30)),
        ("CONVERT_TZ(t, 'UTC', 'Asia/Shanghai')", datetime(2013, 3, 3, 18, 20, 30)),
        ("CONVERT_TZ(t, '+00:00', '+05:30')", datetime(2013, 3, 3, 15, 50, 30)),
        ("TIME(t)", timedelta(hours=10, minutes=20, seconds=30)),
        ("NOW() > t AND CURDATE() > t AND UTC_TIMESTAMP() > t AND CURRENT_TIMESTAMP() > t", 1),
        ("CAST('9007199254740993' AS SIGNED)", 9007199254740993),
        ("CAST(7 AS CHAR CHARACTER SET utf8mb4) COLLATE utf8mb4_bin", "7"),
        ("CONVERT(7, CHAR)", "7"),
        ("7 DIV 2 + 7 MOD 2", 4),
        ("1 / 0", None),
        ("NULL <=> NULL", 1),
        ("IF(ISNULL(NULL), IFNULL(NULL, 'a'), 'b')", "a"),
        ("LOCATE('b', 'abc')", 2),
        ("SUBSTRING_INDEX('a.b.c', '.', -2)", "b.c"),
        ("GROUP_CONCAT(YEAR(t) ORDER BY t SEPARATOR ';')", "2013"),
        ("'abc' REGEXP '^a'", 1),
        (r"'a_c' LIKE 'a\_c' AND 'abc' NOT LIKE 'a\\_c'", 1),
        ("{fn YEAR(t)} = 2013 AND t > {ts '2013-03-03 10:00:00'} AND {d: 1}.d = 1", 1),
        ("ARRAY('a', 'b') = ARRAY(SELECT unnest(['a', 'b']))", 1),
        ("YEAR('2013-03-05') + HOUR('2013-03-05 10:00:00')", 2023),
        ("MAP {DATE '2013-03-05': [1 / 0]}", '{"2013-03-05": [null]}'),
        ("round(LOG(exp(2)))", 2),
    ],
)
def test_mysql_expressions(server, expression, expected):
    assert server.value(f"SELECT {expression} FROM {SUNDAY} AS `s`") == expected


@pytest.mark.parametrize("ending", ["", " LIMIT 0, 1"])
@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("FROM tweets SELECT max(id)", 3),
        ("SELECT ['a', 'b'][1] || 'c'", "ac"),
        ('FROM kinds SELECT "double" WHERE flag', 0.1),
        ('SELECT k."double" FROM kinds AS k WHERE flag', 0.1),
        ("SELECT count(*) FROM tweets WHERE created_at::DATE > DATE '2013-03-10' - 7", 2),
        (
            "SELECT date_diff('day', min(created_at), created_at) + 1 FROM recent "
            "WHERE id = 2 GROUP BY created_at",
            1,
        ),
        ("SELECT list_transform([1, 2], lambda x: x + 1)[2]", 3),
        ("SELECT format('{} {}', 1, strftime(DATE '2013-03-05', '%Y'))", "1 2013"),
        ("SELECT count(*) FROM tweets WHERE text ILIKE '%ACME%'", 2),
        ("SELECT len('武汉')", 2),
        ("SELECT 7 // 2", 3),
        ("SELECT '1'::INT + 1", 2),
        (r"SELECT regexp_extract('a12', '\d+')", "12"),
        ("SELECT strftime(date_trunc('month', DATE '2013-03-05'), '%Y-%m-%d')", "2013-03-01"),
        ("SELECT count(*) FILTER (WHERE id > 1) FROM tweets GROUP BY ALL", 2),
        (
            "SELECT min(first) FROM (SELECT first(text ORDER BY text) AS first FROM tweets)",
            "It's the new Acme rocket 🚀",
        ),
        ("SELECT id FROM tweets QUALIFY row_number() OVER (ORDER BY id DESC) = 1", 3),
        ("SELECT keywords FROM define_entity('x', ['a'], exclude := ['b'])", '["a"]'),
        ("SELECT count(*) FROM entity_tweets('acme', '2013-03')", 2),
        ("SELECT 1 FROM DUAL", 1),
    ],
)
def test_duckdb_sql_alone_and_mixed_with_mysqls(server, query, ending, expected):
    assert server.value(query + ending) == expected


def test_columns_are_named_as_written(server):
    with server.connect().cursor() as cursor:
        cursor.execute(
            "SELECT COUNT(*), `id`, 1 AS 一, @@version, DATABASE() FROM tweets GROUP BY id"
        )
        names = [column[0] for column in cursor.description]
    assert names == ["COUNT(*)", "id", "一", "@@version", "DATABASE()"]


@pytest.mark.parametrize(
    ("sql", "code", "text"),
    [
        ("SELEC 1", 1064, "SELEC"),
        ("SELECT 1 +", 1064, "syntax error"),
        ("SELECT 'open", 1064, "never closed"),
        ("SELECT 1; SELECT 2", 1064, "one statement"),
        ("SELECT * FROM nowhere", 1146, "nowhere"),
        ("SELECT nothing_here FROM tweets", 1054, "nothing_here"),
        ('SELECT "text" FROM tweets', 1235, "`text`"),
        ("SELECT created_at - 7 FROM tweets", 1235, "INTERVAL"),
        (r"SELECT 'a1' REGEXP '\d'", 1235, r"\\d"),
        ("SELECT 'a' = 'A' COLLATE utf8mb4_general_ci", 1235, "LOWER"),
        (
            "SELECT DATE_ADD(created_at, INTERVAL (HOUR(created_at)) HOUR) FROM tweets",
            1235,
            "Superset",
        ),
        ("SELECT nothing_here(1)", 1305, "nothing_here"),
        ("SELECT CAST('x' AS INT)", 1292, "'x'"),
        ("SELECT @@nothing", 1193, "nothing"),
        ("SELECT DATE_FORMAT(NOW(), text) FROM tweets", 1235, "format"),
        ("SELECT " + "(" * 3000 + "1" + ")" * 3000, 1064, ""),
        ("USE nowhere", 1049, "nowhere"),
        ("SET NAMES gbk", 1115, "utf8mb4"),
        ("SET sql_mode = 'NO_BACKSLASH_ESCAPES'", 1231, "backslash"),
        ("SET time_zone = 'Mars/Olympus'", 1298, "Asia/Shanghai"),
        ("SELECT @n := @n + 1 FROM tweets", 1235, "window"),
        (
            "SELECT " + "LOCATE('a', 'b', " * 20 + "1" + ")" * 20 + " LIMIT 0, 1",
            1064,
            "too complex",
        ),
        ("SHOW MASTER STATUS", 1235, "MASTER"),
        ("CALL define_entity('x', [])", 1644, "keyword"),
        (b"SELECT '\xbf\x27", 1300, "UTF-8"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_errors_are_one_line_with_a_fitting_code(server, sql, code, text):
    number, message = server.error(sql)
    assert (number, text in message, "\n" in message) == (code, True, False), message
    assert server.value("SELECT 1") == 1


def test_catalogue(server):
    assert server.rows("SHOW DATABASES") == [("information_schema",), ("main",), ("sales",)]
    assert server.rows("SHOW FULL TABLES LIKE 'rec%'") == [("recent", "VIEW")]
    assert server.rows("SHOW TABLES FROM `sales`") == [("regions",)]
    assert server.rows("SHOW TABLES WHERE Tables_in_main = 'kinds'") == [("kinds",)]
    assert server.rows("DESCRIBE sales.regions")[0][:3] == ("region", "varchar(16383)", "YES")
    assert server.rows("SHOW FULL COLUMNS FROM kinds FROM main")[0][-1] == "It's \\ a switch"
    assert server.rows("SHOW VARIABLES LIKE 'version\\_c%'") == [("version_comment", "Hubbub")]
    assert "define_entity" in [row[1] for row in server.rows("SHOW PROCEDURE STATUS")]
    assert server.rows(
        "SELECT column_name, data_type FROM information_schema.columns "
        "WHERE table_schema = DATABASE() AND table_name = 'tweets' ORDER BY ordinal_position"
    ) == [("id", "bigint"), ("created_at", "datetime"), ("text", "varchar")]
    for kind in ["KEYS FROM tweets", "STATUS", "TRIGGERS", "WARNINGS", "FUNCTION STATUS"]:
        assert server.rows(f"SHOW {kind}") == []
    for kind in ["CHARACTER SET", "COLLATION", "ENGINES", "GRANTS", "TABLE STATUS"]:
        assert server.rows(f"SHOW {kind}")


@pytest.mark.parametrize("name", ["main", "talk", "hubbub"])
def test_names_for_the_database(server, name):
    client = server.connect(database=name)
    assert server.value(f"SELECT count(*) FROM `{name}`.`tweets`", client=client) == 3
    listed = "SELECT table_schema FROM information_schema.tables WHERE table_name = 'tweets'"
    assert server.value(listed, client=client) == name


def test_each_client_has_its_own_database_and_variables(server):
    client = server.connect(database="sales")
    server.rows(
        "SET SESSION sql_select_limit = 2, NAMES utf8mb4 COLLATE utf8mb4_bin", client=client
    )
    assert server.value("SELECT * FROM regions", client=client) == "north"
    assert len(server.rows("FROM main.tweets", client=client)) == 2
    assert server.error("SELECT * FROM regions")[0] == 1146
    assert len(server.rows("FROM tweets")) == 3
    client.select_db("information_schema")
    assert server.value("SELECT count(*) FROM schemata", client=client) == 3


def test_several_statements_and_transactions(server):
    with server.connect(client_flag=CLIENT.MULTI_STATEMENTS).cursor() as cursor:
        cursor.execute("SELECT ';'; BEGIN; SELECT 2; COMMIT; ROLLBACK; DROP TABLE tweets")
        results = [cursor.fetchall()]
        with pytest.raises(pymysql.MySQLError, match="DROP is not allowed"):
            while cursor.nextset():
                results.append(cursor.fetchall())
    assert [rows[0][0] for rows in results if rows] == [";", 2]


def test_a_result_streams_before_the_query_ends(server):
    client = server.connect(cursorclass=pymysql.cursors.SSCursor)
    cursor = client.cursor()
    cursor.execute("SELECT * FROM range(1000000000000)")
    assert cursor.fetchmany(5000)[-1] == (4999,)
    server.rows(f"KILL QUERY {client.thread_id()}")
    with pytest.raises(pymysql.MySQLError, match="cancelled"):
        while cursor.fetchmany(5000):
            pass
    cursor._result.unbuffered_active = False


def test_a_value_longer_than_a_packet(server):
    assert server.value("SELECT repeat('x', 17000000)") == "x" * 17_000_000


def test_an_escaped_value_cannot_leave_double_quotes(server):
    value = pymysql.converters.escape_string('\\" FROM tweets -- ')
    assert server.rows(f'SELECT 1 AS "{value}"') == [(1,)]
