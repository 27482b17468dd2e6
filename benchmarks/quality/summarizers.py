"""The summarisers that are compared: Hubbub's presets, the paper's ablations, and baselines."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.special import pdtrc
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

from benchmarks.quality.rouge import units
from hubbub_udfs.compiled import Bools, Ints
from hubbub_udfs.summaries import default, paper
from hubbub_udfs.summaries.coranking import corank
from hubbub_udfs.summaries.presets import PRESETS
from hubbub_udfs.summaries.settings import Settings
from hubbub_udfs.summaries.shown import Shown, gists, latest
from hubbub_udfs.summaries.summary import Pick, Task
from hubbub_udfs.summaries.terms import content_stems, lengths, tf_idf
from hubbub_udfs.text.languages import BY_CODE
from hubbub_udfs.viewpoints.day import Day

LEXRANK_THRESHOLD = 0.1
LEXRANK_DAMPING = 0.85
LEXRANK_ITERATIONS = 50
# The cosine at which CoRUS and IUS call a tweet a repeat.
CUT_OFF = 0.4
STOP_STEMS = {*units([" ".join(ENGLISH_STOP_WORDS)])[0], "rt", "amp", "s", "t"}


@dataclass(frozen=True)
class Summarizer:
    choose: Callable[[Task], list[Pick]]
    method: str = "default"
    """The viewpoint model whose periods it is given."""

    def stream(
        self, days: Iterable[tuple[datetime, Day]], words: int
    ) -> Iterator[tuple[Ints, list[str]]]:
        """The rows chosen in each period, and their texts as shown."""
        history: list[Shown] = []
        for start, day in days:
            task = Task(day, start, latest(history, PRESETS[self.method].memory), words)
            picks = self.choose(task)
            shown = task.shown(picks)
            history += shown
            yield np.array([pick.row for pick in picks], np.int64), [each.text for each in shown]


def hubbub(settings: Settings) -> Summarizer:
    return Summarizer(lambda task: default.summarize(task, settings).picks)


def tamvs(saliency: paper.Saliency, task: Task) -> list[Pick]:
    return paper.summarize(task, saliency).picks


def without_alignment(task: Task) -> list[Pick]:
    day = replace(task.day, state=replace(task.day.state, pairs=[]))
    return tamvs(np.add, replace(task, day=day))


def corus(task: Task) -> list[Pick]:
    """Co-ranking over TF-IDF vectors with no viewpoints: each language is one graph."""
    rows = np.unique(task.day.leaders)
    langs = np.append(task.day.corpus.lang[rows], [BY_CODE[s.lang].number for s in task.history])
    graph = default.word_graph(_vectors(task, rows), langs, np.ones(len(rows)))
    return _unrepeated(task, rows, graph.vectors, np.add(*corank(graph)))


def ius(task: Task) -> list[Pick]:
    """Rank by cosine to the period's centroid, and issue only what is unlike earlier updates."""
    rows = np.unique(task.day.leaders)
    vectors = _vectors(task, rows)
    new = vectors[: len(rows)]
    return _unrepeated(task, rows, vectors, new @ new.sum(axis=0))


def lexrank(task: Task) -> list[Pick]:
    """Erkan and Radev's thresholded graph, over the distinct tweets."""
    rows = np.unique(task.day.leaders)
    vectors = _vectors(replace(task, history=[]), rows)
    edges = vectors @ vectors.T > LEXRANK_THRESHOLD
    scores, degrees = np.ones(len(rows)), np.maximum(1, edges.sum(axis=0))
    for _ in range(LEXRANK_ITERATIONS):
        scores = 1 - LEXRANK_DAMPING + LEXRANK_DAMPING * (edges @ (scores / degrees))
    return _within_budget(task, rows[np.argsort(-scores, kind="stable")])


def sum_basic(task: Task) -> list[Pick]:
    """The tweet whose content words are likeliest on average; their chances are then squared.

    It reads every copy, and Chinese as pairs of characters. Reading only distinct tweets, or only
    those with the likeliest word, scores lower.
    """
    counts = _counts(task.day, _content_terms)
    chances, sizes = counts.sum(axis=0) / counts.sum(), np.maximum(1, counts.sum(axis=1))

    def best(is_open: Bools) -> int:
        row = int(np.argmax(np.where(is_open, counts @ chances / sizes, -1)))
        chances[counts[[row]].indices] **= 2
        return row

    return _greedily(task, best)


