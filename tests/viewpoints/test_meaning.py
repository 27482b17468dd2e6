"""Viewpoints follow what tweets mean, and their labels are true of their tweets."""

import itertools
import random

import pytest
from sklearn.metrics import normalized_mutual_info_score

from hubbub_udfs.text.lexicons import vader_valences

STRAYS = """walrus trombone lasagne glacier origami pelican quartz saxophone tulip yoghurt zeppelin
anvil bamboo cactus dungeon eclipse fjord geyser hammock igloo jigsaw kayak lantern mosaic"""
LABEL_HOLDERS = """
    SELECT
        viewpoint_id,
        count(*) AS tweets,
        count_if(list_has_any(text.lower().regexp_extract_all('\\w+'), label.regexp_extract_all('\\w+'))) AS holders
    FROM viewpoint_tweet_texts
    GROUP BY period, viewpoint_id
"""  # noqa: E501


def add(con, subject, texts, day=1):
    con.execute(
        "CREATE TABLE IF NOT EXISTS tweets (id TEXT, created_at TIMESTAMP, text TEXT, subject TEXT)"
    )
    con.execute(
        "INSERT INTO tweets SELECT concat_ws('-', $subject, $day, generate_subscripts($texts, 1)), "
        "make_date(2024, 3, $day), unnest($texts), $subject",
        {"subject": subject, "day": day, "texts": texts},
    )


def agreement(con):
    query = "SELECT subject, viewpoint_id FROM tweet_viewpoints JOIN tweets ON id = tweet_id"
    return normalized_mutual_info_score(*zip(*con.sql(query).fetchall(), strict=True))


def test_tweets_that_fit_nowhere_go_to_other_under_one_id(con, plant):
    words = STRAYS.split()
    for day in (1, 2):
        plant(con, [day], tweets=200)
        strays = [f"Acme and the {word}" for word in words[day::2]]
        add(con, "stray", [*strays, "Acme!", "@friend it is Acme"], day)
    con.execute("CALL discover_viewpoints('acme', 'all', viewpoints := 4)")
    others = "SELECT viewpoint_id, is_new, focus FROM viewpoints WHERE label = 'other'"
    assert con.sql(others).fetchall() == [(-1, False, None)] * 2
    shares = """
        SELECT subject = 'stray', avg((viewpoint_id = -1)::INT)
        FROM tweet_viewpoints JOIN tweets ON id = tweet_id GROUP BY ALL
    """
    shares = dict(con.sql(shares).fetchall())
    assert shares[True] > 0.8
    assert shares[False] < 0.05


def test_the_papers_method_has_no_other(con, plant):
    plant(con, [1])
    add(con, "stray", ["Acme!"])
    con.execute("CALL discover_viewpoints('acme', 'all', method := 'paper')")
    assert con.sql("FROM tweet_viewpoints WHERE viewpoint_id < 0").fetchall() == []


def test_other_takes_at_most_a_quarter_of_the_tweets_that_have_words(con):
    words = sorted(word for word in vader_valences() if word.isalpha() and len(word) > 5)[::25]
    add(con, "stray", [f"{a} and {b} Acme" for a, b in zip(words, words[7:], strict=False)])
    con.execute("CALL discover_viewpoints('acme', 'all', viewpoints := 3)")
    ((share,),) = con.sql("SELECT share FROM viewpoints WHERE label = 'other'").fetchall()
    assert 0.2 < share <= 0.25


def test_most_tweets_hold_a_word_of_their_label(demo_con):
    demo_con.execute("CREATE OR REPLACE TABLE tweets AS FROM tweets WHERE language(text) = 'en'")
    demo_con.execute("CALL discover_viewpoints('hyundai', '2013-W10')")
    query = f"SELECT sum(holders) / sum(tweets) FROM ({LABEL_HOLDERS}) WHERE viewpoint_id > 0"
    assert demo_con.sql(query).fetchall()[0][0] > 0.8


def test_a_rare_word_does_not_name_a_large_viewpoint(con, plant):
    plant(con, [1], tweets=400)
    con.execute(
        "UPDATE tweets SET text = text || ' xylophone' WHERE id IN ('music-1-3', 'music-1-7')"
    )
    add(con, "nothing", [f"Acme {'!' * n} @friend{n}" for n in range(60)])
    labels = con.sql("SELECT label FROM discover_viewpoints('acme', 'all', viewpoints := 4)")
    assert "xylophone" not in str(labels.fetchall())


