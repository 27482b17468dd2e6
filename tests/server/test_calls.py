"""Analyses through the server, beside readers, and cancelling them."""

import functools
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow.parquet as pq
import pytest

import hubbub
from hubbub.definitions import procedures as definitions
from hubbub.functions import indicators


class Gate:
    """Holds define_entity between its write and its commit, for as long as a test likes."""

    def __init__(self):
        self.reached, self.opened, self.left = (threading.Event() for _ in range(3))


@pytest.fixture
def gate(monkeypatch):
    gate, run = Gate(), definitions.define_entity

    @functools.wraps(run)
    def held(call, **arguments):
        rows = run(call, **arguments)
        gate.reached.set()
        try:
            while not gate.opened.wait(0.01):
                call.progress.check_cancelled()
        finally:
            gate.left.set()
        return rows

    monkeypatch.setattr(definitions, "define_entity", held)
    yield gate
    gate.opened.set()


@pytest.fixture
def pool():
    with ThreadPoolExecutor(24) as pool:
        yield pool


def defined(server, name):
    return server.value("SELECT count(*) FROM entity_keywords WHERE entity = %s", [name])


def test_twenty_readers_during_a_call(server, pool, gate):
    call = pool.submit(server.rows, "CALL define_entity('a', ['a'])", client=server.connect())
    assert gate.reached.wait(60)

    def read(client):
        sql = (
            "SELECT count(*), (SELECT count(*) FROM entity_keywords WHERE entity = 'a') FROM tweets"
        )
        return {server.rows(sql, client=client)[0] for _ in range(10)}

    assert list(pool.map(read, [server.connect() for _ in range(20)])) == [{(3, 0)}] * 20
    gate.opened.set()
    assert call.result()[0][0] == "a"
    assert defined(server, "a") == 1


def test_kill_query_cancels_only_its_own_call(server, pool, gate):
    running, waiting = server.connect(), server.connect()
    first = pool.submit(server.error, "CALL define_entity('b', ['b'])", running)
    assert gate.reached.wait(60)
    second = pool.submit(server.error, "FROM define_entity('c', ['c'])", waiting)
    while not server.rows("SHOW PROCESSLIST WHERE Info LIKE 'FROM define%'"):
        time.sleep(0.01)
    server.rows(f"KILL QUERY {waiting.thread_id()}")
    assert second.result()[0] == 1317
    assert not gate.left.is_set()
    server.rows(f"KILL QUERY {running.thread_id()}")
    assert first.result()[0] == 1317
    assert defined(server, "b") == defined(server, "c") == 0
    gate.opened.set()
    assert server.rows("CALL define_entity('b', ['b'])", client=running)


@pytest.mark.parametrize("how", ["KILL", "hanging up"])
def test_a_call_ends_with_its_connection(server, pool, gate, how):
    client = server.connect()
    call = pool.submit(server.error, "CALL define_entity('d', ['d'])", client)
    assert gate.reached.wait(60)
    if how == "KILL":
        server.rows(f"KILL {client.thread_id()}")
    else:
        client._sock.shutdown(socket.SHUT_RDWR)
    assert gate.left.wait(60)
    assert call.result()
    assert defined(server, "d") == 0


def test_call_time_is_bounded(serve, gate):
    server = serve(call_seconds=0.2)
    assert server.error("CALL define_entity('e', ['e'])")[0] == 3024
    assert defined(server, "e") == 0


def test_callproc(server):
    with server.connect().cursor() as cursor:
        cursor.callproc("entity_tweets", ["火箭", "2013"])
        assert [row[0] for row in cursor.fetchall()] == ["2"]
        cursor.execute("SET @a = %s, @B := %s, @c = %s", ["it's \\", -1.5, None])
        cursor.execute("SELECT @a, 1-@b, @c, @unset")
        assert cursor.fetchall() == (("it's \\", 2.5, None, None),)


def test_a_procedures_notes_arrive_as_warnings(server, monkeypatch):
    run = definitions.define_entity

    @functools.wraps(run)
    def noting(call, **arguments):
        call.notes.add("Only part of it: 武汉's")
        return run(call, **arguments)

    monkeypatch.setattr(definitions, "define_entity", noting)
    client = server.connect()
    with client.cursor() as cursor:
        cursor.execute("CALL define_entity('g', ['g'])")
        assert cursor.warning_count == 1
        assert client.show_warnings() == (("Warning", 1642, "Only part of it: 武汉's"),)
        cursor.execute("SELECT 1")
        assert client.show_warnings() == ()


