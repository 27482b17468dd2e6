"""Co-ranking of one viewpoint's tweets by novelty and coverage (Ren et al., eqs. 9-11).

The walk runs over the period's n tweets and s tweets of earlier summaries. The n × n similarity
matrix is an inner product (eq. 7), so it is applied through its factor and never built.
"""

from dataclasses import dataclass

import numpy as np

from hubbub_udfs.compiled import Floats, Ints, kernel, step
from hubbub_udfs.summaries.vectors import Vectors

# Ren et al., section 5.4: ε1 = ε2 = γ1 = γ2, and the convergence threshold.
DECAY = 0.4
RESTART = 1 - 2 * DECAY
TOLERANCE = 1e-4
MAX_ITERATIONS = 100
# Subtracting a tweet's similarity to itself leaves rounding error, which is not a neighbour.
LEAST_DEGREE = 1e-9


@dataclass(frozen=True)
class Graph:
    """What the walk needs to know of a viewpoint.

    Attributes:
        new: unit vectors of the period's n tweets; their inner products are eq. 7.
        old: the same for the s tweets of earlier summaries.
        divergence: shape (n, s), eq. 8.
        restart: shape (n + s,), the last term of eqs. 9 and 10 without its factor 1 − ε1 − ε2.
        by_votes: whether a tweet hands its score out among its neighbours, as in PageRank.
            Otherwise it takes their mean, as the equations are printed.
    """

    new: Vectors
    old: Vectors
    divergence: Floats
    restart: Floats
    by_votes: bool


def corank(graph: Graph) -> tuple[Floats, Floats]:
    """The novelty (eq. 9) and coverage (eq. 10) of the period's tweets. Each sums to 1.

    Without earlier summaries the two walks are the same.
    """
    new, old = graph.new, graph.old
    ones, scale = np.ones(len(new)), _inverse(new.degrees)
    totals = np.empty(new.columns.max(initial=-1) + 1)
    sent, received = (scale, ones) if graph.by_votes else (ones, scale)
    among_old = old.products(old)
    np.fill_diagonal(among_old, 0.0)
    among_old = _stochastic(among_old, graph.by_votes)

    def walk(across: Floats) -> Floats:
        from_old = _stochastic(across, graph.by_votes)
        from_new = _stochastic(across.T, graph.by_votes)
        scores = np.concatenate([ones / len(new), np.ones(len(old)) / max(1, len(old))])
        factor = (new.offsets, new.columns, new.values, sent, received, totals)
        _iterate(factor, from_old, from_new, among_old, graph.restart, scores, scores.copy())
        return scores[: len(new)]

    coverage = walk(new.products(old))
    return (walk(graph.divergence) if len(old) else coverage), coverage


def _inverse(degrees: Floats) -> Floats:
    return np.asarray((degrees > LEAST_DEGREE) / np.maximum(degrees, LEAST_DEGREE))


def _stochastic(weights: Floats, by_votes: bool) -> Floats:
    """`weights` with each column (by votes) or each row summing to 1, unless it is empty."""
    totals = weights.sum(axis=0 if by_votes else 1, keepdims=True)
    return np.ascontiguousarray(weights * _inverse(totals))


# The factor's offsets, columns and values; the scaling of what each tweet sends and receives;
# and room for one number a column.
Factor = tuple[Ints, Ints, Floats, Floats, Floats, Floats]


@kernel
def _iterate(
    factor: Factor,
    from_old: Floats,
    from_new: Floats,
    among_old: Floats,
    restart: Floats,
    scores: Floats,
    updated: Floats,
) -> None:
    """Run one walk to convergence in `scores`: the period's tweets first, then the old ones."""
    n, size = len(from_old), len(scores)
    for _ in range(MAX_ITERATIONS):
        _spread(factor, scores, updated)
        for row in range(n):
            updated[row] += _gather(from_old, row, scores, n)
        # The paper gives no update for the old tweets; this is the mirror image of its equations.
        for row in range(size - n):
            updated[n + row] = _gather(from_new, row, scores, 0)
            updated[n + row] += _gather(among_old, row, scores, n)
        for row in range(size):
            updated[row] = DECAY * updated[row] + RESTART * restart[row]
        if _settle(updated, scores, 0, n) + _settle(updated, scores, n, size) < TOLERANCE:
            return


@step
def _spread(factor: Factor, scores: Floats, updated: Floats) -> None:
    """Multiply the scores by the similarity matrix without its diagonal, through its factor."""
    offsets, columns, values, sent, received, totals = factor
    for column in range(len(totals)):
        totals[column] = 0.0
    for row in range(len(sent)):
        for entry in range(offsets[row], offsets[row + 1]):
            totals[columns[entry]] += values[entry] * sent[row] * scores[row]
    for row in range(len(sent)):
        total = 0.0
        for entry in range(offsets[row], offsets[row + 1]):
            own = values[entry] * sent[row] * scores[row]
            total += values[entry] * (totals[columns[entry]] - own)
        updated[row] = total * received[row]


@step
def _gather(weights: Floats, row: int, scores: Floats, first: int) -> float:
    total = 0.0
    for column in range(weights.shape[1]):
        total += weights[row, column] * scores[first + column]
    return total


@step
def _settle(updated: Floats, scores: Floats, start: int, end: int) -> float:
    """Normalise one side's updated scores into `scores`, and return how far they moved."""
    total, moved = 0.0, 0.0
    for row in range(start, end):
        total += updated[row]
    for row in range(start, end):
        score = updated[row] / total if total > 0 else 1 / (end - start)
        moved += abs(score - scores[row])
        scores[row] = score
    return moved
