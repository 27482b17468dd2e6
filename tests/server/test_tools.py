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
