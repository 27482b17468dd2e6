"""The summarisers that are compared: Hubbub's presets, the paper's ablations, and baselines."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
from sumy.summarizers.sum_basic import SumBasicSummarizer

from hubbub_udfs.compiled import Ints
from hubbub_udfs.summaries.candidates import Candidates, Grade, readable_tweets
from hubbub_udfs.summaries.presets import DEFAULT, PAPER, Preset
from hubbub_udfs.summaries.selection import summarize
from hubbub_udfs.summaries.shown import Shown
from hubbub_udfs.summaries.spaces import WordSpace
from hubbub_udfs.summaries.terms import lengths, stem_sets
from hubbub_udfs.text.corpus import Corpus
from hubbub_udfs.viewpoints.day import Day

LEXRANK_THRESHOLD = 0.1
LEXRANK_DAMPING = 0.85
LEXRANK_ITERATIONS = 50
# The cosine at which CoRUS and IUS call a tweet a repeat.
CUT_OFF = 0.4


class Task(NamedTuple):
    day: Day
    first_day: date
    history: Sequence[Shown]
    words: int
    seed: int


@dataclass(frozen=True)
class Summarizer:
    choose: Callable[[Task], list[int]]
    method: str = "default"
    """The viewpoint model whose periods it is given."""
    is_seeded: bool = True

    def stream(self, days: Iterable[tuple[date, Day]], words: int, seed: int) -> Iterator[Ints]:
        """The rows chosen in each period."""
        history: list[Shown] = []
        for first_day, day in days:
            rows = np.array(self.choose(Task(day, first_day, history, words, seed)), np.int64)
            picks = (day.corpus.take(rows), day.viewpoints[rows], day.entities[rows])
            history.append(Shown(first_day, *picks, day.shares))
            yield rows


def by_preset(preset: Preset, task: Task) -> list[int]:
    summary = summarize(preset, task.day, task.first_day, task.history, task.words)
    return [pick.row for pick in summary.picks]


def without_alignment(task: Task) -> list[int]:
    day = replace(task.day, state=replace(task.day.state, pairs=[]))
    return by_preset(PAPER, task._replace(day=day))


def corus(task: Task) -> list[int]:
    """Co-ranking over TF-IDF vectors with no viewpoints: each language is one graph."""

    def unfiltered(day: Day) -> Candidates:
        rows = _distinct(day)
        return Candidates(rows, np.full(len(rows), Grade.WHOLE), np.ones(len(rows)))

    langs = task.day.corpus.lang.astype(np.int64)
    day = replace(task.day, viewpoints=langs, state=replace(task.day.state, pairs=[]))
    history = [replace(old, viewpoints=old.corpus.lang.astype(np.int64)) for old in task.history]
    preset = replace(
        PAPER, candidates=unfiltered, space=WordSpace, thresholds=(CUT_OFF,), memory=DEFAULT.memory
    )
    return by_preset(preset, task._replace(day=day, history=history))


def ius(task: Task) -> list[int]:
    """Rank by cosine to the period's centroid, and issue only what is unlike earlier updates."""
    rows = _distinct(task.day)
    old = [stems for shown in task.history for stems in _stems(shown.corpus)]
    vectors = _tfidf([*_stems(task.day.corpus.take(rows)), *old])
    new = vectors[: len(rows)]
    similarity = (new @ vectors.T).toarray()
    issued = list(range(len(rows), vectors.shape[0]))
    for row in np.argsort(-similarity[:, : len(rows)].sum(axis=1), kind="stable"):
        if similarity[row, issued].max(initial=0) < CUT_OFF:
            issued.append(row)
    return _within_budget(task, rows[issued[len(old) :]])


def lexrank(task: Task) -> list[int]:
    """Erkan and Radev's thresholded graph, over the distinct tweets."""
    rows = _distinct(task.day)
    vectors = _tfidf(_stems(task.day.corpus.take(rows)))
    edges = (vectors @ vectors.T).toarray() > LEXRANK_THRESHOLD
    transitions = edges / np.maximum(1, edges.sum(axis=0))
    scores = np.ones(len(rows))
    for _ in range(LEXRANK_ITERATIONS):
        scores = 1 - LEXRANK_DAMPING + LEXRANK_DAMPING * transitions @ scores
    return _within_budget(task, rows[np.argsort(-scores, kind="stable")])


def sum_basic(task: Task) -> list[int]:
    """sumy's, over the distinct tweets' content stems."""
    rows = _distinct(task.day)
    stems = _stems(task.day.corpus.take(rows))

    class ByNumber:
        def to_words(self, number: str) -> list[str]:
            return stems[int(number)]

    ranked: list[int] = []

    def keep_order(sentences: list[Any]) -> list[Any]:
        ranked.extend(sentence.order for sentence in sentences)
        return []

    sentences = [Sentence(str(number), ByNumber()) for number in range(len(rows))]
    SumBasicSummarizer()(ObjectDocumentModel([Paragraph(sentences)]), keep_order)
    return _within_budget(task, rows[ranked])


def at_random(among: Callable[[Day], Ints], task: Task) -> list[int]:
    random = np.random.default_rng([task.seed, task.first_day.toordinal()])
    return _within_budget(task, random.permutation(among(task.day)))


def _distinct(day: Day) -> Ints:
    return np.unique(day.leaders)


def _readable(day: Day) -> Ints:
    candidates = readable_tweets(day)
    return np.compress(candidates.grades == Grade.WHOLE, candidates.rows)


def _stems(corpus: Corpus) -> list[list[str]]:
    sets = stem_sets(corpus)
    return [list(map(str, keys)) for keys in np.split(sets.hashes, np.cumsum(sets.counts))[:-1]]


def _tfidf(stems: list[list[str]]) -> Any:
    return TfidfVectorizer(analyzer=list).fit_transform(stems)


def _within_budget(task: Task, ranked: Ints) -> list[int]:
    chosen, room = [], task.words
    for row, words in zip(ranked.tolist(), lengths(task.day.corpus)[ranked], strict=True):
        if words <= room:
            chosen.append(row)
            room -= words
    return chosen


NOVELTY_ONLY = replace(PAPER, saliency=lambda novelty, coverage: novelty)
COVERAGE_ONLY = replace(PAPER, saliency=lambda novelty, coverage: coverage)

SUMMARIZERS = {
    "Hubbub": Summarizer(partial(by_preset, DEFAULT)),
    "TaMVS": Summarizer(partial(by_preset, PAPER), "paper"),
    "TaMVS-V": Summarizer(without_alignment, "paper"),
    "TaMVSN": Summarizer(partial(by_preset, NOVELTY_ONLY), "paper"),
    "TaMVSC": Summarizer(partial(by_preset, COVERAGE_ONLY), "paper"),
    "CoRUS": Summarizer(corus, is_seeded=False),
    "IUS": Summarizer(ius, is_seeded=False),
    "LexRank": Summarizer(lexrank, is_seeded=False),
    "SumBasic": Summarizer(sum_basic, is_seeded=False),
    "Random": Summarizer(partial(at_random, _distinct)),
    "Random, filtered": Summarizer(partial(at_random, _readable)),
}
