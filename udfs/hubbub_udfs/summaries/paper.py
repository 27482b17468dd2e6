"""Summaries as published: Ren et al., eqs. 7-11 and Algorithm 1."""

from collections import Counter
from collections.abc import Callable
from datetime import timedelta
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.summaries import terms
from hubbub_udfs.summaries.coranking import Graph, corank
from hubbub_udfs.summaries.shown import analysed
from hubbub_udfs.summaries.summary import Pick, Shortfall, Summary, Task
from hubbub_udfs.text.corpus import Corpus

# Algorithm 1's T, for which the paper gives no value.
THRESHOLD = 0.95
# How far down a viewpoint's list a summary of 200 words or fewer looks.
DEPTH = 100

Saliency = Callable[[Floats, Floats], Floats]
"""A tweet's score from its novelty and coverage."""


def summarize(task: Task, saliency: Saliency = np.add) -> Summary:
    draft, allowances = _Draft(task, saliency), task.allowances()
    if len(allowances) > 1:
        draft.fill(allowances)
    draft.fill(dict.fromkeys(allowances, task.words))
    return Summary(draft.picks, {lang: why for lang in allowances if (why := draft.lacks(lang))})


class TopicSpace:
    """Φ, a tweet's mean word probability under each topic and sentiment (eqs. 7-8).

    Two entities are alike when they are the same one. Each entity has its own dimensions, which
    makes that factor of eq. 7 part of the inner product.
    """

    def __init__(self, task: Task) -> None:
        self._task, self._day = task, task.day
        self._old = analysed(task.history, task.names)
        self._old_entities = np.array([shown.entity for shown in task.history], np.uint64)
        self._entities = np.unique(np.append(task.day.entities, self._old_entities))

    def graph(self, viewpoint: int, rows: Ints) -> Graph:
        day, now = self._day, self._task.start
        old_rows = np.flatnonzero(self._old.lang == day.corpus.lang[rows[0]])
        new = self._profiles(day.corpus.take(rows), viewpoint)
        old = self._profiles(self._old.take(old_rows), viewpoint)
        drifts = [
            (now - shown.start)
            / timedelta(days=1)
            * abs(day.shares[viewpoint] - shown.shares.get(viewpoint, 0.0))
            for shown in self._task.history
        ]
        profiles = np.concatenate([new, old])
        relevance = np.linalg.norm(profiles, axis=1)
        entities = np.append(day.entities[rows], self._old_entities[old_rows])
        vectors = self._by_entity(profiles, entities)
        return Graph(
            vectors,
            terms.products(vectors, len(new)),
            _relative_distances(new, old) * np.array(drifts)[old_rows],
            relevance / max(relevance.sum(), np.finfo(float).tiny) / len(relevance),
            np.repeat([0, 1], [len(new), len(old)]),
            by_votes=False,
        )

    def vectors(self, viewpoint: int, rows: Ints) -> csr_array:
        """Unit vectors whose inner products say how alike tweets are, given the viewpoint."""
        profiles = self._profiles(self._day.corpus.take(rows), viewpoint)
        return self._by_entity(profiles, self._day.entities[rows])

    def _profiles(self, corpus: Corpus, viewpoint: int) -> Floats:
        return self._day.profiles(corpus, viewpoint).astype(np.float64)

    def _by_entity(self, profiles: Floats, entities: Ints) -> csr_array:
        tweets, width = profiles.shape
        keys = np.searchsorted(self._entities, entities)[:, None] * width + np.arange(width)
        return terms.unit_vectors(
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


class _Ranking(NamedTuple):
    """The head of the list R_v."""

    rows: Ints
    novelty: Floats
    coverage: Floats
    vectors: csr_array


class _Draft:
    """A summary in the making. A viewpoint is ranked when its first turn comes."""

    def __init__(self, task: Task, saliency: Saliency) -> None:
        self.picks: list[Pick] = []
        self._task, self._saliency, self._space = task, saliency, TopicSpace(task)
        day = task.day
        self._lengths = terms.lengths(day.corpus)
        self._has_content = day.corpus.count(terms.is_content(day.corpus)) > 0
        ids, firsts = np.unique(day.viewpoints[self._has_content], return_index=True)
        langs = day.corpus.lang[self._has_content][firsts]
        self._lang_of = dict(zip(ids.tolist(), langs.tolist(), strict=True))
        # Aligned viewpoints are one: it has all their shares, and they share its turns.
        self._merged = day.subjects
        self._shares = dict.fromkeys(day.shares, 0.0)
        for viewpoint in self._lang_of:
            readable = self._has_content[day.viewpoints == viewpoint].mean()
            self._shares[self._merged[viewpoint]] += day.shares[viewpoint] * readable**2
        self._turns: Counter[int] = Counter()
        self._used: Counter[int] = Counter()
        self._rankings: dict[int, _Ranking] = {}

    def fill(self, allowances: dict[int, int]) -> None:
        """Give viewpoints turns until none has a tweet that fits its language's allowance."""

        def claim(viewpoint: int) -> tuple[int, float, float]:
            """In rounds, the larger first. Of a pair, the side with more room left speaks."""
            merged, lang = self._merged[viewpoint], self._lang_of[viewpoint]
            spent = self._used[lang] / max(1, allowances[lang])
            return -self._turns[merged], self._shares[merged], -spent

        waiting = [viewpoint for viewpoint, lang in self._lang_of.items() if lang in allowances]
        while waiting:
            self._task.check_cancelled()
            viewpoint = max(waiting, key=claim)
            lang = self._lang_of[viewpoint]
            room = min(allowances[lang] - self._used[lang], self._task.words - self._used.total())
            if pick := self._best(viewpoint, room):
                self.picks.append(pick)
                self._used[lang] += pick.words
                self._turns[self._merged[viewpoint]] += 1
            else:
                waiting.remove(viewpoint)

    def lacks(self, lang: int) -> Shortfall | None:
        if self._used[lang]:
            return None
        lengths = self._lengths[self._has_content & (self._task.day.corpus.lang == lang)]
        if not len(lengths):
            return Shortfall.ONLY_SPAM
        is_long = lengths.max() > self._task.words - self._used.total()
        return Shortfall.NO_ROOM if is_long else Shortfall.ONLY_REPEATS

    def _best(self, viewpoint: int, room: int) -> Pick | None:
        """The best tweet of at most `room` words that repeats nothing in this summary."""
        if viewpoint not in self._rankings:
            members = np.flatnonzero(self._task.day.viewpoints == viewpoint)
            if not (self._has_content[members] & (self._lengths[members] <= room)).any():
                return None
            self._rankings[viewpoint] = self._rank(viewpoint, members)
        rows, novelty, coverage, vectors = self._rankings[viewpoint]
        is_open = self._lengths[rows] <= room
        if self.picks and is_open.any():
            chosen = np.array([pick.row for pick in self.picks])
            similarity = vectors @ self._space.vectors(viewpoint, chosen).toarray().T
            is_open &= (similarity.max(axis=1) < THRESHOLD) & ~np.isin(rows, chosen)
        if not is_open.any():
            return None
        at = is_open.argmax()
        row = int(rows[at])
        return Pick(row, int(self._lengths[row]), float(novelty[at]), float(coverage[at]))

    def _rank(self, viewpoint: int, rows: Ints) -> _Ranking:
        graph, words = self._space.graph(viewpoint, rows), self._task.words
        novelty, coverage = corank(graph)
        order = np.argsort(-self._saliency(novelty, coverage), kind="stable")
        is_eligible = self._has_content[rows] & (self._lengths[rows] <= words)
        head = order[is_eligible[order]][: max(DEPTH, words // 2)]
        return _Ranking(rows[head], novelty[head], coverage[head], graph.vectors[head])
