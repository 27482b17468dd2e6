"""Where the default sampler starts: old viewpoints, new stories, and challengers for their room."""

from typing import NamedTuple

import numpy as np

from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.viewpoints.embedding import Embedding
from hubbub_udfs.viewpoints.spherical import (
    UNIT,
    add_centres,
    centres_of,
    cluster,
    cosines,
    directions,
    sums_of,
)

SAMPLE = 4_000  # tweets are enough to place the centres
ROUNDS = 8
COLD_STARTS = 4
SAME = 0.9  # centres with a higher cosine say the same thing
SAME_AS_OLD = 0.8  # a newborn must differ more from an old viewpoint, so that ids last
SAME_STORY = 0.65
STORY_ANCHOR = 3.0  # times its own tweets, so that a story is not dragged off by its neighbours
CHALLENGERS = 0.2  # of the viewpoints: so many more clusters compete for their places
CHALLENGER_WORTH = 0.7  # a cluster fitted to one period flatters itself
STORY_WORTH = 1e3
LEAST_NEWBORN = 5  # tweets...
LEAST_NEWBORN_SHARE = 0.15  # ...or this share of a small period, so that slow streams grow too


class Start(NamedTuple):
    slots: Ints  # of each tweet
    anchors: Floats  # [k, d]
    origins: Ints  # each slot's slot in the memory, or -1
    stories: dict[int, Ints]  # the tweets that a new story's slot was made for


def choose_start(
    embedding: Embedding, stories: list[Ints], size: int, random: np.random.Generator
) -> Start:
    """Cluster the tweets into at most `size` viewpoints, keeping the old ones that earn it.

    Up to a quarter of the places go to new stories, however small those are beside the rest.
    """
    points, old = embedding
    stories = _join_alike(points, stories)
    told = STORY_ANCHOR * _story_sums(points, stories)
    is_untold = _unlike(directions(np.concatenate([old, told])), len(old))[len(old) :]
    untold = np.flatnonzero(is_untold)[: (size + 2) // 4]
    known = np.concatenate([old, told[untold]])
    added = min(max(size - len(known), 0) + round(CHALLENGERS * size), len(points))
    anchors = np.concatenate([known, np.zeros((added, points.shape[1]), np.float32)])
    slots = cosines(points, _place_centres(points, anchors, added, random)).argmax(axis=1)

    worths = np.full(len(anchors), CHALLENGER_WORTH)
    worths[: len(old)], worths[len(old) : len(known)] = 1, STORY_WORTH
    sums = sums_of(points, slots, anchors)
    candidates = _unlike(directions(sums), len(old))
    if len(old):
        least = min(LEAST_NEWBORN, LEAST_NEWBORN_SHARE * len(points))
        candidates[len(known) :] &= np.bincount(slots, minlength=len(sums))[len(known) :] >= least
    kept = _survivors(sums, worths, candidates, size)
    slots = cluster(points, directions(sums[kept]), anchors[kept], rounds=2)
    members_of = dict(enumerate((stories[story] for story in untold), len(old)))
    placed = {slot: members_of[was] for slot, was in enumerate(kept.tolist()) if was in members_of}
    return Start(slots, anchors[kept], np.where(kept < len(old), kept, -1), placed)


def _story_sums(points: Ints, stories: list[Ints]) -> Floats:
    sums = [points[members].sum(axis=0) / UNIT for members in stories]
    return np.array(sums, np.float32).reshape(len(stories), points.shape[1])


def _join_alike(points: Ints, stories: list[Ints]) -> list[Ints]:
    """One event can raise two sets of words that seldom meet in a tweet."""
    centres = directions(_story_sums(points, stories))
    joined: dict[int, list[Ints]] = {}
    for story, alike in enumerate(cosines(centres, centres) >= SAME_STORY):
        first = next((other for other in joined if alike[other]), story)
        joined.setdefault(first, []).append(stories[story])
    return [np.concatenate(parts) for parts in joined.values()]


def _place_centres(points: Ints, anchors: Floats, added: int, random: np.random.Generator) -> Ints:
    """k-means on a sample, from the anchors and `added` seeds; the best of several if all are."""
    sample = points[np.sort(random.permutation(len(points))[:SAMPLE])]
    scaled = anchors * (len(sample) / len(points))
    known = directions(anchors[: len(anchors) - added])
    candidates = []
    for _ in range(1 if len(known) else COLD_STARTS):
        seeds = add_centres(sample, known, added, random)
        candidates.append(centres_of(sample, cluster(sample, seeds, scaled, ROUNDS), scaled))
    return max(candidates, key=lambda centres: cosines(sample, centres).max(axis=1).sum())


def _unlike(centres: Ints, protected: int) -> Bools:
    """The first `protected` centres, and each later one that repeats none before it."""
    kept = np.arange(len(centres)) < protected
    alike = cosines(centres, centres) > np.where(kept, SAME_AS_OLD, SAME)
    for slot in range(protected, len(centres)):
        kept[slot] = not alike[slot, kept].any()
    return kept


def _survivors(sums: Floats, worths: Floats, candidates: Bools, size: int) -> Ints:
    """Drop the clusters that would be missed least: the light, and those with a close neighbour."""
    kept = np.flatnonzero(candidates)
    distances = 1 - cosines(directions(sums), directions(sums))
    np.fill_diagonal(distances, np.inf)
    weights = worths * np.linalg.norm(sums, axis=1)
    while len(kept) > size:
        losses = weights[kept] * distances[np.ix_(kept, kept)].min(axis=1)
        kept = np.delete(kept, losses.argmin())
    return kept
