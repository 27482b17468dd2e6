"""The default Gibbs sampler: Ren et al.'s eq. 1 with topics and sentiments pooled.

    p(v) ∝ affinity[d, v] · Π_w words[w, v] / Σ_w words[w, v]

`words` holds this period's counts on top of those carried over, and a prior.
"""

from typing import NamedTuple

import numpy as np

from hubbub_udfs.compiled import Floats, Ints, kernel, step

WORD_PRIOR = 0.3
RESCALE_EVERY = 8  # words multiplied in before the odds are scaled back, against underflow


class TermSets(NamedTuple):
    """Distinct tweets, each as a set of terms."""

    offsets: Ints  # int32[n + 1] into terms
    terms: Ints  # int32


class Counts(NamedTuple):
    """The sampler's state. All are float32, with viewpoints on the last axis."""

    words: Floats  # [terms, k]
    totals: Floats  # [k]


def count(tweets: TermSets, viewpoints: Ints, carried: Floats) -> Counts:
    """Tally an assignment on top of the `carried` word counts, float[terms, k]."""
    size = carried.shape[1]
    owners = np.repeat(viewpoints, np.diff(tweets.offsets))
    words = carried + tally(tweets.terms, owners, (len(carried), size))
    words += WORD_PRIOR
    return Counts(words, words.sum(axis=0))


def tally(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Floats:
    """How often each (row, column) occurs, as float32."""
    cells = rows.astype(np.int64) * shape[1] + columns
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape).astype(np.float32)


@step
def _move(tweets: TermSets, tweet: int, viewpoint: int, change: float, counts: Counts) -> None:
    for token in range(tweets.offsets[tweet], tweets.offsets[tweet + 1]):
        counts.words[tweets.terms[token], viewpoint] += change
    counts.totals[viewpoint] += change * (tweets.offsets[tweet + 1] - tweets.offsets[tweet])


@step
def _largest(odds: Floats) -> int:
    best = 0
    for index in range(len(odds)):
        if odds[index] > odds[best]:
            best = index
    return best


@step
def draw(odds: Floats, uniform: float) -> int:
    """The index at which the running sum of `odds` passes the share `uniform` of their total."""
    total = 0.0
    for index in range(len(odds)):
        total += odds[index]
    remaining = uniform * total
    for index in range(len(odds) - 1):
        remaining -= odds[index]
        if remaining < 0:
            return index
    return len(odds) - 1


@step
def rescale(odds: Floats) -> None:
    """Make the largest of `odds` 1."""
    scale = 1 / odds[_largest(odds)]
    for index in range(len(odds)):
        odds[index] *= scale


def sweep(
    tweets: TermSets, affinity: Floats, uniforms: Floats, viewpoints: Ints, counts: Counts
) -> None:
    """Redraw every tweet's viewpoint, in place. With no `uniforms`, take the likeliest instead."""
    _sweep(tweets, affinity, uniforms, viewpoints, counts, *np.empty((2, len(counts.totals))))


@kernel
def _sweep(
    tweets: TermSets,
    affinity: Floats,
    uniforms: Floats,
    viewpoints: Ints,
    counts: Counts,
    odds: Floats,
    scales: Floats,
) -> None:
    size = len(odds)
    for tweet in range(len(viewpoints)):
        _move(tweets, tweet, viewpoints[tweet], -1.0, counts)
        start, end = tweets.offsets[tweet], tweets.offsets[tweet + 1]
        for v in range(size):
            odds[v] = affinity[tweet, v]
            scales[v] = 1 / (counts.totals[v] + (end - start - 1) / 2)
        for token in range(start, end):
            words = counts.words[tweets.terms[token]]
            for v in range(size):
                odds[v] *= words[v] * scales[v]
            if (token - start) % RESCALE_EVERY == RESCALE_EVERY - 1:
                rescale(odds)
        viewpoints[tweet] = draw(odds, uniforms[tweet]) if len(uniforms) else _largest(odds)
        _move(tweets, tweet, viewpoints[tweet], 1.0, counts)
