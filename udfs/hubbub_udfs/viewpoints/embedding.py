"""Tweets and remembered viewpoints as directions in one space, fitted afresh for each period."""

from typing import NamedTuple

import numpy as np

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.meaning.algebra import lengths, unit_rows, weighted_sums
from hubbub_udfs.meaning.shipped import word_vectors
from hubbub_udfs.viewpoints.posts import Posts
from hubbub_udfs.viewpoints.spherical import directions

LEAST_FREQUENCY = 1e-5  # no word counts as rarer than this in general text, or names would rule
LEAST_KEYNESS = 0.1
CONTEXT = 2.0  # how far a word moves towards the tweets it occurs in
CONTEXT_PRIOR = 10.0  # uses before its context counts in half
CONTEXT_ROUNDS = 2  # the second lets a word meet those that only share its company
LEAST_COMPANY = 0.05


class Embedding(NamedTuple):
    points: Ints  # int16[n, d], the tweets' directions
    anchors: Floats  # float32[k, d], the sum of each viewpoint's remembered tweets


def embed(posts: Posts, carried: Floats, carried_tweets: Floats) -> Embedding:
    """Sum each tweet's word vectors; `carried` is float[terms, k], the remembered word counts.

    A word weighs more the more this stream uses it beyond general text. Its vector is then moved
    towards the company it keeps here, so that 'hold' comes to mean a telephone queue. And
    the more that company is of one kind, the more the word weighs.
    """
    owners, terms = posts.bags
    uses = np.bincount(terms, minlength=len(carried)) + carried.sum(axis=1)
    total = len(posts) + carried_tweets.sum()
    vectors = word_vectors(posts.stems, posts.words)
    weights = word_weights(uses, posts.frequency, total) * lengths(vectors)
    vectors = unit_rows(vectors)
    has_words = np.bincount(owners, minlength=len(posts))[:, None] > 0
    old_terms, old_slots = np.divmod(np.flatnonzero(carried > 0), carried.shape[1] or 1)
    old_counts = carried[old_terms, old_slots]

    def place(vectors: Floats, weights: Floats) -> tuple[Floats, Floats]:
        """Each tweet's unit vector and each viewpoint's mean one, both less the overall mean."""
        tweets = unit_rows(weighted_sums(owners, terms, weights[terms], vectors, len(posts)))
        # The remembered tweets are gone, so a typical tweet's length stands in for theirs.
        squares = np.einsum("ij,ij->i", vectors, vectors)
        length = np.sqrt((uses * weights**2 * squares).sum() / total) + 1e-9
        shares = old_counts * weights[old_terms] / (length * carried_tweets[old_slots])
        means = weighted_sums(old_slots, old_terms, shares, vectors, len(carried_tweets))
        means /= np.maximum(lengths(means), 1)[:, None]
        centre = (tweets.sum(axis=0) + (means * carried_tweets[:, None]).sum(axis=0)) / (total + 1)
        np.subtract(tweets, centre.astype(np.float32), out=tweets, where=has_words)
        return tweets, means - centre

    uses_of = np.append(terms, old_terms), np.append(owners, len(posts) + old_slots)
    shares = np.append(np.ones(len(terms)), old_counts) / (uses + CONTEXT_PRIOR)[uses_of[0]]
    tweets, means = place(vectors, weights)
    for _ in range(CONTEXT_ROUNDS):
        company = weighted_sums(*uses_of, shares, np.concatenate([tweets, means]), len(uses))
        company -= np.einsum("ij,ij->i", company, vectors)[:, None] * vectors
        focus = np.sqrt(lengths(company) + LEAST_COMPANY)
        company *= CONTEXT
        tweets, means = place(np.add(company, vectors, out=company), weights * focus)
    return Embedding(directions(tweets), means * carried_tweets[:, None])


def word_weights(uses: Floats, frequency: Floats, tweets: float) -> Floats:
    """Keyness against general text × log uses × inverse document frequency."""
    keyness = np.log(uses / max(uses.sum(), 1) / np.maximum(frequency, LEAST_FREQUENCY))
    rarity = np.log1p(tweets / uses)
    weights: Floats = np.maximum(keyness, LEAST_KEYNESS) * np.log1p(uses) * rarity
    return weights