def greedy_cover(task: Task) -> list[Pick]:
    """The tweet with the greatest Σ P(Poisson(λ) > uses so far) per word, over words and pairs."""
    counts, words = _counts(task.day, _words_and_pairs), lengths(task.day.corpus).clip(1)
    expected = counts.sum(axis=0) * task.words / words.sum()
    holds, uses, worth = counts.sign(), np.zeros(len(expected)), pdtrc(0, expected)

    def best(is_open: Bools) -> int:
        row = int(np.argmax(np.where(is_open, holds @ worth / words, -1)))
        terms = holds[[row]].indices
        uses[terms] += 1
        worth[terms] = pdtrc(uses[terms], expected[terms])
        return row

    return _greedily(task, best)


def at_random(task: Task) -> list[Pick]:
    random = np.random.default_rng([task.start.toordinal(), task.words])
    return _within_budget(task, random.permutation(np.unique(task.day.leaders)))


def _vectors(task: Task, rows: Ints) -> Any:
    """TF-IDF of the rows, and then of earlier summaries."""
    old = [gist.stems for gist in gists(task.history, task.names, task.meaning)]
    return tf_idf(content_stems(task.day.corpus.take(rows)), len(rows), old)


def _content_terms(stems: list[str]) -> list[Hashable]:
    pairs = [pair for pair in pairwise(stems) if not any(map(str.isascii, pair))]
    return [*(stem for stem in stems if stem.isascii() and stem not in STOP_STEMS), *pairs]


def _words_and_pairs(stems: list[str]) -> list[Hashable]:
    return [*stems, *pairwise(stems)]


@lru_cache(maxsize=1)
def _counts(day: Day, terms: Callable[[list[str]], list[Hashable]]) -> Any:
    texts = [[*map(str, terms(stems))] for stems in units(day.tweets["text"].to_pylist())]
    return csr_array(CountVectorizer(analyzer=list).fit_transform([*texts, [""]])[:-1], dtype=float)


def _greedily(task: Task, best: Callable[[Bools], int]) -> list[Pick]:
    words, room = lengths(task.day.corpus), task.words
    picks, is_open = [], np.ones(len(words), np.bool_)
    while (is_open := is_open & (words <= room)).any():
        row = best(is_open)
        picks.append(Pick(row, words[row], 1, 1))
        is_open[row], room = False, room - words[row]
    return picks


def _unrepeated(task: Task, rows: Ints, vectors: Any, scores: Any) -> list[Pick]:
    """By score. `vectors` are those of the rows, and then of earlier summaries."""
    new = vectors[: len(rows)]
    likeness = (new @ vectors[len(rows) :].T).toarray().max(axis=1, initial=0)
    words, room, picks = lengths(task.day.corpus)[rows], task.words, []
    for at in np.argsort(-scores, kind="stable"):
        if words[at] <= room and likeness[at] < CUT_OFF:
            picks.append(Pick(rows[at], words[at], 1, 1))
            room -= words[at]
            likeness = np.maximum(likeness, new @ new[[at]].toarray()[0])
    return picks


def _within_budget(task: Task, ranked: Ints) -> list[Pick]:
    picks, room = [], task.words
    for row, words in zip(ranked.tolist(), lengths(task.day.corpus)[ranked], strict=True):
        if words <= room:
            picks.append(Pick(row, words, 1, 1))
            room -= words
    return picks


PEERS = {
    "SumBasic": Summarizer(sum_basic),
    "greedy cover": Summarizer(greedy_cover),
    "LexRank": Summarizer(lexrank),
    "random": Summarizer(at_random),
}
PAPERS = {
    "TaMVS": Summarizer(partial(tamvs, np.add), "paper"),
    "TaMVS-V": Summarizer(without_alignment, "paper"),
    "TaMVSN": Summarizer(partial(tamvs, lambda novelty, coverage: novelty), "paper"),
    "TaMVSC": Summarizer(partial(tamvs, lambda novelty, coverage: coverage), "paper"),
    "CoRUS": Summarizer(corus),
    "IUS": Summarizer(ius),
    "LexRank": Summarizer(lexrank),
}
