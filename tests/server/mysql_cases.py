"""A table and seeded statements that use every function which MySQL shares with the server.

`python -m tests.server.record_mysql` stores a real MySQL's answers to them.
"""

import random
import re
from datetime import date, timedelta
from decimal import Decimal

# Both MySQL and DuckDB read this, once {moment} is the name of a time with microseconds.
TABLE = """
CREATE TABLE posts (
    id INT, seen {moment}, day DATE, body VARCHAR(200), likes INT, score DOUBLE,
    price DECIMAL(9, 2), liked BOOLEAN, author BIGINT, tag VARCHAR(20)
);
INSERT INTO posts VALUES
    (1, '2016-01-02 07:08:09', '2016-01-02', 'Late bag', 12, 3.5, 19.99, true,
        9007199254740993, 'a'),
    (2, '2017-01-01 00:00:00.5', '2017-01-31', 'late 行李 ', -5, -0.25, -0.5, false, 2, 'b'),
    (3, '2018-12-31 23:59:59.999999', '2018-12-31', '', 0, 0, 0, true, -3, 'a'),
    (4, '2020-02-29 12:30:00', '2020-02-29', '12.5 kg,ok', 2147483647, 4.5, 2.5, false, 40, 'A'),
    (5, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    (6, '2022-10-30 01:30:15.125', '2020-03-31', 'Straße é 👍🏽', 3,
        1234.567, 100.05, true, 7, 'b');
CREATE TABLE tags (tag VARCHAR(20), since DATE, weight DOUBLE);
INSERT INTO tags VALUES ('a', '2017-01-01', 0.5), ('c', NULL, 2), (NULL, '2020-02-29', NULL)
"""

# What may stand in each <slot>, beside the expressions below.
LEAVES = {
    "int": "likes|id|author|liked|0|1|2|-3|7|NULL|id - 3",
    "small": "id|0|1|2|3|-1|-2|5|id - 3|NULL",
    "places": "0|1|2|-1|5",
    "number": "likes|id|score|price|liked|2.5|-1.5|0.125|3|0|2.5e0|'3.7x'|body|NULL|likes / 7",
    "text": "body|body|tag|'late'|'a'|''|' a b '|'行'|'aaa'|','|NULL"
    "|likes|price|score|day|seen|liked",
    "date": "seen|seen|day|day|'2019-12-30'|'2021-01-03 04:05:06'|'2020-01-31 10:00:00.25'|NULL"
    "|'soon'|DATE '2015-01-04'|TIMESTAMP '2012-12-30 18:00:00'|'2021-02-30'",
    "time": "seen|TIME(seen)|'10:20:30'|'-01:02:03.5'|'100:00:01'|TIME '23:59:59'|day|NULL",
    "test": "liked|likes|score|body|NULL|TRUE|id > 3",
    "unit": "MICROSECOND|SECOND|MINUTE|HOUR|DAY|WEEK|MONTH|QUARTER|YEAR",
    "joined": "YEAR_MONTH|DAY_HOUR|DAY_MINUTE|DAY_SECOND|HOUR_MINUTE|HOUR_SECOND|MINUTE_SECOND"
    "|SECOND_MICROSECOND",
    "mode": "0|1|2|3|4|5|6|7",
    "is": "=|<>|<|<=|>|>=|<=>|!=",
    "zone": "'+00:00'|'-03:30'|'+08:00'|'UTC'|'Europe/London'|'Asia/Shanghai'|'SYSTEM'",
    "format": "'%Y-%m-%d %H:%i:%s.%f'|'%a %b %c %D %e %j'|'%h %I %k %l %p %r %T %S'|'%M %W %w %y'"
    "|'%U %u %V %v %X %x'|'100%% %q'|''",
    "like": r"'late%'|'%a%'|'_'|'%行_ '|'20%'|'%\_%'|'1%'|''|tag",
    "regex": r"'a.'|'^[lL]ate'|'\\d+'|'\\w+'|'\\s'|'[[:alpha:]]+'|'g$'|'(a)(t)?'|'[^a-z]'"
    r"|'\\bbag\\b'|'a*'|'\\W'",
    "side": "LEADING|TRAILING|BOTH",
    "key": "id|body|likes|score|seen|day|liked|tag|price",
    "order": "ASC|DESC",
}


def calls(names, *signatures):
    return [f"{name}({signature})" for name in names.split() for signature in signatures]


