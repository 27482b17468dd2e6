"""The mood towards an aspect in each of its tweets."""

from collections.abc import Sequence

import numpy as np

from hubbub_udfs.aspects.spans import Spans
from hubbub_udfs.compiled import Ints
from hubbub_udfs.mapping import Mapper
from hubbub_udfs.text import sentiment
from hubbub_udfs.text.corpus import Corpus


def moods_towards(corpus: Corpus, uses: Spans, tweets: Sequence[Ints], each: Mapper) -> list[Ints]:
    """For each aspect's tweets, an index into `sentiment.LABELS`, towards its first use there.

    A tweet that counts for an aspect without one of its `uses` is judged whole.
    """
    sizes = [len(own) for own in tweets]
    wanted = np.concatenate(tweets, dtype=np.int64) << 32 | np.repeat(range(len(sizes)), sizes)
    pairs, places = np.unique(wanted, return_inverse=True)
    rows = pairs >> 32
    first, last = corpus.offsets[rows], corpus.offsets[rows + 1] - 1
    used = (np.searchsorted(corpus.offsets, uses.first, "right") - 1) << 32 | uses.phrase
    _, found, use = np.intersect1d(pairs, used, return_indices=True)
    first[found], last[found] = uses.first[use], uses.last[use]
    labels = sentiment.labels(sentiment.towards(corpus, rows, first, last, each))
    return np.split(labels[places], np.cumsum(sizes)[:-1])
