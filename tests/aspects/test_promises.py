"""What stored aspects can be relied on for."""

import duckdb
import pytest

import hubbub
from hubbub.aspects import jobs
from hubbub.results.runs import Run
from streams import column

CALL = "CALL discover_aspects('acme', '2013-03')"
TABLES = ("aspects", "aspect_tweets", "aspect_trends", "aspect_models")


def contents(con):
    return [con.execute(f"FROM {table} ORDER BY ALL").fetchall() for table in TABLES]


def last_run(con):
    con.execute(CALL).fetchall()
    return column(con, "SELECT max(run_id) FROM aspects")[0]


@pytest.mark.parametrize("failure", [RuntimeError, KeyboardInterrupt])
def test_a_run_that_fails_at_its_last_write_leaves_the_old_result(acme, monkeypatch, failure):
    last_run(acme)
    before = contents(acme)

    def fail(*_, **__):
        raise failure

    with monkeypatch.context() as broken:
        broken.setattr(Run, "finish", fail)
        with pytest.raises((duckdb.Error, KeyboardInterrupt)):
            acme.execute("CALL discover_aspects('acme', '2013-03', seed := 1)").fetchall()
    assert contents(acme) == before
    assert last_run(acme) == 1


@pytest.mark.parametrize(
    "option", ["method := 'paper'", "seed := 5", "timezone := 'Asia/Tokyo'", "k := 30"]
)
def test_other_arguments_replace_the_result(acme, option):
    last_run(acme)
    acme.execute(f"CALL discover_aspects(' Acme', '2013-3', {option})").fetchall()
    for table in TABLES:
        assert column(acme, f"SELECT DISTINCT run_id FROM {table}") == [2]


@pytest.mark.parametrize(
    ("change", "is_noticed"),
    [
        ("INSERT INTO tweets VALUES (0, '2013-03-09', 'nothing about it')", True),
        ("INSERT INTO tweets VALUES (0, '2013-02-09', 'acme')", True),
        ("UPDATE tweets SET created_at = created_at + INTERVAL 1 SECOND WHERE id = 5", True),
        ("DELETE FROM tweets WHERE id = 5", True),
        ("ALTER TABLE tweets ADD lang TEXT DEFAULT 'en'", True),
        ("CALL define_entity('acme', ['acme'], exclude := ['tyre'])", True),
        ("CALL label_aspect('acme', 'tyre', false)", True),
        ("CALL merge_aspects('acme', ['tyre', 'engine'])", True),
        ("CALL train_aspect_model('acme', '2013')", True),
        ("DELETE FROM aspect_tweets WHERE tweet_id = '5'", True),
        ("INSERT INTO tweets VALUES (0, '2013-04-01', 'acme')", False),
        ("CALL label_aspect('zenith', 'tyre', false)", False),
        ("CREATE OR REPLACE TABLE tweets AS FROM tweets ORDER BY text", False),
    ],
)
def test_a_stored_result_stands_only_while_its_inputs_do(acme, change, is_noticed):
    assert last_run(acme) == 1
    acme.execute(change).fetchall()
    assert (last_run(acme) > 1) == is_noticed


def test_another_version_computes_again(acme, monkeypatch):
    last_run(acme)
    monkeypatch.setattr(jobs, "__version__", "99")
    assert last_run(acme) == 2


@pytest.mark.parametrize("method", ["default", "paper"])
def test_row_order_threads_and_other_entities_change_nothing(demo_tweets, method):
    results = []
    for threads, order, entities in (1, "id", "'hyundai'"), (3, "hash(id)", "['*', 'hyundai']"):
        with hubbub.connect(threads=threads) as con:
            con.from_arrow(demo_tweets).order(order).create("tweets")
            con.execute("CALL define_entity('hyundai', ['hyundai', '现代汽车'])").fetchall()
            con.execute(
                f"CALL discover_aspects({entities}, '2013-03', method := '{method}')"
            ).fetchall()
            query = "SELECT * EXCLUDE (run_id) FROM {} WHERE entity = 'hyundai' ORDER BY ALL"
            results.append([con.execute(query.format(table)).fetchall() for table in TABLES])
    assert results[0] == results[1]
