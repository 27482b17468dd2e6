"""Planted viewpoints, their drift and their sentiment come back out."""

import pytest

PURITY = """
    SELECT sum(commonest) / sum(tweets)
    FROM (
        SELECT max(n) AS commonest, sum(n) AS tweets
        FROM (
            SELECT viewpoint_id, subject, count(*) AS n
            FROM tweet_viewpoints JOIN tweets ON id = tweet_id GROUP BY ALL
        )
        GROUP BY viewpoint_id
    )
"""


def main_viewpoint(con, subject, day):
    return (
        con.execute(
            """
        SELECT v.* FROM viewpoints AS v
        WHERE period = $day AND viewpoint_id = (
            SELECT mode(viewpoint_id) FROM tweet_viewpoints JOIN tweets ON id = tweet_id
            WHERE period = $day AND subject = $subject
        )
        """,
            {"day": f"2024-03-{day:02}", "subject": subject},
        )
        .df()
        .iloc[0]
    )


@pytest.mark.parametrize("method", ["default", "paper"])
def test_subjects_keep_their_ids_while_their_words_drift(con, plant, method):
    for day in range(1, 6):
        plant(con, [day], tweets=200, drift=(day - 1) / 4)
    con.execute(
        "CALL discover_viewpoints('acme', '2024-03', viewpoints := 6, method := ?)", [method]
    )

    assert con.sql(PURITY).fetchall()[0][0] > 0.95  # over all days at once, so ids are stable
    first, last = (main_viewpoint(con, "camera", day) for day in (1, 5))
    assert first.viewpoint_id == last.viewpoint_id
    assert (first.is_new, last.is_new) == (True, False)
    later_words = {"tripod", "aperture", "selfie"}
    assert not later_words & set(first.keywords.split(", "))
    assert len(later_words & set(last.keywords.split(", "))) >= 2

    battery, delivery = (main_viewpoint(con, subject, 5) for subject in ("battery", "delivery"))
    assert min(battery.negative, last.positive) > 0.9
    assert delivery.neutral > 0.5
    words = """
        SELECT sum(weight * (positive - negative)) FROM viewpoint_topics
        WHERE period = '2024-03-05' AND viewpoint_id = ?
    """
    # The published sampler drifts from the lexicon as the wordings grow many.
    most = -0.15 if method == "default" else 0
    assert con.execute(words, [int(battery.viewpoint_id)]).fetchall()[0][0] < most
    assert con.execute(words, [int(last.viewpoint_id)]).fetchall()[0][0] > 0.15


@pytest.mark.parametrize("viewpoints", [5, 20])
def test_thirty_tweets_on_a_new_story_get_a_new_id(con, plant, viewpoints):
    plant(con, [1, 2, 3], tweets=600)
    plant(con, [3], tweets=30, subjects=("lawsuit",))
    con.execute("CALL discover_viewpoints('acme', '2024-03', viewpoints := ?)", [viewpoints])
    story = main_viewpoint(con, "lawsuit", 3)
    assert story.is_new
    assert set(story.keywords.split(", ")) & {"lawsuit", "court", "judge"}
    assert story.tweets >= 25


def test_a_steady_stream_has_no_births(con, plant):
    plant(con, range(1, 8), tweets=200)
    con.execute("CALL discover_viewpoints('acme', '2024-03')")
    born = "SELECT count(*) FROM viewpoints WHERE is_new AND period > '2024-03-01'"
    assert con.sql(born).fetchall() == [(0,)]


@pytest.mark.parametrize("method", ["default", "paper"])
@pytest.mark.parametrize(("tweets", "most"), [(1, 1), (8, 2), (30, 4)])
def test_a_small_day_gets_few_viewpoints(con, plant, method, tweets, most):
    plant(con, [1], tweets=tweets)
    rows = con.execute(
        "SELECT label, tweets FROM discover_viewpoints('acme', '2024-03-01', method := ?)", [method]
    ).fetchall()
    assert sum(label != "other" for label, _ in rows) <= most
    assert sum(count for _, count in rows) == tweets


def test_ids_survive_empty_and_tiny_days(con, plant, caplog):
    plant(con, [1, 9], tweets=120)
    plant(con, [4], tweets=1)
    con.execute("CALL discover_viewpoints('acme', '2024-03-01..2024-03-09')")
    assert (
        main_viewpoint(con, "music", 1).viewpoint_id == main_viewpoint(con, "music", 9).viewpoint_id
    )
    assert "No tweets about 'acme' in 6 of the 9 days" in caplog.text


def test_a_flood_of_copies_gets_a_viewpoint_of_its_own(con, plant):
    plant(con, [1, 2])
    con.execute("""
        INSERT INTO tweets
        SELECT 'copy-' || i, '2024-03-02 12:00', 'Win a golden Acme suitcase in our raffle', 'flood'
        FROM range(200) AS copies(i)
    """)
    query = "SELECT tweets, is_new FROM discover_viewpoints('acme', 'all') ORDER BY tweets DESC"
    assert con.execute(query).fetchall()[0] == (200, True)
