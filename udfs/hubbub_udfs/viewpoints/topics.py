"""The default's topics and word sentiments within each viewpoint (Ren et al., eq. 2).

In the paper's model a viewpoint's words are independent, so nothing tells one of its topics from
another. Here the priors do: the viewpoint's tweets are clustered, and each tweet lends its words
its cluster and its sentiment.
"""

import numpy as np

from hubbub_udfs.compiled import Ints
from hubbub_udfs.groups import best_of_each, places_within
from hubbub_udfs.text.ragged import offsets_of
from hubbub_udfs.viewpoints import vttm
from hubbub_udfs.viewpoints.fit import LEAST_TWEETS, TOPICS, Topics
from hubbub_udfs.viewpoints.pooled import tally
from hubbub_udfs.viewpoints.posts import Posts
from hubbub_udfs.viewpoints.spherical import UNIT, centres_of, cosines, directions, sums_of

SAMPLE = 500  # tweets of a viewpoint are enough for its topics
ROUNDS = 3


def fill_topics(
    posts: Posts, points: Ints, slots: Ints, rows: Ints, random: np.random.Generator
) -> Topics:
    """From the tweets at `rows`."""
    if not len(rows):
        return Topics(rows, rows, np.zeros((0, TOPICS, vttm.SENTIMENTS)))
    shuffled = rows[np.lexsort((random.random(len(rows)), slots[rows]))]
    tweets = np.sort(shuffled[places_within(slots[shuffled]) < SAMPLE])
    leanings = np.full(len(slots), -1)
    leanings[tweets] = _split(points[tweets], slots[tweets], random)
    tokens = np.flatnonzero(leanings[posts.owners] >= 0)
    owners = posts.owners[tokens]

    # A row of the counts is a term in one viewpoint.
    pairs, rows = np.unique(slots[owners] * posts.size + posts.terms[tokens], return_inverse=True)
    row_slots, terms = np.divmod(pairs, posts.size)
    lent = (leanings * vttm.SENTIMENTS + posts.sentiments())[owners]
    words = tally(rows, lent, (len(pairs), TOPICS * vttm.SENTIMENTS)).astype(np.float64)
    words += 1e-9  # A linked word may be forced into a sentiment that no tweet lent it.
    text = vttm.WordSequences(
        offsets_of(np.bincount(owners, minlength=len(slots))),
        rows.astype(np.int32),
        posts.links[tokens],
        np.zeros(len(slots), np.int32),
    )
    has_topic = tally(slots[tweets], leanings[tweets], (slots.max() + 1, TOPICS)) > 0
    # The priors weigh as much as the words, so one draw is as good as many.
    vttm.draw_topics(text, slots, words, row_slots, has_topic, random)
    # Each word is in the counts twice: as its seed, and as drawn.
    words *= np.repeat(has_topic[row_slots], vttm.SENTIMENTS, axis=1) / 2
    return Topics(row_slots, terms, words.reshape(len(pairs), TOPICS, vttm.SENTIMENTS))


def _split(points: Ints, slots: Ints, random: np.random.Generator) -> Ints:
    """Each tweet's cluster within its viewpoint, by k-means++ on all the viewpoints at once."""
    sizes = np.bincount(slots)
    anchors = np.zeros((len(sizes) * TOPICS, points.shape[1]), np.float32)
    means = sums_of(points, slots, anchors[: len(sizes)]) / np.maximum(sizes, 1)[:, None]
    points = directions(points - (UNIT * means).astype(np.float32)[slots])
    is_barred = (np.arange(TOPICS) >= np.maximum(sizes // (2 * LEAST_TWEETS), 1)[:, None])[slots]
    firsts = slots * TOPICS

    centres, distances = directions(anchors), np.ones(len(points))
    for topic in range(TOPICS):
        # The winner of this race is drawn in proportion to its squared distance.
        seeds = best_of_each(slots, distances**2 / random.exponential(size=len(points)) + 1e-9, 1)
        centres[firsts[seeds] + topic] = points[seeds]
        distances = np.minimum(distances, 1 - cosines(points, centres, firsts + topic, 1)[:, 0])

    def nearest(centres: Ints) -> Ints:
        likeness = np.where(is_barred, -2, cosines(points, centres, firsts, TOPICS))
        return np.asarray(likeness.argmax(axis=1))

    topics = nearest(centres)
    for _ in range(ROUNDS):
        topics = nearest(centres_of(points, firsts + topics, anchors))
    return topics
