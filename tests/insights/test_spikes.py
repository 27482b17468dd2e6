"""Spikes, in generated streams with a daily and a weekly rhythm."""

import math
import random
from datetime import datetime, timedelta

import numpy as np
import pytest
from scipy import stats

from hubbub_udfs.significance import count_above, discoveries, share_above
from streams import FILLERS, add, column, posts

START = datetime(2013, 3, 4)
STORY = datetime(2013, 3, 20, 14)
NOUNS = ["engine", "tyre", "warranty", "battery", "dealer", "paint", "boot", "radio", "mirror"]
SPIKES = "SELECT kind, starts_at, drivers FROM detect_spikes('acme', ?)"


def steady(days=21, rate=12, entity="acme", seed=0):
    """People say good morning at eight."""
    rng, rows = random.Random(seed), []
    for hour in range(24 * days):
        mean = rate * (1.1 + math.sin(hour / 24 * 2 * math.pi)) * (0.5 if hour // 24 % 7 > 4 else 1)
        for _ in range(np.random.default_rng([seed, hour]).poisson(mean)):
            words = [*rng.sample(FILLERS, 6), rng.choice(NOUNS), *["breakfast"] * (hour % 24 == 8)]
            rows.append(
                (START + timedelta(hours=hour + rng.random()), f"{entity} {' '.join(words)}")
            )
    return rows


@pytest.fixture
def calm(con):
    add(con, steady())
    return con


def spikes(con, period="2013-03"):
    return con.execute(SPIKES, [period]).fetchall()


def test_the_rhythm_raises_no_alarm(calm):
    assert spikes(calm, "2013-03-07..2013-03-24") == []


def test_a_story_is_found_in_its_first_hour_from_earlier_tweets_alone(calm):
    add(calm, posts("brake failure", 30, start=STORY, hours=2))
    found = [row for row in spikes(calm) if row[1] >= datetime(2013, 3, 7)]
    assert {row[1] for row in found} == {STORY}
    assert "brake failure" in dict(row[::2] for row in found)["aspect"]
    assert (
        "brake failure"
        in column(
            calm, "SELECT example FROM spikes WHERE kind = 'aspect' AND starts_at = ?", STORY
        )[0]
    )
    calm.execute(
        "CALL drop_results('acme'); DELETE FROM tweets WHERE created_at >= '2013-03-20 15:00'"
    )
    assert ("aspect", STORY) in [row[:2] for row in spikes(calm)]


def test_one_persons_rant_is_no_story(calm):
    add(calm, posts("brake failure", 12, start=STORY - timedelta(hours=8), hours=1))
    calm.execute("ALTER TABLE tweets ADD author TEXT; UPDATE tweets SET author = id")
    assert "aspect" in [row[0] for row in spikes(calm, "2013-03-20")]
    calm.execute("UPDATE tweets SET author = 'ann' WHERE text LIKE '%brake%'")
    assert spikes(calm, "2013-03-20") == []


def test_copies_are_not_volume(calm):
    add(
        calm,
        [(STORY + timedelta(seconds=s), "Acme giveaway, share to win a hat") for s in range(300)],
    )
    assert [row[:2] for row in spikes(calm, "2013-03-20")] == [("copies", STORY)]
    assert calm.sql("SELECT tweets, example FROM spikes").fetchall() == [
        (300, "Acme giveaway, share to win a hat")
    ]


def test_a_slow_campaign_is_copies_and_no_story(calm):
    text = "Acme giveaway, share to win a hat"
    add(calm, [(STORY + timedelta(minutes=20 * n), text) for n in range(144)])
    query = "SELECT kind, starts_at, ends_at, tweets FROM detect_spikes('acme', ?)"
    assert calm.execute(query, ["2013-03-07..2013-03-24"]).fetchall() == [
        ("copies", STORY, STORY + timedelta(days=2), 144)
    ]


def test_more_of_the_same_is_volume_and_anger_is_negative(calm):
    add(
        calm,
        [
            (STORY + timedelta(seconds=s), text)
            for s, (_, text) in enumerate(steady(1, 3, seed=5)[:50])
        ],
    )
    rng, later = random.Random(1), STORY + timedelta(days=1, hours=-8)
    add(
        calm,
        [
            (later, f"I hate acme, awful and {' '.join(rng.sample(FILLERS, 6))} terrible")
            for _ in range(40)
        ],
    )
    assert ("volume", STORY) in [row[:2] for row in spikes(calm, "2013-03-20")]
    assert ("negative", later) in [row[:2] for row in spikes(calm, "2013-03-21")]


def test_a_gap_and_a_late_start_are_coverage(con):
    late = datetime(2013, 3, 11, 5)
    rows = [row for n, row in enumerate(steady(rate=30)) if row[0] >= late or n % 60 == 0]
    add(con, [row for row in rows if row[0].day != 19], steady(rate=5, entity="zenith", seed=1))
    assert [row[:2] for row in spikes(con) if row[0] != "aspect"] == [
        ("coverage", late),
        ("coverage", datetime(2013, 3, 19)),
    ]


def test_overlapping_calls_store_a_spike_once_under_its_first_run(calm):
    add(calm, posts("brake failure", 30, start=STORY, hours=2))
    first = spikes(calm, "2013-03-20")
    assert spikes(calm, "2013-03-20") == spikes(calm, "2013-03-18..2013-03-22") == first
    assert calm.sql("SELECT count(*), max(run_id) FROM spikes").fetchall() == [(len(first), 1)]
    assert column(calm, "SELECT count(*) FROM hubbub_runs") == [2]
    calm.execute("DELETE FROM tweets WHERE text LIKE '%brake%'; CALL forget_quotes()").fetchall()
    assert column(calm, "SELECT example FROM spikes WHERE kind = 'aspect'") == [""]
    assert spikes(calm, "2013-03-20") == []


def test_a_stray_date_costs_nothing_and_days_work_too(calm):
    add(calm, [(datetime(1970, 1, 1), "acme")], posts("brake failure", 60, start=STORY, hours=9))
    daily = """SELECT period, drivers
        FROM detect_spikes('acme', 'all', grain := 'day') WHERE kind = 'aspect'"""
    ((period, drivers),) = calm.sql(daily).fetchall()
    assert period == "2013-03-20"
    assert "brake failure" in drivers


def test_a_story_that_begins_during_another_has_its_own_row(calm):
    rows = posts("brake failure", 240, start=STORY - timedelta(2), hours=96)
    rows += posts("sunroof leak", 60, start=STORY, hours=9)
    add(calm, [(time, text.replace(" is good", "")) for time, text in rows])
    daily = """SELECT period, contains(drivers, 'brake'), contains(drivers, 'sunroof')
        FROM detect_spikes('acme', 'all', grain := 'day') WHERE kind = 'aspect'"""
    assert calm.sql(daily).fetchall() == [("2013-03-18", True, False), ("2013-03-20", False, True)]


def test_the_tests_match_their_textbook_forms():
    random = np.random.default_rng(0)
    for _ in range(200):
        n, m = random.integers(20, 3000, 2)
        k, c = random.binomial(n, 0.2 * random.random()), random.binomial(m, 0.05)
        exact = stats.hypergeom.sf(k - 1, n + m, k + c, n)
        assert exact <= share_above(k, n, c, m) * 1.0001
        assert exact > 1e-3 or share_above(k, n, c, m) <= 1.2 * exact
    assert count_above(30, 8, 0.25) == pytest.approx(stats.nbinom.sf(29, 4, 4 / 12))
    p = random.random(50) ** 4
    assert (discoveries(p, 0.05) == (stats.false_discovery_control(p) <= 0.05)).all()