def test_analyses_give_the_rows_that_they_give_locally(serve, tmp_path, demo_tweets):
    week = "created_at BETWEEN '2013-03-04' AND '2013-03-11'"
    pq.write_table(demo_tweets, tmp_path / "demo.parquet")
    setup = f"CREATE VIEW tweets AS FROM '{tmp_path}/demo.parquet' WHERE {week};"
    setup += """
        CREATE TABLE labels AS
        SELECT phrase, hash(phrase) % 2 = 0 AS is_aspect FROM phrase_uniqueness('hyundai', '2013')
    """
    server = serve(setup)
    with hubbub.connect() as con:
        con.execute(setup)
        for sql in [
            "SELECT entity FROM define_entity('hyundai', ['hyundai', '现代汽车'])",
            "SELECT count(*) FROM label_aspect('hyundai', 'dealer', 0)",
            "SELECT count(*) FROM merge_aspects('hyundai', ['brake', 'recall'])",
            "SELECT count(*) FROM train_aspect_model('hyundai', '2013-03', labels := 'labels')",
            "SELECT aspect, score, peak_at FROM discover_aspects('hyundai', '2013-03', k := 3)",
            "SELECT count(*) FROM aspect_candidates('hyundai', '2013-03')",
            "SELECT count(*) FROM phrase_counts('hyundai', '2013-03') AS p WHERE is_candidate(p)",
            "SELECT count(*) FROM phrase_uniqueness('hyundai', '2013-03')",
            "SELECT label, share FROM discover_viewpoints('hyundai', '2013-03-05')",
            "SELECT text, lang FROM summarize_viewpoints('hyundai', '2013-03-05', words := 50)",
            "SELECT sentiment(text), simhash(text) FROM summaries ORDER BY position",
            "SELECT sum(tweets) FROM aspect_timeline",
            "SELECT count(*) FROM define_entity('part', query := 'hyundai OR kia', "
            "within := 'hyundai', filter := 'hour(created_at) < 12')",
            "SELECT count(*) FROM define_entity('eg', within := 'hyundai', examples := ['brake'])",
            "SELECT count(*) FROM compare_entities(['hyundai', 'part'], '2013-03', k := 2)",
            "SELECT count(*) FROM detect_spikes('hyundai', '2013-03', grain := 'day')",
            "SELECT count(*) FROM explain_change('hyundai', '2013-03-06', '2013-03-05')",
            "SELECT people FROM top_praise('hyundai', '2013-03', k := 1, judge_all := true)",
            "SELECT count(*) FROM top_authors('hyundai', '2013-03')",
            "SELECT count(*) FROM split_aspect('hyundai', 'recall')",
            "SELECT count(*) FROM forget_corrections('hyundai', 'dealer')",
            "SELECT text_similarity(text, 'brake'), sentiment(text, 'hyundai') FROM summaries "
            "ORDER BY position",
            "SELECT sum(tweets) FROM entity_volumes(['hyundai'], '2013-03')",
            *(
                f"SELECT count(*) FROM top_{what}('hyundai', '2013-03', timezone := 'UTC')"
                for what in ("complaints", "praise", "mentions")
            ),
        ]:
            rows = server.rows(sql)
            assert rows and rows == con.execute(sql).fetchall(), sql
    assert (
        len(server.rows("CALL discover_aspects(%s, %s, k := %s)", ["hyundai", "2013-03", 2])) == 2
    )


ENDLESS = "SELECT sum(range) FROM range(1000000000000)"


@pytest.mark.parametrize(
    "sql",
    [
        f"{ENDLESS} WHERE range > (SELECT count(*) FROM define_entity('h', ['h']))",
        f"FROM ({ENDLESS}) AS slow(n), define_entity('h', ['h' || n])",
    ],
    ids=["after its procedure", "before it"],
)
def test_a_slow_query_does_not_keep_the_turn(server, pool, sql):
    client = server.connect()
    slow = pool.submit(server.error, sql, client)
    while not server.rows("SHOW PROCESSLIST WHERE Info LIKE '%range%' AND Time > 0"):
        time.sleep(0.01)
    assert server.rows("CALL define_entity('i', ['i'])")
    assert not slow.done()
    server.rows(f"KILL QUERY {client.thread_id()}")
    assert slow.result()[0] == 1317


def test_only_time_in_a_procedure_has_the_longer_limit(serve, pool, gate):
    server = serve(query_seconds=1)
    sql = f"{ENDLESS} WHERE range > (SELECT count(*) FROM define_entity('j', ['j']))"
    slow = pool.submit(server.error, sql)
    assert gate.reached.wait(60)
    assert not gate.left.wait(1.5)
    gate.opened.set()
    assert "limit of 1 seconds" in slow.result()[1]
    assert defined(server, "j") == 1


def test_the_time_limit_stops_diversity(serve, monkeypatch):
    slices = []

    def slowly(texts):
        slices.append(time.sleep(0.05))
        return np.zeros((len(texts), 2), np.uint64)

    monkeypatch.setattr(indicators, "TEXTS_AT_ONCE", 1)
    monkeypatch.setattr(indicators, "_simhashes", slowly)
    server = serve(query_seconds=1)
    assert server.error("SELECT diversity(list(range::VARCHAR)) FROM range(400)")[0] == 3024
    assert len(slices) < 400
