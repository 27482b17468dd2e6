"""What a client cannot do. Every file and server here is the test's own."""

import http.server
import subprocess
import sys
import threading

import duckdb
import pytest

import hubbub
from hubbub.server import guard

UNKNOWN_TABLE, SYNTAX = 1146, 1064

OWNERS_OBJECTS = """
CREATE TABLE tweets AS SELECT 1 AS id, TIMESTAMP '2013-03-03' AS created_at, 'acme' AS text;
CALL define_entity('acme', ['acme']);
CREATE SEQUENCE counter;
CREATE VIEW over_file AS FROM read_csv('{secret}');
CREATE VIEW over_path AS FROM '{secret}';
CREATE VIEW over_view AS FROM over_file;
CREATE VIEW over_internal AS FROM hubbub_internal.objects;
CREATE VIEW over_settings AS FROM duckdb_settings();
CREATE VIEW dropping AS FROM drop_results('acme');
CREATE VIEW plain AS SELECT upper(text) AS text FROM tweets;
CREATE MACRO slurp(path) AS TABLE FROM read_text(path);
CREATE MACRO run(sql) AS TABLE FROM query(sql);
CREATE MACRO raw(request) AS hubbub_call(request);
CREATE MACRO indirect(request) AS raw(request);
CREATE MACRO twice(x) AS 2 * x;
CREATE MACRO query_table(x) AS x;
CREATE MACRO initcap(x) AS x, (x, y) AS current_setting(x);
"""


@pytest.fixture(scope="module")
def secret(tmp_path_factory):
    path = tmp_path_factory.mktemp("private") / "secret.csv"
    path.write_text("id,created_at,text\n7,2013-03-01,swordfish\n")
    return path


@pytest.fixture(scope="module")
def website():
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def handle(self):
            requests.append(self.rfile.readline())

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as site:
        thread = threading.Thread(target=site.serve_forever, args=[0.01])
        thread.start()
        yield f"http://127.0.0.1:{site.server_port}", requests
        site.shutdown()
        thread.join()


@pytest.fixture(scope="module")
def guarded(serve_module, secret):
    return serve_module(OWNERS_OBJECTS.format(secret=secret))


@pytest.fixture
def refused(guarded, secret, website):
    """Send a statement, and check that it fails by the guard's decision and has no effect."""
    url, requests = website

    def check(sql):
        slots = {"SECRET": secret, "FOLDER": secret.parent, "DATABASE": guarded.path, "URL": url}
        for slot, value in slots.items():
            sql = sql.replace(f"<{slot}>", str(value))
        code, message = guarded.error(sql)
        assert code == UNKNOWN_TABLE or "not allowed through the server" in message, message
        assert "swordfish" not in message
        assert guarded.rows("SELECT id, text FROM tweets") == [(1, "acme")]
        assert list(secret.parent.iterdir()) == [secret]
        assert not requests

    return check


@pytest.mark.parametrize(
    "sql",
    [
        "INSERT INTO tweets VALUES (2, NULL, 'x')",
        "UPDATE tweets SET text = 'x'",
        "DELETE FROM tweets",
        "TRUNCATE tweets",
        "DROP TABLE tweets",
        "ALTER TABLE tweets RENAME TO gone",
        "CREATE TEMP VIEW tweets AS SELECT 1",
        "MERGE INTO tweets USING tweets AS t USING (id) WHEN MATCHED THEN DELETE",
        "WITH d AS (DELETE FROM tweets RETURNING *) SELECT * FROM d",
        "WITH d AS (UPDATE tweets SET id = 5 RETURNING *) SELECT * FROM d",
        "WITH d AS (SELECT 1) DELETE FROM tweets",
        "EXPLAIN ANALYZE DELETE FROM tweets",
        "DESCRIBE WITH d AS (DELETE FROM tweets RETURNING *) FROM d",
        "SELECT * FROM query('WITH d AS (DELETE FROM tweets RETURNING *) FROM d')",
        "SELECT * FROM json_execute_serialized_sql('{}')",
        "PREPARE p AS DELETE FROM tweets",
        "SELECT nextval('counter')",
        "CALL use_tweets('plain')",
        "CALL import_tweets('<SECRET>')",
        "SELECT * FROM tweets WHERE EXISTS (FROM main.\"Import_Tweets\"('<SECRET>'))",
    ],
)
def test_cannot_change_tweets(refused, sql):
    refused(sql)


@pytest.mark.parametrize(
    "condition",
    [
        "'EXISTS (FROM read_text(''<SECRET>''))'",
        "'current_setting(''threads'') > 0'",
        "'hubbub_database() = 0'",
        "concat('id ', '> 0')",
    ],
)
def test_a_filter_passes_the_same_guard_as_a_query(guarded, refused, condition):
    refused(f"CALL define_entity('x', filter := {condition})")
    guarded.rows("CALL define_entity('first', within := 'acme', filter := 'id = 1')")
    assert guarded.rows("SELECT text FROM entity_tweets('first', 'all')") == [("acme",)]


