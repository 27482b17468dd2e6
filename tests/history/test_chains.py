"""The rules of history, for viewpoints and summaries."""

import re

import duckdb
import pytest

import hubbub
from streams import column

TABLES = ("viewpoints", "viewpoint_topics", "tweet_viewpoints", "viewpoint_alignments", "summaries")
WEEK = "2013-03-01..2013-03-06"
LATE = """INSERT INTO tweets (id, created_at, text)
    VALUES (1, '2013-03-0{} 12:00', 'Hyundai opened a huge factory beside our village school')"""
ORPHANS = """SELECT count(*) FROM summaries
    ANTI JOIN tweet_viewpoints USING (entity, period, tweet_id, viewpoint_id)"""


def call(con, period, arguments="", procedure="summarize_viewpoints"):
    return con.execute(f"CALL {procedure}('hyundai', '{period}' {arguments})").fetchall()


def record(con, condition="true"):
    return [con.sql(f"FROM {name} WHERE {condition} ORDER BY ALL").fetchall() for name in TABLES]


def days(con, table="summaries"):
    return column(con, f"SELECT DISTINCT day(period_start) FROM {table} ORDER BY 1")


def share_that_kept_their_id(con, day):
    (share,) = column(
        con,
        f"""SELECT avg((now.viewpoint_id = was.viewpoint_id)::INT)
        FROM tweet_viewpoints AS now JOIN was USING (tweet_id) WHERE day(now.created_at) = {day}""",
    )
    return share


def summarised(con, arguments=""):
    con.execute("CALL define_entity('hyundai', ['hyundai', '现代汽车'])").fetchall()
    call(con, WEEK, arguments)
    con.execute("CREATE TABLE was AS FROM tweet_viewpoints")
    return con


@pytest.fixture
def week(demo_con):
    return summarised(demo_con)


@pytest.mark.parametrize(
    "change",
    [
        "DELETE FROM tweets WHERE created_at < '2013-03-02'",
        LATE.format(2),
        "CALL define_entity('hyundai', ['hyundai', '现代汽车', 'voltaro'])",
        "DELETE FROM viewpoints WHERE period = '2013-03-03' AND is_new",
    ],
)
def test_a_new_day_leaves_every_other_as_it_is(week, change):
    week.execute(change).fetchall()
    before = record(week)
    assert call(week, "2013-03-07")
    assert record(week, "period < '2013-03-07'") == before


def test_an_upgrade_and_other_entities_tweets_rewrite_nothing(week, monkeypatch):
    before = record(week)
    monkeypatch.setattr(hubbub.results.runs, "__version__", "99")
    week.execute(LATE.format(2).replace("Hyundai", "Someone"))
    call(week, WEEK)
    assert record(week) == before


@pytest.mark.parametrize("period", [WEEK, "2013-03-01..2013-03-07"])
def test_a_named_day_whose_tweets_were_pruned_stays_with_a_note(week, period, caplog):
    before = record(week)
    week.execute("DELETE FROM tweets WHERE created_at < '2013-03-02'")
    week.execute(
        "DELETE FROM tweets WHERE id::TEXT IN (SELECT tweet_id FROM was WHERE day(created_at) = 4)"
    )
    assert {row[1] for row in call(week, period)}.isdisjoint({"2013-03-01", "2013-03-04"})
    assert record(week, "period < '2013-03-07'") == before
    assert "in 2013-03-01, 2013-03-04 are gone" in caplog.text


@pytest.mark.parametrize("procedure", ["discover_viewpoints", "summarize_viewpoints"])
@pytest.mark.parametrize(("day", "method"), [(1, "default"), (4, "default"), (1, "paper")])
def test_a_late_tweet_renews_its_own_day_with_the_same_ids(demo_con, day, method, procedure):
    con = summarised(demo_con, f", method := '{method}', words := 90")
    others = record(con, f"day(period_start) <> {day}")
    con.execute(LATE.format(day))
    call(con, WEEK, procedure=procedure)
    assert record(con, f"day(period_start) <> {day}") == others
    assert column(con, "SELECT day(period_start) FROM tweet_viewpoints WHERE tweet_id = '1'") == [
        day
    ]
    assert share_that_kept_their_id(con, day) >= 0.9
    renewed = con.sql(
        "SELECT day(period_start), sum(words) <= 90 FROM summaries WHERE run_id = 2 GROUP BY 1"
    )
    assert renewed.fetchall() == [(day, True)]
    assert column(con, ORPHANS) == [0]


def test_a_new_keyword_keeps_the_ids_of_the_days_that_are_named(week):
    week.execute("CALL define_entity('hyundai', ['hyundai', '现代汽车', 'hyundia'])").fetchall()
    call(week, WEEK)
    assert column(week, "SELECT DISTINCT run_id FROM viewpoints") == [2]
    assert min(share_that_kept_their_id(week, day) for day in range(1, 7)) >= 0.9


def test_a_day_that_a_new_definition_empties_loses_its_summary_too(week):
    week.execute("UPDATE tweets SET text = text || ' recall' WHERE day(created_at) = 3")
    week.execute("CALL define_entity('hyundai', ['hyundai', '现代汽车'], exclude := ['recall'])")
    call(week, WEEK, procedure="discover_viewpoints")
    assert days(week) == days(week, "viewpoints") == [1, 2, 4, 5, 6]


