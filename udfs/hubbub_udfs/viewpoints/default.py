"""The default model of one period: start from word vectors, sample from pooled counts."""

from collections.abc import Callable

import numpy as np

from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.text.ragged import offsets_of
from hubbub_udfs.viewpoints import pooled
from hubbub_udfs.viewpoints.embedding import embed
from hubbub_udfs.viewpoints.fit import NEWBORN, Fit, capacity
from hubbub_udfs.viewpoints.memory import Memory
from hubbub_udfs.viewpoints.posts import Posts
from hubbub_udfs.viewpoints.spherical import centres_of, cosines, directions
from hubbub_udfs.viewpoints.start import Start, choose_start
from hubbub_udfs.viewpoints.stories import find_floods, find_stories
from hubbub_udfs.viewpoints.topics import fill_topics

DECAY = 0.7  # of the memory survives a period...
TWEETS_TO_FORGET = 500  # ...but a period of n tweets displaces at most n / 500 of it
CONCENTRATION = 14.0  # of the von Mises-Fisher factor that ties a tweet to its viewpoint's centre
# In its first period a story keeps its tweets (these odds squared) and admits others warily.
STORY_ODDS = 100.0
ROUNDS = 2
SWEEPS = 2  # in each round, after which the centres move
LEAST_TWEETS_TO_JUDGE = 5
LEAST_LIKENESS = 0.3  # to its own past, for a viewpoint to keep its id


def fit(
    posts: Posts,
    memory: Memory,
    viewpoints: int,
    random: np.random.Generator,
    check: Callable[[], None],
) -> Fit:
    """Give each tweet one of at most `viewpoints` viewpoints. `check` may raise, to cancel."""
    decay = max(DECAY, 1 - len(posts) / TWEETS_TO_FORGET)
    words, tweets = decay * posts.carried[:, :, 0], decay * memory.tweets
    # A period that is sampled again starts from what it had, which is not carried on twice.
    stored_words, stored_tweets = posts.as_stored()
    known, known_tweets = words + stored_words, tweets + stored_tweets
    embedding = embed(posts, known, known_tweets)
    stories = find_stories(posts, known.sum(axis=1), known_tweets.sum()) if len(tweets) else []
    stories = find_floods(posts, *embedding) + stories
    size = max(capacity(len(posts) + tweets.sum(), viewpoints), len(tweets))
    size = min(viewpoints, size + len(stories))
    check()
    start = choose_start(embedding, stories, size, random)
    slots = _sample(posts, embedding.points, start, _inherit(known, start.origins), random, check)

    origins = np.where(_strayed(embedding.points, slots, start.anchors), -1, start.origins)
    present = np.bincount(slots, minlength=len(origins))
    alive = (origins >= 0) | (present > 0)
    origins, slots = origins[alive], (np.cumsum(alive) - 1)[slots]
    owners, terms = posts.bags
    counts = _inherit(words, origins) + pooled.tally(
        terms, slots[owners], (len(words), len(origins))
    )
    return Fit(
        slots,
        np.append(memory.ids, NEWBORN)[origins],
        _inherit(tweets, origins) + present[alive],
        counts[:, :, None],
        fill_topics(posts, embedding.points, slots, random),
    )


def _inherit(carried: Floats, origins: Ints) -> Floats:
    """Reorder the last axis from the memory's slots to the new ones, with 0 for a newborn."""
    inherited = np.zeros((*carried.shape[:-1], len(origins)), np.float32)
    inherited[..., origins >= 0] = carried[..., origins[origins >= 0]]
    return inherited


def _sample(
    posts: Posts,
    points: Ints,
    start: Start,
    carried: Floats,
    random: np.random.Generator,
    check: Callable[[], None],
) -> Ints:
    owners, terms = posts.bags
    tweets = pooled.TermSets(
        offsets_of(np.bincount(owners, minlength=len(posts))), terms, posts.entities
    )
    slots = start.slots.astype(np.int32)
    for slot, members in start.stories.items():
        slots[members] = slot
    counts = pooled.count(tweets, slots, carried)
    for round_ in range(ROUNDS + 1):
        check()
        affinity = np.exp(CONCENTRATION * cosines(points, centres_of(points, slots, start.anchors)))
        for slot, members in start.stories.items():
            affinity[:, slot] /= STORY_ODDS
            affinity[members, slot] *= STORY_ODDS**3
        draws = len(posts) if round_ < ROUNDS else 0  # the last round takes the likeliest
        for _ in range(SWEEPS):
            pooled.sweep(tweets, affinity, random.random(draws), slots, counts)
    return slots


def _strayed(points: Ints, slots: Ints, anchors: Floats) -> Bools:
    """Which viewpoints now hold tweets about something else than they did."""
    today = centres_of(points, slots, np.zeros_like(anchors))
    likeness = cosines(today, directions(anchors)).diagonal()
    judged = np.bincount(slots, minlength=len(anchors)) >= LEAST_TWEETS_TO_JUDGE
    return judged & (likeness < LEAST_LIKENESS)
