import numpy as np
import pyarrow as pa
import pytest
from scipy.special import softmax

from hubbub_udfs.text.corpus import analyse
from hubbub_udfs.text.sentiment import (
    LABELS,
    NEGATIVE,
    WEIGHT_STEP,
    adjust_to_corpus,
    labels,
    probabilities,
    shipped_weights,
    word_polarity,
)
from hubbub_udfs.text.sentiment_features import KINDS, NEGATED, PAIR, PIECE, WORD, features

TEXTS = {
    "I love the new ferry, best crossing ever!": "positive",
    "The ferry was filthy and the crew were rude": "negative",
    "The ferry leaves at 9 on Tuesday": "neutral",
    "the coffee is good": "positive",
    "the coffee is not good": "negative",
    "今天太开心了，谢谢大家！": "positive",
    "气死我了，服务太差了": "negative",
    "氣死我了，服務太差了": "negative",
    "市政府发布通知，会议于周二召开": "neutral",
}


def chances_of(texts, keywords=()):
    return probabilities(analyse(pa.array(texts, pa.string()), keywords))


def test_labels_plain_cases_in_both_languages():
    assert [LABELS[label] for label in labels(chances_of(list(TEXTS)))] == list(TEXTS.values())


def test_a_score_does_not_depend_on_the_batch():
    alone = np.concatenate([chances_of([text]) for text in TEXTS])
    np.testing.assert_array_equal(chances_of(list(TEXTS) * 1000), np.tile(alone, (1000, 1)))


def test_scores_match_a_plain_sum_of_weights():
    corpus, weights = analyse(pa.array(["not a HAPPY day :("])), shipped_weights("en")
    [(_, buckets, values, measures)] = features(corpus)
    logits = (
        weights.buckets[buckets].sum(axis=0) * WEIGHT_STEP * values + measures @ weights.measures
    )
    expected = softmax(logits + weights.intercepts, axis=1)
    np.testing.assert_allclose(probabilities(corpus), expected, rtol=1e-5)


def test_features_count_once_and_negation_stops_at_punctuation():
    [(_, buckets, _, _)] = features(analyse(pa.array(["not good, good"])))
    counts = np.bincount(buckets % KINDS)
    assert counts[[WORD, PAIR, NEGATED, PIECE]].tolist() == [3, 5, 1, 5]


def test_names_and_numbers_carry_no_opinion():
    chances = chances_of(["@happy gate 12", "@awful gate 99"])
    assert chances[0].tolist() == chances[1].tolist()
    named = chances_of(["I went to Lovely today", "I went to Awful today"], ["lovely", "awful"])
    assert named[0].tolist() == named[1].tolist()


def test_odd_texts_get_probabilities():
    chances = chances_of(["", None, "😡", "awful " * 50_000, "x" * 100_000, "差" * 20_000])
    np.testing.assert_allclose(chances.sum(axis=1), 1, rtol=1e-5)
    assert [LABELS[label] for label in labels(chances)[:4]] == [*["neutral"] * 2, *["negative"] * 2]
    assert adjust_to_corpus(chances_of([])).shape == (0, 3)


def generated_chances(mix, count):
    """The exact balanced posteriors of three overlapping Gaussian classes."""
    random = np.random.default_rng(0)
    truth = random.choice(3, count, p=mix)
    points = np.eye(3)[truth] * 1.3 + random.normal(size=(count, 3))
    return softmax(points * 1.3, axis=1).astype(np.float32), truth


@pytest.mark.parametrize("mix", [(0.65, 0.2, 0.15), (0.1, 0.7, 0.2), (0.3, 0.3, 0.4)])
def test_adjusting_recovers_the_class_mix(mix):
    chances, truth = generated_chances(mix, 20_000)
    plain, adjusted = labels(chances), labels(adjust_to_corpus(chances))
    errors = [np.abs(np.bincount(found) / len(found) - mix).max() for found in (plain, adjusted)]
    assert errors[1] < min(errors[0], 0.04)
    assert (adjusted == truth).mean() > (plain == truth).mean()


def test_a_small_corpus_is_hardly_adjusted():
    chances, _ = generated_chances((1, 0, 0), 3)
    np.testing.assert_allclose(adjust_to_corpus(chances), chances, atol=0.06)


def test_each_language_has_its_own_mix():
    first, second = (generated_chances(mix, 500)[0] for mix in [(0.8, 0.1, 0.1), (0.1, 0.1, 0.8)])
    together = adjust_to_corpus(np.concatenate((first, second)), np.repeat([0, 1], 500))
    np.testing.assert_array_equal(together[:500], adjust_to_corpus(first))
    assert together[:500, NEGATIVE].mean() > first[:, NEGATIVE].mean()


def test_word_polarity():
    vocabulary = analyse(pa.array(["awful table wonderful the 糟糕"])).vocabulary
    found = dict(zip(vocabulary.words, word_polarity(vocabulary).tolist(), strict=True))
    assert [found[word] for word in ("awful", "table", "wonderful", "the", "糟糕")] == [
        0,
        1,
        2,
        1,
        0,
    ]
