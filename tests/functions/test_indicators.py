from datetime import date

import duckdb
import pytest

import hubbub

STORY = "the new ferry timetable leaves islanders stranded every other weekend says council"
BURSTY = "[300, 100, 200] || range(9, -1, -1)"


@pytest.fixture(scope="module")
def value():
    with hubbub.connect() as con:
        con.execute("SET TimeZone = 'America/New_York'")
        yield lambda sql, *given: con.execute(f"SELECT {sql}", given).fetchall()[0][0]


def test_simhash_has_128_bits_and_keeps_nulls(value):
    hashes = value("list(simhash(t)) FROM unnest(['ferry', NULL, '', '渡轮']) AS u(t)")
    assert [bits and len(bits) for bits in hashes] == [128, None, 128, 128]
    assert value("simhash(NULL)") is None


def test_simhash_distance_tells_copies_from_other_texts(value):
    def distance(other):
        return value("simhash_distance(simhash(?), simhash(?))", STORY, other)

    assert distance(f"RT @gazette: {STORY.upper()}! http://example.com") == 0
    assert 0 < distance(f"{STORY} today") <= 28
    assert distance("my soup arrived cold, and without a spoon") > 40
    assert distance(None) is None


def test_a_simhash_survives_parquet(value, tmp_path):
    with hubbub.connect() as con:
        con.sql("SELECT simhash('late ferry') AS bits").to_parquet(str(tmp_path / "a.parquet"))
    stored = "simhash_distance(bits, simhash('Ferry late')) FROM read_parquet(?)"
    assert value(stored, str(tmp_path / "a.parquet")) == 0


def test_diversity_counts_wordings(value):
    lists = [[STORY, f"RT @a: {STORY}", None, "cold soup"], None, [], [None], ["渡轮", "渡輪"]]
    found = value("list(diversity(texts)) FROM unnest(?) AS u(texts)", lists)
    assert found == [2, None, 0, 0, 1]
    assert value("diversity(list('copy ' || i)) FROM range(5000) AS r(i)") == 1


def test_burst_levels_of_unsorted_numbers(value):
    rows = [{"level": level, "start": 0, "end": 9 if level > 1 else 300} for level in range(1, 6)]
    assert value(f"burst_levels({BURSTY})") == rows
    assert value(f"burst_levels((SELECT [NULL] || {BURSTY}))") == rows
    assert value(f"burstiness({BURSTY})") == 15


@pytest.mark.parametrize(
    "moment",
    [
        "i / 1000",
        "CAST(i AS DECIMAL(9, 2))",
        "CAST(i AS UHUGEINT)",
        "DATE '2013-03-10' + CAST(i AS INTEGER)",
        "TIMESTAMP '2013-03-10 01:55' + to_minutes(i)",
        "CAST(TIMESTAMP '2013-03-10' + to_seconds(i) AS TIMESTAMP_NS)",
        "TIMESTAMPTZ '2013-11-03 05:55+00' + to_minutes(i)",
    ],
)
def test_every_kind_of_time_gives_the_same_bursts(value, moment):
    rows = f"FROM (SELECT i, {moment} AS t FROM unnest({BURSTY}) AS u(i))"
    assert value(f"burstiness(list(t)) {rows}") == 15
    assert value(f'burst_levels(list(t))[5]."end" = max(t) FILTER (i = 9) {rows}')
    assert value(f"typeof(burst_levels(list(t))[1].start) = typeof(max(t)) {rows}")


def test_null_empty_and_lone_lists(value):
    lists = "FROM unnest([NULL, [], [NULL], [5], [5, 5]]) AS u(times)"
    assert value(f"list(burstiness(times)) {lists}") == [None, 0, 0, 0, 1]
    lone, tied = ([{"level": level, "start": 5, "end": 5}] for level in (0, 1))
    assert value(f"list(burst_levels(times)) {lists}") == [None, [], [], lone, tied]
    bare = "[burstiness(NULL), burstiness([]), len(burst_levels(NULL)), len(burst_levels([]))]"
    assert value(bare) == [None, 0, None, 0]
    assert value("burstiness(CAST([] AS DATE[]))") == 0


@pytest.mark.parametrize("kind", ["DATE", "TIMESTAMP"])
def test_date_only_times_burst_only_on_a_busy_day(value, kind):
    steady = [date(2013, 3, day) for day in range(1, 11)] * 20
    assert value(f"burstiness(CAST(? AS {kind}[]))", steady) == 1
    busy = value(f"burst_levels(CAST(? AS {kind}[]))", steady + [date(2013, 3, 5)] * 200)
    assert {burst["start"].day for burst in busy[1:]} == {5}


def test_options_may_differ_by_row(value):
    sums = value(f"list(burstiness({BURSTY}, gamma := g)) FROM unnest([1, 100]) AS u(g)")
    assert sums == [15, 1]
    assert value(f"burstiness({BURSTY}, s := 4)") == 6


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("burstiness(['a', 'b'])", "list of numbers, dates or timestamps"),
        ("burstiness(now())", r"such as list\(created_at\)"),
        ("burstiness([1, 'inf'::DOUBLE])", "must be finite"),
        ("burst_levels([1, 2], s := 1)", "greater than 1"),
        ("burst_levels([1, 2], gamma := NULL)", "must not be NULL"),
    ],
)
def test_bad_arguments_are_explained(value, call, message):
    with pytest.raises(duckdb.Error, match=message):
        value(call)
