from datetime import date, datetime, timedelta
from itertools import pairwise

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hubbub import HubbubError
from hubbub.tweets import periods

seeded = settings(derandomize=True, deadline=None, max_examples=200)
days = st.dates(date(1901, 1, 1), date(2998, 1, 1))
grains = st.sampled_from(list(periods.GRAINS))
zones = st.sampled_from(["UTC", "Asia/Shanghai", "America/Sao_Paulo", "Asia/Kathmandu"])


@pytest.mark.parametrize(
    ("text", "canonical", "grain", "first", "last", "previous"),
    [
        ("2013", "2013", "year", "2013-01-01", "2013-12-31", "2012"),
        ("2013-q1", "2013-Q1", "quarter", "2013-01-01", "2013-03-31", "2012-Q4"),
        (" 2012-2 ", "2012-02", "month", "2012-02-01", "2012-02-29", "2012-01"),
        ("2013-W10", "2013-W10", "week", "2013-03-04", "2013-03-10", "2013-W09"),
        ("2016-W01", "2016-W01", "week", "2016-01-04", "2016-01-10", "2015-W53"),
        ("2013-3-1", "2013-03-01", "day", "2013-03-01", "2013-03-01", "2013-02-28"),
        ("2013-03..2013-03", "2013-03", "month", "2013-03-01", "2013-03-31", "2013-02"),
        (
            "2013-2 .. 2013-03",
            "2013-02..2013-03",
            "range",
            "2013-02-01",
            "2013-03-31",
            "2012-12-01..2013-01-31",
        ),
        (
            "2013-03-05..2013-W10",
            "2013-03-05..2013-W10",
            "range",
            "2013-03-05",
            "2013-03-10",
            "2013-02-27..2013-03-04",
        ),
    ],
)
def test_forms(text, canonical, grain, first, last, previous):
    period = periods.parse(text)
    assert (period.text, period.grain, period.previous().text) == (canonical, grain, previous)
    assert (str(period.first_day), str(period.last_day)) == (first, last)


def test_a_time_zone_moves_the_bounds_and_knows_summer_time():
    day = periods.parse("2013-03-10", "America/New_York")
    assert (day.start, day.end - day.start) == (datetime(2013, 3, 10, 5), timedelta(hours=23))


@seeded
@given(
    st.text()
    | st.text("0123456789-.QWqw ", max_size=22)
    | st.from_regex(r"\A\d{4}(-[QW]?\d\d?){0,2}\Z")
)
def test_any_text_is_a_period_or_a_clear_error(text):
    try:
        period = periods.parse(text)
    except HubbubError as error:
        assert "period" in str(error)
    else:
        assert periods.parse(period.text) == period
        assert period.previous().end == period.start < period.end


@seeded
@given(days, st.integers(0, 400), grains, zones)
def test_a_grain_tiles_the_widened_period(first, length, grain, zone):
    length //= 24 if grain == "hour" else 1
    period = periods.parse(f"{first}..{first + timedelta(length)}", zone)
    whole = period.by(grain)
    parts = list(whole.units())
    assert len(parts) == whole.size
    assert whole.start == parts[0].start <= period.start < period.end <= parts[-1].end == whole.end
    assert all(a.end == b.start and b.previous() == a for a, b in pairwise(parts))
    assert all(periods.parse(part.text, zone) == part for part in parts)


@pytest.mark.parametrize(
    "text",
    [
        "Tue Mar 05 23:30:00 -0800 2013",
        "2013-03-05 23:30:00 -0800",
        "2013-03-06T07:30:00Z",
        "2013-03-06T15:30:00+08:00 ",
        "2013-03-06 15:30:00 Asia/Shanghai",
        "2013-03-06 07:30:00 utc",
        " 2013-03-06T07:30 ",
    ],
)
def test_a_text_time_with_an_offset_is_read_in_utc(con, text):
    con.execute("SET TimeZone = 'Asia/Tokyo'")
    con.execute("CREATE TABLE tweets AS SELECT 1 AS id, ? AS created_at, 'acme' AS text", [text])
    query = "SELECT CAST(created_at AS VARCHAR) FROM entity_tweets('acme', '2013-03-06')"
    assert con.execute(query).fetchall() == [("2013-03-06 07:30:00",)]


@pytest.mark.parametrize("ending", ["PM", "CST", "Mars/Olympus", "GMT+8"])
def test_a_last_word_of_a_text_time_is_never_ignored(con, ending):
    text = f"2013-03-06 07:30:00 {ending}"
    con.execute("CREATE TABLE tweets AS SELECT 1 AS id, ? AS created_at, 'acme' AS text", [text])
    with pytest.raises(duckdb.Error, match="not an ISO time"):
        con.execute("FROM entity_tweets('acme', '2013-03-06')").fetchall()
