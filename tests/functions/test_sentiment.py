def test_labels_and_scores(con):
    texts = ["I love this ferry!", "The ferry leaves at 9", None, "服务太差了，气死我了", ""]
    rows = con.execute(
        "SELECT sentiment(t), sentiment_score(t) FROM unnest(?) AS u(t)", [texts]
    ).fetchall()
    labels, scores = zip(*rows, strict=True)
    assert labels == ("positive", "neutral", None, "negative", "neutral")
    assert -1 <= scores[3] < -0.5 < scores[1] < 0.5 < scores[0] <= 1
    assert scores[2] is None


def test_a_text_is_judged_alone_whatever_its_batch(demo_con):
    scored = demo_con.sql(
        "FROM (SELECT text, list(DISTINCT sentiment_score(text)) FROM tweets GROUP BY text)"
    ).fetchall()
    assert all(len(scores) == 1 for _, scores in scored)
    for text, scores in scored[:20]:
        assert demo_con.execute("SELECT [sentiment_score(?)]", [text]).fetchall() == [(scores,)]
