"""Co-ranking of one viewpoint's tweets by novelty and coverage (Ren et al., eqs. 9-11).

The walk runs over the period's n tweets and s tweets of earlier summaries. The n × n similarity
matrix is an inner product (eq. 7), so it is applied through its factor and never built.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array, csr_array

from hubbub_udfs.compiled import Bools, Floats
from hubbub_udfs.lazy import lazy
from hubbub_udfs.summaries.terms import products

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

    new: csr_array
    old: csr_array
    divergence: Floats
    restart: Floats
    by_votes: bool

    @lazy
    def degrees(self) -> Floats:
        """The sum of each new tweet's similarities to the others."""
        return np.asarray(self.spread(np.ones((1, self.new.shape[0])))[0])

    def spread(self, scores: Floats) -> Floats:
        """Each row of `scores` times the new tweets' similarity matrix without its diagonal."""
        transposed, diagonal = self._factor
        return np.asarray((self.new @ (transposed @ scores.T)).T - diagonal * scores)

    @lazy
    def _factor(self) -> tuple[csc_array, Bools]:
        return self.new.T, self.new @ np.ones(self.new.shape[1]) > 0


def corank(graph: Graph) -> tuple[Floats, Floats]:
    """The novelty (eq. 9) and coverage (eq. 10) of the period's tweets. Each sums to 1.

    The two walks are taken together, each as one row of the scores, and stop on their own.
    """
    tweets, shown = graph.divergence.shape
    scale = _inverse(graph.degrees)
    sent, received = (scale, 1.0) if graph.by_votes else (1.0, scale)
    across = np.stack([graph.divergence, products(graph.new, graph.old)])
    from_old, from_new, among_old = (
        _stochastic(weights, graph.by_votes)
        for weights in (across, across.mT, products(graph.old, graph.old) * (1 - np.eye(shown)))
    )
    restart = RESTART / DECAY * graph.restart
    new, old = np.full((2, tweets), 1 / tweets), np.ones((2, shown)) / max(1, shown)
    is_moving = np.ones((2, 1), np.bool_)
    for _ in range(MAX_ITERATIONS):
        to_new = received * graph.spread(sent * new) + (from_old @ old[..., None])[..., 0]
        # The paper gives no update for the old tweets; this is the mirror image of its equations.
        to_old = (from_new @ new[..., None])[..., 0] + old @ among_old.T
        new_step = is_moving * (_normalised(to_new + restart[:tweets]) - new)
        old_step = is_moving * (_normalised(to_old + restart[tweets:]) - old)
        new, old = new + new_step, old + old_step
        is_moving[:, 0] = abs(new_step).sum(axis=1) + abs(old_step).sum(axis=1) >= TOLERANCE
        if not is_moving.any():
            break
    return new[0], new[1]


def _normalised(scores: Floats) -> Floats:
    """Each row summing to 1. A row of zeros becomes even."""
    scores = scores + np.finfo(float).tiny
    return np.asarray(scores / scores.sum(axis=1, keepdims=True))


def _inverse(degrees: Floats) -> Floats:
    return np.asarray((degrees > LEAST_DEGREE) / np.maximum(degrees, LEAST_DEGREE))


def _stochastic(weights: Floats, by_votes: bool) -> Floats:
    """`weights` with each column (by votes) or each row summing to 1, unless it is empty."""
    totals = weights.sum(axis=-2 if by_votes else -1, keepdims=True)
    return np.asarray(weights * _inverse(totals))
