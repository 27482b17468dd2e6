"""Entities within others, and entities by a filter."""

import duckdb
import pytest

from streams import add, column, posts

ASPECTS = "SELECT aspect FROM discover_aspects(?, '2013-03')"


def define(con, name, **arguments):
    named = "".join(f', "{key}" := ${key}' for key in arguments)
    con.execute(f"CALL define_entity($name {named})", {"name": name, **arguments}).fetchall()


def size(con, name):
    return column(con, "SELECT count(*) FROM entity_tweets(?, '2013-03')", name)[0]


@pytest.fixture
def big(acme):
    """Its segment holds the 30 tweets on the fuel cell, and 20 on the engine."""
    add(acme, posts("battery", 25, entity="zenith"))
    acme.execute("ALTER TABLE tweets ADD Followers INT; UPDATE tweets SET followers = 0")
    acme.execute("UPDATE tweets SET followers = 900 WHERE regexp_matches(text, 'fuel|engine|batt')")
    define(acme, "big", within="acme", filter="followers > 100 -- reach")
    return acme


def test_every_procedure_works_on_a_segment(big):
    assert size(big, "big") == 50
    assert sorted(column(big, ASPECTS, "big")) == ["engine", "fuel cell"]
    assert column(big, "SELECT sum(tweets) FROM discover_viewpoints('big', '2013-03')") == [50]
    assert big.execute("CALL summarize_viewpoints('big', '2013-03', grain := 'month')").fetchall()
    both = "SELECT entity, count(*) FROM discover_aspects(['big', 'zenith', '*'], '2013-03')"
    assert dict(big.sql(f"{both} WHERE entity <> '*' GROUP BY 1").fetchall()) == {
        "big": 2,
        "zenith": 1,
    }


def test_entity_tweets_keeps_other_columns_also_through_use_tweets(big):
    big.execute("ALTER TABLE tweets RENAME text TO body; ALTER TABLE tweets ADD relevance INT")
    big.execute("CALL use_tweets('tweets', text := 'body')").fetchall()
    listed = big.sql("FROM entity_tweets('big', '2013-03')")
    assert listed.columns[6:] == ["body", "Followers", "source_relevance", "relevance"]
    assert set(listed.select("followers").fetchall()) == {(900,)}


def test_each_entity_of_a_lateral_join_has_its_own_filter(big):
    define(big, "small", within="acme", filter="followers = 0")
    define(big, "engines", keywords=["engine"], within="big")
    query = """SELECT name, count(*)
        FROM (SELECT unnest(['big', 'small', 'engines', 'acme']) AS name),
        entity_tweets(name, '2013') GROUP BY 1"""
    assert dict(big.sql(query).fetchall()) == {"big": 50, "small": 52, "engines": 20, "acme": 102}


def test_a_change_in_a_filtered_column_renews_only_its_segment(big):
    column(big, ASPECTS, ["big", "acme"])
    big.execute("BEGIN; UPDATE tweets SET followers = 500 WHERE text LIKE '%tyre%'")
    with pytest.raises(duckdb.Error, match="COMMIT first"):
        column(big, ASPECTS, "big")
    big.execute("ROLLBACK; UPDATE tweets SET followers = 500 WHERE text LIKE '%tyre%'")
    define(big, "another", filter="id > 5")
    assert column(big, ASPECTS, ["big", "acme"]).count("tyre") == 2
    assert column(big, "SELECT entity FROM hubbub_runs ORDER BY run_id") == ["big", "acme", "big"]


def test_the_rest_of_the_parent_is_the_background(big):
    add(big, posts("engine", 300, entity="zenith"), posts("engine", 7, seed=1))
    query = "SELECT other_tweets FROM aspect_candidates('big', '2013-03') WHERE phrase = 'engine'"
    assert column(big, query) == [7]


def test_a_segment_follows_its_parent_and_may_use_hubbubs_functions(big):
    define(big, "acme", keywords=["acme", "zenith"])
    assert size(big, "big") == 75
    add(
        big.execute("ALTER TABLE tweets DROP followers"), [("2013-03-02", "I hate this awful acme")]
    )
    define(big, "angry", within="acme", filter="sentiment(text) = 'negative' AND id > 127")
    assert size(big, "angry") == 1
    for query in "FROM entity_tweets('big', 'all')", "CALL discover_aspects('big', 'all')":
        with pytest.raises(duckdb.Error, match="The filter of 'big' does not fit the tweets"):
            big.execute(query).fetchall()
    assert column(big, ASPECTS, "acme")


def test_a_circle_is_refused(big):
    with pytest.raises(duckdb.Error, match="'acme' within 'big' within 'acme'"):
        define(big, "acme", within="big")
    with pytest.raises(duckdb.Error, match="within itself"):
        define(big, "new", within="NEW")


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("reach > 1", "reach"),
        ("followers", "gives INTEGER"),
        ("id IN (SELECT 1)", "subquery"),
        ("random() < 0.5", "random.. is not"),
        ("created_at > current_date", "current_date"),
        ("count(*) > 1", "is not a function of one row"),
        ("hubbub_call('') = ''", "hubbub_call"),
        ("true; DROP TABLE tweets", "no condition"),
        ("true UNION SELECT 2", "more than a condition"),
        ("true) OR (true", "no condition"),
    ],
)
def test_a_bad_filter_is_refused_with_its_cause(big, condition, message):
    with pytest.raises(duckdb.Error, match=message):
        define(big, "big", filter=condition)
    assert size(big, "big") == 50