def test_names_that_fill_the_stream_do_not_draw_the_clusters(con, plant):
    plant(con, [1], tweets=400)
    con.execute("""
        UPDATE tweets SET text = text || ', says ' || [
            'Abraham Lincoln of Illinois Kentucky', 'Marie Curie of Warsaw Paris',
            'Nelson Mandela of Soweto Pretoria', 'Frida Kahlo of Mexico Coyoacan'
        ][1 + (hash(id) % 4)::INT]
    """)
    con.execute("CALL discover_viewpoints('acme', 'all', viewpoints := 4)")
    assert agreement(con) > 0.95


def test_many_small_subjects_get_a_viewpoint_each(con):
    rng = random.Random(0)
    for subject in range(89):
        words = ["".join(rng.choices("bcdfgkpqvxz", k=9)) for _ in range(5)]
        texts = [f"the {a} and the {b} of {c}" for a, b, c in itertools.combinations(words, 3)]
        add(con, str(subject), texts)
    con.execute("CREATE OR REPLACE TABLE tweets AS SELECT *, 'en' AS lang FROM tweets")
    found = con.sql("FROM discover_viewpoints('*', 'all', viewpoints := 89)").fetchall()
    assert len(found) == 89
    assert agreement(con) > 0.98


def test_a_hashtag_means_the_words_in_it(con):
    query = "SELECT text_similarity('#frozenpizzadelivery', ?)"
    assert con.execute(query, ["frozen pizza delivery"]).fetchall()[0][0] > 0.99
    assert con.execute(query, ["tax law"]).fetchall()[0][0] < 0.2


@pytest.mark.parametrize("model", [None, "toy"])
def test_an_encoder_joins_what_only_it_knows_to_be_one(con, encoder, model):
    kinds = {"qzv": "battery", "xkp": "battery", "vgz": "camera", "pqx": "camera"}
    kinds |= {"kzq": "music", "gxv": "music", "zpk": "parcel", "xqg": "parcel"}
    for stem, subject in kinds.items():
        words = [stem + ending for ending in ("kx", "qv", "zg", "pz", "vk")]
        encoder.synonyms |= dict.fromkeys(words, subject)
        add(
            con,
            subject,
            [f"the {a} and {b} of {c}" for a, b, c in itertools.combinations(words, 3)],
        )
    con.execute("CREATE OR REPLACE TABLE tweets AS SELECT *, 'en' AS lang FROM tweets")
    con.execute("CALL use_encoder(?)", [model])
    con.execute("CALL discover_viewpoints('*', 'all', viewpoints := 4)")
    assert (agreement(con) > 0.9) == bool(model)


def test_a_chain_keeps_its_ids_when_an_encoder_takes_over(con, plant, encoder):
    ids = """
        SELECT DISTINCT subject, viewpoint_id
        FROM tweet_viewpoints JOIN tweets ON id = tweet_id WHERE viewpoint_id > 0 ORDER BY ALL
    """
    runs = "SELECT DISTINCT day(period_start), run_id FROM viewpoints ORDER BY ALL"
    plant(con, [1, 2], tweets=120)
    con.execute("CALL discover_viewpoints('acme', 'all', viewpoints := 4)")
    before = con.sql(ids).fetchall()
    con.execute("CALL use_encoder('toy')")
    plant(con, [3], tweets=120)
    con.execute("CALL discover_viewpoints('acme', '2024-03-02..2024-03-03')")
    assert con.sql(runs).fetchall() == [(1, 1), (2, 2), (3, 2)]
    assert con.sql(ids).fetchall() == before
    assert not any("acme" in text for text in encoder.texts)


def test_questions_that_share_only_their_function_words_are_not_copies(con, plant):
    plant(con, [1], tweets=120)
    frame = "Acme, how is it that I do not have any of my {} with me when you said that I would?"
    for subject, words in (("camera", "zoom lens"), ("delivery", "courier parcel")):
        add(con, subject, [frame.format(words), f"RT @a: {frame.format(words)}"], day=1)
    con.execute("UPDATE tweets SET id = id || '-' || rowid")
    con.execute("CALL discover_viewpoints('acme', 'all', viewpoints := 4)")
    assert agreement(con) == pytest.approx(1)


def test_a_change_of_subject_gets_as_many_viewpoints_as_it_needs(con, plant):
    plant(con, [1, 2], tweets=400, subjects=("battery", "camera"))
    plant(con, [3], tweets=90, subjects=("delivery", "music", "lawsuit"))
    con.execute("CALL discover_viewpoints('acme', 'all', viewpoints := 3)")
    assert agreement(con) > 0.9
    born = "SELECT count(*) FROM viewpoints WHERE is_new AND period = '2024-03-03'"
    assert con.sql(born).fetchall() == [(3,)]
