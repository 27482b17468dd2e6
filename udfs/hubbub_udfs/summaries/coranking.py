"""Co-ranking of each viewpoint's tweets by novelty and coverage (Ren et al., eqs. 9-11).

The walk runs over the period's n tweets and s tweets of earlier summaries. Their similarity matrix
is an inner product (eq. 7), so it is applied through its factor and never built. Any number of
viewpoints are walked at once, as parts of one graph with no edges between them.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from hubbub_udfs.compiled import Floats, Ints, kernel
from hubbub_udfs.lazy import lazy
from hubbub_udfs.text.hashing import MIXER, intern

# Ren et al., section 5.4: ε1 = ε2 = γ1 = γ2, and the convergence threshold.
DECAY = 0.4
RESTART = 1 - 2 * DECAY
TOLERANCE = 1e-4
MAX_ITERATIONS = 100
# Subtracting a tweet's similarity to itself leaves rounding error, which is not a neighbour.
LEAST_DEGREE = 1e-9

Entries = tuple[Ints, Ints, Floats]
"""A sparse matrix's rows, columns and values."""


@dataclass(frozen=True)
class Graph:
    """What the walk needs to know of some viewpoints.

    Attributes:
        vectors: unit vectors of the n tweets and then the s; their inner products are eq. 7.
        similarity: shape (n, s), those products.
        divergence: shape (n, s), eq. 8.
        restart: shape (n + s,), the last term of eqs. 9 and 10 without its factor 1 − ε1 − ε2.
        blocks: shape (n + s,), twice the number of a tweet's viewpoint, and 1 more if it is old.
        by_votes: whether a tweet hands its score out among its neighbours, as in PageRank.
            Otherwise it takes their mean, as the equations are printed.
    """

    vectors: csr_array
    similarity: Floats
    divergence: Floats
    restart: Floats
    blocks: Ints
    by_votes: bool

    @lazy
    def factor(self) -> Entries:
        """The vectors, with columns of its own for each block."""
        rows = np.repeat(np.arange(len(self.blocks)), np.diff(self.vectors.indptr))
        cells = self.blocks[rows] * self.vectors.shape[1] + self.vectors.indices
        return rows, intern(cells.astype(np.uint64) * MIXER)[0], self.vectors.data

    @lazy
    def degrees(self) -> Floats:
        """The sum of each tweet's similarities to the others of its block."""
        rows, columns, values = self.factor
        others = np.bincount(columns, values)[columns] - values
        return np.bincount(rows, values * others, len(self.blocks)).astype(float)


def corank(graph: Graph) -> tuple[Floats, Floats]:
    """The novelty (eq. 9) and coverage (eq. 10) of the period's tweets. A viewpoint's average 1."""
    tweets, blocks, parts = len(graph.similarity), graph.blocks, graph.blocks // 2
    new, old = np.nonzero(parts[:tweets, None] == parts[tweets:])
    # The paper gives no update for the old tweets; theirs is the mirror image of its equations.
    sources, targets = np.append(new, tweets + old), np.append(tweets + old, new)
    sizes = np.bincount(blocks)[blocks]
    within, ones = _inverse(graph.degrees), np.ones(len(blocks))
    sent, received = (within, ones) if graph.by_votes else (ones, within)
    restart = RESTART / DECAY * graph.restart + np.finfo(float).tiny

    def walk(across: Floats) -> Floats:
        weights, ends = np.tile(across[new, old], 2), sources if graph.by_votes else targets
        weights *= _inverse(np.bincount(ends, weights).astype(float))[ends]
        scores = 1 / sizes
        for _ in range(MAX_ITERATIONS):
            moved, sums = restart.copy(), np.zeros(len(graph.vectors.data))
            _step(graph.factor, sent, received, (sources, targets, weights), scores, sums, moved)
            scores, before = moved / np.bincount(blocks, moved)[blocks], scores
            if np.bincount(parts, abs(scores - before)).max() < TOLERANCE:
                break
        return np.asarray((scores * sizes)[:tweets])

    coverage = walk(graph.similarity)
    return walk(graph.divergence) if len(old) else coverage, coverage


@kernel
def _step(
    factor: Entries,
    sent: Floats,
    received: Floats,
    edges: Entries,
    scores: Floats,
    sums: Floats,
    moved: Floats,
) -> None:
    """Add to `moved` what tweets get from their own blocks, and along the edges between blocks."""
    rows, columns, values = factor
    for at in range(len(rows)):
        sums[columns[at]] += values[at] * sent[rows[at]] * scores[rows[at]]
    for at in range(len(rows)):
        row = rows[at]
        others = sums[columns[at]] - values[at] * sent[row] * scores[row]
        moved[row] += received[row] * values[at] * others
    sources, targets, weights = edges
    for at in range(len(sources)):
        moved[targets[at]] += weights[at] * scores[sources[at]]


def _inverse(degrees: Floats) -> Floats:
    return np.asarray((degrees > LEAST_DEGREE) / np.maximum(degrees, LEAST_DEGREE))
