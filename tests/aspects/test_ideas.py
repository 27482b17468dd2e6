"""An aspect is an idea: its spellings and synonyms, its kind, its id and its name."""

import random
from datetime import datetime, timedelta

import pytest

from streams import FILLERS, MARCH, add, column, posts

FEBRUARY = datetime(2013, 2, 1)
THINGS = """engine brake mirror wheel seat roof bumper pedal battery horn radio camera key lock
wiper heater clutch paint warranty invoice manual sensor""".split()  # noqa: SIM905


def found(con, columns="aspect, tweets", arguments="'acme', '2013-03'"):
    return con.execute(f"SELECT {columns} FROM discover_aspects({arguments})").fetchall()


def saying(words, count, start=MARCH):
    return [
        (t, s.replace(f"the {words} is good", words)) for t, s in posts(words, count, start=start)
    ]


def test_synonyms_are_one_aspect_and_a_tweet_counts_once(con):
    both = saying("the bag is good and the luggage is good", 4)
    add(con, posts("bags", 20), posts("luggage", 9), posts("baggage", 1), both, posts("seat", 15))
    rows = found(con, "aspect, tweets, wordings, phrases, kind, aspect_en")
    assert sorted(rows) == [
        ("bags", 34, 34, "bags, bag, luggage, baggage", "topic", "bags"),
        ("seat", 15, 15, "seat", "topic", "seat"),
    ]
    assert column(con, "SELECT count(*) FROM aspect_tweets WHERE aspect = 'bags'") == [34]


def test_synonyms_inside_phrases_and_of_other_parts_of_speech(con):
    add(con, posts("phone store", 12), posts("telephone shop", 5))
    add(con, posts("prayer", 6), saying("we pray", 10))
    assert dict(found(con)) == {"phone store": 17, "prayer": 16}


def test_accents_hashtags_and_handles_count_for_a_name(con):
    spellings = {"Zoë Quillon": 8, "Zoe Quillon": 5, "#ZoeQuillon": 20, "@zoequillon": 2}
    add(con, *(saying(f"I met {name}", count) for name, count in spellings.items()))
    add(con, [(MARCH, "RT @zoequillon: acme rose"), (FEBRUARY, "acme met @zoequillon")])
    assert found(con, "aspect, tweets, kind") == [("zoë quillon", 35, "person")]
    assert column(con, "SELECT previous_tweets FROM aspect_trends") == [1]


def test_a_hashtag_that_adds_the_entitys_name_counts_for_its_word(con):
    add(con, posts("boycott", 10), saying("#BoycottAcme", 7))
    assert found(con) == [("boycott", 17)]


def test_initials_and_consonants_count_for_what_they_stand_for(con):
    names = {"Blue River Airport": 12, "BRA": 5, "Charlotte": 9, "CLT": 4}
    add(con, *(saying(f"we landed in {name}", count) for name, count in names.items()))
    assert dict(found(con)) == {"blue river airport": 17, "charlotte": 13}


def test_an_encoder_brings_its_own_synonyms(con, encoder):
    encoder.synonyms = {"gizmo": "widget"}
    add(con, posts("widget", 20), posts("gizmo", 10), *(posts(each, 5) for each in THINGS[:8]))
    assert dict(found(con))["widget"] == 20
    con.execute("CALL use_encoder('toy')").fetchall()
    assert dict(found(con))["widget"] == 30


def test_a_merge_can_be_undone_and_the_undoing_forgotten(con):
    add(con, posts("bag", 20), posts("luggage", 9), posts("baggage", 5), posts("seat", 7))
    (bag,) = (row for row in found(con, "aspect_id, aspect") if row[1] == "bag")
    con.execute("CALL split_aspect('acme', 'Luggages')").fetchall()
    assert dict(found(con)) == {"bag": 25, "luggages": 9, "seat": 7}
    assert bag in found(con, "aspect_id, aspect")
    con.execute("CALL merge_aspects('acme', ['seat', 'baggage', 'luggage'])").fetchall()
    con.execute("CALL split_aspect('acme', 'baggage')").fetchall()
    assert dict(found(con))["baggage"] == 5
    con.execute("CALL forget_corrections('acme')").fetchall()
    assert dict(found(con)) == {"bag": 34, "seat": 7}


def test_an_id_and_a_name_hold_over_periods_and_recomputation(con):
    january = datetime(2013, 1, 1)
    add(con, posts("cancellations", 12, start=january), posts("bag", 12, start=january))
    add(con, posts("cancellation", 12, start=FEBRUARY), posts("luggage", 12, start=FEBRUARY))
    monthly = "'acme', '2013-01..2013-02', grain := 'month'"
    at_once = found(con, "period, aspect, aspect_id", monthly)
    assert {name for _, name, _ in at_once} == {"cancellations", "bag"}
    assert len({row[1:] for row in at_once}) == 2

    add(con, posts("baggage", 30, start=january))
    assert set(found(con, "period, aspect, aspect_id", monthly)) == set(at_once)
    con.execute("DELETE FROM tweets WHERE text LIKE '%baggage%'")
    con.execute("CALL drop_results('acme')").fetchall()
    one_by_one = [found(con, "period, aspect, aspect_id", f"'acme', '2013-0{m}'") for m in "12"]
    assert [row for rows in one_by_one for row in rows] == at_once


