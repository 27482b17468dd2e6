"""The published model of one period (Ren et al., section 4.2), with its constants."""

from collections.abc import Callable

import numpy as np

from hubbub_udfs.compiled import Bools, Floats
from hubbub_udfs.meaning.algebra import weighted_sums
from hubbub_udfs.text.ragged import offsets_of
from hubbub_udfs.text.sentiment import NEUTRAL, word_polarity
from hubbub_udfs.viewpoints import vttm
from hubbub_udfs.viewpoints.fit import NEWBORN, TOPICS, Fit, Topics, capacity
from hubbub_udfs.viewpoints.memory import Memory
from hubbub_udfs.viewpoints.pooled import tally
from hubbub_udfs.viewpoints.posts import Posts
from hubbub_udfs.viewpoints.spherical import add_centres, centres_of, cluster, cosines, directions
from hubbub_udfs.viewpoints.wording import word_viewpoints

ALPHA = 50.0  # shared among the viewpoints, section 5.4
BETA = 0.5  # section 5.4
SWEEPS = 40
PROJECTION = 256  # random axes, which stand in for the terms when clustering for a start
ROUNDS = 10
KNOWN = 0.5  # a cluster this close to an old viewpoint would only take its tweets from it
FLOOR = 0.05  # without it, a word unused in the last period could never be drawn
STORED_WEIGHT = 10.0  # a draw from the posterior alone would move half the tweets
LEXICON_DOUBT = 0.01  # times the floor, for a sentiment other than the word's own in the lexicon


def fit(
    posts: Posts,
    memory: Memory,
    viewpoints: int,
    random: np.random.Generator,
    check: Callable[[], None],
) -> Fit:
    """Give each tweet one of at most `viewpoints` viewpoints. `check` may raise, to cancel."""
    old = len(memory.ids)
    size = max(capacity(len(posts), viewpoints), old)
    before = np.zeros((len(posts.stems), size, TOPICS * vttm.SENTIMENTS))
    before[:, :old] = posts.carried
    floor = _floor(posts)
    prior = floor + BETA * word_distributions(before)
    # A period that is sampled again leans on the words that each viewpoint had in it.
    prior[:, :old] += STORED_WEIGHT * _in_cells(posts.as_stored()[0], floor)
    weights = np.append(memory.tweets, np.zeros(size - old)) + ALPHA / size**2
    tweet_prior = ALPHA / size * weights / weights.sum()
    tweets = vttm.WordSequences(
        offsets_of(np.bincount(posts.owners, minlength=len(posts))),
        posts.terms,
        posts.links,
        posts.entities,
    )
    slots, cells = np.full(len(posts), -1, np.int32), np.zeros(len(posts.terms), np.int32)

    # The prior weighs half a word, too little to keep an id on its subject or to part two subjects
    # that start together. So the first draw is made beside a scaffold, which is then taken away.
    scaffold = before + _in_cells(_first_clusters(posts, size, random), floor)
    counts = vttm.empty_counts(prior + scaffold, tweet_prior + len(posts), len(posts.entity_names))
    vttm.sweep(tweets, slots, cells, counts, random)
    counts.words[:] -= scaffold
    counts.totals[:] -= scaffold.sum(axis=0)
    counts.tweets[:] -= len(posts)
    for _ in range(SWEEPS):
        check()
        vttm.sweep(tweets, slots, cells, counts, random)

    present = np.bincount(slots, minlength=size)
    words = np.rint(counts.words - prior)
    words[:, present == 0] = before[:, present == 0]
    alive = (np.arange(size) < old) | (present > 0)
    words, slots = words[:, alive], (np.cumsum(alive) - 1)[slots]
    ids, present = np.append(memory.ids, np.full(size - old, NEWBORN))[alive], present[alive]
    weights = present.astype(np.float32)
    wordings, is_other = word_viewpoints(posts, slots, words.sum(axis=2), weights)
    return Fit(slots, is_other, ids, weights, words, _topics(words, present > 0), wordings)


def word_distributions(counts: Floats) -> Floats:
    """The paper's φ, from counts with terms on the first axis."""
    smoothed: Floats = (counts + FLOOR) / (counts.sum(axis=0) + FLOOR * len(counts))
    return smoothed


def _first_clusters(posts: Posts, size: int, random: np.random.Generator) -> Floats:
    """[terms, size]: word counts for the slots that have no past, by k-means on TF-IDF."""
    owners, terms = posts.bags
    before = posts.carried.sum(axis=2)
    old = before.shape[1]
    if size == old:
        return np.zeros(before.shape)
    rarity = np.log1p(len(posts) / np.maximum(np.bincount(terms, minlength=len(before)), 1))
    vectors = random.standard_normal((len(before), PROJECTION)) * rarity[:, None]
    points = directions(weighted_sums(owners, terms, np.ones(len(terms)), vectors, len(posts)))
    old_terms, old_slots = np.nonzero(before)
    sums = weighted_sums(old_slots, old_terms, before[old_terms, old_slots], vectors, old)
    seeds = add_centres(points, directions(sums), size - old, random)
    slots = cluster(points, seeds, np.zeros(seeds.shape), ROUNDS)
    centres = centres_of(points, slots, np.zeros(seeds.shape))
    is_new = cosines(centres, seeds[:old]).max(axis=1, initial=0) < KNOWN
    is_new[:old] = False
    return np.where(is_new, tally(terms, slots[owners], (len(before), size)), 0)


def _in_cells(counts: Floats, floor: Floats) -> Floats:
    """Word counts [terms, k], spread over the topics and sentiments that each word may have."""
    return np.asarray(counts[:, :, None] * floor / floor.sum(axis=2)[:, None])


def _floor(posts: Posts) -> Floats:
    """[terms, 1, cells]. The lexicon is all that makes one label negative and another positive."""
    polarity = np.full(len(posts.stems), NEUTRAL)
    polarity[posts.terms] = word_polarity(posts.corpus.vocabulary)[posts.corpus.words[posts.tokens]]
    allowed = polarity[:, None] == np.tile(np.arange(vttm.SENTIMENTS), TOPICS)
    return (FLOOR * np.where(allowed, 1, LEXICON_DOUBT))[:, None]


def _topics(words: Floats, is_present: Bools) -> Topics:
    slots, terms = np.nonzero((words.any(axis=2) & is_present).T)
    return Topics(slots, terms, words[terms, slots].reshape(len(terms), TOPICS, vttm.SENTIMENTS))
