"""The viewpoint tweets topic model (Ren et al., section 4.2), sampled a tweet at a time.

Eq. 1 holds a tweet's topics and sentiments fixed while it draws the viewpoint, and so hardly ever
moves. This sampler proposes all three together: the viewpoint with topics and sentiments summed
out, then those by eq. 2. The proposal ignores that a tweet's own words add to the counts as they
are drawn; a Metropolis-Hastings step corrects for that, so the chain keeps the exact posterior.

A word's cell is its topic and sentiment together: topic * 3 + sentiment.
"""

from typing import NamedTuple

import numpy as np

from hubbub_udfs.compiled import Bools, Floats, Ints, kernel, step
from hubbub_udfs.viewpoints.pooled import draw, rescale

SENTIMENTS = 3  # negative, neutral, positive
CHI = 0.5  # prior on a viewpoint's topics, section 5.4
DELTA = 0.5  # prior on its entities, section 5.4
ETA = 0.5  # prior on a topic's sentiments; the paper gives none


class WordSequences(NamedTuple):
    """Tweets as sequences of words."""

    offsets: Ints  # int64[n + 1] into rows and links
    rows: Ints  # int32: each word's row in Counts.words
    links: Ints  # int8: the paper's x. 1 keeps the last word's sentiment, -1 reverses it, 0 is free
    entities: Ints  # int32[n]


class Counts(NamedTuple):
    """The sampler's state: each count with its Dirichlet prior added, as float64."""

    words: Floats  # [rows, k, cells]
    totals: Floats  # [k, cells]
    topics: Floats  # [k, topics]
    sentiments: Floats  # [k, cells], of free words only
    tweets: Floats  # [k]
    entities: Floats  # [entities, k]
    entity_totals: Floats  # [k]


