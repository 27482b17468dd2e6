"""Topics by example."""

import itertools

import duckdb
import pytest

from streams import column

SUBJECTS = {
    "luggage": (
        "my suitcase|the baggage|our bags|her luggage",
        "went missing|never arrived|is lost",
    ),
    "food": ("the meal|my sandwich|our dinner|the coffee", "was cold|tasted awful|is delicious"),
    "wifi": (
        "the wifi|the internet|your website|the app",
        "keeps crashing|is so slow|will not load",
    ),
    "seat": ("my seat|the legroom|the armrest|the cushion", "is cramped|hurts my back|is comfy"),
    "crew": ("the pilot|the stewardess|your crew|the agent", "was rude|smiled at us|is so kind"),
}
CHINESE = {
    "luggage": "我的行李丢了|行李箱不见了|找不到我的行李",
    "food": "晚餐很难吃|咖啡是冷的|三明治真好吃",
}
EXAMPLES = ["they lost my bag", "where is my luggage"]


def subjects(con, **arguments):
    named = "".join(f", {name} := ${name}" for name in arguments)
    con.execute(f"CALL define_entity('topic', within := 'acme' {named})", arguments).fetchall()
    return column(con, "SELECT subject FROM entity_tweets('topic', 'all')")


@pytest.fixture
def flights(con):
    rows = [
        (subject, f"Acme, {thing} {event} {when}")
        for subject, parts in SUBJECTS.items()
        for thing, event in itertools.product(*(part.split("|") for part in parts))
        for when in ("today", "again")
    ]
    rows += [
        (f"{s} zh", f"Acme {text}") for s, texts in CHINESE.items() for text in texts.split("|")
    ]
    rows += [("rival", "Zenith, my suitcase is lost")]
    con.execute("CREATE TABLE tweets (id UUID, created_at DATE, subject TEXT, text TEXT)")
    con.executemany("INSERT INTO tweets VALUES (uuid(), '2013-03-05', ?, ?)", rows)
    return con


def test_examples_find_other_wordings_and_languages(flights):
    found = subjects(flights, examples=EXAMPLES)
    assert set(found) == {"luggage", "luggage zh"}
    assert found.count("luggage") >= 20
    tracked = "SELECT sum(tweets) FROM discover_viewpoints('topic', '2013-03')"
    assert column(flights, tracked) == [len(found)]


def test_the_threshold_cuts_by_relevance(flights):
    assert len(subjects(flights, examples=EXAMPLES, threshold=0.01)) > 27
    relevance = column(flights, "SELECT relevance FROM entity_tweets('topic', 'all')")
    bar = sorted(relevance)[-10]
    assert len(subjects(flights, examples=EXAMPLES, threshold=bar)) == sum(
        r >= bar for r in relevance
    )
    assert column(flights, "SELECT DISTINCT relevance FROM entity_tweets('acme', 'all')") == [None]


def test_counterexamples_push_their_subject_out(flights):
    examples = [*EXAMPLES, "the meal was cold and my dinner never arrived", "cold coffee, no bag"]
    before = subjects(flights, examples=examples).count("food")
    after = subjects(
        flights, examples=examples, counterexamples=["my dinner was cold", "bad coffee"]
    )
    assert after.count("food") < before
    assert after.count("luggage") >= 20


def test_later_tweets_do_not_change_which_earlier_ones_it_has(flights):
    found = subjects(flights, examples=EXAMPLES)
    flights.execute(
        """INSERT INTO tweets
        SELECT uuid(), '2013-04-01', 'new', 'Acme lost bag ' || range FROM range(300)"""
    )
    assert sorted(
        column(flights, "SELECT subject FROM entity_tweets('topic', '2013-03')")
    ) == sorted(found)
    assert column(flights, "SELECT count(*) FROM entity_tweets('topic', '2013-04')") == [300]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"examples": ["!!", ""]}, "no words"),
        ({"counterexamples": ["a bag"]}, "go with examples"),
        ({"examples": EXAMPLES, "threshold": 5}, "between 0 and 1"),
    ],
)
def test_errors_name_their_cause(flights, arguments, message):
    with pytest.raises(duckdb.Error, match=message):
        subjects(flights, **arguments)


def test_it_needs_tweets_to_be_learnt_among(con):
    with pytest.raises(duckdb.Error, match="Import those first"):
        subjects(con, examples=EXAMPLES)