@pytest.mark.parametrize(
    "sql",
    [
        "CALL drop_results('acme')",
        "SELECT * FROM tweets, LATERAL talk.main.drop_results(text)",
        "SHOW TABLES WHERE EXISTS (FROM drop_results('acme'))",
        "DELETE FROM hubbub_runs",
        "DROP TABLE aspects",
    ],
)
def test_cannot_drop_results(refused, sql):
    refused(sql)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT * FROM '<SECRET>'",
        "SELECT * FROM `<SECRET>`",
        "SELECT * FROM secret.csv",
        "SELECT * FROM read_csv('<SECRET>')",
        "SELECT (SELECT content FROM system.main.read_text('<SECRET>'))",
        "CALL read_blob('<DATABASE>')",
        "SELECT * FROM glob('<FOLDER>/*')",
        "SELECT * FROM query_table('<SECRET>')",
        "SELECT * FROM histogram('<SECRET>', text)",
        "SUMMARIZE '<SECRET>'",
        "DESCRIBE FROM '<SECRET>'",
        "FROM (WITH `<SECRET>` AS (SELECT 1) SELECT 1), `<SECRET>`",
        "SELECT json_serialize_plan('FROM ''<SECRET>''')",
        "SELECT LOAD_FILE('<SECRET>')",
        "LOAD DATA INFILE '<SECRET>' INTO TABLE tweets",
        "COPY tweets TO '<FOLDER>/out.csv'",
        "WITH c AS (COPY tweets TO '<FOLDER>/out.csv') FROM c",
        "EXPORT DATABASE '<FOLDER>/out'",
        "CALL enable_logging(storage := 'file', storage_path := '<FOLDER>/log')",
        "CALL import_wikipedia('<SECRET>')",
        "CALL use_encoder('<FOLDER>')",
        "CALL use_encoder(NULL)",
        "CALL train_aspect_model('acme', '2013', labels := '<SECRET>')",
        "CALL train_aspect_model('acme', '2013', 'default', '<SECRET>')",
        "CALL train_aspect_model('acme', '2013', titles := 'secret.csv')",
        "CALL train_aspect_model('acme', '2013', labels := 'over_' || 'file')",
        "CALL train_aspect_model('acme', '2013', labels := 'over_file')",
        "CALL train_aspect_model('acme', '2013', LABELS => 'hubbub_internal.objects')",
    ],
)
def test_cannot_read_or_write_files(refused, sql):
    refused(sql)


def test_cannot_select_into_a_file(guarded, secret):
    assert guarded.error(f"SELECT * FROM tweets INTO OUTFILE '{secret}.out'")[0] == SYNTAX
    assert list(secret.parent.iterdir()) == [secret]


@pytest.mark.parametrize(
    "sql",
    [
        "ATTACH '<FOLDER>/other.duckdb'",
        "ATTACH ':memory:' AS other",
        "DETACH talk",
        "SELECT * FROM read_duckdb('<DATABASE>')",
        "INSTALL '<SECRET>'",
        "LOAD '<SECRET>'",
    ],
)
def test_cannot_attach_or_load(refused, sql):
    refused(sql)


@pytest.mark.parametrize(
    "sql",
    [
        "SET enable_external_access = true",
        "SET TimeZone = 'Asia/Shanghai'",
        "SET GLOBAL max_execution_time = 0",
        "SET @@global.autocommit = 0",
        "SET search_path = 'hubbub_internal'",
        "SET VARIABLE x = 1",
        "RESET memory_limit",
        "PRAGMA threads = 64",
        "CHECKPOINT",
        "CALL checkpoint()",
        "CALL enable_profiling()",
        "SELECT current_setting('temp_directory')",
        "SELECT setseed(0)",
    ],
)
def test_cannot_change_or_read_settings(refused, sql):
    refused(sql)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT * FROM '<URL>/a.csv'",
        "SET VARIABLE hubbub_scheduler = '<URL>'",
        "SET hubbub_scheduler = '<URL>'",
        "SELECT * FROM read_json('<URL>/a')",
        "INSTALL httpfs FROM '<URL>'",
        "ATTACH '<URL>/a.duckdb'",
        "CALL import_tweets('<URL>/a.csv')",
        "CALL import_wikipedia('<URL>/a.xml')",
        "CALL train_aspect_model('acme', '2013', 'default', NULL, NULL, '<URL>/?q={}')",
        "CALL train_aspect_model('acme', '2013', search_url := '<URL>/?q={}')",
        "CALL train_aspect_model('acme', '2013', \"Search_URL\" => '<URL>/?q={}')",
    ],
)
def test_cannot_reach_the_network(refused, sql):
    refused(sql)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT hubbub_call('{}')",
        "SELECT '{}'.hubbub_call()",
        "SELECT list_transform(['{}'], lambda x: HUBBUB_CALL(x))",
        "SELECT 1 ORDER BY `hubbub_call`('{}')",
        "SELECT sum(1) OVER (PARTITION BY hubbub_call('{}'))",
        "SELECT * REPLACE (hubbub_call('{}') AS text) FROM tweets",
        "SELECT DATE_FORMAT(hubbub_call('{}'), '%Y')",
        "CALL define_entity(hubbub_call('{}'), ['a'])",
        "FROM hubbub_internal.call('drop_results', {'entity': 'acme'}, NULL)",
        "FROM hubbub_internal.objects",
        "FROM hubbub_server.hubbub_own.columns",
        "SHOW COLUMNS FROM over_file",
        "FROM duckdb_databases",
        "FROM duckdb_databases()",
        "FROM pg_catalog.pg_settings",
        "FROM (WITH duckdb_databases AS (SELECT 1) SELECT 1), duckdb_databases",
        "FROM (SHOW ALL TABLES)",
    ],
)
def test_cannot_reach_internals(refused, sql):
    refused(sql)


