"""What BI tools' drivers send, according to their sources."""

from datetime import date, datetime, timedelta

import pymysql
import pytest
from pymysql.constants import FIELD_TYPE


def test_connector_net_connects(server):
    client = server.connect()
    variables = (
        "SELECT @@max_allowed_packet, @@character_set_client, @@character_set_connection, "
        "@@license, @@sql_mode, @@lower_case_table_names, @@autocommit"
    )
    assert "ANSI_QUOTES" not in server.rows(variables, client=client)[0][4]
    assert server.value("SELECT TIMEDIFF(NOW(), UTC_TIMESTAMP())", client=client) == timedelta(0)
    # It looks up each text column's character set by the id that the column arrives with.
    collations = server.rows("SHOW COLLATION WHERE Id IS NOT NULL", client=client)
    with client.cursor() as cursor:
        cursor.execute("SELECT 'a'")
        assert (cursor._result.fields[0].charsetnr, "utf8mb4") in [
            (number, charset) for _, charset, number, *_ in collations
        ]
    server.rows("SET NAMES utf8mb4", client=client)
    server.rows("SET character_set_results=NULL", client=client)


def test_metabase_finds_and_sets_the_time_zone(server):
    client = server.connect()
    server.rows("SET @@session.time_zone = 'Asia/Shanghai';", client=client)
    assert server.rows(
        "SELECT @@GLOBAL.time_zone AS global_tz, @@system_time_zone AS system_tz, time_format("
        "timediff(now(), convert_tz(now(), @@GLOBAL.time_zone, '+00:00')), '%H:%i') AS 'offset';",
        client=client,
    ) == [("SYSTEM", "UTC", "00:00")]
    assert server.rows(
        "SELECT TIMEDIFF(NOW(), UTC_TIMESTAMP()), FROM_UNIXTIME(86400), "
        "UNIX_TIMESTAMP('1970-01-03 08:00:00'), created_at FROM tweets WHERE id = 1",
        client=client,
    ) == [(timedelta(hours=8), datetime(1970, 1, 2, 8), 172800, datetime(2013, 3, 3, 10, 20, 30))]


@pytest.mark.parametrize(
    ("bucket", "first"),
    [
        (
            "STR_TO_DATE(DATE_FORMAT(CAST(@ AS datetime), '%Y-%m-%d %H'), '%Y-%m-%d %H')",
            datetime(2013, 3, 3, 10),
        ),
        (
            "CAST(STR_TO_DATE(CONCAT(YEARWEEK(@), ' Sunday'), '%X%V %W') AS datetime)",
            datetime(2013, 3, 3),
        ),
        ("STR_TO_DATE(CONCAT(DATE_FORMAT(@, '%Y-%m'), '-01'), '%Y-%m-%d')", date(2013, 3, 1)),
        (
            "STR_TO_DATE(CONCAT(YEAR(@), '-', (QUARTER(@) * 3) - 2, '-01'), '%Y-%m-%d')",
            date(2013, 1, 1),
        ),
        ("CAST(MAKEDATE(YEAR(@), 1) AS datetime)", datetime(2013, 1, 1)),
        ("DATE_ADD(CAST(DATE(@) AS DATETIME), INTERVAL HOUR(@) HOUR)", datetime(2013, 3, 3, 10)),
        ("CAST(DATE_FORMAT(@, '%Y-%m-%d %H:00:00') AS DATETIME)", datetime(2013, 3, 3, 10)),
    ],
)
def test_metabases_and_supersets_time_grains(server, bucket, first):
    bucket = bucket.replace("@", "`tweets`.`created_at`")
    rows = server.rows(
        f"SELECT {bucket} AS `created_at`, COUNT(*) AS `count` FROM `tweets` "
        f"GROUP BY {bucket} ORDER BY {bucket} ASC"
    )
    assert (rows[0][0], sum(count for _, count in rows)) == (first, 3)


@pytest.mark.parametrize(
    ("interval", "first"),
    [
        ("(HOUR(@)) HOUR", datetime(2013, 3, 3, 10)),
        ("(HOUR(@) * 60 + MINUTE(@)) MINUTE", datetime(2013, 3, 3, 10, 20)),
        (
            "(HOUR(@) * 60 * 60 + MINUTE(@) * 60 + SECOND(@)) SECOND",
            datetime(2013, 3, 3, 10, 20, 30),
        ),
    ],
)
def test_supersets_grains_under_a_day_are_mended_only_on_request(server, interval, first):
    bucket = f"DATE_ADD(@, INTERVAL {interval})".replace("@", "created_at")
    sql = f"SELECT {bucket} AS created_at, COUNT(*) FROM tweets GROUP BY {bucket} ORDER BY 1"
    assert "superset_grains" in server.error(sql)[1]
    client = server.connect(init_command="SET superset_grains=1")
    assert server.rows(sql, client=client)[0] == (first, 1)
    later = "SELECT DATE_ADD(created_at, INTERVAL 1 HOUR) FROM tweets WHERE id = 1"
    assert server.value(later, client=client) == datetime(2013, 3, 3, 11, 20, 30)


