import numpy as np
import pyarrow as pa
import pytest

from hubbub_udfs.text import duplicates
from hubbub_udfs.text.corpus import analyse
from hubbub_udfs.text.duplicates import (
    diversities,
    diversity,
    group_copies,
    group_tweets,
    simhashes,
)
from hubbub_udfs.text.signatures import Signatures, scramble, signatures

STORY = "the new ferry timetable leaves islanders stranded every other weekend says council"


def corpus_of(texts):
    return analyse(pa.array(texts, pa.string()))


def distances(a, b):
    return np.bitwise_count(a ^ b).sum(axis=-1)


def families(count, copies, edits, seed=0):
    """Shuffled copies of `count` random texts, each copy with up to `edits` words replaced."""
    random = np.random.default_rng(seed)
    texts = np.repeat(random.integers(0, 5000, (count, 19)), copies, axis=0)
    for _ in range(edits):
        edited = np.flatnonzero(random.random(len(texts)) < 0.7)
        texts[edited, random.integers(0, 19, len(edited))] = random.integers(0, 5000, len(edited))
    return [" ".join(f"w{word}" for word in text) for text in random.permutation(texts)]


def plain_diversity(hashes):
    chosen = [hashes[np.argmin(duplicates._keys(hashes))]]
    hashes = hashes[np.argsort(duplicates._keys(hashes))]
    gaps = distances(hashes, chosen[0])
    while gaps.max() > 12:
        chosen.append(hashes[gaps.argmax()])
        gaps = np.minimum(gaps, distances(hashes, chosen[-1]))
    return len(chosen)


def test_each_bit_is_the_majority_of_the_distinct_words():
    corpus = corpus_of(["red green blue red red"])
    a, b, c = scramble(corpus.vocabulary.hashes)
    assert simhashes(corpus)[0, 0] == (a & b) | (a & c) | (b & c)


def test_decoration_does_not_change_a_simhash():
    hashes = simhashes(
        corpus_of(
            [
                f"{STORY} 12",
                f"RT @gazette: {STORY.upper()}!!! 99 http://example.com/a $FERY 😡",
                f"7 {STORY} #council @someone",
                f"{STORY} 12 disapp… http://example.com/b",
            ]
        )
    )
    assert (hashes == hashes[0]).all()


def test_tweets_without_words_stay_apart_from_the_rest():
    texts = ["", None, "😡", "🎉", "RT @a: 😡", "ferry", "late ferry", "!!!"]
    assert group_tweets(corpus_of(texts)).tolist() == [0, 0, 2, 3, 2, 5, 6, 0]
    assert len(group_tweets(corpus_of([]))) == 0


def test_a_retweet_cut_short_joins_its_original():
    texts = ["lunch was lovely today", f"{STORY} leader", f"RT @gazette: {STORY} lea…"]
    assert group_tweets(corpus_of(texts)).tolist() == [0, 1, 1]


def test_short_posts_that_share_only_function_words_are_two_wordings():
    frame = "why is it that you do not have any {} for me when I am there"
    texts = [frame.format(word) for word in ("seat", "meal", "meal", "blanket")]
    texts += ["I do have it and it is so good for all of us", f"RT @a: {texts[3]} too"]
    texts += [texts[4].replace("do", "do not")]
    hashes = simhashes(corpus_of(texts))
    assert distances(hashes[:4], hashes[0]).max() <= 28 >= distances(hashes[4], hashes[6])
    assert group_tweets(corpus_of(texts)).tolist() == [0, 1, 1, 3, 4, 3, 6]


def test_a_headline_with_tags_added_is_the_same_wording():
    headline = "why is it that the ferry is so late for all of us on a sunday"
    assert group_tweets(corpus_of([headline, f"{headline} #islands #council"])).tolist() == [0, 0]


def test_groups_match_comparing_all_pairs():
    corpus = corpus_of(families(150, 10, edits=3))
    hashes, leaders, expected = simhashes(corpus), [], []
    for row, own in enumerate(hashes):
        gaps = distances(hashes[leaders], own)
        if leaders and gaps.min() <= 28:
            expected.append(leaders[gaps.argmin()])
        else:
            expected.append(row)
            leaders.append(row)
    found = group_tweets(corpus)
    assert 150 < len(leaders) < 700
    assert (found == expected).mean() > 0.98
    assert (found[found] == found).all()
    assert (found <= np.arange(len(found))).all()
    assert distances(hashes, hashes[found]).max() <= 28


def test_batches_are_signed_as_one_corpus_is():
    texts = families(20, 5, edits=2)
    parts = [signatures(corpus_of(texts[start : start + 30])) for start in range(0, 100, 30)]
    joined = group_copies(corpus_of(texts), Signatures.concatenate(parts), np.arange(len(texts)))
    assert joined.tolist() == group_tweets(corpus_of(texts)).tolist()


def test_a_flood_from_one_template_makes_few_groups():
    texts = [f"{STORY} share this to win a season ticket code{n} {n}" for n in range(20_000)]
    assert len(set(group_tweets(corpus_of(texts)).tolist())) <= 5


def test_diversities_match_the_plain_greedy_search():
    hashes = simhashes(corpus_of(families(30, 10, edits=1)))
    random = np.random.default_rng(0)
    lists = [random.integers(0, len(hashes), size) for size in (1, 2, 40, 0, 500, 7)]
    found = diversities(np.cumsum([0, *map(len, lists)]), np.concatenate(lists), hashes)
    assert found.tolist() == [plain_diversity(hashes[rows]) if len(rows) else 0 for rows in lists]
    assert diversity(hashes[::-1]) == diversity(hashes) < len(np.unique(hashes, axis=0))
    assert diversity(hashes[:0]) == 0


def test_the_indexed_diversity_is_near_the_greedy_one():
    hashes = simhashes(corpus_of(families(500, 8, edits=1)))
    distinct = len(np.unique(hashes, axis=0))
    assert distinct > duplicates.EXACT_DIVERSITY
    assert diversity(hashes) == pytest.approx(plain_diversity(hashes), rel=0.06)
    assert diversity(hashes) < 0.85 * distinct
