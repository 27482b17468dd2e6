"""The rules of history, for aspects and the drill-down views."""

from datetime import datetime

import duckdb
import pytest

from streams import add, column, posts

RANKING = "SELECT * EXCLUDE (run_id) FROM discover_aspects('acme', '2013-03', method := '{}')"


def discover(con, arguments="'acme', '2013-03'"):
    return con.execute(f"CALL discover_aspects({arguments})").fetchall()


def test_a_smaller_k_is_answered_from_the_table_and_never_shrinks_it(acme):
    rows = discover(acme)
    assert discover(acme, "'acme', '2013-03', k := 3") == rows[:3]
    assert column(acme, "SELECT count(*) FROM hubbub_runs") == [1]
    add(acme, posts("engine", 1, seed=1))
    assert len(discover(acme, "'acme', '2013-03', k := 3")) == 3
    assert acme.sql("SELECT count(*), min(run_id) FROM aspects").fetchall() == [(4, 2)]


@pytest.mark.parametrize("procedure", ["discover_aspects", "train_aspect_model"])
def test_a_quiet_entity_is_skipped_with_a_note(acme, caplog, procedure):
    query = f"SELECT DISTINCT entity FROM {procedure}(?, '2013-03')"
    for _ in range(2):
        caplog.clear()
        assert column(acme, query, ["zenith", "acme"]) == ["acme"]
        assert "Skipped 'zenith'. No tweets about 'zenith' in 2013-03" in caplog.text
    with pytest.raises(duckdb.Error, match="No tweets about 'zenith'"):
        column(acme, query, ["zenith", "nadir"])


def test_pruned_weeks_and_the_trends_that_rest_on_them_stay(acme, caplog):
    weekly = "'acme', '2013-03', grain := 'week'"
    discover(acme, weekly)
    tables = [acme.sql(f"FROM {name} ORDER BY ALL") for name in ("aspects", "aspect_trends")]
    before = [table.fetchall() for table in tables]
    acme.execute("DELETE FROM tweets WHERE created_at < '2013-03-11'")
    assert min(row[1] for row in discover(acme, weekly)) == "2013-W11"
    assert [table.fetchall() for table in tables] == before
    assert "2013-W10 are gone" in caplog.text


@pytest.mark.parametrize("procedure", ["discover_aspects", "summarize_viewpoints"])
def test_a_month_whose_first_half_was_pruned_stays(acme, procedure, caplog):
    call = f"FROM {procedure}('acme', 'all', grain := 'month')"
    before = acme.execute(call).fetchall()
    acme.execute("DELETE FROM tweets WHERE created_at < '2013-03-15'")
    assert acme.execute(call).fetchall() == before
    assert "The first tweets of 2013-03 are gone" in caplog.text
    acme.execute("CALL drop_results('acme', '2013-03')").fetchall()
    assert acme.execute(call).fetchall() != before


def test_a_first_tweet_that_is_taken_down_is_no_pruning(acme):
    total = "SELECT sum(tweets) FROM discover_aspects('acme', '2013-03')"
    assert column(acme, total) == [102]
    acme.execute("DELETE FROM tweets WHERE created_at = (SELECT min(created_at) FROM tweets)")
    assert column(acme, total) == [101]


def test_aspect_days_counts_a_day_once_however_many_results_overlap(acme):
    for period in "2013-03-01..2013-03-20", "2013-03-10..2013-03-31", "2013-03-05..2013-03-15":
        discover(acme, f"'acme', '{period}'")
    summed = (
        "SELECT day, sum(tweets) FROM aspect_days WHERE aspect = 'warranty' GROUP BY 1 ORDER BY 1"
    )
    true = """SELECT created_at::DATE, count(*) FROM tweets
        WHERE text LIKE '%warranty%' GROUP BY 1 ORDER BY 1"""
    assert acme.sql(summed).fetchall() == acme.sql(true).fetchall()
    assert column(acme, "SELECT sum(tweets) FROM aspect_timeline WHERE aspect = 'warranty'")[0] > 40


def test_tweets_that_share_an_id_and_a_time_each_show_their_own_text(acme):
    acme.execute("UPDATE tweets SET id = id % 3, created_at = '2013-03-01'")
    discover(acme)
    acme.execute("CALL discover_viewpoints('acme', '2013-03')").fetchall()
    texts = column(acme, "SELECT text FROM tweets ORDER BY 1")
    assert (
        column(acme, "SELECT text FROM aspect_tweet_texts WHERE contains(text, aspect) ORDER BY 1")
        == texts
    )
    assert column(acme, "SELECT text FROM viewpoint_tweet_texts ORDER BY 1") == texts
    acme.execute("DELETE FROM tweets WHERE text LIKE '%tyre%'")
    assert column(acme, "SELECT DISTINCT text FROM aspect_tweet_texts WHERE aspect = 'tyre'") == [
        None
    ]


@pytest.mark.parametrize("method", ["default", "paper"])
@pytest.mark.parametrize("again", ["true", "id % 2 = 0"])
def test_rows_loaded_twice_or_more_change_nothing(acme, method, again):
    add(acme, posts("warranty", 300, entity="zenith"), posts("tyre", 50, entity="zenith"))
    rows = acme.execute(RANKING.format(method)).fetchall()
    acme.execute(f"INSERT INTO tweets FROM tweets WHERE {again}")
    acme.execute("INSERT INTO tweets FROM tweets WHERE id % 7 = 0")
    assert acme.execute(RANKING.format(method)).fetchall() == rows
    assert column(acme, "SELECT count(*) FROM entity_tweets('acme', '2013-03')") == [102]


def test_without_earlier_tweets_a_trend_is_unknown(acme):
    discover(acme)
    assert column(acme, "SELECT DISTINCT trend FROM aspect_trends") == [None]
    add(acme, posts("warranty", 40, start=datetime(2013, 2, 1)))
    discover(acme)
    assert column(acme, "SELECT trend FROM aspect_trends WHERE aspect = 'tyre'") == ["new"]


def test_a_run_records_its_source(acme):
    discover(acme)
    acme.execute(
        "CREATE VIEW recent AS SELECT id, created_at, text AS body FROM tweets WHERE id > 3"
    )
    acme.execute("CALL use_tweets('recent', text := 'body')").fetchall()
    discover(acme)
    assert column(acme, "SELECT source FROM hubbub_runs ORDER BY run_id") == ["tweets", "recent"]


def test_too_many_periods_with_tweets_are_refused(con):
    con.execute("""CREATE TABLE tweets AS
        SELECT range AS id, DATE '2000-01-01' + range::INT AS created_at, 'acme' AS text
        FROM range(5001)""")
    with pytest.raises(duckdb.Error, match="more than 5,000 days with tweets"):
        discover(con, "'acme', 'all', grain := 'day'")
