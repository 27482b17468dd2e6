"""Spherical k-means over directions, which gives the default sampler its starting point.

Directions are unit vectors held as 16-bit integers. Their dot products are then exact, so no
result depends on the order in which a processor adds.
"""

import numpy as np

from hubbub_udfs.compiled import Floats, Ints, kernel, step
from hubbub_udfs.meaning.algebra import lengths

UNIT = 2**14  # the length of a direction; its square fits in 32 bits
SEED_TRIALS = 4  # candidates for each new centre, as in greedy k-means++


def directions(vectors: Floats) -> Ints:
    """float[n, d] -> int16[n, d], each row of length UNIT."""
    scales = UNIT / np.maximum(lengths(vectors), 1e-12)
    return np.multiply(
        vectors, scales[:, None], out=np.empty(vectors.shape, np.int16), casting="unsafe"
    )


def cosines(points: Ints, centres: Ints, firsts: Ints | None = None, count: int = 0) -> Floats:
    """Directions [n, d] and [k, d] -> float32[n, k].

    Given `firsts`, each point meets only `count` centres, from its own first: float32[n, count].
    """
    if firsts is None:
        firsts, count = np.zeros(len(points), np.int64), len(centres)
    result = np.empty((len(points), count), np.float32)
    _fill_cosines(points, centres, firsts, result)
    return result


def sums_of(points: Ints, labels: Ints, anchors: Floats) -> Floats:
    """Each cluster's points, as unit vectors, added to its anchor: float32[k, d]."""
    sums = np.ascontiguousarray(anchors * UNIT, np.float32)
    _add_points(points, labels.astype(np.int32), sums)
    return sums / np.float32(UNIT)


def centres_of(points: Ints, labels: Ints, anchors: Floats) -> Ints:
    return directions(sums_of(points, labels, anchors))


def add_centres(points: Ints, centres: Ints, count: int, random: np.random.Generator) -> Ints:
    """Extend `centres` by up to `count` points that lie far from the rest (greedy k-means++)."""
    distances = 1 - cosines(points, centres).max(axis=1, initial=0)
    chosen = []
    for _ in range(count):
        odds = np.cumsum(distances**2, dtype=np.float64)
        trials = np.searchsorted(odds, random.random(SEED_TRIALS) * odds[-1])
        outcomes = np.minimum(distances, 1 - cosines(points[trials], points))
        best = outcomes.sum(axis=1).argmin()
        distances = outcomes[best]
        chosen.append(trials[best])
    return np.concatenate([centres, points[chosen]])


def cluster(points: Ints, centres: Ints, anchors: Floats, rounds: int) -> Ints:
    """Lloyd's algorithm from `centres`; returns each point's cluster."""
    labels: Ints = cosines(points, centres).argmax(axis=1)
    for _ in range(rounds):
        moved = cosines(points, centres_of(points, labels, anchors)).argmax(axis=1)
        if np.array_equal(moved, labels):
            break
        labels = moved
    return labels


@kernel
def _add_points(points: Ints, labels: Ints, sums: Floats) -> None:
    for point in range(len(points)):
        target, source = sums[labels[point]], points[point]
        for axis in range(len(target)):
            target[axis] += np.float32(source[axis])


@step
def _dot(first: Ints, second: Ints) -> np.int32:
    total = np.int32(0)
    for axis in range(len(first)):
        total = np.int32(total + first[axis] * second[axis])
    return total


@kernel
def _fill_cosines(points: Ints, centres: Ints, firsts: Ints, result: Floats) -> None:
    for point in range(len(points)):
        for place in range(result.shape[1]):
            centre = centres[firsts[point] + place]
            result[point, place] = _dot(points[point], centre) * (1 / UNIT**2)