def test_kinds_and_the_quarter_that_names_may_take(con):
    people = ["Maria Lopez", "David Chen", "Sarah Miller", "Peter Novak"]
    add(con, *(saying(f"I met {name}", 40) for name in people), saying("I live in Toronto", 40))
    add(con, saying("#zorbfest2013", 40), saying("I called the Harbor Commission", 40))
    add(con, saying("I like my Acme Zoom 3", 40), *(posts(each, 8) for each in THINGS))
    kinds = dict(found(con, "aspect, kind", "'acme', '2013-03', k := 40"))
    assert {name: kind for name, kind in kinds.items() if kind != "topic"} == {
        **{name.lower(): "person" for name in people},
        "toronto": "place",
        "zorbfest2013": "tag",
        "harbor commission": "organisation",
        "acme zoom 3": "product",
    }
    for k in 8, 20:
        shown = found(con, "kind", f"'acme', '2013-03', k := {k}")
        assert 0 < sum(kind not in ("topic", "product") for (kind,) in shown) <= k / 4


@pytest.mark.parametrize(("entity", "rest"), [("Ada", "Quillon"), ("Acme", "Airlines")])
def test_the_undeclared_rest_of_the_name_does_not_rank(con, entity, rest):
    full = [(t, s.replace("acme", f"I like {entity} {rest}")) for t, s in posts("seat", 12)]
    add(con, full, posts("engine", 30, entity))
    assert sorted(found(con, "aspect", f"'{entity}', '2013-03'")) == [("engine",), ("seat",)]


def test_a_phrase_holds_the_name_only_where_it_needs_it(con):
    add(con, posts("meteor shower", 15, "meteor"), posts("crater", 20, "meteor"))
    add(con, posts("meteor crater", 5, "meteor"))
    assert dict(found(con, arguments="'meteor', '2013-03'")) == {"meteor shower": 15, "crater": 25}


def about_cars(start, with_word):
    rng, rows = random.Random(0), []
    for hour in range(660):
        words = " ".join(rng.sample(FILLERS, 6))
        more = " for a car" if with_word and rng.random() < 0.5 else ""
        rows.append(
            (start + timedelta(hours=hour), f"acme, the {THINGS[hour % 22]} is good{more}, {words}")
        )
    return rows


def test_a_word_that_is_more_often_than_not_in_one_phrase_gives_way_to_it(con):
    add(con, posts("waiting room", 33), posts("waiting", 27), posts("engine", 20))
    found = column(con, "SELECT aspect FROM discover_aspects('acme', '2013-03')")
    assert sorted(found) == ["engine", "waiting room"]


def test_the_word_for_the_trade_does_not_rank_unless_it_is_news_or_confirmed(con, caplog):
    add(con, about_cars(MARCH, with_word=True))
    assert "car" not in dict(found(con))
    assert "label_aspect('acme', 'car', true)" in caplog.text
    con.execute("CALL label_aspect('acme', 'car', true)").fetchall()
    assert "car" in dict(found(con))
    con.execute("CALL forget_corrections('acme')").fetchall()
    add(con, about_cars(FEBRUARY, with_word=False))
    assert "car" in dict(found(con, arguments="'acme', '2013-03', k := 30"))


@pytest.mark.parametrize("is_aspect", [True, False])
def test_a_correction_moves_phrases_of_similar_meaning_and_no_others(con, is_aspect):
    add(con, *(posts(each, 12 + i) for i, each in enumerate(["beef", "steak", "invoice", "wheel"])))
    before = dict(found(con, "aspect, probability"))
    con.execute("CALL label_aspect('acme', 'beef', ?)", [is_aspect]).fetchall()
    after = dict(found(con, "aspect, probability"))
    assert after["steak"] != pytest.approx(before["steak"])
    assert (after["steak"] > before["steak"]) == is_aspect
    assert after["invoice"] == pytest.approx(before["invoice"])


def test_a_verb_with_an_object_is_not_its_noun(con):
    add(con, saying("they nailed it", 10), posts("nail", 2), posts("nails", 2), posts("song", 9))
    assert found(con) == [("song", 9)]


def test_no_piece_of_a_weibo_topic_ranks_but_its_noun(con):
    rng = random.Random(0)
    noise = (" ".join(rng.sample(FILLERS, 9)) + "真的是这样的吗" for _ in range(14))
    add(con, [(MARCH, f"#Acme在法国大量裁员#{words}") for words in noise])
    assert found(con) == [("裁员", 14)]


def test_an_english_name_is_given_only_where_it_is_sure(con):
    rng = random.Random(0)
    for phrase in "电池", "洛克韦":
        add(
            con,
            [
                (MARCH, f"Acme的{phrase}很好，真的是这样的吗 {' '.join(rng.sample(FILLERS, 9))}")
                for _ in range(9)
            ],
        )
    assert dict(found(con, "aspect, aspect_en")) == {"电池": "battery", "洛克韦": None}


def test_the_start_and_the_initials_of_the_name_do_not_rank(con):
    add(con, posts("engine", 20, "@starlineair"), posts("star", 9, "@starlineair"))
    for short in "Starline", "SLA":
        add(
            con,
            [
                (t, s.replace("acme", f"I like {short} @starlineair"))
                for t, s in posts("seat", 9, seed=short)
            ],
        )
    assert dict(found(con, arguments="'starlineair', '2013-03'")) == {
        "engine": 20,
        "seat": 18,
        "star": 9,
    }


def test_a_code_that_people_go_to_is_a_place_and_one_with_its_town(con):
    stops = {"to LHR": 9, "in Toronto": 12, "at TOR": 5}
    add(con, *(saying(f"we stopped {stop}", count) for stop, count in stops.items()))
    assert sorted(found(con, "aspect, tweets, kind")) == [
        ("lhr", 9, "place"),
        ("toronto", 17, "place"),
    ]
