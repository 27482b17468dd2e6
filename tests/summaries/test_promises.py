import duckdb
import pytest

import hubbub
from hubbub.summaries import series


def summarize(con, period="all", **arguments):
    named = "".join(f", {name} := ${name}" for name in arguments)
    query = f"SELECT * EXCLUDE (run_id) FROM summarize_viewpoints('hyundai', $period {named})"
    return con.execute(query, {"period": period, **arguments}).fetchall()


def runs_by_day(con):
    query = "SELECT DISTINCT period, run_id FROM summaries ORDER BY period"
    return [run for _, run in con.execute(query).fetchall()]


def afresh(con, **arguments):
    con.execute("CALL drop_results('hyundai')").fetchall()
    return summarize(con, **arguments)


@pytest.mark.parametrize("method", ["default", "paper"])
def test_a_running_stream_equals_one_run(week_con, method):
    week_con.execute("CREATE TABLE stream AS FROM tweets; DELETE FROM tweets")
    rows = []
    for day in range(1, 7):
        period = f"2013-03-0{day}"
        week_con.execute("INSERT INTO tweets FROM stream WHERE created_at::DATE = ?", [period])
        rows += summarize(week_con, period, method=method, words=400)
    assert runs_by_day(week_con) == [1, 2, 3, 4, 5, 6]
    assert rows == afresh(week_con, method=method, words=400)


def test_a_repeated_call_stores_nothing(week_con):
    rows = summarize(week_con)
    assert summarize(week_con) == rows
    assert summarize(week_con, "2013-03-03") == [row for row in rows if row[1] == "2013-03-03"]
    assert week_con.execute("SELECT count(*) FROM hubbub_runs").fetchall() == [(1,)]


def test_stored_viewpoints_give_the_same_summary_of_a_later_day(week_con):
    week_con.execute("CALL discover_viewpoints('hyundai', 'all')").fetchall()
    summarize(week_con, "2013-03-01")
    rows = summarize(week_con, "2013-03-05")
    assert week_con.execute("SELECT DISTINCT run_id FROM viewpoints").fetchall() == [(1,)]
    assert rows == [row for row in afresh(week_con) if row[1] == "2013-03-05"]


def test_another_budget_replaces_only_the_requested_days(week_con):
    rows = summarize(week_con)
    summarize(week_con, "2013-03-03", words=40)
    assert runs_by_day(week_con) == [1, 1, 2, 1, 1, 1]
    assert summarize(week_con, words=200) == rows


@pytest.mark.parametrize("table", ["summaries", "viewpoints"])
def test_deleted_rows_come_back(week_con, table):
    rows = summarize(week_con)
    week_con.execute(f"DELETE FROM {table} WHERE period = '2013-03-02'")
    assert summarize(week_con) == rows


def test_a_deleted_tweet_leaves_the_summary(week_con):
    summarize(week_con)
    (chosen,) = week_con.execute("SELECT max(tweet_id) FROM summaries").fetchone()
    week_con.execute("DELETE FROM tweets WHERE id::VARCHAR = ?", [chosen])
    assert not any(chosen in row for row in summarize(week_con))


def test_row_order_and_threads_do_not_matter(week_con):
    rows = summarize(week_con)
    week_con.execute("CREATE OR REPLACE TABLE tweets AS FROM tweets ORDER BY hash(id)")
    week_con.execute("SET threads = 1")
    assert afresh(week_con) == rows


def test_a_cancelled_call_leaves_the_old_result(week_con, monkeypatch):
    summarize(week_con)
    before = [week_con.execute(f"FROM {t}").fetchall() for t in ("summaries", "viewpoints")]
    choose = series.Series.summarize

    with week_con.cursor() as other:

        def cancel_first(*arguments):
            hubbub.cancel(other)
            return choose(*arguments)

        monkeypatch.setattr(series.Series, "summarize", cancel_first)
        with pytest.raises(duckdb.InvalidInputException, match="cancelled"):
            summarize(week_con, seed=1)
    assert [week_con.execute(f"FROM {t}").fetchall() for t in ("summaries", "viewpoints")] == before


def test_a_users_table_named_summaries_is_left_alone():
    with duckdb.connect() as con:
        con.execute("CREATE TABLE summaries AS SELECT 1 AS mine")
        with pytest.raises(duckdb.InvalidInputException, match="summaries"):
            hubbub.load(con)
        assert con.execute("FROM summaries").fetchall() == [(1,)]
