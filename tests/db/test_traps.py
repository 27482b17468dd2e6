"""Each way in which DuckDB could trip up a procedure made of a macro and a Python UDF."""

import gc
import re
import subprocess
import sys
import textwrap
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files

import duckdb
import pyarrow as pa
import pytest

import hubbub
from hubbub.results.call import Call
from hubbub.results.runs import Run
from streams import add, add_acme, column, posts

CALL = "CALL discover_aspects('acme', '2013-03')"


def python(script, *arguments):
    command = [sys.executable, "-c", textwrap.dedent(script), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=240)


def runs(con):
    return column(con, "SELECT count(*) FROM hubbub_runs")[0]


def test_call_is_native_on_a_plain_connection(acme):
    assert type(acme) is duckdb.DuckDBPyConnection
    called = acme.execute(CALL).fetchall()
    assert called == acme.execute("FROM aspects ORDER BY rank").fetchall() != []
    assert acme.execute("FROM discover_aspects(?, ?)", ["acme", "2013-03"]).fetchall() == called
    assert (
        len(acme.execute("SELECT 1; FROM discover_aspects('acme', '2013', k := 2)").fetchall()) == 2
    )


def test_a_lateral_call_runs_for_each_row(acme):
    add(acme, posts("battery", 20, entity="zenith"))
    query = """SELECT a.entity, aspect FROM (VALUES ('acme'), ('zenith')) AS e(name),
        discover_aspects(name, '2013-03', k := 1) AS a ORDER BY 1"""
    assert [entity for entity, _ in acme.execute(query).fetchall()] == ["acme", "zenith"]


@pytest.mark.parametrize("query", ["DESCRIBE FROM {}", "EXPLAIN FROM {}", "FROM {} LIMIT 0"])
def test_looking_at_a_call_does_not_run_it(acme, query):
    acme.execute(query.format("discover_aspects('acme', '2013-03')")).fetchall()
    assert runs(acme) == 0


def test_functions_outlive_the_connection_that_registered_them(tmp_path):
    first = hubbub.connect(tmp_path / "db.duckdb", threads=1)
    add_acme(first)
    with duckdb.connect(tmp_path / "db.duckdb", config={"threads": 1}) as second:
        first.close()
        del first
        gc.collect()
        assert second.execute(CALL).fetchall()


def test_the_last_close_frees_the_file(tmp_path):
    with hubbub.connect(tmp_path / "db.duckdb") as con:
        add_acme(con)
        con.execute(CALL).fetchall()
    # Another process, with no Hubbub: results and views need no UDF.
    script = """
        import duckdb, sys
        con = duckdb.connect(sys.argv[1])
        for (name,) in con.execute("SHOW TABLES").fetchall():
            con.execute(f"FROM {name}").fetchall()
        print(con.execute("SELECT count(text) FROM aspect_tweet_texts").fetchone()[0])
    """
    assert python(script, tmp_path / "db.duckdb").stdout == "102\n"


def test_load_works_on_an_unnamed_database():
    con = hubbub.load(duckdb.connect())
    add_acme(con)
    assert con.cursor().execute(CALL).fetchall()


def test_a_database_that_cannot_be_reached_again_says_so(tmp_path):
    options = {"database": tmp_path / "db.duckdb", "config": {"threads": 1}}
    loaded = hubbub.load(duckdb.connect(**options))
    with duckdb.connect(**options) as other:
        loaded.close()
        with pytest.raises(duckdb.Error, match=r"is closed. Call hubbub.load"):
            other.execute("CALL define_entity('a', ['b'])").fetchall()
        assert hubbub.load(other).execute("CALL define_entity('a', ['b'])").fetchall()


def test_procedures_follow_the_callers_use(con, tmp_path):
    con.execute(f'ATTACH \'{tmp_path}/other.duckdb\' AS "an other"; USE "an other"')
    hubbub.load(con)
    add_acme(con)
    assert con.execute(CALL).fetchall()
    assert column(con, "SELECT count(*) FROM memory.aspects") == [0]


def test_eight_first_calls_at_once_store_one_result(acme):
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda _: acme.cursor().execute(CALL).fetchall(), range(8)))
    assert results == [acme.execute("FROM aspects ORDER BY rank").fetchall()] * 8
    assert runs(acme) == 1


def test_a_call_leaves_no_thread_behind_and_no_kernel_has_its_own(acme):
    before = set(threading.enumerate())
    acme.execute(CALL).fetchall()
    # Python lists DuckDB's own threads as dummies, once they have run a UDF.
    assert all(thread.name.startswith("Dummy") for thread in set(threading.enumerate()) - before)
    for source in files("hubbub_udfs").rglob("*.py"):
        assert "prange" not in source.read_text()


def test_load_is_idempotent(acme):
    hubbub.load(hubbub.load(acme).cursor())
    assert acme.execute(CALL).fetchall()


@pytest.mark.parametrize(
    "change",
    [
        "INSERT INTO tweets VALUES (0, '2013-03-02', 'acme')",
        "INSERT INTO tweets VALUES (0, '2013-02-02', 'acme')",  # Trends read the month before.
        "UPDATE tweets SET text = 'acme' WHERE id = 1",
        "DELETE FROM tweets WHERE id > 100",
    ],
)
def test_uncommitted_changes_are_never_ignored(acme, change):
    acme.execute(CALL).fetchall()
    acme.execute(f"BEGIN; {change}")
    with pytest.raises(duckdb.Error, match="COMMIT first"):
        acme.execute(CALL).fetchall()


