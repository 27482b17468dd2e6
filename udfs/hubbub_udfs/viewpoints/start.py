"""Where the default sampler starts: old viewpoints, new stories, and room for more."""

from typing import NamedTuple

import numpy as np

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.viewpoints.embedding import Embedding
from hubbub_udfs.viewpoints.spherical import (
    UNIT,
    add_centres,
    centres_of,
    cluster,
    cosines,
    directions,
)

SAMPLE = 4_000  # tweets are enough to place the centres
ROUNDS = 10
COLD_STARTS = 4
SAME = 0.8  # centres with a higher cosine say the same thing
STORY_ANCHOR = 3.0  # times its own tweets, so that a story is not dragged off by its neighbours
STORY_SHARE = 0.25  # of the viewpoints, at most, are new stories in any one period


class Start(NamedTuple):
    slots: Ints  # of each tweet
    anchors: Floats  # [k, d]
    origins: Ints  # each slot's slot in the memory, or -1


def choose_start(
    embedding: Embedding,
    carried_tweets: Floats,
    stories: list[Ints],
    size: int,
    random: np.random.Generator,
) -> Start:
    """Cluster the tweets into at most `size` viewpoints, which keep the old ones where they can."""
    points, old = embedding
    told = _story_anchors(points, stories, old)[: max(1, round(STORY_SHARE * size))]
    origins = _heaviest(embedding, carried_tweets, size - len(told))
    known = np.concatenate([old[origins], told])
    sample = points[np.sort(random.permutation(len(points))[:SAMPLE])]
    added = min(size - len(known), len(points))
    anchors = np.concatenate([known, np.zeros((added, points.shape[1]), np.float32)])
    scaled = anchors * (len(sample) / len(points))
    candidates = []
    for _ in range(1 if len(known) else COLD_STARTS):
        seeds = add_centres(sample, directions(known), added, random)
        candidates.append(centres_of(sample, cluster(sample, seeds, scaled, ROUNDS), scaled))
    centres = max(candidates, key=lambda centres: cosines(sample, centres).max(axis=1).sum())
    kept = _unlike(centres, protected=len(origins))
    slots = cluster(points, centres[kept], anchors[kept], rounds=2)
    return Start(slots, anchors[kept], np.append(origins, np.full(size, -1))[kept])


def _story_anchors(points: Ints, stories: list[Ints], old: Floats) -> Floats:
    """The anchor of each story that no old viewpoint already tells."""
    sums = np.zeros((len(stories), points.shape[1]), np.float32)
    for row, members in enumerate(stories):
        sums[row] = points[members].sum(axis=0) * (STORY_ANCHOR / UNIT)
    kept = _unlike(directions(np.concatenate([old, sums])), protected=len(old))
    return sums[kept[len(old) :] - len(old)]


def _heaviest(embedding: Embedding, carried_tweets: Floats, count: int) -> Ints:
    """The `count` old viewpoints with most tweets, remembered and present, in their old order."""
    if len(carried_tweets) <= count:
        return np.arange(len(carried_tweets))
    nearest = cosines(embedding.points, directions(embedding.anchors)).argmax(axis=1)
    weights = carried_tweets + np.bincount(nearest, minlength=len(carried_tweets))
    return np.sort(np.argsort(-weights, kind="stable")[:count])


def _unlike(centres: Ints, protected: int) -> Ints:
    """The first `protected` centres, and each later one that repeats none before it."""
    alike = cosines(centres, centres) > SAME
    kept = list(range(protected))
    for slot in range(protected, len(centres)):
        if not alike[slot, kept].any():
            kept.append(slot)
    return np.array(kept, int)
