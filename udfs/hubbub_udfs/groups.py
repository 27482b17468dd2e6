"""Ranking within many groups at once, where a loop would cost more than its work."""

import numpy as np

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.text.hashing import intern
from hubbub_udfs.text.signatures import scramble


def places_within(groups: Ints) -> Ints:
    """Each item's place in its group, from 0. The groups are in ascending order."""
    sizes = np.bincount(groups)
    return np.arange(len(groups)) - np.repeat(np.cumsum(sizes) - sizes, sizes)


def firsts_of(groups: Ints) -> Ints:
    """The first item of each group, ascending. Hashing is several times as fast as `np.unique`."""
    return intern(scramble(groups.astype(np.uint64)))[1]


def best_of_each(groups: Ints, scores: Floats, count: int) -> Ints:
    """The items with each group's `count` highest positive scores, by group and highest first.

    Scores are compared to five digits, and ties go to the earlier. Then one integer holds group,
    score and item, and sorts many times faster than three keys. That allows 1,024 groups.
    """
    items = np.flatnonzero(scores > 0)
    # Positive floats are in the order of their bits.
    falling = ~scores[items].astype(np.float32).view(np.int32) >> 6 & (1 << 25) - 1
    keys = np.sort(groups[items].astype(np.int64) << 53 | falling.astype(np.int64) << 28 | items)
    return keys[places_within(keys >> 53) < count] & (1 << 28) - 1