def test_connector_net_lists_tables_and_columns(server):
    def rows(sql):
        with client.cursor(pymysql.cursors.DictCursor) as cursor:
            cursor.execute(sql)
            return list(cursor.fetchall())

    client = server.connect()
    assert {"Database": "main"} in rows("SHOW DATABASES")
    (table,) = rows("SHOW TABLE STATUS FROM `main` LIKE 'kinds'")
    assert (len(table), table["Comment"]) == (18, "One of each")  # It reads them by position.
    flag = list(rows("SHOW FULL COLUMNS FROM `main`.`kinds`")[0].values())
    assert flag == ["flag", "tinyint(1)", None, "YES", "", None, "", "select", "It's \\ a switch"]
    assert rows("SHOW INDEX FROM `main`.`kinds`") == []
    assert "`flag`" in rows("SHOW CREATE TABLE `main`.`kinds`")[0]["Create Table"]
    listed = "SELECT * FROM INFORMATION_SCHEMA.{} WHERE TABLE_SCHEMA LIKE 'main'"
    listed += " AND TABLE_NAME LIKE '{}'"
    for view, name, count in [
        ("TABLES", "kinds", 1),
        ("COLUMNS", "tweets", 3),
        ("VIEWS", "recent", 1),
    ]:
        assert len(rows(listed.format(view, name))) == count


def test_metabase_syncs_fields_and_keys(server):
    assert server.rows("SHOW VARIABLES LIKE 'partial_revokes';") == []
    fields = server.rows(
        "SELECT `c`.`column_name` AS `name`, `c`.`ordinal_position` - 1 AS `database-position`, "
        "IF(`column_type` = 'tinyint(1)', 'BIT', UPPER(`c`.`data_type`)) AS `database-type`, "
        "((`column_default` IS NULL) OR (LOWER(`column_default`) = 'null')) AND (`is_nullable` = "
        "'NO') AND NOT (`c`.`extra` = 'auto_increment') AS `database-required`, "
        "`c`.`column_key` = 'PRI' AS `pk?`, "
        "IF(LOWER(`column_default`) = 'null', NULL, `column_default`) AS `database-default`, "
        "(`generation_expression` IS NOT NULL) AND (`generation_expression` <> '') AS `generated`, "
        "NULLIF(`c`.`column_comment`, '') AS `field-comment`, NULL AS `table-schema` "
        "FROM `information_schema`.`columns` AS `c` "
        "WHERE c.table_schema not in ('information_schema','performance_schema','sys','mysql') "
        "AND (`c`.`table_schema` = 'main') AND (LOWER(`c`.`table_name`) IN ('kinds')) "
        "ORDER BY `c`.`table_name` ASC, `c`.`ordinal_position` ASC"
    )
    assert fields[0] == ("flag", 0, "BIT", 0, 0, None, 0, "It's \\ a switch", None)
    assert not server.rows(
        "SELECT NULL AS `pk-table-schema`, `a`.`referenced_table_name` AS `pk-table-name`, "
        "`a`.`referenced_column_name`, `a`.`table_name`, `a`.`column_name` "
        "FROM `information_schema`.`key_column_usage` AS `a` "
        "INNER JOIN `information_schema`.`table_constraints` AS `b` "
        "USING (`constraint_schema`, `constraint_name`, `table_name`) "
        "WHERE (`b`.`constraint_type` = 'FOREIGN KEY') AND (`a`.`referenced_table_schema` IS NOT "
        "NULL) ORDER BY `a`.`table_name` ASC"
    )


def test_metabases_text_expressions(server):
    assert server.rows(
        "SELECT REGEXP_SUBSTR(`text`, 'A[a-z]+'), CHAR_LENGTH(`text`), CASE WHEN 2 > 1 + FLOOR("
        "(LENGTH(`text`) - LENGTH(REPLACE(`text`, ' ', ''))) / LENGTH(' ')) THEN '' "
        "ELSE SUBSTRING_INDEX(SUBSTRING_INDEX(`text`, ' ', 2), ' ', -1) END "
        "FROM `tweets` ORDER BY `id`"
    ) == [("Acme", 26, "the"), (None, 12, "acme"), (None, None, None)]


def test_a_comparison_is_an_integer_and_a_boolean_column_is_not(server):
    with server.connect().cursor() as cursor:
        cursor.execute("SELECT s.a, s.flag, s.a = 1 FROM (SELECT tiny < 0 AS a, flag FROM kinds) s")
        types = [column[1] for column in cursor.description]
    assert types == [FIELD_TYPE.LONG, FIELD_TYPE.TINY, FIELD_TYPE.LONG]


def test_odbc_reuses_a_value_through_a_variable(server):
    client = server.connect()
    assert server.rows(
        "SELECT CAST(CASE DATA_TYPE WHEN 'bigint' THEN @dt:=(-5) ELSE @dt:=12 END AS SIGNED), "
        "IF(@dt < 0, 'number', 'other') FROM INFORMATION_SCHEMA.COLUMNS "
        "WHERE TABLE_NAME LIKE BINARY 'tweets' ORDER BY ORDINAL_POSITION LIMIT 2",
        client=client,
    ) == [(-5, "number"), (12, "other")]
    assert server.error("SELECT @dt", client)[0] == 1235


def test_a_client_with_only_the_sha2_plugin_logs_in(server, monkeypatch):
    greet = pymysql.Connection._get_server_information

    def insist(client):
        greet(client)
        client._auth_plugin_name = "caching_sha2_password"

    monkeypatch.setattr(pymysql.Connection, "_get_server_information", insist)
    assert server.value("SELECT 1", client=server.connect()) == 1
    with pytest.raises(pymysql.MySQLError, match="Access denied"):
        server.connect(password="wrong")


def test_a_client_chooses_what_quotes_and_pipes_mean(server):
    client = server.connect()
    server.rows("SET sql_mode = CONCAT(@@sql_mode, ',ANSI_QUOTES')", client=client)
    assert server.value("""SELECT "double" || 'x' FROM kinds WHERE flag""", client=client) == "0.1x"
    server.rows("SET sql_mode = 'TRADITIONAL'", client=client)
    assert server.error("SELECT 0 || 1", client)[0] == 1235