EXPRESSIONS = {
    "number": [
        *(f"<number> {operator} <number>" for operator in "+ - * / % DIV MOD".split()),  # noqa: SIM905
        *(f"<int> {operator} <small>" for operator in "& | ^ << >> / DIV %".split()),  # noqa: SIM905
        *["-<number>", "~<int>", "<int> / <int> * 100", "1 + <int> * 2 - 7 % 4", "<date> + 0"],
        *calls("ABS CEIL CEILING FLOOR ROUND SIGN SQRT LN LOG LOG2 LOG10", "<number>"),
        *calls("SIN COS TAN COT ASIN ACOS ATAN DEGREES RADIANS", "<number>"),
        *calls("ATAN ATAN2 LOG MOD GREATEST LEAST COALESCE IFNULL NULLIF", "<number>, <number>"),
        *calls("POW POWER", "<number>, <small>"),
        *calls("ROUND TRUNCATE", "<number>, <places>"),
        *["EXP(<small>)", "ROUND(PI(), 5)", "BIT_COUNT(<int>)", "IF(<test>, <number>, <number>)"],
        *(
            f"CAST(<number> AS {name})"
            for name in ("SIGNED", "UNSIGNED", "DECIMAL", "DECIMAL(14, 1)", "DOUBLE")
        ),
        *calls("LENGTH OCTET_LENGTH BIT_LENGTH CHAR_LENGTH CHARACTER_LENGTH ASCII ORD", "<text>"),
        *calls("INSTR LOCATE STRCMP FIND_IN_SET", "<text>, <text>"),
        *["LOCATE(<text>, <text>, <small>)", "POSITION(<text> IN <text>)"],
        *["FIELD(tag, <text>, 'b')", "FIELD(<int>, 2, <int>)"],
        *calls("YEAR QUARTER MONTH DAY DAYOFMONTH DAYOFWEEK DAYOFYEAR WEEKDAY WEEK", "<date>"),
        *calls("WEEKOFYEAR YEARWEEK TO_DAYS TO_SECONDS UNIX_TIMESTAMP", "<date>"),
        *calls("HOUR MINUTE SECOND MICROSECOND TIME_TO_SEC", "<time>"),
        *calls("WEEK YEARWEEK", "<date>, <mode>", "seen, <mode>", "day, <mode>"),
        *calls("EXTRACT", "<unit> FROM <date>", "<joined> FROM <date>", "<unit> FROM <time>"),
        *["DATEDIFF(<date>, <date>)", "TIMESTAMPDIFF(<unit>, <date>, <date>)"],
        "TIMESTAMPDIFF(MONTH, <date>, <date>)",
        "CASE <int> WHEN <number> THEN <number> WHEN 2 THEN <int> END",
    ],
    "text": [
        *calls("LOWER LCASE UPPER UCASE TRIM LTRIM RTRIM REVERSE HEX MD5 SHA SHA1", "<text>"),
        *calls("LEFT RIGHT SUBSTRING SUBSTR REPEAT", "<text>, <small>"),
        *calls("SUBSTRING MID", "<text>, <small>, <small>"),
        *calls("LPAD RPAD", "<text>, <small>, <text>"),
        *calls("CONCAT COALESCE IFNULL NULLIF GREATEST LEAST", "<text>, <text>"),
        *calls("CONCAT_WS REPLACE", "<text>, <text>, <text>"),
        *["SUBSTRING(<text> FROM <small> FOR <small>)", "TRIM(<side> <text> FROM <text>)"],
        *["SUBSTRING_INDEX(<text>, <text>, <small>)", "SUBSTRING_INDEX(body, 'a', <small>)"],
        *["ELT(<small>, <text>, <text>)", "SPACE(<small>)", "BIN(<int>)", "HEX(<int>)"],
        *["FORMAT(<number>, <places>)", "CONCAT(<text> || <text>)", "HEX(UNHEX(HEX(<text>)))"],
        *calls("CAST", "<text> AS CHAR", "<text> AS CHAR(3)", "<number> AS CHAR", "<date> AS CHAR"),
        *["CONVERT(<text> USING utf8mb4)", "CONVERT(<time>, CHAR)", "IF(<test>, <text>, <number>)"],
        *["REGEXP_SUBSTR(body, <regex>)", "REGEXP_REPLACE(body, <regex>, '<$0>')"],
        *["REGEXP_REPLACE(<text>, <regex>, '', 1, 1, 'i')", "DAYNAME(<date>)", "MONTHNAME(<date>)"],
        *["DATE_FORMAT(<date>, <format>)", "DATE_FORMAT(seen, <format>)"],
        *["TIME_FORMAT(<time>, '%H:%i:%s.%f %k %h %p')", "FROM_UNIXTIME(likes, <format>)"],
        """JSON_UNQUOTE(JSON_EXTRACT('{"1": [1.5, "x", null]}', '$."1"[1]'))""",
        """JSON_EXTRACT('{"k": "v"}', '$.k')""",
    ],
    "date": [
        *calls("DATE LAST_DAY TIMESTAMP", "<date>"),
        *calls("DATE_ADD DATE_SUB ADDDATE SUBDATE", "<date>, INTERVAL <small> <unit>"),
        *calls("ADDDATE SUBDATE", "<date>, <small>"),
        *calls("COALESCE GREATEST LEAST", "<date>, <date>"),
        *calls("CAST", "<date> AS DATE", "<date> AS DATETIME", "<date> AS DATETIME(2)"),
        *calls("ADDTIME SUBTIME TIMESTAMP", "seen, <time>"),
        *["<date> + INTERVAL <small> <unit>", "<date> - INTERVAL price <unit>"],
        *["TIMESTAMPADD(<unit>, <small>, <date>)", "CONVERT_TZ(<date>, <zone>, <zone>)"],
        *["MAKEDATE(2000 + <small>, <small> * 100)", "FROM_DAYS(730000 + <small>)"],
        *["FROM_UNIXTIME(<number>)", "CONVERT_TZ(seen, 'Europe/London', <zone>)"],
        "STR_TO_DATE(<text>, '%Y-%m-%d')",
        "STR_TO_DATE(<date>, '%Y-%m-%d %H:%i:%s.%f')",
        "STR_TO_DATE(DATE_FORMAT(<date>, '%e %M %y %r'), '%e %M %y %r')",
        "STR_TO_DATE(DATE_FORMAT(<date>, '%b %d, %Y'), '%b %d, %Y')",
        "STR_TO_DATE(CONCAT(YEARWEEK(<date>), ' Sunday'), '%X%V %W')",
        "STR_TO_DATE(CONCAT(YEARWEEK(<date>, 3), ' Friday'), '%x%v %W')",
    ],
    "time": [
        *["TIME(<time>)", "CAST(<time> AS TIME)", "TIMEDIFF(<time>, <time>)"],
        *["TIMEDIFF(seen, <date>)", "SEC_TO_TIME(<number>)", "MAKETIME(<small>, <small>, 7)"],
        *["STR_TO_DATE(DATE_FORMAT(seen, '%H:%i'), '%H:%i')", "TIME(seen) + INTERVAL 90 MINUTE"],
    ],
    "test": [
        *(f"<{kind}> <is> <{kind}>" for kind in ("number", "text", "date", "time")),
        *(f"<{kind}> BETWEEN <{kind}> AND <{kind}>" for kind in ("number", "text", "date")),
        *(f"<{kind}> NOT IN (<{kind}>, <{kind}>)" for kind in ("number", "text", "date")),
        *(f"<test> {operator} <test>" for operator in ("AND", "OR", "XOR", "&&")),
        *["day <is> '2017-01-31 12:00:00'", "author <is> '9007199254740992'", "id / 3 <is> 0.6667"],
        *["NOT <test>", "!<int> + 1", "<test> IS NOT TRUE", "<test> IS FALSE", "ISNULL(<text>)"],
        *["NOT <int> = <int> OR <test> AND <test> XOR <test>", "<text> IS NULL = <test>"],
        *["<text> LIKE <like>", "body NOT LIKE 'l!ate%' ESCAPE '!'", "body LIKE BINARY 'L%'"],
        *["body REGEXP <regex>", "<text> NOT RLIKE <regex>", "REGEXP_LIKE(body, <regex>, 'i')"],
        *["BINARY body <is> <text>", "(id, tag) IN ((1, 'a'), (<small>, NULL))"],
        *["<text> IN (SELECT tag FROM tags)", "<date> <is> ANY (SELECT since FROM tags)"],
        "<number> <is> ALL (SELECT weight FROM tags WHERE weight)",
    ],
}
AGGREGATES = [
    *calls("SUM AVG MIN MAX STD STDDEV STDDEV_POP STDDEV_SAMP", "<number>"),
    *calls("VARIANCE VAR_POP VAR_SAMP", "<number>"),
    *calls("BIT_AND BIT_OR BIT_XOR", "<int>"),
    *calls("COUNT", "*", "<text>", "DISTINCT <text>", "DISTINCT <key>, <key>"),
    *["MAX(<text>)", "MIN(<date>)", "AVG(DISTINCT <int>)", "SUM(<test>) / COUNT(*)"],
    *["GROUP_CONCAT(<text>, tag ORDER BY <key> <order>, id SEPARATOR '; ')", "ANY_VALUE(1)"],
    *["GROUP_CONCAT(DISTINCT likes ORDER BY likes <order>)", "GROUP_CONCAT(DISTINCT tag)"],
]
WINDOWS = [
    *calls("ROW_NUMBER RANK DENSE_RANK PERCENT_RANK CUME_DIST", ""),
    *calls("LAG LEAD", "<key>", "<number>, 2, <number>"),
    *calls("FIRST_VALUE LAST_VALUE", "<key>"),
    *calls("SUM AVG STDDEV", "<number>"),
    *["NTILE(4)", "NTH_VALUE(<key>, 2)"],
]
QUERIES = [
    "SELECT id FROM posts ORDER BY <key> <order>, id LIMIT 1, 4",
    "SELECT DISTINCT tag FROM posts WHERE <test> ORDER BY 1 <order>",
    "SELECT tag, liked, COUNT(*), GROUPING(tag) FROM posts GROUP BY tag, liked WITH ROLLUP",
    "SELECT YEAR(day) AS y, AVG(likes) FROM posts WHERE <test> GROUP BY y WITH ROLLUP",
    "SELECT tag, SUM(id) AS id FROM posts GROUP BY tag HAVING id > 4 AND MAX(id) < 9 "
    "ORDER BY id, 1",
    "SELECT IF(liked, @v := <int>, @v := 5), @v + 1 FROM posts ORDER BY id",
    "SELECT * FROM posts JOIN tags USING (tag) ORDER BY id",
    "SELECT * FROM posts NATURAL LEFT JOIN (SELECT 'a' AS tag, 1 AS k, 12 AS likes) s ORDER BY id",
    "SELECT 3 * (SELECT AVG(id) FROM posts WHERE id IN (1, 2, 4)), 2 BETWEEN 1 AND 3 IN (1)",
    "SELECT STR_TO_DATE('4 Sept 2021', '%d %M %Y'), STR_TO_DATE('202153 Sun', '%X%V %W'), "
    "STR_TO_DATE('2021-03-04 :5', '%Y-%m-%d %H:%i'), STR_TO_DATE('20210304', '%Y%m%d')",
    "SELECT HEX(CONCAT(CHAR(39), tag)) FROM posts ORDER BY id",
    "SELECT TIME(seen) > '9:00', TIME(seen) BETWEEN '07:00:00' AND '12:30:00', "
    "CAST(seen AS TIME) = '12:30:00', TIME(seen) <is> TIME '12:30:00' FROM posts ORDER BY id",
    "SELECT 97 MOD 0.05, likes % 0.05, price MOD 3 FROM posts ORDER BY id",
    "SELECT DAYNAME(day) + 0 FROM posts ORDER BY id",
    "SELECT ('2019-12-30' + INTERVAL 5 HOUR) + 0",
    "SELECT FORMAT(score, 0), FORMAT(price / 2, 0) FROM posts ORDER BY id",
    "SELECT GROUP_CONCAT(id ORDER BY likes <order>, id), GROUP_CONCAT(id ORDER BY body, id), "
    "GROUP_CONCAT(id ORDER BY liked, id), GROUP_CONCAT(id ORDER BY price / 3, id) FROM posts",
    "SELECT -id AS id FROM posts ORDER BY id",
    "SELECT -id AS id FROM posts ORDER BY id + 0",
    "SELECT id DIV 2 AS half, COUNT(*) FROM posts GROUP BY half ORDER BY half DESC",
    "SELECT id % 2 AS likes, COUNT(*) FROM posts GROUP BY id, likes ORDER BY id",
    "SELECT p.id, t.since FROM posts p LEFT JOIN tags t ON p.day < t.since + INTERVAL 1 DAY "
    "ORDER BY 1, 2",
    "SELECT id, weight FROM posts JOIN tags USING (tag) CROSS JOIN (SELECT 1) AS one ORDER BY id",
    "SELECT id, (SELECT COUNT(*) / 3 FROM tags WHERE tags.since <is> posts.seen) FROM posts "
    "ORDER BY id",
    "SELECT id FROM posts WHERE EXISTS (SELECT 1 FROM tags WHERE weight <is> likes) ORDER BY id",
    "SELECT tag FROM posts UNION SELECT tag FROM tags ORDER BY tag <order>",
    "(SELECT <key> AS v FROM posts ORDER BY id LIMIT 2) UNION ALL (SELECT <key> FROM posts) "
    "ORDER BY v",
    "SELECT tag FROM posts EXCEPT SELECT tag FROM tags ORDER BY 1",
    "WITH w AS (SELECT id, <key> AS v FROM posts) SELECT v * 3, CONCAT(v) FROM w ORDER BY id",
    "SELECT CONCAT(s.v) FROM (SELECT id, CAST(<date> AS DATETIME) v FROM posts) s ORDER BY s.id",
    "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3) "
    "SELECT i / 3 FROM n ORDER BY i",
    "SELECT SUM(likes) OVER w FROM posts WINDOW w AS (ORDER BY <key>, id ROWS 1 PRECEDING) "
    "ORDER BY id",
    """SELECT 'a' 'b', "it's", 'a\\.b', 1 /*! + 1 */, .5 + 1e1, 1 - -1, 3 > 2 > 1 FROM DUAL""",
    "SELECT RAND() < 1, NOW() = CURRENT_TIMESTAMP, LOCALTIME() = LOCALTIMESTAMP, "
    "UTC_DATE() = CURDATE(), CURRENT_DATE = DATE(SYSDATE()), CURTIME() = UTC_TIME(), "
    "CURRENT_TIME = TIME(UTC_TIMESTAMP()), LENGTH(NOW()), LENGTH(NOW(3))",
]
# MySQL rounds each quotient that it sums if, and only if, it groups in a temporary table.
DEPENDS_ON_PLAN = re.compile(
    r"(SUM|AVG)\(.* / .*\) (FROM posts GROUP|OVER)(?<!COUNT\(\*\) FROM posts GROUP)"
)


