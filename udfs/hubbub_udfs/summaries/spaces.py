"""The two ways to compare a period's tweets with each other and with earlier summaries."""

from collections.abc import Sequence
from datetime import date
from typing import Protocol

import numpy as np

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.summaries.coranking import Graph
from hubbub_udfs.summaries.shown import Shown
from hubbub_udfs.summaries.terms import Rarity, stem_sets
from hubbub_udfs.summaries.vectors import Vectors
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

    def vectors(self, viewpoint: int, rows: Ints) -> Vectors:
        """Unit vectors whose inner products say how alike tweets are, given the viewpoint."""

    def repetition(self, vectors: Vectors) -> Floats:
        """How far each of these repeats an earlier summary, from 0 to 1."""


class WordSpace:
    """TF-IDF vectors of content stems. Eq. 7's few topics leave the walk nothing to tell apart."""

    def __init__(self, day: Day, first_day: date, history: Sequence[Shown]) -> None:
        stems = stem_sets(day.corpus)
        rarity = Rarity.among(stems.take(np.flatnonzero(day.leaders == np.arange(len(stems)))))
        self._new = rarity.weigh(stems)
        self._old = rarity.weigh(Vectors.concatenate([shown.stems for shown in history]))
        self._old_viewpoints = _joined([shown.viewpoints for shown in history])
        self._vividness = np.ones(len(self._old))
        self._vividness[: sum(len(shown.corpus) for shown in history[:-FRESH_SUMMARIES])] = FADED

    def graph(self, viewpoint: int, rows: Ints, merits: Floats) -> Graph:
        new = self._new.take(rows)
        old = self._old.take(np.flatnonzero(self._old_viewpoints == viewpoint)[-OLD_TWEETS:])
        restart = np.concatenate([merits / merits.sum(), np.ones(len(old)) / max(1, len(old))])
        return Graph(new, old, np.maximum(0, 1 - new.products(old)), restart, by_votes=True)

    def vectors(self, viewpoint: int, rows: Ints) -> Vectors:
        return self._new.take(rows)

    def repetition(self, vectors: Vectors) -> Floats:
        similarity = vectors.products(self._old) * self._vividness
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

    def vectors(self, viewpoint: int, rows: Ints) -> Vectors:
        profiles = self._profiles(self._day.corpus.take(rows), viewpoint)
        return self._by_entity(profiles, self._day.entities.view(np.int64)[rows])

    def repetition(self, vectors: Vectors) -> Floats:
        """Algorithm 1 compares a tweet only with its own period's summary."""
        return np.zeros(len(vectors))

    def _profiles(self, corpus: Corpus, viewpoint: int) -> Floats:
        return self._day.profiles(corpus, viewpoint).astype(np.float64)

    def _by_entity(self, profiles: Floats, entities: Ints) -> Vectors:
        tweets, width = profiles.shape
        keys = np.searchsorted(self._entities, entities)[:, None] * width + np.arange(width)
        return Vectors.unit(np.full(tweets, width), keys.ravel(), profiles.ravel())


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