def test_a_gap_is_filled_on_either_side(demo_con, caplog):
    for day in "05", "08", "02":
        call(demo_con, f"2013-03-{day}")
    assert days(demo_con) == days(demo_con, "viewpoints") == [2, 3, 4, 5, 6, 7, 8]
    first = "SELECT DISTINCT run_id FROM viewpoints WHERE period = '2013-03-05'"
    assert column(demo_con, first) == [1]
    assert "are gone" not in caplog.text


def test_days_before_the_chain_take_the_ids_of_their_subjects(week):
    week.execute("CALL drop_results('hyundai', '2013-03-01')").fetchall()
    later = record(week)
    call(week, "2013-03-01")
    assert record(week, "period > '2013-03-01'") == later
    assert share_that_kept_their_id(week, 1) >= 0.8


@pytest.mark.parametrize(
    "setting", ["viewpoints := 2", "timezone := 'Asia/Shanghai'", "seed := 1", "method := 'paper'"]
)
def test_another_setting_for_a_part_is_refused_with_the_call_that_redoes_it_all(week, setting):
    before = record(week)
    with pytest.raises(duckdb.Error, match="redo it all") as refusal:
        call(week, "2013-03-03", f", {setting}", "discover_viewpoints")
    assert record(week) == before
    (advice,) = re.findall(r"CALL discover_viewpoints\(.*\)", str(refusal.value))
    assert setting in advice
    week.execute(advice).fetchall()
    assert column(week, "SELECT run_id FROM viewpoints UNION SELECT run_id FROM summaries") == [2]
    assert days(week) == days(week, "viewpoints")
    assert column(week, "SELECT count(*) FROM was ANTI JOIN tweet_viewpoints USING (tweet_id)") == [
        0
    ]
    assert column(week, ORPHANS) == [0]


def test_a_day_whose_tweets_all_move_in_a_new_zone_is_not_counted_twice(demo_con):
    demo_con.execute(
        "DELETE FROM tweets WHERE created_at NOT BETWEEN '2013-03-01 17:00' AND '2013-03-03 12:00'"
    )
    call(demo_con, "all")
    (tweets,) = column(demo_con, "SELECT count(*) FROM tweet_viewpoints")
    call(demo_con, "all", ", timezone := 'Asia/Shanghai'", "discover_viewpoints")
    assert column(demo_con, "SELECT count(*) FROM tweet_viewpoints") == [tweets]
    assert days(demo_con) == [2, 3]


def test_settings_that_are_left_out_are_as_stored(demo_con):
    settings = ", viewpoints := 3, seed := 4, timezone := 'Asia/Tokyo'"
    rows = call(demo_con, WEEK, settings, "discover_viewpoints")
    assert call(demo_con, WEEK, procedure="discover_viewpoints") == rows
    call(demo_con, WEEK, ", words := 60")
    call(demo_con, "2013-03-06", ", words := 300")
    call(demo_con, "2013-03-07")
    assert demo_con.sql("SELECT DISTINCT seed, timezone FROM hubbub_runs").fetchall() == [
        (4, "Asia/Tokyo")
    ]
    assert column(
        demo_con,
        "SELECT max(n) FROM (SELECT count(*) AS n FROM viewpoints WHERE viewpoint_id > 0 "
        "GROUP BY period, lang)",
    ) == [3]
    long = "SELECT day(period_start) FROM summaries GROUP BY 1 HAVING sum(words) > 60"
    assert column(demo_con, long) == [6]


def test_empty_periods_do_not_count_towards_the_limit(demo_con):
    demo_con.execute(
        "DELETE FROM tweets WHERE created_at NOT BETWEEN '2013-03-01' AND '2013-03-03'"
    )
    demo_con.execute(LATE.replace("2013-03-0{}", "1970-01-01"))
    call(demo_con, "1970-01-01")
    assert call(demo_con, "2013-03-02")
    demo_con.execute(LATE.replace("2013-03-0{}", "2199-12-31"))
    periods = {row[1] for row in call(demo_con, "all", procedure="discover_viewpoints")}
    assert periods == {"1970-01-01", "2013-03-01", "2013-03-02", "2199-12-31"}
    assert demo_con.execute("CALL discover_aspects('hyundai', 'all', grain := 'day')").fetchall()


def test_forget_quotes_blanks_only_those_whose_tweets_are_gone(week):
    week.execute(f"CALL discover_aspects('hyundai', '{WEEK}')").fetchall()
    assert column(week, "SELECT sum(forgotten) FROM forget_quotes()") == [0]
    quotes = "SELECT text FROM summaries UNION ALL SELECT example FROM aspects"
    before, counts = column(week, quotes), record(week)[:4]
    gone = [before[0], before[-1]]
    week.execute("DELETE FROM tweets WHERE text IN ?", [gone])
    forgotten = dict(week.execute("CALL forget_quotes()").fetchall())
    assert sorted(column(week, quotes)) == sorted("" if text in gone else text for text in before)
    assert sum(forgotten.values()) == sum(text in gone for text in before)
    assert record(week)[:4] == counts
    assert call(week, "2013-03-07")
