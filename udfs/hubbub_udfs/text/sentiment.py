"""Three-way sentiment from shipped linear weights, one set for English and one for Chinese."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from hubbub_udfs.compiled import Floats, Ints, kernel
from hubbub_udfs.text.characters import DATA
from hubbub_udfs.text.corpus import Corpus, Flag, Lang, Vocabulary
from hubbub_udfs.text.folding import has_han
from hubbub_udfs.text.sentiment_features import features

LABELS = ("negative", "neutral", "positive")
NEGATIVE, NEUTRAL, POSITIVE = range(3)
# A feature's weight is stored as a whole number of these steps.
WEIGHT_STEP = 1 / 64
# A corpus's class mix is estimated as if it held, of each class, this many more tweets plus this
# share of its size. Undamped, the estimate runs to a single class on unfamiliar text. The share
# gave the truest label counts on held-out training data, resampled to random mixes.
PRIOR_TWEETS = 10
PRIOR_SHARE = 0.15
# A word alone must be this likely to be negative, or positive, to count as an opinion word.
POLAR_PROBABILITY = 0.7
_MAX_STEPS = 200
_TOLERANCE = 1e-4


class Weights(NamedTuple):
    buckets: Ints  # int8[buckets, 3], in WEIGHT_STEPs
    measures: Floats  # [MEASURES, 3]
    intercepts: Floats  # [3]


def probabilities(corpus: Corpus) -> Floats:
    """Each tweet's chances of the three LABELS, were all equally common: float32[n, 3]."""
    result = np.empty((len(corpus), 3), np.float32)
    is_chinese = corpus.lang == Lang.ZH
    for language, rows in (("en", np.flatnonzero(~is_chinese)), ("zh", np.flatnonzero(is_chinese))):
        if len(rows):
            part = corpus if len(rows) == len(corpus) else corpus.take(rows)
            result[rows] = score(part, shipped_weights(language))
    return result


def score(corpus: Corpus, weights: Weights) -> Floats:
    """Multinomial logistic regression on a corpus of one language."""
    parts = []
    for found in features(corpus):
        logits = np.zeros((len(found.values), 3))
        _add_weights(*found, weights.buckets, weights.measures, logits)
        parts.append(logits + weights.intercepts)
    logits = np.concatenate(parts).T.copy()
    odds = np.exp(logits - logits.max(axis=0))
    return np.asarray(odds / odds.sum(axis=0), np.float32).T


def adjust_to_corpus(chances: Floats, langs: Ints | None = None) -> Floats:
    """Correct `probabilities` for the corpus's own mix of classes, in each language."""
    langs = np.zeros(len(chances), np.uint8) if langs is None else langs
    adjusted = np.empty_like(chances)
    for lang in np.flatnonzero(np.bincount(langs)):
        own = chances[langs == lang].T.astype(np.float64, order="C")
        own *= _class_mix(own)[:, None]
        adjusted[langs == lang] = (own / own.sum(axis=0)).T
    return adjusted


def labels(chances: Floats) -> Ints:
    """The likeliest class of each tweet, as an index into LABELS: int8[n]."""
    return np.asarray(chances.argmax(axis=1), np.int8)


def word_polarity(vocabulary: Vocabulary) -> Ints:
    """Each word's class on its own, as an index into LABELS: by the lexicon, else by the model."""
    count = len(vocabulary)
    is_chinese = has_han(pa.array(vocabulary.words, pa.string()))
    alone = Corpus(
        offsets=np.arange(count + 1),
        words=np.arange(count, dtype=np.int32),
        tags=np.zeros(count, np.uint8),
        flags=np.where(is_chinese, int(Flag.HAN), 0).astype(np.uint16),
        lang=np.where(is_chinese, Lang.ZH, Lang.EN).astype(np.uint8),
        vocabulary=vocabulary,
    )
    chances = probabilities(alone)
    is_clear = (chances.max(axis=1) >= POLAR_PROBABILITY) & ~vocabulary.is_stop
    by_model = np.where(is_clear, labels(chances), NEUTRAL)
    signs = np.sign(vocabulary.valence)
    return np.where(signs == 0, by_model, NEUTRAL + signs).astype(np.int8)


@cache
def shipped_weights(language: str) -> Weights:
    with np.load(DATA / f"sentiment_{language}.npz") as arrays:
        return Weights(**arrays)


def _class_mix(chances: Floats) -> Floats:
    """The likeliest shares of the classes, by EM (Saerens, Latinne and Decaestecker 2002)."""
    mix: Floats = np.full(3, 1 / 3)
    imagined = PRIOR_TWEETS + PRIOR_SHARE * chances.shape[1]
    for _ in range(_MAX_STEPS):
        totals = np.einsum("c,cn->n", mix, chances)
        counts = mix * np.einsum("cn,n->c", chances, 1 / totals) + imagined
        mix, before = counts / counts.sum(), mix
        if np.abs(mix - before).max() < _TOLERANCE:
            break
    return mix


@kernel
def _add_weights(
    offsets: Ints,
    buckets: Ints,
    values: Floats,
    measures: Floats,
    bucket_weights: Ints,
    measure_weights: Floats,
    logits: Floats,
) -> None:
    for tweet in range(len(logits)):
        negative, neutral, positive = 0, 0, 0
        for at in range(offsets[tweet], offsets[tweet + 1]):
            bucket = np.uint32(buckets[np.uint64(at)])
            negative += bucket_weights[bucket, NEGATIVE]
            neutral += bucket_weights[bucket, NEUTRAL]
            positive += bucket_weights[bucket, POSITIVE]
        logits[tweet, NEGATIVE] = negative * WEIGHT_STEP * values[tweet]
        logits[tweet, NEUTRAL] = neutral * WEIGHT_STEP * values[tweet]
        logits[tweet, POSITIVE] = positive * WEIGHT_STEP * values[tweet]
        for measure in range(len(measure_weights)):
            for label in range(3):
                logits[tweet, label] += measures[tweet, measure] * measure_weights[measure, label]
