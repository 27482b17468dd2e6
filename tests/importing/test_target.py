"""Importing where the user has made `tweets`, and importing data frames."""

from datetime import UTC, datetime

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import hubbub

EXPORT = "id,date,text,author,Mood\n7,2020-01-01 10:00:30,hi,ann,up\n"


def test_a_narrow_table_keeps_its_shape_and_nothing_is_lost(bring):
    bring.con.execute(
        "CREATE TABLE tweets (ID BIGINT PRIMARY KEY, created_at TIMESTAMPTZ, text TEXT)"
    )
    bring.con.execute("SET GLOBAL TimeZone = 'Asia/Tokyo'")
    assert (bring(EXPORT), bring(EXPORT)) == ((1, 0, 0), (0, 1, 0))
    moment = datetime(2020, 1, 1, 10, 0, 30, tzinfo=UTC).timestamp()
    assert bring.rows("* REPLACE (epoch(created_at) AS created_at)") == [(7, moment, "hi")]
    leftovers = bring.rows("id, fields ->> 'author', fields ->> 'Mood'", "import_leftovers")
    assert leftovers == [("7", "ann", "up")]


def test_a_wide_table_is_filled_by_name(bring):
    bring.con.execute(
        "CREATE TABLE tweets (text TEXT, mood TEXT, n INT DEFAULT 3, id TEXT, created_at DATETIME)"
    )
    bring(EXPORT)
    assert bring.rows("text, mood, n, id") == [("hi", "up", 3, "7")]


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ("id UUID, created_at TIMESTAMP, text TEXT", "id is UUID, which cannot hold '7'"),
        ("id TEXT, created_at DATE, text TEXT", "created_at is DATE"),
        ("id TEXT, created_at TIMESTAMP, text TEXT, other INT NOT NULL", "NOT NULL"),
        ("id TEXT, created_at TIMESTAMP, body TEXT", "no column text"),
    ],
)
def test_a_table_that_cannot_hold_the_tweets_is_left_alone(bring, columns, cause):
    bring.con.execute(f"CREATE TABLE tweets ({columns})")
    assert cause in bring.refusal(EXPORT)
    assert bring.rows("*") == bring.rows("*", "import_leftovers") == []


def test_a_view_or_a_chosen_source_is_explained(bring, con):
    bring.con = con
    select = "SELECT 1 AS id, DATE '2020-01-01' AS created_at, 'a' AS text"
    bring.con.execute(f"CREATE VIEW tweets AS {select}; CREATE TABLE posts AS {select}")
    assert "tweets is a view" in bring.refusal(EXPORT)
    bring.con.execute("DROP VIEW tweets; CALL use_tweets('posts')").fetchall()
    assert "use_tweets('tweets')" in bring.refusal(EXPORT)


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table])
def test_frames(bring, make):
    times = [datetime(2020, 1, 1, 8)] * 3
    frame = make({"Tweet Id": [1, 2, 3], "when": times, "text": ["a", "b", None], "n": [4, 5, 6]})
    counts = hubbub.import_frame(bring.con, frame, created_at="when", timezone="Asia/Shanghai")
    assert (counts.imported, counts.duplicates, counts.rejected) == (2, 0, 1)
    assert bring.rows("id, hour(created_at), extra ->> 'n'") == [("1", 0, "4"), ("2", 0, "5")]


def test_pandas_ids_that_became_floats_or_are_mixed(bring):
    for ids, texts in ([5.4e17, 5.4e17], ["a", "b"]), ([1, "x"], ["c", "d"]):
        frame = pd.DataFrame({"id": ids, "date": "2020-01-01", "text": texts})
        assert hubbub.import_frame(bring.con, frame) == (2, 0, 0)


def test_import_frame_refuses_clearly(con):
    frame = pa.table({"id": [1], "date": ["2020-01-01"], "text": ["a"]})
    with pytest.raises(duckdb.InvalidInputException, match="not str"):
        hubbub.import_frame(con, "tweets.csv")
    with pytest.raises(duckdb.InvalidInputException, match="no option tz"):
        hubbub.import_frame(con, frame, tz="UTC")
    with pytest.raises(duckdb.InvalidInputException, match="whole number"):
        hubbub.import_frame(con, frame, year="2020")
    with pytest.raises(duckdb.InvalidInputException, match="no records"):
        hubbub.import_frame(con, frame.slice(0, 0))
