"""What the rows say, and what happens to awkward input."""

import duckdb
import pytest

from hubbub_udfs.viewpoints import memory
from hubbub_udfs.viewpoints.state import State


def create(con, texts):
    con.execute(
        "CREATE TABLE tweets AS SELECT generate_subscripts($1, 1) AS id, "
        "TIMESTAMP '2024-03-01' + INTERVAL (id // 100 * 24) HOUR AS created_at, unnest($1) AS text",
        [texts],
    )


@pytest.mark.parametrize("method", ["default", "paper"])
def test_counts_and_shares_add_up(demo_con, method):
    demo_con.execute("CALL discover_viewpoints('*', '2013-W10', method := ?)", [method])
    for query in (
        "SELECT sum(share) FROM viewpoints GROUP BY period, lang",
        "SELECT positive + neutral + negative FROM viewpoints",
        "SELECT sum(weight) FROM viewpoint_topics GROUP BY period, viewpoint_id",
        "SELECT positive + neutral + negative FROM viewpoint_topics",
        "SELECT count(DISTINCT lang) FROM viewpoints GROUP BY viewpoint_id",
        "SELECT sum(is_new::INT) FROM viewpoints WHERE viewpoint_id > 0 GROUP BY viewpoint_id",
    ):
        assert {round(value, 6) for (value,) in demo_con.sql(query).fetchall()} == {1}, query
    stated = "SELECT period, viewpoint_id, tweets, negative > 0 FROM viewpoints ORDER BY ALL"
    counted = """
        SELECT period, viewpoint_id, count(text), bool_or(sentiment = 'negative')
        FROM viewpoint_tweet_texts GROUP BY ALL ORDER BY ALL
    """
    assert demo_con.sql(stated).fetchall() == demo_con.sql(counted).fetchall()


def test_retweets_count_in_their_originals_viewpoint(con, plant):
    plant(con, [1])
    con.execute(
        "INSERT INTO tweets SELECT 'rt' || n, '2024-03-01 23:59:30', 'RT @a: ' || text, subject "
        "FROM tweets, range(40) AS copies(n) WHERE id = 'camera-1-1'"
    )
    largest = con.sql(
        "SELECT viewpoint_id, tweets, share FROM discover_viewpoints('acme', '2024-03-01')"
    ).fetchall()[0]
    held = "SELECT DISTINCT viewpoint_id FROM tweet_viewpoints WHERE tweet_id ~ 'rt.*|camera-1-1'"
    assert con.sql(held).fetchall() == [largest[:1]]
    assert largest[1:] == (55, 0.55)


def test_labels_are_real_phrases_without_the_entitys_name(con):
    asides = ["nurses", "pilots", "farmers", "teachers", "bakers", "drivers", "miners", "actors"]
    create(
        con, [f"#Acme's rechargeable batteries worry {a} and {b}" for a in asides for b in asides]
    )
    label, keywords = con.sql(
        "SELECT label, keywords FROM discover_viewpoints('acme', 'all', viewpoints := 1)"
    ).fetchall()[0]
    assert label.startswith("rechargeable batteries")
    assert "batteries" in keywords.split(", ")
    assert "acme" not in label + keywords


@pytest.mark.parametrize("method", ["default", "paper"])
@pytest.mark.parametrize(
    "texts",
    [
        ["acme"],
        ["acme!", "acme 😀", "the acme is", "acme 的了"],
        ["acme"] * 99 + ["acme lens zoom", "acme 镜头很好"] * 50 + ["acme 的了", "acme"] * 50,
        ["acme lens zoom"] * 150,
        ["acme " + " and ".join(f"word{a}x{b}" for a in range(60) for b in range(60)), "acme lens"],
    ],
    ids=["name only", "no content", "content on one day", "copies", "very long"],
)
def test_every_tweet_gets_a_viewpoint_however_little_it_says(con, method, texts):
    create(con, texts)
    rows = con.execute(
        "SELECT tweets, label FROM discover_viewpoints('acme', 'all', method := ?)", [method]
    ).fetchall()
    assert sum(tweets for tweets, _ in rows) == len(texts)
    assert all(label for _, label in rows)


def test_stored_state_is_bounded(con, plant, monkeypatch):
    monkeypatch.setattr(memory, "MOST_COUNTS", 25)
    plant(con, [1, 2, 3])
    con.execute("CALL discover_viewpoints('acme', 'all')")
    states = con.sql("SELECT state FROM hubbub_internal.viewpoint_states").fetchall()
    assert [len(State.from_bytes(state).memories[0].counts) for (state,) in states] == [25] * 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("'acme', 'all', viewpoints := 0", "from 1 to 100"),
        ("'acme', 'all', viewpoints := 1000000", "from 1 to 100"),
        ("'acme', 'all', viewpoints := 2.5", "whole number"),
        ("'acme', 'all', method := 'best'", "Unknown method"),
        ("'acme', 'all', grain := 'fortnight'", "Unknown grain"),
        ("'acne', 'all'", "No tweets about 'acne'"),
        ("'acme', '2023'", "covers 2024-03-01 to 2024-03-01"),
    ],
)
def test_errors_say_what_was_wrong_and_store_nothing(con, plant, arguments, message):
    plant(con, [1])
    with pytest.raises(duckdb.Error, match=message):
        con.execute(f"CALL discover_viewpoints({arguments})").fetchall()
    assert con.sql("SELECT count(*) FROM hubbub_internal.viewpoint_states").fetchall() == [(0,)]


def test_other_languages_are_left_out_and_counted(con, caplog):
    create(con, ["acme lens is sharp", "камера acme очень хорошая, но батарея быстро садится"])
    assert con.sql("SELECT tweets FROM discover_viewpoints('acme', 'all')").fetchall() == [(1,)]
    assert "Left out 1 tweet" in caplog.text


def test_too_few_tweets_for_the_viewpoints_asked_for_are_explained(con, plant, caplog):
    plant(con, [1], tweets=30)
    con.execute("CALL discover_viewpoints('acme', 'all', viewpoints := 50)")
    assert "30 tweets support at most 6 viewpoints" in caplog.text


def test_a_viewpoint_that_is_mostly_one_campaign_is_labelled_so(con, plant):
    plant(con, [1, 2])
    con.execute("""INSERT INTO tweets SELECT 'copy-' || range, '2024-03-02 12:00',
        'Acme sweepstakes: follow for a voucher', NULL FROM range(300)""")
    query = "SELECT arg_max(label, tweets) FROM discover_viewpoints('acme', '2024-03')"
    ((label,),) = con.execute(query).fetchall()
    assert "sweepstakes" in label or "voucher" in label
