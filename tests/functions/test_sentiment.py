from datetime import timedelta

import duckdb
import pytest

import streams


def mood(con, text, target=None):
    return con.execute("SELECT sentiment(?, target := ?)", [text, target]).fetchone()[0]


def test_labels_and_scores(con):
    texts = ["I love this ferry!", "The ferry leaves at 9", None, "服务太差了，气死我了", ""]
    rows = con.execute(
        "SELECT sentiment(t), sentiment_score(t) FROM unnest(?) AS u(t)", [texts]
    ).fetchall()
    labels, scores = zip(*rows, strict=True)
    assert labels == ("positive", "neutral", None, "negative", "neutral")
    assert -1 <= scores[3] < -0.5 < scores[1] < 0.5 < scores[0] <= 1
    assert scores[2] is None


def test_each_row_has_its_own_target(con):
    cases = [
        ("The cabins are lovely, but the food is dreadful", "cabins", "food"),
        ("Shame about the rude crew. The view was stunning though", "view", "crew"),
        ("Zorvo is better than Quill", "zorvo", "QUILL"),
        ("Vote for Marlow! Dunmore is a corrupt liar", "marlow", "dunmore"),
        ("屏幕很漂亮，但是电池太不耐用了", "屏幕", "電池"),
        ("青山比白云好用多了", "青山", "白云"),
    ]
    rows = [[text, target] for text, *targets in cases for target in targets]
    found = streams.column(con, "SELECT sentiment(r[1], r[2]) FROM unnest(?) AS u(r)", rows)
    assert found == ["positive", "negative"] * len(cases)


def test_a_denied_fault_is_no_complaint(con):
    texts = [
        "No trouble whatsoever since May",
        "Never had a single problem with mine",
        "No strange noises, nothing to worry about",
        "not bad at all",
        "用了两年没有任何毛病",
        "一点都不卡",
    ]
    assert [text for text in texts if mood(con, text) == "negative"] == []


def test_complaints_without_an_opinion_word(con):
    assert mood(con, "on hold for 2 hours!", "hold") == "negative"
    assert mood(con, "等了两个小时都没人接电话") == "negative"
    assert mood(con, "the coffee is not good") == "negative"


def test_news_is_neutral_in_each_language(con):
    texts = [
        "Death toll from the landslide rises to 80, officials say",
        "官方称山体滑坡已致80人死亡",
    ]
    assert [mood(con, text) for text in texts] == ["neutral", "neutral"]


def test_a_target_matches_as_a_keyword_does(con):
    assert mood(con, "I adore #CaféLuna", "cafe luna") == "positive"
    assert mood(con, "I adore pineapples", "apple") is None
    assert mood(con, "I went to Best Buy on Tuesday", "best buy") == "neutral"
    with pytest.raises(duckdb.Error, match=r"target.*is empty"):
        mood(con, "I adore it", " ")


def test_a_language_without_a_model_gives_null(con):
    text = "Поезд опять опаздывает, это ужасно"
    found = con.execute("SELECT sentiment($1), sentiment_score($1, 'поезд')", [text]).fetchall()
    assert found == [(None, None)]


def test_a_text_is_judged_alone_whatever_its_batch(demo_con):
    scored = demo_con.sql(
        "FROM (SELECT text, list(DISTINCT sentiment_score(text)) FROM tweets GROUP BY text)"
    ).fetchall()
    assert all(len(scores) == 1 for _, scores in scored)
    for text, scores in scored[:20]:
        assert demo_con.execute("SELECT [sentiment_score(?)]", [text]).fetchall() == [(scores,)]


def rewritten(phrase, count, opinion, **options):
    return [
        (time, text.replace(f"the {phrase} is good", opinion))
        for time, text in streams.posts(phrase, count, **options)
    ]


def test_an_aspects_mood_is_towards_it(con):
    opinion = "the soundtrack is wonderful, but the servers are useless and keep failing"
    streams.add(con, rewritten("soundtrack", 30, opinion), streams.posts("engine", 30))
    for aspect in ("soundtrack", "servers"):
        con.execute("CALL label_aspect('acme', ?, true)", [aspect])
    con.execute("CALL discover_aspects('acme', '2013-03')")
    for table in ("aspects", "aspect_tweets"):
        query = f"SELECT mode(sentiment) FROM {table} WHERE aspect = ?"
        assert streams.column(con, query, "soundtrack") == ["positive"]
        assert streams.column(con, query, "servers") == ["negative"]
    query = "SELECT sum(positive) / sum(tweets) FROM aspect_timeline WHERE aspect = 'soundtrack'"
    assert streams.column(con, query)[0] > 0.8


def test_one_retweeted_post_does_not_sway_the_shares(con):
    day = {"hours": 20}
    copies = [
        (streams.MARCH + timedelta(minutes=minute), "RT @ann: acme lists the gearbox on page 3")
        for minute in range(300)
    ]
    streams.add(con, rewritten("gearbox", 30, "the gearbox is terrible", **day), copies)
    con.execute("CALL label_aspect('acme', 'gearbox', true)")
    query = "SELECT tweets, sentiment, negative FROM discover_aspects('acme', '2013-03')"
    [(tweets, label, negative)] = con.sql(f"{query} WHERE aspect = 'gearbox'").fetchall()
    assert (tweets, label) == (330, "negative")
    assert negative > 0.8
    con.execute("CALL discover_viewpoints('acme', '2013-03-01')")
    query = "SELECT sum(tweets), sum(wordings), weighted_avg(negative, wordings) FROM viewpoints"
    [(tweets, wordings, negative)] = con.sql(query).fetchall()
    assert tweets == 330
    assert wordings <= 31
    assert negative > 0.4  # As a share of tweets it could not pass 30 in 330.
