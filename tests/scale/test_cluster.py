import shutil
import socket

import duckdb
import psutil
import pytest

import hubbub
from benchmarks.loopback import LoopbackCluster
from hubbub.db.executor import Executor
from hubbub.db.progress import Progress
from hubbub.tweets.analysis import FINDING
from hubbub.tweets.cluster import driver, worker

CALLS = (
    "train_aspect_model('hyundai', '2013-01')",
    "discover_aspects(['hyundai', '现代', '*'], '2013-03')",
)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with LoopbackCluster(tmp_path_factory.mktemp("dask")) as started:
        started.add_workers(2)
        yield started


def use(con, address):
    con.execute("SET VARIABLE hubbub_scheduler = ?", [address])
    return con


def refusal(con, results):
    """The error of a call that must change nothing."""
    before = results(con), con.sql("FROM hubbub_runs").fetchall()
    with pytest.raises(duckdb.Error) as raised:
        results(con, "discover_aspects('hyundai', '2013-02')")
    assert (results(con), con.sql("FROM hubbub_runs").fetchall()) == before
    return str(raised.value)


def test_everything_listens_on_loopback(cluster):
    processes = [psutil.Process(each.pid) for each in (cluster.scheduler, *cluster.workers)]
    assert {link.laddr.ip for each in processes for link in each.net_connections()} == {"127.0.0.1"}


def test_workers_do_the_scans_and_give_the_local_rows(cluster, archive, over, results, monkeypatch):
    local = results(over(archive), *CALLS)
    assert {row[7] for row in local["aspects"]} == {"en", "zh"}
    monkeypatch.setattr(Executor, "batches", None)  # This process can no longer read tweets.
    assert results(use(over(archive), cluster.address), *CALLS) == local


def test_segments_and_topics_give_the_local_rows(cluster, archive, over, results):
    def found(con):
        con.execute("""
            CALL define_entity('glad', within := 'hyundai', filter := 'sentiment_score(text) > 0');
            CALL define_entity('noise', within := 'hyundai', examples := ['the cabin is so loud']);
        """).fetchall()
        return results(con, "discover_aspects(['glad', 'noise'], '2013-03')")

    local = found(over(archive))
    assert {row[0] for row in local["aspects"]} == {"glad", "noise"}
    assert found(use(over(archive), cluster.address)) == local


def test_a_result_stands_wherever_it_was_computed(cluster, archive, over, results):
    con = over(archive)
    results(con, CALLS[1])
    results(use(con, cluster.address), CALLS[1])
    assert con.sql("SELECT count(*) FROM hubbub_runs").fetchall() == [(3,)]


def test_views_on_views_over_unlike_files(cluster, demo_tweets, tmp_path, results):
    found = []
    for address in (None, cluster.address):
        with hubbub.connect() as con:
            con.from_arrow(demo_tweets).create("stream")
            con.execute(f"""
                COPY (SELECT id, created_at, text FROM stream WHERE hash(id) % 2 = 0)
                    TO '{tmp_path}/a.parquet';
                COPY (SELECT author, text, id::VARCHAR AS id, created_at FROM stream
                    WHERE hash(id) % 2 = 1) TO '{tmp_path}/b.parquet';
                CREATE SCHEMA lake;
                CREATE VIEW lake."raw (all)" (n, "at", body) AS
                    FROM read_parquet('{tmp_path}/*.parquet', union_by_name = true)
                    WHERE hour(created_at) < 12 OR hour(created_at) > 14;
                CREATE VIEW posts AS
                    SELECT r.* FROM lake."raw (all)" AS r WHERE nullif(r.body, '') NOT LIKE 'RT %';
                CALL use_tweets('posts', id := 'n', created_at := 'at', text := 'trim(body)');
            """).fetchall()
            rows = results(use(con, address), "discover_aspects('hyundai', '2013-03')")
            viewpoints = (
                "SELECT label, tweets FROM discover_viewpoints('hyundai', '2013-03', grain := NULL)"
            )
            found.append((rows, con.execute(viewpoints).fetchall()))
    assert found[0] == found[1]


