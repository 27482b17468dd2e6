"""A database that release 0.2.0 wrote opens whole, and its chain goes on."""

import gzip
from pathlib import Path

import duckdb
import pytest

import hubbub
from streams import column

CHAIN = ("viewpoints", "viewpoint_topics", "tweet_viewpoints", "viewpoint_alignments", "summaries")


@pytest.fixture
def path(tmp_path):
    packed = Path(__file__).with_name("format_1.duckdb.gz").read_bytes()
    (tmp_path / "old.duckdb").write_bytes(gzip.decompress(packed))
    return tmp_path / "old.duckdb"


@pytest.fixture
def released(path):
    """Each public table's and view's columns and rows, as a client without Hubbub reads them."""
    with duckdb.connect(path, read_only=True) as con:
        relations = {name: con.sql(f"FROM {name}") for name in column(con, "SHOW TABLES")}
        return {name: (each.columns, each.fetchall()) for name, each in relations.items()}


def is_unchanged(con, released, name, condition="true"):
    columns, rows = released[name]
    now = con.sql(f"SELECT COLUMNS({columns}) FROM {name} WHERE {condition}")
    return sorted(now.select(*(f'"{each}"' for each in columns)).fetchall(), key=repr) == sorted(
        rows, key=repr
    )


def test_every_row_survives(path, released):
    assert [name for name, (_, rows) in released.items() if not rows] == []
    with hubbub.connect(path) as con:
        assert column(con, "SELECT version FROM hubbub_internal.format") == [2]
        assert [name for name in released if not is_unchanged(con, released, name)] == []


def test_it_has_the_tables_of_a_new_database(path, con):
    query = """SELECT schema_name, table_name, column_name, data_type, is_nullable
        FROM duckdb_columns() WHERE NOT internal AND table_name NOT IN ('tweets', 'next_day')
        ORDER BY schema_name, table_name, column_index"""
    with hubbub.connect(path) as old:
        assert old.execute(query).fetchall() == con.execute(query).fetchall()


@pytest.mark.parametrize("model", [None, "toy"])
@pytest.mark.parametrize("period", ["2013-03-05", "all"])
def test_the_chain_keeps_its_ids_summaries_and_settings(path, released, encoder, period, model):
    with hubbub.connect(path) as con:
        con.execute("CALL use_encoder(?)", [model])
        con.execute("INSERT INTO tweets BY NAME FROM next_day")
        con.execute("CALL summarize_viewpoints('hyundai', ?)", [period]).fetchall()
        for name in CHAIN:
            assert is_unchanged(con, released, name, "period < '2013-03-05'"), name
        today = "FROM viewpoints WHERE period = '2013-03-05'"
        assert column(con, f"SELECT avg((NOT is_new)::INT) {today}")[0] > 0.5
        reused = "viewpoint_id IN (SELECT viewpoint_id FROM viewpoints WHERE period < '2013-03-05')"
        assert not column(con, f"SELECT viewpoint_id {today} AND is_new AND {reused}")
        (words,) = column(con, "SELECT sum(words) FROM summaries WHERE period = '2013-03-05'")
        assert 0 < words <= 120
        run = con.sql("SELECT seed, timezone FROM hubbub_runs ORDER BY run_id DESC").fetchall()[0]
        assert run == (3, "Europe/London")


def test_a_tweet_swapped_since_the_release_is_noticed(path):
    with hubbub.connect(path) as con:
        con.execute("UPDATE tweets SET id = 7 WHERE id = 1")
        con.execute("CALL summarize_viewpoints('hyundai', 'all')").fetchall()
        assert column(con, "SELECT tweet_id FROM tweet_viewpoints WHERE length(tweet_id) = 1") == [
            "7"
        ]
        latest = "SELECT DISTINCT period FROM summaries WHERE run_id > 4"
        assert column(con, latest) == ["2013-03-02"]


def test_its_aspects_do_not_shrink_and_its_quotes_can_be_forgotten(path):
    with hubbub.connect(path) as con:
        assert column(con, "SELECT sum(forgotten) FROM forget_quotes()") == [0]
        con.execute("CALL discover_aspects('hyundai', '2013-03-02..2013-03-04', k := 3)").fetchall()
        assert column(con, "SELECT count(*) FROM aspects")[0] > 3
        con.execute("DELETE FROM tweets; CALL forget_quotes()").fetchall()
        assert column(con, "SELECT DISTINCT text FROM summaries") == [""]


def test_read_only_it_can_be_read_and_says_how_to_call(path, released):
    with hubbub.connect(path, read_only=True) as con:
        assert all(is_unchanged(con, released, name) for name in released)
        assert column(con, "SELECT sentiment('I love it')") == ["positive"]
        assert column(con, "SELECT count(*) FROM entity_tweets('hyundai', 'all')")[0] > 100
        with pytest.raises(duckdb.Error, match="open it once without read_only"):
            con.execute("CALL summarize_viewpoints('hyundai', 'all')").fetchall()
