"""compare_entities, explain_change, and the rankings by people."""

import random
from datetime import datetime, timedelta

import duckdb
import pytest

from streams import FILLERS, add, column, posts

FEBRUARY = datetime(2013, 2, 1)
COMPARE = "FROM compare_entities(['acme', 'zenith'], '2013-03' {})"


def opinions(text, count, start=datetime(2013, 3, 1)):
    rng = random.Random(text)
    return [
        (
            start + timedelta(minutes=rng.randrange(40_000)),
            f"{' '.join(rng.sample(FILLERS, 12))}. {text}",
        )
        for _ in range(count)
    ]


@pytest.fixture
def rivals(con):
    add(con, posts("warranty", 60), posts("engine", 50), posts("tyre", 5))
    add(
        con,
        *(
            posts(phrase, count, entity="zenith")
            for phrase, count in [("engine", 50), ("tyre", 45), ("warranty", 4)]
        ),
    )
    return con


def test_a_comparison_says_what_sets_each_apart_and_what_they_share(rivals):
    rows = rivals.sql(f"SELECT entity, relation, aspect, tweets, rivals {COMPARE.format('')}")
    assert rows.fetchall() == [
        ("acme", "distinctive", "warranty", 60, "zenith"),
        ("acme", "shared", "engine", 50, "zenith"),
        ("zenith", "distinctive", "tyre", 45, "acme"),
        ("zenith", "shared", "engine", 50, "acme"),
    ]
    first = """SELECT share, rivals_share, lift, lift_low < lift AND lift < lift_high
        FROM entity_comparisons WHERE aspect = 'warranty'"""
    assert rivals.sql(first).fetchall() == [
        pytest.approx((60 / 115, 4 / 99, 60.5 / 115.5 / (4.5 / 99.5), True), rel=0.03)
    ]
    assert rivals.execute(COMPARE.format(", k := 1")).fetchall()
    assert column(rivals, "SELECT count(*) FROM hubbub_runs") == [2]


def test_retweets_do_not_set_an_entity_apart(rivals):
    add(rivals, [(datetime(2013, 3, 5), "acme has a lovely engine in it")] * 500)
    assert column(rivals, f"SELECT aspect {COMPARE.format('')} WHERE relation = 'distinctive'") == [
        "warranty",
        "tyre",
    ]


def test_random_halves_of_an_entity_do_not_differ(demo_con, caplog):
    for half in 0, 1:
        demo_con.execute(
            "CALL define_entity(?, within := 'hyundai', filter := ?)",
            [f"half {half}", f"md5_number(id::TEXT) % 2 = {half}"],
        )
    relations = "SELECT DISTINCT relation FROM compare_entities(['half 0', 'half 1'], '2013-03')"
    assert column(demo_con, relations) == ["shared"]
    assert "No aspect clearly sets 'half 0' apart" in caplog.text


def test_a_comparison_needs_two_entities_with_tweets(rivals, caplog):
    three = """SELECT DISTINCT entity
        FROM compare_entities(['acme', 'nadir', 'zenith'], '2013-03') ORDER BY 1"""
    assert column(rivals, three) == ["acme", "zenith"]
    assert "Skipped 'nadir'" in caplog.text
    with pytest.raises(duckdb.Error, match=r"needs two entities.*No tweets about 'nadir'"):
        rivals.execute("CALL compare_entities(['acme', 'nadir'], '2013-03')").fetchall()


def test_a_change_is_explained_by_the_aspect_that_grew(con):
    for start in FEBRUARY, datetime(2013, 3, 1):
        add(con, *(posts(phrase, 150, start=start) for phrase in ("engine", "tyre", "paint")))
    add(con, opinions("acme, the brakes are awful and terrible", 90))
    rows = con.sql("""SELECT aspect, is_clear, baseline,
        contribution, share, baseline_share, mood_contribution
        FROM explain_change('acme', '2013-03')""").fetchall()
    assert rows[0] == pytest.approx(("brakes", True, "2013-02", 0.2, 1 / 6, 0, -1 / 6), abs=0.025)
    assert {row[3] for row in rows[1:]} == {0}
    week = """SELECT contribution
        FROM explain_change('acme', '2013-03-01..2013-03-07', baseline := '2013-02')
        WHERE aspect = 'engine'"""
    assert abs(column(con, week)[0]) < 0.15
    with pytest.raises(duckdb.Error, match="overlaps"):
        con.execute("CALL explain_change('acme', '2013-03', baseline := '2013')").fetchall()
    with pytest.raises(duckdb.Error, match="No tweets about 'acme' in 2013-01"):
        con.execute("CALL explain_change('acme', '2013-02')").fetchall()


def test_complaints_and_praise_are_ranked_by_people(con):
    add(
        con,
        opinions("acme, I hate the brakes", 20),
        opinions("acme, I love the seats", 15),
    )
    add(
        con,
        opinions("acme, I hate the radio", 40),
        [(datetime(2013, 3, 2), "acme, I hate the radio")] * 99,
    )
    con.execute(
        """ALTER TABLE tweets ADD author TEXT;
        UPDATE tweets SET author = if(text LIKE '%radio%', id % 5, id + 9)"""
    )
    assert con.sql("SELECT aspect, people FROM top_complaints('acme', '2013')").fetchall() == [
        ("brakes", 20),
        ("radio", 5),
    ]
    ((aspect, example),) = con.sql(
        "SELECT aspect, example FROM top_praise('acme', '2013')"
    ).fetchall()
    assert aspect == "seats"
    assert "love the seats" in example
    assert column(con, "SELECT count(*) FROM hubbub_runs") == [0]


def test_mentions_are_the_other_names_handles_and_tags(acme):
    add(acme, opinions("@acme ask @zenith_help", 12), opinions("acme #carsofmarch", 8))
    add(
        acme,
        opinions("We met Barbara Smith at acme", 10),
        [(FEBRUARY, "RT @bob: acme is here")] * 3,
    )
    rows = acme.sql("SELECT ltrim(name, '#'), kind, people FROM top_mentions('acme', '2013')")
    assert rows.fetchall() == [
        ("@zenith_help", "account", 12),
        ("barbara smith", "person", 10),
        ("carsofmarch", "tag", 8),
    ]


def test_a_few_posts_are_no_trend_among_many_aspects(con):
    phrases = ["engine", "tyre", "paint", "radio", "mirror", "dealer", "warranty", "battery"]
    for start in FEBRUARY, datetime(2013, 3, 1):
        add(con, *(posts(phrase, 50, start=start) for phrase in phrases))
    add(con, posts("coffee", 5), posts("brake", 60), posts("coffee", 1) * 100)
    con.execute("CALL discover_aspects('acme', '2013-03')").fetchall()
    trends = dict(con.sql("SELECT aspect, trend FROM aspect_trends").fetchall())
    assert trends == dict.fromkeys([*phrases, "coffee"], "steady") | {"brake": "new"}
