"""The two ways to compare a period's tweets with each other and with earlier summaries."""

from collections.abc import Sequence
from datetime import date
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.summaries.coranking import Graph
from hubbub_udfs.summaries.shown import Shown
from hubbub_udfs.summaries.terms import products, stem_sets, tf_idf, unit_vectors
from hubbub_udfs.text.corpus import Corpus
from hubbub_udfs.viewpoints.day import Day

# A viewpoint's latest shown tweets take part in its walk. All remembered ones count as repetition.
OLD_TWEETS = 20
# Readers forget: similarity to all but the last few summaries counts less, so that a lasting
# complaint may be heard again in other words, though never in the same ones.
FRESH_SUMMARIES = 7
FADED = 0.5


class Space(Protocol):
    """Rows are those of the period's `Day`."""

    def graph(self, viewpoint: int, rows: Ints, merits: Floats) -> Graph:
        """The walk over a viewpoint's tweets."""

    def vectors(self, viewpoint: int, rows: Ints) -> csr_array:
        """Unit vectors whose inner products say how alike tweets are, given the viewpoint."""

    def repetition(self, vectors: csr_array) -> Floats:
        """How far each of these repeats an earlier summary, from 0 to 1."""


class WordSpace:
    """TF-IDF vectors of content stems. Eq. 7's few topics leave the walk nothing to tell apart."""

    def __init__(self, day: Day, first_day: date, history: Sequence[Shown]) -> None:
        tweets = len(day.corpus)
        parts = [stem_sets(day.corpus), *(shown.stems for shown in history)]
        self._vectors = tf_idf(parts, np.flatnonzero(day.leaders == np.arange(tweets)))
        self._first_old, self._old_by_stem = tweets, self._vectors[tweets:].T.tocsr()
        self._old_viewpoints = _joined([shown.viewpoints for shown in history])
        self._vividness = np.ones(len(self._old_viewpoints))
        self._vividness[: sum(len(shown.corpus) for shown in history[:-FRESH_SUMMARIES])] = FADED

    def graph(self, viewpoint: int, rows: Ints, merits: Floats) -> Graph:
        shown = np.flatnonzero(self._old_viewpoints == viewpoint)[-OLD_TWEETS:]
        new, old = self._vectors[rows], self._vectors[self._first_old + shown]
        restart = np.append(merits / merits.sum(), np.ones(len(shown)) / max(1, len(shown)))
        return Graph(new, old, np.maximum(0, 1 - products(new, old)), restart, by_votes=True)

    def vectors(self, viewpoint: int, rows: Ints) -> csr_array:
        return self._vectors[rows]

    def repetition(self, vectors: csr_array) -> Floats:
        similarity = (vectors @ self._old_by_stem).toarray() * self._vividness
        return np.asarray(similarity.max(axis=1, initial=0.0))


class TopicSpace:
    """Φ, a tweet's mean word probability under each topic and sentiment (Ren et al., eqs. 7-8).

    Two entities are alike when they are the same one. Each entity has its own dimensions, which
    makes that factor of eq. 7 part of the inner product.
    """

    def __init__(self, day: Day, first_day: date, history: Sequence[Shown]) -> None:
        self._day = day
        self._history = history
        self._old = Corpus.concatenate([shown.corpus for shown in history])
        self._old_entities = _joined([shown.entities.view(np.int64) for shown in history])
        self._ages = [(first_day - shown.first_day).days for shown in history]
        self._entities = np.unique(np.append(day.entities.view(np.int64), self._old_entities))

    def graph(self, viewpoint: int, rows: Ints, merits: Floats) -> Graph:
        day = self._day
        old_rows = np.flatnonzero(self._old.lang == day.corpus.lang[rows[0]])
        new = self._profiles(day.corpus.take(rows), viewpoint)
        old = self._profiles(self._old.take(old_rows), viewpoint)
        drifts = [
            age * abs(day.shares[viewpoint] - shown.shares.get(viewpoint, 0.0))
            for age, shown in zip(self._ages, self._history, strict=True)
        ]
        drift = np.repeat(drifts, [len(shown.corpus) for shown in self._history])[old_rows]
        relevance = np.linalg.norm(np.concatenate([new, old]), axis=1)
        return Graph(
            self._by_entity(new, day.entities.view(np.int64)[rows]),
            self._by_entity(old, self._old_entities[old_rows]),
            _relative_distances(new, old) * drift,
            relevance / max(relevance.sum(), np.finfo(float).tiny) / len(relevance),
            by_votes=False,
        )

    def vectors(self, viewpoint: int, rows: Ints) -> csr_array:
        profiles = self._profiles(self._day.corpus.take(rows), viewpoint)
        return self._by_entity(profiles, self._day.entities.view(np.int64)[rows])

    def repetition(self, vectors: csr_array) -> Floats:
        """Algorithm 1 compares a tweet only with its own period's summary."""
        return np.zeros(vectors.shape[0])

    def _profiles(self, corpus: Corpus, viewpoint: int) -> Floats:
        return self._day.profiles(corpus, viewpoint).astype(np.float64)

    def _by_entity(self, profiles: Floats, entities: Ints) -> csr_array:
        tweets, width = profiles.shape
        keys = np.searchsorted(self._entities, entities)[:, None] * width + np.arange(width)
        return unit_vectors(
            np.full(tweets, width), keys.ravel(), profiles.ravel(), len(self._entities) * width
        )


def _relative_distances(new: Floats, old: Floats) -> Floats:
    """‖a − b‖ / (‖a‖·‖b‖) for each pair, and 0 for a tweet without words."""
    distances = np.zeros((len(new), len(old)))
    new_lengths = np.linalg.norm(new, axis=1)
    for column, profile in enumerate(old):
        lengths = new_lengths * np.linalg.norm(profile)
        differences = np.linalg.norm(new - profile, axis=1)
        np.divide(differences, lengths, out=distances[:, column], where=lengths > 0)
    return distances


def _joined(parts: list[Ints]) -> Ints:
    return np.concatenate([np.zeros(0, np.int64), *parts])
