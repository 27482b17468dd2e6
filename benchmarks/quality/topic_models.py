"""The topic models that Ren et al. compare with, on the same words as Hubbub's samplers read.

Their own papers were not to hand. In both, each word has hidden variables, each drawn from its
tweet's own mixture, and their values together pick the distribution that the word comes from.
"""

import math
from typing import NamedTuple

import numpy as np

from hubbub_udfs.compiled import Floats, Ints, kernel
from hubbub_udfs.text.corpus import Corpus
from hubbub_udfs.text.sentiment import NEUTRAL, word_polarity
from hubbub_udfs.viewpoints.fit import TOPICS
from hubbub_udfs.viewpoints.paper import LEXICON_DOUBT
from hubbub_udfs.viewpoints.pooled import draw
from hubbub_udfs.viewpoints.posts import is_content
from hubbub_udfs.viewpoints.vttm import SENTIMENTS

SWEEPS = 200
MIXTURE_PRIOR = 0.1
SWITCH_PRIOR = 1.0
WORD_PRIOR = 0.01


class Words(NamedTuple):
    owners: Ints
    terms: Ints
    polarity: Ints  # of each term
    tweets: int

    @staticmethod
    def of(corpus: Corpus) -> "Words":
        tokens = np.flatnonzero(is_content(corpus))
        words = corpus.words[tokens]
        stems = corpus.vocabulary.stems[words]
        _, firsts, terms = np.unique(stems, return_index=True, return_inverse=True)
        polarity = word_polarity(corpus.vocabulary)[words[firsts]]
        return Words(corpus.owners[tokens], terms, polarity, len(corpus))


def tam(words: Words, aspects: int, seed: int) -> Ints:
    """The topic-aspect model: each tweet's commonest aspect.

    A word has an aspect, a topic, and two switches that say whether it depends on each.
    """
    shape = aspects, TOPICS, 2, 2
    aspect, topic, uses_aspect, uses_topic = np.indices(shape)
    sources = (aspect + 1) * uses_aspect * (TOPICS + 1) + (topic + 1) * uses_topic
    mixture_prior = np.repeat([MIXTURE_PRIOR, MIXTURE_PRIOR, SWITCH_PRIOR, SWITCH_PRIOR], shape)
    word_prior = np.full((len(words.polarity), sources.max() + 1), WORD_PRIOR)
    mixtures = _sample(words, sources, mixture_prior, word_prior, seed)
    return np.asarray(mixtures[:, :aspects].argmax(axis=1))


def sentiment_lda(words: Words, topics: int, seed: int) -> Ints:
    """Sen-LDA: each tweet's commonest topic.

    A word has a topic and a sentiment, and the lexicon holds opinion words to their own.
    """
    sources = np.arange(topics * SENTIMENTS)
    polarity = words.polarity[:, None]
    is_allowed = (polarity == NEUTRAL) | (polarity == sources % SENTIMENTS)
    mixture_prior = np.full(len(sources), MIXTURE_PRIOR / SENTIMENTS)
    word_prior = WORD_PRIOR * np.where(is_allowed, 1, LEXICON_DOUBT)
    mixtures = _sample(words, sources, mixture_prior, word_prior, seed)
    return np.asarray(mixtures.reshape(-1, topics, SENTIMENTS).sum(axis=2).argmax(axis=1))


def _sample(
    words: Words, sources: Ints, mixture_prior: Floats, word_prior: Floats, seed: int
) -> Floats:
    """Collapsed Gibbs sampling. `sources` has an axis for each variable, and holds the columns of
    `word_prior`. Returns each tweet's counts of the variables' values, over the later sweeps.
    """
    random, sizes = np.random.default_rng(seed), np.array(sources.shape)
    cells = random.integers(math.prod(sizes), size=len(words.terms))
    mixtures, counts = np.tile(mixture_prior, (words.tweets, 1)), word_prior.copy()
    for start, values in zip(
        sizes.cumsum() - sizes, np.unravel_index(cells, sources.shape), strict=True
    ):
        np.add.at(mixtures, (words.owners, start + values), 1)
    np.add.at(counts, (words.terms, sources.ravel()[cells]), 1)
    totals, summed = counts.sum(axis=0), np.zeros(mixtures.shape)
    for sweep in range(SWEEPS):
        uniforms = random.random((len(cells), len(sizes)))
        odds = np.empty(mixtures.shape[1])
        _sweep(words, sizes, sources.ravel(), uniforms, cells, mixtures, counts, totals, odds)
        summed += mixtures * (sweep >= SWEEPS // 2)
    return summed


@kernel
def _sweep(
    words: Words,
    sizes: Ints,
    sources: Ints,
    uniforms: Floats,
    cells: Ints,
    mixtures: Floats,
    counts: Floats,
    totals: Floats,
    odds: Floats,
) -> None:
    for token in range(len(cells)):
        mixture, uses, cell = (
            mixtures[words.owners[token]],
            counts[words.terms[token]],
            cells[token],
        )
        uses[sources[cell]] -= 1
        totals[sources[cell]] -= 1
        start, stride = 0, len(sources)
        for variable, size in enumerate(sizes):
            stride //= size
            old = cell // stride % size
            mixture[start + old] -= 1
            for value in range(size):
                source = sources[cell + (value - old) * stride]
                odds[value] = mixture[start + value] * uses[source] / totals[source]
            new = draw(odds[:size], uniforms[token, variable])
            mixture[start + new] += 1
            cell += (new - old) * stride
            start += size
        cells[token] = cell
        uses[sources[cell]] += 1
        totals[sources[cell]] += 1
