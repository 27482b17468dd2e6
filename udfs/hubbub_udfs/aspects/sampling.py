"""Shrink a weighted table, so that fitting a model to it takes a bounded time."""

import numpy as np

from hubbub_udfs.compiled import Floats, Ints


def distinct_rows(table: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The distinct rows of positive weight, sorted by the last column first, and their weights."""
    order = np.lexsort((weights, *table.T))
    order = order[weights[order] > 0]
    table = table[order]
    firsts = np.flatnonzero(np.concatenate(([True], (table[1:] != table[:-1]).any(axis=1))))
    return table[firsts], np.add.reduceat(weights[order], firsts)


def weighted_sample(
    table: Floats, weights: Floats, size: int, random: np.random.Generator
) -> tuple[Ints, Floats]:
    """At most `size` rows, with new weights under which sums over them are unbiased.

    Half the chances go by weight and half by distance from the mean, as in a lightweight coreset
    (Bachem, Lucic and Krause 2018). So the few outstanding phrases and the rarer label, which
    matter most, are kept. Draws are evenly spaced, which stratifies a sorted table.
    """
    if len(table) <= size:
        return np.arange(len(table)), weights
    squares = (table - np.average(table, axis=0, weights=weights)) ** 2
    variances = np.average(squares, axis=0, weights=weights)
    distances = (squares[:, variances > 0] / variances[variances > 0]).mean(axis=1)
    chances = weights * (1 + distances)
    chances *= size / chances.sum()
    passed = np.floor(np.cumsum(chances) + random.random())
    chosen = np.flatnonzero(np.diff(passed, prepend=0))
    return chosen, weights[chosen] / np.minimum(chances[chosen], 1)
