"""Tweets and remembered viewpoints as directions in one space, fitted afresh for each period."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.lazy import lazy
from hubbub_udfs.meaning import Meaning
from hubbub_udfs.meaning.algebra import lengths, unit_rows
from hubbub_udfs.meaning.ridge import ridge
from hubbub_udfs.meaning.shipped import SHIPPED
from hubbub_udfs.text.corpus import Flag, Tag
from hubbub_udfs.viewpoints.fit import LEAST_TWEETS
from hubbub_udfs.viewpoints.posts import Posts
from hubbub_udfs.viewpoints.spherical import directions

CONTEXT = 2.0  # how far a word moves towards the tweets it occurs in
COMMON_NAME = 0.03  # a name in this share of the tweets keeps half of its own vector...
OWN_SUBJECT = 0.3  # ...and all of it, if the mean of its tweets is this long without it
LEAST_FREQUENCY = 1e-5  # no word counts as rarer than this in general text, or names would rule
LEAST_KEYNESS, LEAST_FOCUS = 0.5, 0.05
ENCODER_WEIGHT = 1.5
# A larger period learns the context from so many tweets, and keeps their main axes only.
SAMPLE = 16_000
AXES = 64
MOST_ABSENT = 500  # remembered terms; the rarer ones would double the work, and move no centre far


class Embedding(NamedTuple):
    points: Ints  # int16[n, d], the tweets' directions
    anchors: Floats  # float32[k, d], the sum of each viewpoint's remembered tweets
    vectors: Floats  # float32[terms, d'], the shipped ones of this period's terms


def embed(posts: Posts, carried: Floats, carried_tweets: Floats, meaning: Meaning) -> Embedding:
    """Sum each tweet's word vectors; `carried` is float[terms, k], the remembered word counts.

    Each vector is moved towards the company that its word keeps here, so that 'hold' comes to mean
    a telephone queue. A name that fills the stream counts only as far as its tweets are alike
    without it: the place of a disaster does, and one of the speakers in a debate does not. A word
    weighs more the more the stream uses it beyond general text, and the more alike its tweets are.
    """
    sample = np.arange(0, len(posts), math.ceil(len(posts) / SAMPLE))
    is_large = len(sample) < len(posts)
    function_words, function_vectors = SHIPPED.function_words(posts.corpus)
    terms, holds = _terms_that_count(posts, carried), posts.holds
    holds = csr_array((holds.data, holds.indices, holds.indptr), (len(posts), len(terms)))
    whole = _Stream(holds, function_words, csr_array(carried[terms].T), carried_tweets)
    stream = whole.take(sample) if is_large else whole
    words = [posts.words[term] for term in terms.tolist()]
    vectors = SHIPPED.of_words(posts.stems[terms], words, posts.language)
    kept = 1 / (1 + _name_shares(posts)[terms] / COMMON_NAME)

    function_sums = stream.function_words @ function_vectors
    scales = stream.keyness(posts.frequency[terms])
    tweets, means = stream.place(vectors, function_sums, kept * scales)
    company = stream.holds.T @ tweets
    company += stream.remembered.T @ means
    # Only the part of its mean company that is at right angles to a word moves it. Each pass over
    # these arrays is dear, so that part is worked out in their inner products.
    share, weights = 1 / (stream.uses + LEAST_TWEETS), np.maximum(lengths(vectors), 1e-9)
    along = share * np.einsum("ij,ij->i", company, vectors) / weights
    focus = np.sqrt(np.maximum((share * lengths(company)) ** 2 - along**2, 0))
    kept = np.clip((focus / OWN_SUBJECT) ** 2, kept, 1)
    scales *= stream.relative(np.sqrt(focus + LEAST_FOCUS))
    company *= (CONTEXT * weights * share)[:, None]
    moved = np.add(company, (kept - CONTEXT * along)[:, None] * vectors, out=company)
    if is_large:
        tweets, _ = stream.place(moved, function_sums, scales)
        # BLAS adds in an order that depends on the machine, which only doubles can hide.
        exact = tweets.astype(np.float64)
        axes = np.linalg.eigh(exact.T @ exact)[1][:, -AXES:]
        moved, others = ((each @ axes).astype(np.float32) for each in (moved, function_vectors))
        function_sums = function_words @ others
    tweets, means = whole.place(moved, function_sums, scales)

    if meaning is not SHIPPED:
        tweets, means = _beside(meaning.of_tweets(posts.corpus), tweets, means)
    return Embedding(directions(tweets), means * carried_tweets[:, None], vectors)


@dataclass(frozen=True)
class _Stream:
    """The words of a period's tweets, and of the remembered ones."""

    holds: csr_array  # [tweets, terms]
    function_words: csr_array
    remembered: csr_array  # [k, terms]
    remembered_tweets: Floats

    @lazy
    def uses(self) -> Floats:
        past, terms = self.remembered, self.holds.shape[1]
        now = np.bincount(self.holds.indices, minlength=terms)
        return (now + np.bincount(past.indices, past.data, terms)).astype(np.float32)

    def take(self, rows: Ints) -> "_Stream":
        share = np.float32(len(rows) / self.holds.shape[0])
        past = share * self.remembered, share * self.remembered_tweets
        return _Stream(self.holds[rows], self.function_words[rows], *past)

    def relative(self, weights: Floats) -> Floats:
        """Scaled so that the words in use keep their weight beside the function words."""
        mean = (self.uses * weights).sum() / max(self.uses.sum(), 1)
        return np.asarray(weights / (mean or 1), np.float32)

    def keyness(self, frequency: Floats) -> Floats:
        """Each term's weight, from its rate over that in general text, its rarity and its uses."""
        uses = np.maximum(self.uses, 1)
        lift = np.log(uses / uses.sum() / np.maximum(frequency, LEAST_FREQUENCY))
        rarity = np.log1p((self.holds.shape[0] + self.remembered_tweets.sum()) / uses)
        weights = np.maximum(lift, LEAST_KEYNESS) * rarity * np.sqrt(np.log1p(uses))
        return self.relative(np.sqrt(weights))

    def place(
        self, vectors: Floats, function_sums: Floats, scales: Floats
    ) -> tuple[Floats, Floats]:
        """Each tweet's unit vector and each viewpoint's mean one, both less the overall mean.

        `function_sums` are each tweet's function words, and `scales` multiply the `vectors`.
        """
        has_words = np.diff(self.holds.indptr) > 0
        tweets = _scaled(self.holds, scales) @ vectors
        tweets += function_sums
        tweets *= (has_words / np.maximum(lengths(tweets), 1e-9))[:, None]
        # The remembered tweets are gone, so a typical tweet's length stands in for theirs.
        counts, sums = self.remembered_tweets, _scaled(self.remembered, scales) @ vectors
        total = len(tweets) + counts.sum()
        typical = np.sqrt((self.uses * (scales * lengths(vectors)) ** 2).sum() / total)
        means = sums / (np.maximum(lengths(sums), typical * counts) + 1e-9)[:, None]
        centre = (tweets.sum(axis=0) + (means * counts[:, None]).sum(axis=0)) / (total + 1)
        tweets -= centre
        tweets[~has_words] = 0
        return tweets, means - centre


