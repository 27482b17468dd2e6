"""A large aspect's moods come from a sample, which says so and agrees with the whole."""

import pytest

from hubbub.insights import changes
from hubbub_udfs.aspects import moods
from streams import add, posts

SAMPLE = 150
ASPECT = """SELECT judged, wordings, negative
    FROM discover_aspects('acme', '2013-03', judge_all := ?) WHERE aspect = ?"""
TWEETS = "SELECT tweet_id, sentiment FROM aspect_tweets WHERE aspect = 'engine' ORDER BY ALL"


@pytest.fixture
def large(con, monkeypatch):
    """Two in three blame the engine. One post that praises it is copied 500 times in a day."""
    monkeypatch.setattr(moods, "JUDGED_WORDINGS", SAMPLE)
    rows = posts("engine", 600, hours=24 * 10)
    rows[:400] = [(at, text.replace("is good", "is awful and broken")) for at, text in rows[:400]]
    add(con, rows, [rows[-1]] * 500, posts("tyre", 40))
    return con


def row(con, query, *parameters):
    (only,) = con.execute(query, parameters).fetchall()
    return only


def test_a_sample_is_stated_and_near_the_whole(large):
    judged, wordings, estimate = row(large, ASPECT, False, "engine")
    assert judged == SAMPLE < wordings
    assert row(large, ASPECT, False, "tyre")[:2] == (40, 40)
    sampled, days = large.sql(TWEETS).fetchall(), "FROM aspect_days WHERE aspect = 'engine'"
    counts = f"SELECT tweets, positive, neutral, negative, judged {days} ORDER BY day"
    estimates = large.sql(counts).fetchall()
    assert estimates == large.sql(counts.replace("aspect_days", "aspect_timeline")).fetchall()

    judged, wordings, exact = row(large, ASPECT, True, "engine")
    assert judged == wordings
    assert estimate == pytest.approx(exact, abs=0.1)
    whole = large.sql(TWEETS).fetchall()
    assert all(mood for _, mood in whole)
    assert set() < {each for each in sampled if each[1]} < set(whole)
    for (tweets, *own, judged), real in zip(estimates, large.sql(counts).fetchall(), strict=True):
        assert sum(own) == tweets == real[0] > judged >= moods.JUDGED_A_DAY
        assert own[2] == pytest.approx(real[3], abs=tweets / 3)
    assert row(large, ASPECT, False, "engine") == (wordings, wordings, exact)


def test_the_sample_does_not_depend_on_the_order_of_rows(large):
    first = row(large, ASPECT, False, "engine"), large.sql(TWEETS).fetchall()
    large.execute("CALL drop_results('acme'); SET threads = 1")
    large.execute("CREATE OR REPLACE TABLE tweets AS FROM tweets ORDER BY hash(id)")
    assert (row(large, ASPECT, False, "engine"), large.sql(TWEETS).fetchall()) == first


def test_complaints_and_changes_are_scaled_up_from_the_sample(large, monkeypatch):
    monkeypatch.setattr(changes, "SCREENED_FROM", 0)
    complaint = (
        "SELECT judged, people, tweets FROM top_complaints('acme', '2013-03', judge_all := ?)"
    )
    change = """SELECT judged, mood_contribution, negative FROM explain_change(
        'acme', '2013-03-06..2013-03-31', baseline := '2013-03-01..2013-03-05', judge_all := ?)"""
    estimate, exact = (row(large, f"{complaint} LIMIT 1", each) for each in (False, True))
    assert estimate[0] == SAMPLE < exact[0]
    assert estimate[1:] == pytest.approx(exact[1:], rel=0.2)
    estimate, exact = (
        row(large, f"{change} WHERE aspect = 'engine'", each) for each in (False, True)
    )
    assert estimate[0] == SAMPLE < exact[0]
    assert estimate[1:] == pytest.approx(exact[1:], abs=0.1)
