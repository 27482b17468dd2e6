"""Threads, connections closed in any order, and databases that cannot be written."""

from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest

import hubbub

RUNS = [
    "CALL discover_aspects('acme', '2020', k := 3)",
    "CALL discover_viewpoints('acme', '2020-01', viewpoints := 2)",
    "CALL summarize_viewpoints('acme', '2020-01')",
]
WRITES = [
    *RUNS,
    "CALL train_aspect_model('acme', '2020')",
    "CALL define_entity('acme', ['acme'])",
    "CALL label_aspect('acme', 'price cut', true)",
    "CALL merge_aspects('acme', ['price cut', 'new store'])",
    "CALL use_tweets('tweets', text := 'upper(text)')",
    "CALL drop_results('acme')",
]


def at_once(con, calls):
    def call(query):
        with con.cursor() as cursor:
            return cursor.execute(query).fetchall()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(call, calls))


def test_first_imports_at_once_add_each_tweet_once(con, export):
    paths = [export(first) for first in (0, 30, 60)] * 2
    counts = at_once(con, [f"CALL import_tweets('{path}')" for path in paths])
    assert sum(rows[0][0] for rows in counts) == 120
    assert con.sql("SELECT count(*), count(DISTINCT id) FROM tweets").fetchall() == [(120, 120)]


def test_the_same_run_at_once_is_stored_once(database):
    with hubbub.connect(database) as con:
        results = at_once(con, [RUNS[0]] * 6)
        assert results[0]
        assert results == [con.sql("FROM aspects ORDER BY rank").fetchall()] * 6


def test_imports_and_runs_at_once(database, export):
    imports = [f"CALL import_tweets('{export(first)}')" for first in (100, 200, 300)]
    with hubbub.connect(database) as con:
        assert all(
            at_once(con, [call for pair in zip(imports, RUNS, strict=True) for call in pair])
        )
        assert con.sql("SELECT count(*) FROM tweets").fetchall() == [(240,)]
        twice = "SELECT count(*) - count(DISTINCT tweet_id) FROM tweet_viewpoints"
        assert con.sql(twice).fetchall() == [(0,)]


CLOSING_ORDERS = """
    import gc, itertools, sys
    import duckdb, hubbub

    database, export = sys.argv[1:]
    for order in itertools.permutations(range(3)):
        connections = {
            0: hubbub.connect(database),
            1: hubbub.load(duckdb.connect(database)),
            2: duckdb.connect(database),
        }
        for number in order:
            connections.pop(number).close()
            gc.collect()
            for con in connections.values():
                assert con.execute("CALL import_tweets(?)", [export]).fetchall() == [(0, 60, 0)]
                assert con.sql("SELECT simhash(text) FROM tweets").fetchall()
        # Other options are accepted only once the last close has freed the database.
        duckdb.connect(database, read_only=True).close()
    left_open = hubbub.connect(database)
    print("done")
"""


def test_connections_closed_in_every_order(database, export, in_child):
    assert in_child(CLOSING_ORDERS, database, export()).endswith("done\n")


def test_a_read_only_database_answers_what_is_stored_and_refuses_the_rest(database, export):
    with hubbub.connect(database) as con:
        stored = con.execute("CALL discover_aspects('acme', '2020-01-01')").fetchall()
    with hubbub.connect(database, read_only=True) as con:
        assert con.execute("CALL discover_aspects('acme', '2020-01-01')").fetchall() == stored
        for call in [*WRITES, f"CALL import_tweets('{export(100)}')"]:
            with pytest.raises(duckdb.InvalidInputException, match="The database is read-only"):
                con.execute(call).fetchall()


def test_a_file_locked_by_another_process(database, in_child):
    code = """
        import sys, hubbub
        try:
            hubbub.connect(sys.argv[1])
        except hubbub.HubbubError as error:
            print(error)
    """
    with hubbub.connect(database):
        assert "locked by another process" in in_child(code, database)


def test_a_newer_format_is_refused_and_left_alone(database):
    with duckdb.connect(database) as con:
        con.execute("UPDATE hubbub_internal.format SET version = 999")
    before = database.read_bytes()
    with pytest.raises(hubbub.HubbubError, match=r"format 999.*Upgrade Hubbub"):
        hubbub.connect(database)
    assert database.read_bytes() == before