def _scaled(uses: csr_array, scales: Floats) -> csr_array:
    return csr_array((uses.data * scales[uses.indices], uses.indices, uses.indptr), uses.shape)


def _terms_that_count(posts: Posts, carried: Floats) -> Ints:
    """This period's, which come first, and the commonest of those that are only remembered."""
    used = posts.terms.max(initial=-1) + 1
    commonest = np.argsort(-carried[used:].sum(axis=1), kind="stable")[:MOST_ABSENT]
    return np.append(np.arange(used), used + commonest)


def _name_shares(posts: Posts) -> Floats:
    """For each term, the share of the tweets that write it as a name or a tag."""
    corpus = posts.corpus
    is_name = (corpus.tags == Tag.PROPN) | corpus.has(Flag.CAPITALISED | Flag.HASHTAG)
    is_name = is_name[posts.tokens]
    uses = np.bincount(posts.terms[is_name], minlength=len(posts.stems))
    return (uses / len(posts)).astype(np.float32)


def _beside(encoded: Floats, tweets: Floats, means: Floats) -> tuple[Floats, Floats]:
    """An encoder's vectors beside the sums of words. A viewpoint remembers only its words, which
    hold under any encoder, so this period's tweets show what those would be encoded as."""
    encoded = ENCODER_WEIGHT * unit_rows(encoded - encoded.mean(axis=0)) * lengths(tweets)[:, None]
    recalled = means @ ridge(tweets, encoded) if len(means) else encoded[:0]
    scale = np.float32((1 + ENCODER_WEIGHT**2) ** -0.5)
    return scale * np.hstack([tweets, encoded]), scale * np.hstack([means, recalled])
