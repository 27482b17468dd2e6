"""entity_volumes, top_authors, and lists of entities."""

from datetime import datetime, timedelta

import pytest

from streams import add, column, posts

MARCH = datetime(2013, 3, 1)


def test_volumes_count_tweets_wordings_authors_and_moods(con):
    add(con, posts("engine", 30, hours=24), posts("tyre", 10, entity="zenith", hours=24))
    add(con, [(MARCH + timedelta(days=2), "I hate acme, it is awful")] * 20)
    con.execute("ALTER TABLE tweets ADD author TEXT; UPDATE tweets SET author = id % 4")
    rows = con.sql("""SELECT entity, day(period_start), tweets, wordings, authors, share_of_voice
        FROM entity_volumes(['acme', 'zenith'], '2013-03')""")
    assert rows.fetchall() == [
        ("acme", 1, 30, 30, 4, 0.75),
        ("acme", 2, 0, 0, 0, None),
        ("acme", 3, 20, 1, 4, 1.0),
        ("zenith", 1, 10, 10, 4, 0.25),
        ("zenith", 2, 0, 0, 0, None),
        ("zenith", 3, 0, 0, 0, 0.0),
    ]
    whole = "SELECT negative FROM entity_volumes('acme', '2013-03', grain := NULL)"
    assert column(con, whole)[0] < 0.2  # The copies have one vote.
    assert column(con, "SELECT negative FROM entity_volumes('acme', '2013-03-03')") == [1]
    assert column(con, "SELECT count(*) FROM hubbub_runs") == [0]


def test_a_late_start_of_collection_does_not_lower_a_share_of_voice(con, caplog):
    add(con, posts("engine", 2000, hours=96), posts("engine", 10, entity="zenith", hours=72))
    add(con, posts("engine", 500, entity="zenith", start=datetime(2013, 3, 4), hours=24))
    query = """SELECT share_of_voice, coverage
        FROM entity_volumes(['acme', 'zenith'], 'all', grain := ?) WHERE entity = 'zenith'"""
    assert con.execute(query, [None]).fetchall() == [(pytest.approx(0.5, abs=0.04), 0.25)]
    assert con.execute(query, ["day"]).fetchall()[:3] == [(None, 0)] * 3
    assert "'zenith' seems to begin on 2013-03-04 at 00:00" in caplog.text


def test_top_authors_credit_retweets_to_whoever_wrote_the_original(con):
    con.execute("""CREATE TABLE tweets AS SELECT *, DATE '2013-03-05' AS created_at FROM (VALUES
        (1, 'Ann', 'acme is great', NULL), (2, 'bob', 'RT @ann: acme is great', 1),
        (3, 'cy', 'acme is great', 1), (4, 'bob', 'RT @News: acme sued', 99),
        (5, 'dee', 'RT @news: acme sued', NULL), (6, 'ann', 'RT @ann: acme is great', 1),
        (7, NULL, 'acme again', NULL), (8, 'bob', 'about nothing', NULL), (9, 'eve', 'acme!', NULL)
    ) AS t (id, author, text, retweet_of)""")
    assert con.sql("FROM top_authors('acme', '2013', k := 3)").fetchall() == [
        ("Ann", 2, 2, 0.5),
        ("News", 0, 2, 0.25),
        ("bob", 2, 0, 0.25),
    ]


@pytest.mark.parametrize("procedure", ["discover_viewpoints", "summarize_viewpoints"])
def test_viewpoints_and_summaries_take_a_list(acme, procedure, caplog):
    add(acme, posts("battery", 30, entity="zenith"))
    query = f"SELECT * EXCLUDE (run_id) FROM {procedure}(?, '2013-03', grain := 'month')"
    together = acme.execute(query, [["zenith", "nadir", "acme"]]).fetchall()
    assert "Skipped 'nadir'" in caplog.text
    acme.execute("CALL drop_results('acme'); CALL drop_results('zenith')").fetchall()
    alone = [acme.execute(query, [name]).fetchall() for name in ("zenith", "acme")]
    assert all(alone)
    assert together == alone[0] + alone[1]
