"""Posts that are too long to show whole, and the worth of a tweet's terms."""

import numpy as np
import pyarrow as pa
import pytest
from scipy.stats import poisson

from hubbub_udfs.summaries.cover import Cover
from hubbub_udfs.text.corpus import analyse

RAMBLE = "We drove to my aunt and had some lunch beside the lake, as Dr. Moss had advised. " * 15
POINT = "The kettle lid leaks boiling water onto the handle."
SHORT = ["kettle lid leaks!", "boiling water leaks!", "handle leaks water!"]
CHINESE = "这家公司的快递速度太慢，包裹等了两个星期还没有送到家里，客服电话一直打不通"


def rows(con, words=200):
    query = "SELECT text, words, is_excerpt FROM summarize_viewpoints('*', 'all', words := ?)"
    return con.execute(query, [words]).fetchall()


def test_the_excerpt_is_the_sentence_that_others_echo(con, post):
    echoes = [f"{text[:-1]} #a #b #c #d #e" for text in SHORT] * 30
    post(1, [f"{RAMBLE}{POINT} {RAMBLE}", *echoes])
    assert rows(con, 12) == [(POINT, 9, True)]


@pytest.mark.parametrize("words", [1, 3, 20, 200])
@pytest.mark.parametrize(
    "text",
    [RAMBLE, RAMBLE.replace(".", ""), f"{CHINESE}。" * 15, f"{CHINESE}，" * 15],
    ids=["sentences", "one sentence", "Chinese sentences", "one Chinese sentence"],
)
def test_a_long_post_gives_a_passage_of_itself_within_the_budget(con, post, text, words):
    post(1, [text])
    ((passage, counted, is_excerpt),) = rows(con, words)
    assert is_excerpt
    assert passage.removesuffix("…") in text
    assert passage.endswith(("…", "advised.", "。"))
    assert min(words, 50) / 2 <= counted <= words
    assert counted == len(passage.split()) or not text.isascii()


def test_a_long_post_is_not_quoted_again_and_can_be_forgotten(con, post):
    long = " ".join(f"Sensor w{n}x reported fault f{n}y near valve v{n}z." for n in range(60))
    post(1, [long])
    post(2, [long])
    assert len(rows(con)) == 1
    assert con.sql("SELECT sum(forgotten) FROM forget_quotes()").fetchall() == [(0,)]
    con.execute("DELETE FROM tweets")
    assert con.sql("SELECT sum(forgotten) FROM forget_quotes()").fetchall() == [(1,)]


def test_a_terms_worth_is_the_poisson_tail():
    cover = Cover(analyse(pa.array(["leak", "lid", "leak"])), np.array([1.5, 0.2, 1.0]))
    for uses in range(6):
        assert np.allclose(cover.worth, poisson.sf([uses, 0], [2.5, 0.2]))
        cover.add(cover.terms_of_tweet(0))
