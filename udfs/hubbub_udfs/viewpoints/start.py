"""Where the default sampler starts: old viewpoints, new stories, and challengers for their room."""

from typing import NamedTuple

import numpy as np

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.meaning.algebra import lengths
from hubbub_udfs.viewpoints.fit import LEAST_TWEETS, USUAL_VIEWPOINTS
from hubbub_udfs.viewpoints.spherical import (
    UNIT,
    add_centres,
    cluster,
    cosines,
    directions,
    sums_of,
)
from hubbub_udfs.viewpoints.stories import RELATED

SAMPLE = 200  # tweets for each viewpoint are enough to place the centres
ROUNDS = 6
SEEDS_A_PLACE = 2  # many small clusters, merged, find small subjects that k-means alone would miss
LEAST_LIKENESS = 0.3  # to a viewpoint's past, for tweets to be on its subject
IDLE = 0.1  # of an even share of the tweets
SAME = 0.95  # centres with a higher cosine say the same thing
SAME_AS_OLD = 0.8  # a newborn must differ more from an old viewpoint, so that ids last


class Start(NamedTuple):
    slots: Ints  # of each tweet
    anchors: Floats  # [k, d]
    origins: Ints  # each slot's slot in the memory, or -1
    stories: dict[int, Ints]  # the tweets that a new story's slot was made for


def choose_start(
    points: Ints, old: Floats, stories: list[Ints], size: int, random: np.random.Generator
) -> Start:
    """Cluster the tweets into at most `size` viewpoints, the old ones among them.

    Up to a quarter of the places go to new stories, however small those are beside the rest.
    The old viewpoints that would be missed least make room for them, and idle ones for any cluster.
    """
    # What most of a period is about is no story within it, but a change of subject.
    stories = [each for each in _join_alike(points, stories) if 2 * len(each) <= len(points) + 1]
    told = _story_sums(points, stories)
    is_untold = cosines(directions(told), directions(old)).max(axis=1, initial=0) < SAME_AS_OLD
    untold = np.flatnonzero(is_untold)[: (size + 2) // 4]
    known = np.concatenate([old, told[untold]])
    sample = points[
        np.sort(random.permutation(len(points))[: SAMPLE * max(size, USUAL_VIEWPOINTS)])
    ]
    idle = _idle(sample, old, size)
    added = SEEDS_A_PLACE * max(size - len(known) + len(idle), 0)
    anchors = np.pad(known, ((0, min(added, len(points))), (0, 0)))

    share = len(sample) / len(points)
    seeds = add_centres(sample, directions(known), len(anchors) - len(known), random)
    slots = cluster(sample, seeds, share * anchors, ROUNDS)
    sums = sums_of(sample, slots, share * anchors)
    tweets = np.bincount(slots, minlength=len(sums)) / share
    least = min(LEAST_TWEETS, len(points) / size) if len(old) else 1
    active = np.setdiff1d(np.arange(len(sums)), idle)
    ends = len(old) - len(idle), len(known) - len(idle)
    merged, sums[active] = _merge(sums[active], tweets[active], least, *ends, size)
    spared = idle[np.argsort(-lengths(old[idle]), kind="stable")[: size - len(merged)]]
    kept = np.union1d(active[merged], spared)
    slots = cluster(points, directions(sums[kept]), anchors[kept], rounds=2)
    members_of = dict(enumerate((stories[story] for story in untold), len(old)))
    placed = {slot: members_of[was] for slot, was in enumerate(kept.tolist()) if was in members_of}
    return Start(slots, anchors[kept], np.where(kept < len(old), kept, -1), placed)


def _idle(points: Ints, old: Floats, size: int) -> Ints:
    """The old viewpoints that next to none of the tweets belong to, if there are many."""
    if not len(old) or len(points) < LEAST_TWEETS * size:
        return np.zeros(0, np.int64)
    alike = cosines(points, directions(old))
    nearest = alike.argmax(axis=1)[alike.max(axis=1) >= LEAST_LIKENESS / 2]  # One tweet is noisy.
    tweets = np.bincount(nearest, minlength=len(old))
    return np.flatnonzero(tweets < IDLE * len(points) / size)


def _story_sums(points: Ints, stories: list[Ints]) -> Floats:
    sums = [points[members].sum(axis=0) / UNIT for members in stories]
    return np.array(sums, np.float32).reshape(len(stories), points.shape[1])


def _join_alike(points: Ints, stories: list[Ints]) -> list[Ints]:
    """One event can raise two sets of words that seldom meet in a tweet."""
    centres = directions(_story_sums(points, stories))
    joined: dict[int, list[Ints]] = {}
    for story, alike in enumerate(cosines(centres, centres) >= RELATED):
        first = next((other for other in joined if alike[other]), story)
        joined.setdefault(first, []).append(stories[story])
    return [np.concatenate(parts) for parts in joined.values()]


def _merge(
    sums: Floats, tweets: Floats, least: float, old: int, known: int, size: int
) -> tuple[Ints, Floats]:
    """Ward's method on the sphere: join the two clusters whose tweets lose least cosine by it.

    The clusters are the `old` viewpoints, then stories up to `known`, then fresh ones. A fresh one
    that repeats another, or has fewer than `least` tweets, is merged even when there is room.
    Returns the clusters that are left, and the sums of all after merging.
    """
    sums, tweets, kept = sums.copy(), tweets.copy(), np.arange(len(sums))
    axes = directions(sums)
    alike, weights = cosines(axes, axes).astype(np.float64), lengths(sums).astype(np.float64)
    products = alike * np.outer(weights, weights)
    while len(kept) > 1:
        weights = np.sqrt(np.maximum(products.diagonal(), 1e-12))
        joined = np.sqrt(np.maximum(weights[:, None] ** 2 + weights**2 + 2 * products, 0))
        is_fresh, is_old = kept >= known, kept < old
        # A row's cluster goes into a column's: a fresh one into any, an old one into a heavier.
        may_join = is_fresh[:, None] | np.outer(is_old, is_old) & (weights[:, None] <= weights)
        np.fill_diagonal(may_join, False)
        is_needless = (
            products > np.where(is_fresh, SAME, SAME_AS_OLD) * np.outer(weights, weights)
        ) | (tweets < least)[:, None]
        is_needless &= is_fresh[:, None] & may_join
        if not is_needless.any() and len(kept) <= size:
            break
        is_open = is_needless if len(kept) <= size else may_join
        losses = np.where(is_open, weights[:, None] + weights - joined, np.inf)
        gone, heir = np.unravel_index(losses.argmin(), losses.shape)
        sums[kept[heir]] += sums[kept[gone]]
        tweets[heir] += tweets[gone]
        products[heir] += products[gone]
        products[:, heir] += products[:, gone]
        is_left = kept != kept[gone]
        kept, tweets, products = kept[is_left], tweets[is_left], products[is_left][:, is_left]
    return kept, sums
