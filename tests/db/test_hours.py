"""Hours as periods and as a grain, also where clocks change."""

from datetime import datetime, timedelta
from itertools import pairwise

import duckdb
import pytest

from hubbub.tweets import periods
from streams import add, column, posts

NEW_YORK = "timezone := 'America/New_York'"
CLOCKS_GO_BACK = datetime(2013, 11, 3, 6)  # In UTC; at 02:00 in New York.


@pytest.mark.parametrize(
    ("day", "zone", "count"),
    [
        ("2013-03-10", "America/New_York", 23),
        ("2013-11-03", "America/New_York", 25),
        ("2013-03-05", "Asia/Kathmandu", 24),
        ("2013-10-06", "Australia/Lord_Howe", 24),
        ("2013-04-07", "Australia/Lord_Howe", 25),
        ("2013-10-20", "America/Sao_Paulo", 23),
    ],
)
def test_hours_tile_a_day_and_each_has_a_name_of_its_own(day, zone, count):
    whole = periods.parse(day, zone)
    hours = list(whole.by("hour").units())
    assert len({hour.text for hour in hours}) == len(hours) == whole.by("hour").size == count
    assert (hours[0].start, hours[-1].end) == (whole.start, whole.end)
    assert all(a.end == b.start and b.previous() == a for a, b in pairwise(hours))
    assert all(periods.parse(hour.text, zone) == hour for hour in hours)


def test_a_range_of_hours_follows_one_as_long():
    evening = periods.parse("2013-03-05 18:00..2013-03-05 20:00", "Asia/Kolkata")
    assert evening.start == datetime(2013, 3, 5, 12, 30)
    assert evening.previous().text == "2013-03-05 15:00..2013-03-05 17:00"


@pytest.fixture
def night(con):
    """Four hours, of which the middle two are both 01:00 in New York."""
    for hour, phrase in enumerate(["warranty", "engine", "tyre", "battery"], start=-2):
        add(con, posts(phrase, 20 + hour, start=CLOCKS_GO_BACK + timedelta(hours=hour), hours=1))
    return con


def test_the_hour_that_comes_twice_has_two_results(night):
    night.execute(f"CALL discover_aspects('acme', '2013-11-03', grain := 'hour', {NEW_YORK})")
    rows = night.sql(
        "SELECT period, aspect, hour(starts_at), hour(ends_at) FROM aspects ORDER BY 3"
    )
    assert rows.fetchall() == [
        ("2013-11-03 00:00", "warranty", 4, 5),
        ("2013-11-03 01:00", "engine", 5, 6),
        ("2013-11-03 01:00-05:00", "tyre", 6, 7),
        ("2013-11-03 02:00", "battery", 7, 8),
    ]
    second = f"entity_tweets('acme', '2013-11-03 01:00-05:00..2013-11-03 02:00', {NEW_YORK})"
    assert column(night, f"SELECT count(*) FROM {second}") == [41]


@pytest.mark.parametrize("hour", ["2013-03-10 02:00", "2013-03-05 24:00", "2013-03-05 01:00+09:00"])
def test_an_hour_that_the_clocks_never_showed_is_refused(night, hour):
    with pytest.raises(duckdb.Error, match="There is no hour"):
        night.execute(f"CALL discover_aspects('acme', '{hour}', {NEW_YORK})").fetchall()


def test_hour_by_hour_equals_one_run_and_leaves_the_days_other_hours_alone(night, caplog):
    stored = night.sql("SELECT * EXCLUDE (run_id) FROM summaries ORDER BY ALL")
    night.execute(
        f"CALL summarize_viewpoints('acme', '2013-11-03 00:00', grain := 'hour', {NEW_YORK})"
    )
    for hour in "01:00", "01:00-05:00", "02:00":
        call = "SELECT DISTINCT period FROM summarize_viewpoints('acme', ?, grain := 'hour')"
        assert column(night, call, f"2013-11-03 {hour}") == [f"2013-11-03 {hour}"]
    assert column(night, "SELECT DISTINCT run_id FROM viewpoints ORDER BY 1") == [1, 2, 3, 4]
    assert "are gone" not in caplog.text
    rows = stored.fetchall()
    night.execute("CALL drop_results('acme', '2013-11-03 02:00')").fetchall()
    assert column(night, "SELECT count(DISTINCT period) FROM viewpoints") == [3]
    night.execute("CALL drop_results('acme')").fetchall()
    night.execute(f"CALL summarize_viewpoints('acme', '2013-11-03', grain := 'hour', {NEW_YORK})")
    assert stored.fetchall() == rows


def test_an_hours_result_takes_only_its_own_tweets_out_of_a_days(acme):
    add(acme, posts("warranty", 15, start=datetime(2013, 3, 5, 14), hours=1))
    total = "SELECT sum(tweets) FROM aspect_days WHERE aspect = 'warranty'"
    for period in "2013-03", "2013-03-05 14:00":
        acme.execute("CALL discover_aspects('acme', ?)", [period]).fetchall()
        assert column(acme, total) == [55]
    assert column(acme, "SELECT count(*) = count(DISTINCT (aspect, day)) FROM aspect_days") == [
        True
    ]