def test_a_worker_killed_midway_changes_no_row(cluster, archive, over, results, monkeypatch):
    local, advance = results(over(archive), CALLS[1]), Progress.advance

    def kill_once(progress, amount=1):
        if progress.description == FINDING and len(cluster.workers) == 2:
            cluster.kill_worker()
        advance(progress, amount)

    monkeypatch.setattr(Progress, "advance", kill_once)
    assert results(use(over(archive), cluster.address), CALLS[1]) == local
    assert len(cluster.workers) == 1


def test_a_file_that_workers_cannot_find(cluster, archive, over, results, tmp_path, monkeypatch):
    con = over(shutil.copytree(archive, tmp_path / "copy"))
    results(con, "discover_aspects('hyundai', '2013-03')")
    lost, listing = next(tmp_path.glob("copy/*02/*/*.parquet")), worker.Archive

    def list_then_lose(*fields):
        lost.unlink()
        monkeypatch.undo()
        return listing(*fields)

    monkeypatch.setattr(worker, "Archive", list_then_lose)
    assert f"A worker could not scan {lost}" in refusal(use(con, cluster.address), results)


def test_no_workers_and_then_one_of_another_version(archive, over, results, tmp_path, monkeypatch):
    with LoopbackCluster(tmp_path) as other:
        con = use(over(archive), other.address)
        with monkeypatch.context() as impatient:
            impatient.setattr(driver, "WORKER_SECONDS", 0.5)
            assert "The scheduler has no workers" in refusal(con, results)
        other.add_workers(1, "--preload", "import hubbub.version as v; v.__version__ = '0.0.1'")
        assert "It has Hubbub 0.0.1" in refusal(con, results)


def test_a_scheduler_that_is_lost_midway(archive, over, results, tmp_path, monkeypatch):
    monkeypatch.setattr(driver, "CONNECT_SECONDS", 1)
    with LoopbackCluster(tmp_path) as other:
        other.add_workers(1)
        monkeypatch.setattr(Progress, "advance", lambda *_: other.scheduler.kill())
        assert "The scheduler was lost" in refusal(use(over(archive), other.address), results)


def test_an_unreachable_scheduler(archive, over, results, monkeypatch):
    monkeypatch.setattr(driver, "CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        con = use(over(archive), f"tcp://127.0.0.1:{silent.getsockname()[1]}")
        assert "No Dask scheduler answers" in refusal(con, results)


def test_without_external_access_there_is_no_cluster(cluster, archive, over, results):
    con = use(over(archive), cluster.address)
    con.execute(f"SET allowed_directories = ['{archive}']; SET enable_external_access = false")
    assert "enable_external_access is off" in refusal(con, results)


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("SELECT DISTINCT * FROM files", "DISTINCT"),
        ("FROM files LIMIT 5000", "LIMIT"),
        ("FROM files USING SAMPLE 50%", "a sample"),
        ("FROM files TABLESAMPLE 50%", "a sample"),
        ("FROM files QUALIFY row_number() OVER (PARTITION BY text ORDER BY id) = 1", "QUALIFY"),
        ("SELECT row_number() OVER () AS id, created_at, text FROM files", "a window"),
        ("SELECT min(id) AS id, created_at, text FROM files GROUP BY ALL", "GROUP BY"),
        (
            "SELECT min(id) AS id, min(created_at) AS created_at, min(text) AS text FROM files",
            "calls min",
        ),
        ("FROM files WHERE random() < 0.5", "calls random"),
        ("FROM files WHERE sentiment(text) = 'positive'", "calls sentiment"),
        ("FROM files WHERE author NOT IN (SELECT author FROM kept)", "a subquery"),
        ("FROM files SEMI JOIN kept USING (id)", "a join"),
        ("FROM files UNION FROM files", "several queries"),
        ("WITH files AS (FROM kept) FROM files", "WITH"),
        ("FROM kept", "reads kept"),
    ],
)
def test_views_that_cannot_be_read_file_by_file(cluster, con, archive, results, query, reason):
    con.execute(f"""
        CREATE VIEW files AS FROM '{archive}/*/*/*.parquet';
        CREATE TABLE kept AS FROM files LIMIT 10;
        CREATE VIEW tweets AS {query}
    """)
    assert reason in refusal(use(con, cluster.address), results)


def test_a_table_is_refused(cluster, demo_con, results):
    assert "their source is a table" in refusal(use(demo_con, cluster.address), results)