def empty_counts(word_prior: Floats, tweet_prior: Floats, entities: int) -> Counts:
    """The state before any tweet is counted. It takes over the two priors."""
    _, size, cells = word_prior.shape
    return Counts(
        word_prior,
        word_prior.sum(axis=0),
        np.full((size, cells // SENTIMENTS), CHI),
        np.full((size, cells), ETA),
        tweet_prior,
        np.full((entities, size), DELTA),
        np.full(size, entities * DELTA),
    )


def sweep(
    tweets: WordSequences,
    viewpoints: Ints,
    cells: Ints,
    counts: Counts,
    random: np.random.Generator,
) -> None:
    """Redraw each tweet's viewpoint and cells in place. A tweet with viewpoint -1 is new to
    `counts`, and takes the first draw."""
    longest = int(np.diff(tweets.offsets).max(initial=0))
    uniforms = random.random(2 * len(cells) + 2 * len(viewpoints))
    size, width = counts.totals.shape
    odds = np.empty(size), np.empty(SENTIMENTS), np.empty(width // SENTIMENTS)
    scratch = np.empty(longest, np.int32), np.empty((2, size, width)), *odds
    _sweep(tweets, uniforms, viewpoints, cells, counts, *scratch)


def draw_topics(
    tweets: WordSequences,
    viewpoints: Ints,
    words: Floats,
    row_viewpoints: Ints,
    has_topic: Bools,
    random: np.random.Generator,
) -> None:
    """Eq. 2 alone: draw each word's cell within its tweet's viewpoint, and add it to `words`.

    `words` is [rows, cells], and holds the prior. Each row belongs to one viewpoint, which uses
    only the topics that `has_topic`, [k, topics], allows it.
    """
    (size, topics), width = has_topic.shape, words.shape[1]
    totals = np.column_stack([np.bincount(row_viewpoints, column, size) for column in words.T])
    counts = empty_counts(np.zeros((0, size, width)), np.ones(size), entities=1)
    counts.totals[:] = totals
    counts.sentiments[:] += totals
    counts.topics[:] = has_topic * (CHI + totals.reshape(size, topics, SENTIMENTS).sum(axis=2))
    shape, (row_stride, cell_stride) = (len(words), size, width), words.strides
    spread = np.lib.stride_tricks.as_strided(words, shape, (row_stride, 0, cell_stride))
    cells = np.empty(np.diff(tweets.offsets).max(initial=0), np.int32)
    scratch = cells, np.empty((2, size, width)), np.empty(SENTIMENTS), np.empty(topics)
    uniforms = random.random(2 * len(tweets.rows))
    _draw_topics(tweets, uniforms, viewpoints, counts._replace(words=spread), *scratch)


@kernel
def _draw_topics(
    tweets: WordSequences,
    uniforms: Floats,
    viewpoints: Ints,
    counts: Counts,
    cells: Ints,
    factors: Floats,
    sentiment_odds: Floats,
    topic_odds: Floats,
) -> None:
    for tweet in range(len(viewpoints)):
        v, chance = viewpoints[tweet], uniforms[2 * tweets.offsets[tweet] :]
        _refresh(counts, v, factors)
        _draw_cells(tweets, tweet, v, counts, factors, chance, sentiment_odds, topic_odds, cells)
        _move(tweets, tweet, v, cells, 1.0, counts)


@step
def _topic_sum(values: Floats, topic: int) -> float:
    first = topic * SENTIMENTS
    return float(values[first] + values[first + 1] + values[first + 2])


@step
def _total(values: Floats) -> float:
    total = 0.0
    for index in range(len(values)):
        total += values[index]
    return total


@step
def _refresh(counts: Counts, v: int, factors: Floats) -> None:
    """Eq. 2 without its word count: factors[0] for a linked word, factors[1] for a free one."""
    words = _total(counts.topics[v])
    for cell in range(counts.totals.shape[1]):
        topic = cell // SENTIMENTS
        linked = counts.topics[v, topic] / (words * counts.totals[v, cell])
        share = counts.sentiments[v, cell] / _topic_sum(counts.sentiments[v], topic)
        factors[0, v, cell], factors[1, v, cell] = linked, linked * share


@step
def _move(
    tweets: WordSequences, tweet: int, v: int, cells: Ints, change: float, counts: Counts
) -> float:
    """Add a tweet's words to the counts, or take them out. Returns the log of their joint
    probability given all the other tweets."""
    start = tweets.offsets[tweet]
    taken = min(change, 0.0)
    log_probability = 0.0
    for token in range(start, tweets.offsets[tweet + 1]):
        row, cell = tweets.rows[token], cells[token - start]
        topic = cell // SENTIMENTS
        probability = (counts.words[row, v, cell] + taken) / (counts.totals[v, cell] + taken)
        probability *= (counts.topics[v, topic] + taken) / (_total(counts.topics[v]) + taken)
        if tweets.links[token] == 0:
            free = _topic_sum(counts.sentiments[v], topic)
            probability *= (counts.sentiments[v, cell] + taken) / (free + taken)
            counts.sentiments[v, cell] += change
        counts.words[row, v, cell] += change
        counts.totals[v, cell] += change
        counts.topics[v, topic] += change
        log_probability += np.log(probability)
    counts.tweets[v] += change
    counts.entities[tweets.entities[tweet], v] += change
    counts.entity_totals[v] += change
    return log_probability


@step
def _log_proposal(
    tweets: WordSequences, tweet: int, v: int, cells: Ints, counts: Counts, factors: Floats
) -> float:
    """The same probability, as the proposal reckons it."""
    start = tweets.offsets[tweet]
    log_probability = 0.0
    for token in range(start, tweets.offsets[tweet + 1]):
        cell, free = cells[token - start], 1 - abs(tweets.links[token])
        words = counts.words[tweets.rows[token], v, cell]
        log_probability += np.log(words * factors[free, v, cell])
    return log_probability


@step
def _chain_end(tweets: WordSequences, first: int, end: int) -> int:
    """A chain is a free word and the linked words after it. They share one sentiment draw."""
    last = first + 1
    while last < end and tweets.links[last] != 0:
        last += 1
    return last


@step
def _weigh_chain(
    tweets: WordSequences,
    first: int,
    last: int,
    v: int,
    counts: Counts,
    factors: Floats,
    odds: Floats,
) -> None:
    """The chain's probability for each sentiment of its first word, with topics summed out."""
    for opening in range(SENTIMENTS):
        sentiment, product = opening, 1.0
        for token in range(first, last):
            if tweets.links[token] < 0:
                sentiment = 2 - sentiment
            row, free, total = tweets.rows[token], 1 - abs(tweets.links[token]), 0.0
            for topic in range(counts.topics.shape[1]):
                cell = topic * SENTIMENTS + sentiment
                total += counts.words[row, v, cell] * factors[free, v, cell]
            product *= total
        odds[opening] = product


@kernel
def _sweep(
    tweets: WordSequences,
    uniforms: Floats,
    viewpoints: Ints,
    cells: Ints,
    counts: Counts,
    proposed: Ints,
    factors: Floats,
    odds: Floats,
    sentiment_odds: Floats,
    topic_odds: Floats,
) -> None:
    for v in range(len(odds)):
        _refresh(counts, v, factors)
    for tweet in range(len(viewpoints)):
        start, end = tweets.offsets[tweet], tweets.offsets[tweet + 1]
        own, chance = cells[start:end], uniforms[2 * (start + tweet) :]
        old, log_old_weight = viewpoints[tweet], -np.inf
        if old >= 0:
            log_old_weight = _move(tweets, tweet, old, own, -1.0, counts)
            _refresh(counts, old, factors)
            log_old_weight -= _log_proposal(tweets, tweet, old, own, counts, factors)
        _weigh_viewpoints(tweets, tweet, counts, factors, sentiment_odds, odds)
        new = draw(odds, chance[0])
        _draw_cells(
            tweets, tweet, new, counts, factors, chance[2:], sentiment_odds, topic_odds, proposed
        )
        log_weight = -_log_proposal(tweets, tweet, new, proposed, counts, factors)
        log_weight += _move(tweets, tweet, new, proposed, 1.0, counts)
        if np.log(chance[1]) < log_weight - log_old_weight:
            viewpoints[tweet] = new
            for index in range(end - start):
                own[index] = proposed[index]
        else:
            _move(tweets, tweet, new, proposed, -1.0, counts)
            _move(tweets, tweet, old, own, 1.0, counts)
        _refresh(counts, viewpoints[tweet], factors)


@step
def _weigh_viewpoints(
    tweets: WordSequences,
    tweet: int,
    counts: Counts,
    factors: Floats,
    chain_odds: Floats,
    odds: Floats,
) -> None:
    """Eq. 1, with topics and sentiments summed out."""
    for v in range(len(odds)):
        entity = counts.entities[tweets.entities[tweet], v] / counts.entity_totals[v]
        odds[v] = counts.tweets[v] * entity
    first, end = tweets.offsets[tweet], tweets.offsets[tweet + 1]
    while first < end:
        last = _chain_end(tweets, first, end)
        for v in range(len(odds)):
            _weigh_chain(tweets, first, last, v, counts, factors, chain_odds)
            odds[v] *= _total(chain_odds)
        rescale(odds)
        first = last


@step
def _draw_cells(
    tweets: WordSequences,
    tweet: int,
    v: int,
    counts: Counts,
    factors: Floats,
    uniforms: Floats,
    sentiment_odds: Floats,
    topic_odds: Floats,
    cells: Ints,
) -> None:
    """Eq. 2: each chain's sentiment, then each word's topic."""
    start, end = tweets.offsets[tweet], tweets.offsets[tweet + 1]
    sentiment = 0
    for token in range(start, end):
        index, link = token - start, tweets.links[token]
        if link == 0:
            last = _chain_end(tweets, token, end)
            _weigh_chain(tweets, token, last, v, counts, factors, sentiment_odds)
            sentiment = draw(sentiment_odds, uniforms[2 * index])
        elif link < 0:
            sentiment = 2 - sentiment
        for topic in range(len(topic_odds)):
            cell = topic * SENTIMENTS + sentiment
            words = counts.words[tweets.rows[token], v, cell]
            topic_odds[topic] = words * factors[1 - abs(link), v, cell]
        cells[index] = draw(topic_odds, uniforms[2 * index + 1]) * SENTIMENTS + sentiment
