"""The default model of one period: start from word vectors, sample from pooled counts."""

from collections.abc import Callable

import numpy as np

from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.meaning import Meaning
from hubbub_udfs.viewpoints import pooled
from hubbub_udfs.viewpoints.embedding import embed
from hubbub_udfs.viewpoints.fit import LEAST_TWEETS, NEWBORN, Fit, room_for
from hubbub_udfs.viewpoints.memory import Memory
from hubbub_udfs.viewpoints.posts import Posts
from hubbub_udfs.viewpoints.spherical import centres_of, cosines, directions
from hubbub_udfs.viewpoints.start import LEAST_LIKENESS, Start, choose_start
from hubbub_udfs.viewpoints.stories import find_floods, find_stories
from hubbub_udfs.viewpoints.topics import fill_topics
from hubbub_udfs.viewpoints.wording import word_viewpoints

DECAY = 0.7  # of the memory survives a period...
TWEETS_TO_FORGET = 500  # ...but a period of n tweets displaces at most n / 500 of it
CONCENTRATION = 25.0  # of the von Mises-Fisher factor that ties a tweet to its viewpoint's centre
STORY_ODDS = 1000.0  # against a tweet joining a new story that was not made for it


def fit(
    meaning: Meaning,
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
    points, anchors, vectors = embed(posts, known, known_tweets, meaning)
    stories = find_floods(posts, points, anchors)
    if len(tweets):
        stories += find_stories(posts, vectors, known.sum(axis=1), known_tweets.sum())
    size = max(room_for(len(posts) + tweets.sum(), viewpoints), len(tweets))
    check()
    start = choose_start(points, anchors, stories, min(viewpoints, size + len(stories)), random)
    slots = _sample(posts, points, start, _inherit(known, start.origins), random, check)

    today = centres_of(points, slots, np.zeros_like(start.anchors))
    likeness = cosines(points, today, slots.astype(np.int64), 1)[:, 0]
    has_strayed = _strayed(today, slots, start.anchors, _inherit(known_tweets, start.origins))
    origins = np.where(has_strayed, -1, start.origins)
    present = np.bincount(slots, minlength=len(origins))
    alive = (origins >= 0) | (present > 0)
    origins, slots = origins[alive], (np.cumsum(alive) - 1)[slots]
    # A tweet of 'other' is remembered with its nearest viewpoint, or its words would seem new.
    owners, terms = posts.bags
    counts = _inherit(words, origins)
    counts += pooled.tally(terms, slots[owners], counts.shape)
    tweets = _inherit(tweets, origins) + present[alive]
    wordings, is_other = word_viewpoints(posts, slots, counts, tweets, likeness)
    topics = fill_topics(posts, points, slots, np.flatnonzero(~is_other), random)
    ids = np.append(memory.ids, NEWBORN)[origins]
    return Fit(slots, is_other, ids, tweets, counts[:, :, None], topics, wordings)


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
    tweets = pooled.TermSets(posts.holds.indptr, posts.holds.indices)
    slots = start.slots.astype(np.int32)
    for slot, members in start.stories.items():
        slots[members] = slot
    counts = pooled.count(tweets, slots, carried)
    for draws in (len(posts), 0):  # Without draws, a sweep takes the likeliest.
        check()
        affinity = np.exp(CONCENTRATION * cosines(points, centres_of(points, slots, start.anchors)))
        for slot, members in start.stories.items():
            affinity[:, slot] /= STORY_ODDS
            affinity[members] = np.arange(affinity.shape[1]) == slot
        pooled.sweep(tweets, affinity, random.random(draws), slots, counts)
    return slots


def _strayed(today: Ints, slots: Ints, anchors: Floats, remembered: Floats) -> Bools:
    """Which viewpoints now hold tweets about something else than they did. A few tweets are not
    judged, unless they would outweigh the `remembered` ones, as they would a campaign's one text.
    """
    likeness = cosines(today, directions(anchors)).diagonal()
    is_judged = np.bincount(slots, minlength=len(anchors)) > remembered.clip(1, LEAST_TWEETS - 1)
    return is_judged & (likeness < LEAST_LIKENESS)
