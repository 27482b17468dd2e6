"""Boolean queries, beside a plain reading of them."""

import random

import duckdb
import pytest

from streams import column

WORDS = ["bag", "bags", "lost", "late", "crew", "seat", "wifi"]


def found(con, query):
    con.execute("CALL define_entity('q', query := ?)", [query]).fetchall()
    return column(con, "SELECT text FROM entity_tweets('q', '2013') ORDER BY id::INT")


def load(con, texts):
    con.execute(
        """CREATE TABLE tweets AS SELECT generate_subscripts($1, 1) AS id,
        DATE '2013-03-05' AS created_at, unnest($1) AS text""",
        [texts],
    )


def term(rng):
    """Its text, and the spans at which it stands in a list of words."""
    own, is_prefix = rng.sample(WORDS, rng.choice([1, 1, 1, 2])), rng.random() < 0.2

    def spans(words):
        starts = range(len(words) - len(own) + 1)
        return [
            (at, at + len(own))
            for at in starts
            if words[at : at + len(own) - 1] == own[:-1]
            and (last := words[at + len(own) - 1]).startswith(own[-1])
            and (is_prefix or last == own[-1])
        ]

    text = " ".join(own) + "*" * is_prefix
    return f'"{text}"' if own[1:] else text, spans


def query(rng, depth):
    kind = rng.choice(["term", "NEAR", *["AND", "OR", "NOT", ""] * (depth > 0)])
    if kind == "term":
        text, spans = term(rng)
        return text, lambda words: bool(spans(words))
    if kind == "NEAR":
        (a, first), (b, second), most = term(rng), term(rng), rng.randrange(3)
        return f"{a} NEAR/{most} {b}", lambda words: any(
            0 <= max(x[0] - y[1], y[0] - x[1]) <= most for x in first(words) for y in second(words)
        )
    (a, first), (b, second) = query(rng, depth - 1), query(rng, depth - 1)
    if kind == "NOT":
        return f"NOT ({a})", lambda words: not first(words)
    join = any if kind == "OR" else all
    return f"({a}) {kind} ({b})", lambda words: join([first(words), second(words)])


def test_queries_agree_with_a_plain_reference(con):
    rng = random.Random(0)
    texts = [" ".join(rng.choices(WORDS, k=rng.randrange(1, 8))) for _ in range(200)]
    load(con, texts)
    sizes = set()
    for _ in range(60):
        text, holds = query(rng, depth=3)
        rows = found(con, text)
        assert rows == [each for each in texts if holds(each.split())], text
        sizes.add(len(rows))
    assert len(sizes) > 30


TEXTS = [
    "lost my bag",
    "Bag's fine, crew late",
    "#LostBag",
    "行李丢了",
    "don't ever lose it",
    "crew",
]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("crew OR lost AND bag", [0, 1, 2, 5]),
        ("bag NOT crew", [0, 2]),
        ("bag -crew", [0, 2]),
        ("NOT bag", [3, 4, 5]),
        ("“lost bag”", [2]),
        ("（行李 OR luggage）NEAR/1 丢", [3]),
        ("(lost OR fine) NEAR/1 (bag OR seat) NEAR/0 crew", [1]),
        ("don* NEAR/1 lose", [4]),
    ],
)
def test_queries_as_analysts_paste_them(con, text, rows):
    load(con, TEXTS)
    assert found(con, text) == [TEXTS[row] for row in rows]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "bag AND (lost OR late",
            r"character 9 \(bag AND ▶\(lost OR late\): this bracket is never",
        ),
        ("bag AND", "character 8 .*must come here"),
        ("bag) late", "character 4 .*closes none"),
        ('bag "lost', "character 5 .*quote is never closed"),
        ("bag or late", "character 5 .*in capitals"),
        ('"lost bag"~5', "write NEAR/5"),
        ("bag lang:en", "goes in filter"),
        ("b?g", "only wildcard"),
        ("bag NEAR/3 (lost AND late)", "NEAR joins terms"),
        ("", "must come here"),
        ('""', "needs a word"),
        ("(" * 3000, "nests more than"),
    ],
)
def test_a_bad_query_says_where(con, text, message):
    with pytest.raises(duckdb.Error, match=message):
        con.execute("CALL define_entity('q', query := ?)", [text]).fetchall()