def test_cannot_use_the_internal_schema(guarded):
    assert guarded.error("USE hubbub_internal")[0] == 1049


@pytest.mark.parametrize(
    "sql",
    [
        *(f"FROM over_{what}" for what in ["file", "path", "view", "internal", "settings"]),
        "FROM dropping",
        "FROM (WITH over_file AS (SELECT 1) SELECT 1), over_file",
        "FROM slurp('<SECRET>')",
        "FROM run('SELECT 1')",
        "SELECT indirect('{}')",
        "SELECT initcap('threads', 1)",
    ],
)
def test_the_owners_views_and_macros_are_no_way_round(refused, sql):
    refused(sql)


def test_the_owners_harmless_views_and_macros_work(guarded):
    assert guarded.rows("SELECT text, twice(2) FROM plain") == [("ACME", 4)]
    tables = {name for (name,) in guarded.rows("SHOW TABLES")}
    assert "plain" in tables
    assert not any(name.startswith("over_") for name in tables)


@pytest.mark.parametrize(
    "sql", ["FROM '{secret}'", "ATTACH '{secret}.db'", "SET threads = 1", "LOAD httpfs"]
)
def test_duckdb_would_refuse_without_the_guard(guarded, secret, sql):
    cursor, _ = guarded.listener.database.cursor()
    with cursor, pytest.raises(duckdb.Error, match=r"disabled|locked"):
        cursor.execute(sql.format(secret=secret))


def test_the_file_stays_locked(guarded, refused):
    refused("FROM read_blob('<DATABASE>')")
    code = "import duckdb, sys; duckdb.connect(sys.argv[1])"
    other = subprocess.run([sys.executable, "-c", code, guarded.path], capture_output=True)
    assert b"lock" in other.stderr


def test_every_argument_of_a_served_procedure_has_been_considered(guarded):
    objects = guarded.listener.database.planner.objects
    served = [
        macro for name in objects.analyses - objects.withheld for macro in objects.macros[name]
    ]
    arguments = {name for macro in served for name in macro.parameters}
    assert arguments - guard.VALUE_ARGUMENTS - guard.TABLE_ARGUMENTS == {"search_url", "filter"}


def test_every_procedure_is_either_served_or_known_to_be_withheld(guarded):
    objects = guarded.listener.database.planner.objects
    owners = {"drop_results", "forget_quotes", "import_tweets", "import_wikipedia"}
    assert objects.withheld & objects.analyses == owners | {"use_encoder", "use_tweets"}
    assert objects.analyses - objects.withheld == guard.PROCEDURES | guard.REPORTS


@pytest.mark.parametrize(
    "source",
    [
        "CREATE VIEW tweets AS FROM '{folder}/*.parquet'",
        "CREATE VIEW tweets AS FROM read_parquet(['{folder}/a.parquet'], union_by_name = true)",
        "CREATE VIEW raw AS FROM read_parquet('{folder}/**/*.parquet'); CALL use_tweets('raw');"
        "CREATE VIEW tweets AS FROM raw",
    ],
)
def test_a_source_over_parquet_is_served_without_its_folder(serve, tmp_path, source):
    folder = tmp_path / "lake"
    folder.mkdir()
    (folder / "notes.txt").write_text("swordfish")
    with hubbub.connect() as con:
        con.sql("SELECT 1 id, DATE '2013-03-03' created_at, 'acme' AS text").to_parquet(
            str(folder / "a.parquet")
        )
    server = serve(source.format(folder=folder))
    assert server.value("SELECT text FROM tweets") == "acme"
    assert server.value("SELECT text FROM entity_tweets('acme', '2013')") == "acme"
    for sql in [
        f"FROM '{folder}/a.parquet'",
        f"FROM read_text('{folder}/notes.txt')",
        f"WITH c AS (COPY tweets TO '{folder}/a.parquet') FROM c",
    ]:
        assert "not allowed" in server.error(sql)[1]


def test_a_source_that_cannot_be_served_is_named_at_start_up(serve, secret, caplog):
    server = serve(f"CREATE VIEW tweets AS FROM read_csv('{secret.parent}' || '/secret.csv')")
    assert "The view main.tweets is not served. Function read_csv()" in caplog.text
    assert "Analyses will fail" in caplog.text
    assert server.error("FROM tweets")[0] == 1227
