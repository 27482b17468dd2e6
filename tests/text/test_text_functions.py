import pytest


def value(con, call, argument):
    return con.execute(f"SELECT {call}(?)", [argument]).fetchall()[0][0]


@pytest.mark.parametrize(
    ("sentence", "tags"),
    [
        ("Maria loves the new screen !", "PROPN VERB DET ADJ NOUN PUNCT"),
        ("I book a flight and read a book", "PRON VERB DET NOUN CCONJ VERB DET NOUN"),
        ("RT @ann the #battery is #awful 😡 http://t.co/x", "X PROPN DET NOUN AUX ADJ SYM X"),
        ("THE STORM DESTROYED MANY HOMES", "DET NOUN VERB ADJ NOUN"),
        ("Heavy Rain Closes Schools In London", "ADJ NOUN VERB NOUN ADP PROPN"),
        ("我 喜歡 北京 的 天氣", "PRON VERB PROPN PART NOUN"),
    ],
)
def test_pos_tags(con, sentence, tags):
    assert value(con, "pos_tags", sentence.split()) == tags.split()


def test_pos_tags_gives_one_tag_for_each_token(con):
    rows = con.sql(
        "SELECT pos_tags(t) FROM (VALUES (['', NULL, 'dogs!']), (NULL), ([]), (['the'])) AS v(t)"
    )
    assert rows.fetchall() == [(["X", None, "NOUN"],), (None,), ([],), (["DET"],)]


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("@a The battery life is good but I hate the tiny screen", ["battery life", "tiny screen"]),
        ("I hate this noisy engine #cars #trucks", ["noisy engine", "cars", "trucks"]),
        ("I need a charger\nbatteries are dead", ["charger", "batteries"]),
        ("我喜歡這個手機屏幕[心]O网页链接", ["手机屏幕"]),
        ("😀", []),
        ("", []),
        (None, None),
    ],
)  # fmt: skip
def test_noun_phrases(con, text, phrases):
    assert value(con, "noun_phrases", text) == phrases


def test_noun_phrases_stay_in_their_own_rows(con):
    rows = con.sql("SELECT noun_phrases(t) FROM unnest(['a phone', NULL, 'batteries']) AS v(t)")
    assert rows.fetchall() == [(["phone"],), (None,), (["batteries"],)]
