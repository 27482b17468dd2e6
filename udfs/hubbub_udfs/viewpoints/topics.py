"""The default's topics and word sentiments within one viewpoint (Ren et al., eq. 2).

In the paper's model a viewpoint's words are independent, so nothing tells one of its topics from
another. Here the priors do: the viewpoint's tweets are clustered, and each tweet lends its words
its cluster and its sentiment.
"""

import numpy as np

from hubbub_udfs.compiled import Ints
from hubbub_udfs.text.ragged import offsets_of
from hubbub_udfs.viewpoints import vttm
from hubbub_udfs.viewpoints.fit import Topics
from hubbub_udfs.viewpoints.pooled import tally
from hubbub_udfs.viewpoints.posts import Posts
from hubbub_udfs.viewpoints.spherical import add_centres, cluster, directions

TOPICS = 3
SAMPLE = 500  # tweets of a viewpoint are enough for its topics
TWEETS_A_TOPIC = 10
ROUNDS = 3
WORD_PRIOR = 0.001


def fill_topics(
    posts: Posts, points: Ints, slots: Ints, random: np.random.Generator
) -> dict[int, Topics]:
    """The topics of each slot in use."""
    token_slots = slots[posts.owners]
    found = {}
    for slot in np.flatnonzero(np.bincount(slots)).tolist():
        tokens = np.flatnonzero(token_slots == slot)
        tweets = np.flatnonzero(slots == slot)
        if len(tweets) > SAMPLE:
            tweets = np.sort(random.choice(tweets, SAMPLE, replace=False))
            tokens = tokens[np.isin(posts.owners[tokens], tweets)]
        found[slot] = _sample(posts, tweets, tokens, _split(points[tweets], random), random)
    return found


def _split(points: Ints, random: np.random.Generator) -> Ints:
    count = max(1, min(TOPICS, len(points) // TWEETS_A_TOPIC))
    if count == 1:
        return np.zeros(len(points), int)
    centred = directions(points - points.mean(axis=0, dtype=np.float32))
    seeds = add_centres(centred, centred[:0], count, random)
    return cluster(centred, seeds, np.zeros(seeds.shape, np.float32), ROUNDS)


def _sample(
    posts: Posts, tweets: Ints, tokens: Ints, leanings: Ints, random: np.random.Generator
) -> Topics:
    terms, rows = np.unique(posts.terms[tokens], return_inverse=True)
    owners = np.searchsorted(tweets, posts.owners[tokens])
    topics = int(leanings.max()) + 1
    lent = (leanings * vttm.SENTIMENTS + posts.sentiments[tweets])[owners]
    seeds = tally(rows, lent, (len(terms), topics * vttm.SENTIMENTS))[:, None]
    counts = vttm.empty_counts(seeds.astype(np.float64) + WORD_PRIOR, np.ones(1), entities=1)
    counts.sentiments[:] += counts.totals
    counts.topics[:] += counts.totals.reshape(topics, vttm.SENTIMENTS).sum(axis=1)
    text = vttm.Tweets(
        offsets_of(np.bincount(owners, minlength=len(tweets))),
        rows.astype(np.int32),
        posts.links[tokens],
        np.zeros(len(tweets), np.int32),
    )
    viewpoints, cells = np.full(len(tweets), -1, np.int32), np.zeros(len(rows), np.int32)
    # The priors weigh as much as the words, so one sweep is as good as many.
    vttm.sweep(text, viewpoints, cells, counts, random)
    # Each word is in the counts twice: as its seed, and as drawn.
    return Topics(terms, counts.words.reshape(len(terms), topics, vttm.SENTIMENTS) / 2)