def statements(seed=0, rounds=2):
    """Each form `rounds` times: first over plain values, then with other forms nested in it."""
    generator = random.Random(seed)

    def fill(form, nesting):
        def choose(slot):
            if slot[1] in EXPRESSIONS and generator.random() < nesting:
                return f"({fill(generator.choice(EXPRESSIONS[slot[1]]), 0)})"
            choice = generator.choice(LEAVES[slot[1]].split("|"))
            return f"({choice})" if re.search(r"^-| [-/>] ", choice) else choice

        return re.sub(r"<([a-z]+)>", choose, form)

    forms = [
        *(f"SELECT {form} FROM posts ORDER BY id" for of in EXPRESSIONS.values() for form in of),
        *(f"SELECT {form} FROM posts GROUP BY liked ORDER BY liked" for form in AGGREGATES),
        *(
            f"SELECT {form} OVER (ORDER BY <key> <order>, id) FROM posts ORDER BY id"
            for form in WINDOWS
        ),
        *QUERIES,
    ]
    made = (fill(form, 0.4 * (turn % 2)) for turn in range(rounds) for form in forms)
    return [sql for sql in dict.fromkeys(made) if not DEPENDS_ON_PLAN.search(sql)]


def plain(value):
    """A value as JSON holds it. Text stays apart from numbers and dates."""
    if isinstance(value, float | Decimal):
        return int(value) if value == int(value) and abs(value) < 2**64 else float(value)
    if isinstance(value, date | timedelta | bytes):
        return [str(value)]
    return value


def answer(cursor, sql):
    cursor.execute(sql)
    return [[plain(value) for value in row] for row in cursor.fetchall()]


def agree(ours, theirs):
    """Equal, but for the last bits of a DOUBLE."""
    if isinstance(ours, list) and isinstance(theirs, list):
        return len(ours) == len(theirs) and all(map(agree, ours, theirs))
    if float in (type(ours), type(theirs)) and {type(ours), type(theirs)} <= {int, float}:
        return abs(ours - theirs) <= 1e-11 * max(abs(ours), abs(theirs), 1e-3)
    return ours == theirs
