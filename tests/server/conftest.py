import shutil
import subprocess
from contextlib import ExitStack

import pymysql
import pytest

import hubbub
from hubbub.server.listener import serving
from hubbub.server.settings import Settings

PASSWORD = "correct horse 电池"

TABLES = """
CREATE TABLE tweets (id BIGINT, created_at TIMESTAMP, text VARCHAR);
INSERT INTO tweets VALUES
    (1, '2013-03-03 10:20:30', 'It''s the new Acme rocket 🚀'),
    (2, '2013-03-04 11:00:00', '今天的火箭很好 acme'),
    (3, '2013-04-15 23:59:59', NULL);
CREATE TABLE kinds AS SELECT
    true AS flag, -5::TINYINT AS tiny, 9007199254740993 AS big,
    18446744073709551615::UBIGINT AS huge,
    0.1::FLOAT AS single, 0.1::DOUBLE AS "double", 0.00000001::DECIMAL(12, 8) AS money,
    DATE '2013-03-05' AS "day", TIME '01:02:03.5' AS clock,
    TIMESTAMP '2013-03-05 01:02:03.000004' AS moment,
    TIMESTAMPTZ '2013-03-05 08:00:00+08' AS zoned, '武汉 🚀 ''q'' \\' AS "文本",
    '\\x00\\xFF'::BLOB AS bytes, ['武', NULL] AS list;
INSERT INTO kinds (flag) VALUES (NULL);
COMMENT ON TABLE kinds IS 'One of each';
COMMENT ON COLUMN kinds.flag IS 'It''s \\ a switch';
CREATE VIEW recent AS FROM tweets WHERE id > 1;
CREATE SCHEMA sales;
CREATE TABLE sales.regions AS SELECT 'north' AS region;
"""


class Served:
    """A running server, and the clients that a test opened on it."""

    def __init__(self, stack, folder, sql=TABLES, **settings):
        self.stack, self.folder = stack, folder
        self.path = folder / "talk.duckdb"
        with hubbub.connect(self.path) as con:
            con.execute(sql).fetchall()
        self.password = PASSWORD
        self.listener = stack.enter_context(
            serving(Settings(database=self.path, password=PASSWORD, port=0, **settings))
        )
        self.port = self.listener.port
        self._client = None

    def connect(self, **options):
        defaults = {"user": "hubbub", "password": PASSWORD.encode(), "read_timeout": 120}
        client = pymysql.connect(host="127.0.0.1", port=self.port, **defaults | options)
        self.stack.callback(lambda: client.open and client.close())
        return client

    def rows(self, sql, values=None, client=None):
        if client is None:
            client = self._client = self._client or self.connect()
        with client.cursor() as cursor:
            cursor.execute(sql, values)
            return list(cursor.fetchall())

    def value(self, sql, values=None, client=None):
        ((value,),) = self.rows(sql, values, client)
        return value

    def error(self, sql, client=None):
        with pytest.raises(pymysql.MySQLError) as raised:
            self.rows(sql, client=client)
        return raised.value.args


@pytest.fixture
def serve(tmp_path):
    with ExitStack() as stack:
        yield lambda *sql, **settings: Served(stack, tmp_path, *sql, **settings)


@pytest.fixture(scope="module")
def serve_module(tmp_path_factory):
    with ExitStack() as stack:
        yield lambda *sql, **settings: Served(
            stack, tmp_path_factory.mktemp("db"), *sql, **settings
        )


@pytest.fixture(scope="module")
def server(serve_module):
    return serve_module()


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    folder = tmp_path_factory.mktemp("tls")
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 "
        "-subj /CN=localhost -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
    )
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return {"certificate": folder / "cert.pem", "key": folder / "key.pem"}
