"""A topic from a few examples: which texts mean the same, however they are worded."""

import io
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa
from scipy import sparse
from scipy.special import expit

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.meaning.algebra import lengths, unit_rows
from hubbub_udfs.meaning.ridge import ridge
from hubbub_udfs.meaning.shipped import NOT_WORDS, SHIPPED
from hubbub_udfs.text.corpus import Corpus, analyse
from hubbub_udfs.text.folding import Texts
from hubbub_udfs.text.languages import OTHER
from hubbub_udfs.text.lexicons import search

LEAST_TWEETS = 10
PRIOR_USES = 10  # a word's company counts in half once it has this many uses
WORD_WEIGHT = 0.7  # of a tweet's most telling word, beside its meaning as a whole
COUNTER_WEIGHT = 0.5
# The cut-off is this share of the mean score above it, and at least that of the examples' own.
OF_MEMBERS, OF_EXAMPLES = 0.7, 0.6
# A language without an example is reached through translations, and scores lower.
ACROSS_LANGUAGES = 0.7
MOST_HELD_OUT = 10
SLOPE = 2.0  # of relevance, in log-odds for each standard deviation


@dataclass(frozen=True, eq=False)
class Topic:
    """A linear score over a text's shipped vector and its stems, so a text needs no other."""

    direction: Floats
    stems: Ints  # sorted hashes
    weights: Floats
    offsets: Floats  # for each language

    def relevance(self, texts: Texts) -> Floats:
        """From 0 to 1, with the cut-off at a half. A text that says nothing has 0."""
        corpus = analyse(texts, tagged=False)
        vectors, holds = SHIPPED.of_tweets(corpus), _holds(corpus)
        places, is_known = search(self.stems, _stems(corpus))
        scores = np.einsum("ij,j->i", vectors, self.direction) + self.offsets[corpus.lang]
        scores += holds @ (self.weights[places] * is_known)
        return np.asarray(expit(SLOPE * scores.astype(float)).round(3) * vectors.any(axis=1))

    def to_bytes(self) -> bytes:
        with io.BytesIO() as buffer:
            for values in vars(self).values():
                np.save(buffer, values)
            return buffer.getvalue()

    @staticmethod
    @lru_cache(maxsize=64)
    def from_bytes(stored: bytes) -> "Topic":
        buffer = io.BytesIO(stored)
        return Topic(*(np.load(buffer) for _ in range(4)))


def fit(examples: pa.Array, counterexamples: pa.Array, stream: pa.Array) -> Topic:
    """Score a sample of the stream by what words mean in it, and then teach a `Topic` those scores.

    Raises ValueError if there is nothing to learn from.
    """
    if len(stream) < LEAST_TWEETS:
        raise ValueError(f"it needs {LEAST_TWEETS} tweets to be learnt among. Import those first")
    corpus = analyse(pa.chunked_array([examples, counterexamples, stream]), tagged=False)
    vectors, holds = SHIPPED.of_tweets(corpus), _holds(corpus)
    wanted, unwanted, tweets = np.split(
        np.arange(len(corpus)), np.cumsum([len(examples), len(counterexamples)])
    )
    if not len(wanted := wanted[vectors[wanted].any(axis=1)]):
        raise ValueError("its examples have no words that mean anything")
    languages = np.eye(OTHER + 1, dtype=np.float32)[corpus.lang]
    centred = vectors - vectors[tweets].mean(axis=0)
    centred -= languages @ ridge(languages[tweets], centred[tweets], PRIOR_USES)
    scorer = _Scorer(centred * vectors.any(axis=1, keepdims=True), holds, tweets, unwanted)

    scores = scorer.scores(wanted)
    others = (wanted[wanted != row] for row in wanted[:MOST_HELD_OUT])
    held_out = [
        scorer.scores(rest)[row] for row, rest in zip(wanted, others, strict=False) if len(rest)
    ]
    cut_off = max(_valley(scores[tweets]), OF_EXAMPLES * float(np.mean(held_out or [0])))
    cut_offs = cut_off * np.where(languages[wanted].any(axis=0), 1, ACROSS_LANGUAGES)
    scores[wanted] = scores[wanted].clip(min=cut_off + 1)
    scores[unwanted] = scores[unwanted].clip(max=cut_offs.min() - 1)

    dense = np.hstack([vectors, languages])
    linear = ridge(dense, scores[:, None])[:, 0]
    weights = ridge(holds, (scores - dense @ linear)[:, None])[:, 0]
    stems = _stems(corpus)
    order = np.argsort(stems)
    direction, offsets = np.split(linear, [vectors.shape[1]])
    return Topic(direction, stems[order], weights[order], offsets - cut_offs)


def _valley(scores: Floats) -> float:
    """Take the best tweets until the next falls below `OF_MEMBERS` of their mean."""
    falling = -np.sort(-scores)
    bars = OF_MEMBERS * np.cumsum(falling) / np.arange(1, len(falling) + 1)
    stops = np.append(falling[1:] < bars[:-1], True)
    stops[: min(LEAST_TWEETS, len(falling) // LEAST_TWEETS) - 1] = False
    return float(bars[stops.argmax()])


class _Scorer:
    """Each text's meaning, with that of the company that its words keep in this stream."""

    def __init__(
        self, vectors: Floats, holds: sparse.csr_array, tweets: Ints, unwanted: Ints
    ) -> None:
        self._holds, self._tweets = holds, tweets
        self._means = sparse.diags_array(1 / (holds.sum(axis=0) + PRIOR_USES)) @ holds.T
        vectors = unit_rows(vectors)
        company = self._means @ vectors
        # A word whose company is all of one kind says most.
        company *= lengths(company)[:, None]
        self._points = unit_rows(vectors + unit_rows(holds @ company))
        self._against = self._points[unwanted].sum(axis=0) / max(len(unwanted), 1)

    def scores(self, examples: Ints) -> Floats:
        """In standard deviations of the stream."""
        direction = self._points[examples].mean(axis=0) - COUNTER_WEIGHT * self._against
        whole = self._standard(np.einsum("ij,j->i", self._points, direction))
        # The fourth power lets the best word decide, so that a long tweet is no less relevant.
        by_word = (self._holds @ np.maximum(self._means @ whole, 0) ** 4) ** 0.25
        return self._standard(whole + WORD_WEIGHT * self._standard(by_word))

    def _standard(self, scores: Floats) -> Floats:
        own = scores[self._tweets]
        return np.asarray((scores - own.mean()) / max(own.std(), 1e-6), np.float32)


def _stems(corpus: Corpus) -> Ints:
    """The hash of each column of `_holds`."""
    vocabulary = corpus.vocabulary
    return vocabulary.stem_hashes[np.unique(vocabulary.stems, return_index=True)[1]]


def _holds(corpus: Corpus) -> sparse.csr_array:
    """[texts, stems]: 1 where a text has a stem as a content word."""
    vocabulary = corpus.vocabulary
    tokens = ~corpus.has(NOT_WORDS) & ~vocabulary.is_stop[corpus.words]
    places = corpus.owners[tokens], vocabulary.stems[corpus.words[tokens]]
    shape = len(corpus), int(vocabulary.stems.max(initial=-1)) + 1
    return sparse.csr_array((np.ones(tokens.sum(), np.bool_), places), shape).astype(np.float32)