def test_rows_that_another_connection_appends_meanwhile_are_used(monkeypatch):
    begin = Call.begin

    def append_then_begin(call):
        with hubbub.connect(":memory:appended") as other:
            add(other, posts("battery", 20))
        begin(call)

    with hubbub.connect(":memory:appended") as con:
        add_acme(con)
        monkeypatch.setattr(Call, "begin", append_then_begin)
        assert "battery" in column(con, "SELECT aspect FROM discover_aspects('acme', '2013-03')")


def test_an_open_transaction_gets_the_rows_and_sees_the_tables_after_its_commit(acme):
    acme.execute("BEGIN; CALL define_entity('brand', ['acme'])").fetchall()
    assert acme.execute("CALL discover_aspects('brand', '2013-03')").fetchall()
    assert column(acme, "SELECT count(*) FROM entity_tweets('brand', 'all')") == [102]
    assert column(acme, "SELECT count(*) FROM aspects") == [0]
    acme.execute("ROLLBACK")
    assert column(acme, "SELECT count(*) FROM aspects") == [4]


def test_one_open_transaction_can_import_and_analyse(acme, tmp_path):
    acme.execute(f"COPY tweets TO '{tmp_path}/a.csv'")
    acme.execute(
        f"COPY (SELECT * REPLACE (id + 500 AS id, text || '!' AS text) FROM tweets)"
        f" TO '{tmp_path}/b.csv'"
    )
    acme.execute("DROP TABLE tweets")
    for name, expected in ("a", 40), ("b", 80):
        acme.execute(f"BEGIN; CALL import_tweets('{tmp_path}/{name}.csv')").fetchall()
        assert column(acme, "SELECT max(tweets) FROM discover_aspects('acme', '2013')") == [
            expected
        ]
        acme.execute("COMMIT")


@pytest.mark.parametrize("kind", ["temporary", "registered", "uncommitted"])
def test_an_invisible_source_is_named_as_the_cause(con, kind):
    if kind == "registered":
        con.register("tweets", pa.table({"id": [1]}))
    else:
        start = "CREATE TEMP" if kind == "temporary" else "BEGIN; CREATE"
        con.execute(f"{start} TABLE tweets (id INT, created_at TIMESTAMP, text TEXT)")
    with pytest.raises(duckdb.Error, match=f"cannot see.*{kind}"):
        con.execute(CALL).fetchall()


def test_an_unquoted_period_is_refused(acme):
    with pytest.raises(duckdb.Error, match="period is 2010; it must be text in single quotes"):
        acme.execute("CALL discover_aspects('acme', 2013-03)").fetchall()


def test_texts_swapped_between_ids_are_noticed(acme):
    acme.execute(CALL).fetchall()
    acme.execute("UPDATE tweets SET id = 103 - id WHERE id IN (1, 102)")
    acme.execute(CALL).fetchall()
    assert column(acme, "SELECT aspect FROM aspect_tweets WHERE tweet_id = '1'") == ["tyre"]


@pytest.mark.parametrize("arguments", ["NULL, '2013'", "'acme', NULL", "'acme', '2013', k := NULL"])
def test_null_is_an_error_without_duckdbs_prefix(acme, arguments):
    with pytest.raises(duckdb.Error) as raised:
        acme.execute(f"CALL discover_aspects({arguments})").fetchall()
    assert re.match(r"Invalid Input Error: \w+ is NULL; it must be", str(raised.value))


def test_rereading_a_relation_computes_nothing(acme):
    relation = acme.sql("FROM discover_aspects('acme', '2013-03')")
    assert relation.fetchall() == relation.fetchall()
    assert runs(acme) == 1


def test_cancel_stops_a_call_and_changes_nothing(acme, monkeypatch):
    before = acme.execute(CALL).fetchall()
    storing = threading.Event()

    def linger(run, *_):
        storing.set()
        while True:
            run.call.progress.advance()
            time.sleep(0.01)

    monkeypatch.setattr(Run, "finish", linger)
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(lambda: acme.execute(CALL[:-1] + ", seed := 1)").fetchall())
        assert storing.wait(200)
        hubbub.cancel(acme)
        with pytest.raises(duckdb.Error, match="cancelled"):
            call.result()
    assert acme.execute("FROM aspects ORDER BY rank").fetchall() == before


def test_a_file_may_be_named_hubbub_and_renamed(tmp_path):
    with hubbub.connect(tmp_path / "hubbub.duckdb") as con:
        add_acme(con)
        con.execute(
            "ALTER TABLE tweets RENAME TO posts; CALL use_tweets('hubbub.posts')"
        ).fetchall()
        rows = con.execute(CALL).fetchall()
    (tmp_path / "hubbub.duckdb").rename(tmp_path / "moved.duckdb")
    with hubbub.connect(tmp_path / "moved.duckdb", read_only=True) as con:
        assert con.execute(CALL).fetchall() == rows
        assert column(con, "SELECT sentiment('I love it')") == ["positive"]
        with pytest.raises(duckdb.Error, match="read-only"):
            con.execute("CALL discover_aspects('acme', '2013')").fetchall()


def test_udfs_give_the_same_across_duckdbs_batches(con):
    con.execute("""CREATE TABLE tweets AS SELECT range AS id, DATE '2013-03-01' AS created_at,
        if(range % 3 = 0, 'acme', 'other') AS text FROM range(7000)""")
    assert column(con, "SELECT id::INT FROM entity_tweets('acme', 'all') ORDER BY 1") == [
        *range(0, 7000, 3)
    ]


def test_no_extension_beyond_the_wheels_is_needed():
    with hubbub.connect(autoload_known_extensions=False, enable_external_access=False) as con:
        add_acme(con)
        assert con.execute(CALL).fetchall()
