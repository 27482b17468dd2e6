"""What is stored stands until its tweets or arguments change, and equals one run from scratch."""

import duckdb
import pytest

import hubbub
from hubbub.viewpoints import sampling

TABLES = ("viewpoints", "viewpoint_topics", "tweet_viewpoints", "viewpoint_alignments")
MARCH = "'acme', '2024-03'"


def discover(con, arguments=MARCH):
    return con.execute(f"CALL discover_viewpoints({arguments})").fetchall()


def results(con):
    return [con.sql(f"SELECT * EXCLUDE (run_id) FROM {t} ORDER BY ALL").fetchall() for t in TABLES]


def from_scratch(con, arguments=MARCH, threads=2):
    tweets = con.sql("FROM tweets ORDER BY hash(id)").to_arrow_table()
    with hubbub.connect() as fresh:
        fresh.execute(f"SET threads = {threads}")
        fresh.from_arrow(tweets).create("tweets")
        discover(fresh, arguments)
        return results(fresh)


def runs_by_day(con):
    query = "SELECT DISTINCT day(period_start), run_id FROM viewpoints WHERE grain = 'day'"
    return dict(con.sql(query).fetchall())


@pytest.fixture
def stored(con, plant):
    plant(con, [1, 2, 3, 4])
    discover(con)
    return con


@pytest.mark.parametrize("method", ["default", "paper"])
def test_appending_a_day_samples_only_that_day(con, plant, method):
    arguments = f"'acme', 'all', method := '{method}'"
    plant(con, [1, 2])
    discover(con, arguments)
    plant(con, [3], tweets=50)
    discover(con, arguments)
    assert runs_by_day(con) == {1: 1, 2: 1, 3: 2}
    assert con.sql("SELECT tweets_used FROM hubbub_runs WHERE run_id = 2").fetchall() == [(50,)]
    assert results(con) == from_scratch(con, arguments)


def test_a_bilingual_chain_built_day_by_day_equals_one_run(demo_con):
    for day in range(1, 6):
        discover(demo_con, f"'*', '2013-03-0{day}'")
    assert all(results(demo_con))
    assert results(demo_con) == from_scratch(demo_con, "'*', '2013-03-01..2013-03-05'", threads=1)


@pytest.mark.parametrize(
    "change",
    [
        "INSERT INTO tweets VALUES ('late', '2024-03-03 10:00', 'Acme lens and zoom', 'camera')",
        "UPDATE tweets SET text = 'Acme parcel courier' WHERE id = 'camera-3-1'",
        "DELETE FROM tweets WHERE id = 'camera-3-1'",
    ],
)
def test_a_change_is_noticed_by_a_call_that_names_its_day(stored, change):
    stored.execute(change)
    discover(stored, "'acme', '2024-03-04'")
    assert set(runs_by_day(stored).values()) == {1}
    discover(stored, "'acme', '2024-03-02..2024-03-03'")
    assert runs_by_day(stored) == {1: 1, 2: 1, 3: 2, 4: 1}
    listed = stored.sql("SELECT tweet_id, text FROM viewpoint_tweet_texts ORDER BY 1")
    assert listed.fetchall() == stored.sql("SELECT id, text FROM tweets ORDER BY 1").fetchall()


def test_part_of_a_stored_chain_is_reused(stored):
    whole = discover(stored)
    assert discover(stored, "'ACME ', '2024-03-03'") == [r for r in whole if r[1] == "2024-03-03"]
    assert stored.sql("SELECT count(*) FROM hubbub_runs").fetchall() == [(1,)]


def test_summaries_reuse_a_chain_of_any_size(con, plant):
    plant(con, [1, 2])
    before = discover(con, f"{MARCH}, viewpoints := 3")
    con.execute(f"CALL summarize_viewpoints({MARCH})")
    assert discover(con, f"{MARCH}, viewpoints := 3") == before


def test_separate_calls_join_into_one_chain(con, plant):
    plant(con, range(1, 7))
    for day in "02", "05":
        discover(con, f"'acme', '2024-03-{day}'")
    assert results(con) == from_scratch(con, "'acme', '2024-03-02..2024-03-05'")


@pytest.mark.parametrize(
    "damage",
    [
        "CALL drop_results('acme', '2024-03-03')",
        "DELETE FROM tweet_viewpoints WHERE tweet_id = 'camera-3-1'",
        "UPDATE viewpoints SET label = 'mine' WHERE period = '2024-03-03'",
    ],
)
def test_missing_or_edited_rows_are_restored(stored, damage):
    before = results(stored)[::2]
    stored.execute(damage)
    discover(stored)
    assert results(stored)[::2] == before
    assert runs_by_day(stored) == {1: 1, 2: 1, 3: 2, 4: 1}


def test_a_new_definition_is_noticed(stored):
    stored.execute("CALL define_entity('acme', ['acme'], exclude := ['battery'])")
    discover(stored)
    kept = "SELECT count(*) FROM tweets WHERE text NOT LIKE '%battery%'"
    assert (
        stored.sql("SELECT sum(tweets) FROM viewpoints").fetchall() == stored.sql(kept).fetchall()
    )


def test_each_grain_counts_each_tweet_once(stored):
    discover(stored, "'acme', '2024-03-01', grain := 'week'")
    discover(stored, f"{MARCH}, grain := 'week'")
    discover(stored, f"{MARCH}, grain := 'month'")
    discover(stored, f"{MARCH}, grain := NULL")
    discover(stored, "'acme', 'all', grain := NULL")
    totals = stored.sql("SELECT grain, sum(tweets) FROM viewpoints GROUP BY grain").fetchall()
    assert dict(totals) == {"day": 240, "week": 240, "month": 240, "range": 240}


def test_the_size_of_blocks_changes_nothing(stored, monkeypatch):
    monkeypatch.setattr(sampling, "BLOCK_TWEETS", 130)
    assert from_scratch(stored) == results(stored)


def test_a_cancelled_call_leaves_the_old_chain_whole(stored, monkeypatch):
    before, sample = results(stored), sampling.discover

    def cancel_on_the_third_day(reading, *arguments):
        if reading.tweets["created_at"][0].as_py().day == 3:
            hubbub.cancel(stored)
        return sample(reading, *arguments)

    monkeypatch.setattr(sampling, "BLOCK_PERIODS", 1)
    monkeypatch.setattr(sampling, "discover", cancel_on_the_third_day)
    with pytest.raises(duckdb.Error, match="ancel"):
        discover(stored, f"{MARCH}, seed := 1")
    assert results(stored) == before


def test_a_stored_chain_answers_read_only_and_continues_after_reopening(tmp_path, plant):
    path = str(tmp_path / "chain.duckdb")
    with hubbub.connect(path) as con:
        plant(con, [1, 2])
        rows = discover(con)
    with hubbub.connect(path, read_only=True) as con:
        assert discover(con) == rows
    with hubbub.connect(path) as con:
        plant(con, [3])
        discover(con)
        assert results(con) == from_scratch(con)


def test_an_uncommitted_change_to_a_named_day_is_not_ignored(stored):
    stored.begin()
    assert discover(stored, "'acme', '2024-03-04'")
    stored.execute("DELETE FROM tweets WHERE id = 'camera-4-1'")
    with pytest.raises(duckdb.Error, match="COMMIT first"):
        discover(stored, "'acme', '2024-03-04'")
