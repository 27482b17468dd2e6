"""Summaries beside their peers, each source scored with settings that were fitted without it.

python -m benchmarks.quality.summaries DATA_FOLDER [--ablations | --papers]
"""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.stats import ttest_rel
from sklearn.feature_extraction.text import TfidfVectorizer

import hubbub
from benchmarks.common import data_parser, hide_notes, print_table
from benchmarks.quality import summarizers
from benchmarks.quality.rouge import rouge, units
from benchmarks.quality.summarizers import Summarizer
from hubbub.results.call import call_on
from hubbub.tweets import entities
from hubbub.viewpoints.chain import Chain
from hubbub.viewpoints.sampling import walk
from hubbub_udfs.compiled import Floats
from hubbub_udfs.summaries.settings import Settings
from hubbub_udfs.summaries.summary import USUAL_WORDS
from hubbub_udfs.summaries.terms import lengths
from hubbub_udfs.text.corpus import analyse
from hubbub_udfs.viewpoints.day import Day
from training import merit

LEAST_TWEETS_A_DAY = 50
# A stream that shares this many texts with another is left out of fitting along with it.
SHARED_TEXTS = 20
POWERS = ("saliency_power", "merit_power")
GRID = [dict(zip(POWERS, each, strict=True)) for each in product((0.5, 1), (1, 2, 3))]
ROUGES, DAILY = ("ROUGE-1", "ROUGE-2"), ("coverage", "usefulness", "redundancy")


class Stream:
    """Tweets, and their days under each viewpoint model."""

    table: str
    """The streams of one table are reported together."""
    metrics: Sequence[str]

    def __init__(self, table: str, source: str, tweets: pa.Table) -> None:
        self.table, self.source, self.tweets = table, source, tweets
        self.texts = set(tweets["text"].to_pylist())
        self._days: dict[str, list[tuple[datetime, Day]]] = {}

    def days(self, method: str) -> list[tuple[datetime, Day]]:
        if method not in self._days:
            with hubbub.connect() as con:
                con.from_arrow(self.tweets).create("tweets")
                with call_on(con) as call:
                    everything = entities.look_up(call.sql, "*")
                    chain = Chain(call, "", everything, "all", "day", {"method": method})
                    days = [(link.period.start, link.day) for link in walk(chain) if link.day]
            self._days[method] = days
        return self._days[method]

    def measure(self, summarizer: Summarizer) -> Floats:
        """Shape (cases, metrics)."""
        raise NotImplementedError


class Collection(Stream):
    """Posts as one day, with people's summaries of them. It is one case."""

    metrics = ROUGES

    def __init__(self, table: str, stored: Mapping[str, Any]) -> None:
        count = len(stored["posts"])
        columns = {"id": range(count), "created_at": [datetime(2017, 1, 1)] * count}
        source = stored.get("source", f"posts in {stored['lang']}")
        super().__init__(table, source, pa.table(columns | {"text": stored["posts"]}))
        self._references = [
            (int(lengths(analyse(pa.array(texts))).sum()), texts) for texts in stored["references"]
        ]

    def measure(self, summarizer: Summarizer) -> Floats:
        """Against each reference, at that reference's length."""
        days = self.days(summarizer.method)
        scores = [
            rouge(texts, reference)
            for words, reference in self._references
            for _, texts in summarizer.stream(days, words)
        ]
        return np.asarray(np.mean(scores, axis=0, keepdims=True))


class LabelledStream(Stream):
    """Each day that has enough labelled tweets is a case."""

    metrics = DAILY

    def measure(self, summarizer: Summarizer) -> Floats:
        labels = np.array(self.tweets["label"].fill_null("").to_pylist())
        is_useful = self.tweets["is_useful"].to_numpy()
        days = self.days(summarizer.method)
        earlier: list[int] = []
        measured = []
        for (_, day), (chosen, _) in zip(days, summarizer.stream(days, USUAL_WORDS), strict=True):
            rows = np.array([self._row_of[each] for each in day.tweets["id"].to_pylist()], int)
            shown, labelled = rows[chosen], labels[rows][labels[rows] != ""]
            if len(rows) >= LEAST_TWEETS_A_DAY and len(labelled):
                highest = (self._vectors[shown] @ self._vectors[earlier].T).toarray()
                redundancy = highest.max(axis=1).mean() if earlier else np.nan
                coverage = np.isin(labelled, labels[shown]).mean()
                measured.append((coverage, is_useful[shown].mean(), redundancy))
            earlier.extend(shown)
        return np.reshape(measured, (-1, len(DAILY)))

    @cached_property
    def _row_of(self) -> dict[str, int]:
        return {str(each): row for row, each in enumerate(self.tweets["id"].to_pylist())}

    @cached_property
    def _vectors(self) -> Any:
        return TfidfVectorizer(analyzer=list).fit_transform(units(self.tweets["text"].to_pylist()))


Method = Callable[[Stream], Summarizer]
Scores = dict[Stream, Floats]


def read_streams(folder: Path) -> Iterator[Stream]:
    for name in ("summaries.json", "summaries_more.json"):
        for stored in json.loads((folder / "labels" / name).read_text(encoding="utf-8")):
            yield Collection(name, stored)
    for source, query in merit.LABELLED.items():
        for tweets in merit.streams(folder, query):
            yield LabelledStream(source, source, tweets)


class Fitting:
    """Hubbub's settings for each stream: weights without it, and powers without its source."""

    def __init__(self, streams: Sequence[Stream]) -> None:
        self._streams = streams
        self._examples = {
            each: merit.examples(each.source, each.tweets)
            for each in streams
            if isinstance(each, LabelledStream)
        }
        self._weights: dict[object, dict[str, float]] = {}

    def weights(
        self, stream: Stream, without: str = "", is_apart: bool = False
    ) -> dict[str, float]:
        """Fitted `without` a feature. If `is_apart`, all of the stream's source is left out."""
        shared = [each for each in self._examples if len(each.texts & stream.texts) >= SHARED_TEXTS]
        sources = {each.source for each in shared if is_apart}
        kept = tuple(e for e in self._examples if e not in shared and e.source not in sources)
        if (kept, without) not in self._weights:
            self._weights[kept, without] = merit.fit([self._examples[e] for e in kept], [without])
        return self._weights[kept, without]

    def method(self, powers: Callable[[Stream], Mapping[str, Any]], **fitted: Any) -> Method:
        def summarizer(stream: Stream) -> Summarizer:
            settings = Settings(weights=self.weights(stream, **fitted))
            return summarizers.hubbub(replace(settings, **powers(stream)))

        return summarizer

    def choose_powers(self) -> dict[str, Mapping[str, float]]:
        """For each source, the grid's best on the others; under 'all', its best on all."""
        sources = list(dict.fromkeys(stream.source for stream in self._streams))
        worth = np.zeros((len(GRID), len(sources)))
        for row, powers in enumerate(GRID):
            scores = measure(self._streams, self.method(_always(powers)))
            for column, source in enumerate(sources):
                own = [stream for stream in self._streams if stream.source == source]
                signs = [-1 if metric == "redundancy" else 1 for metric in own[0].metrics]
                worth[row, column] = np.mean(signs * np.log(np.nanmean(_cases(scores, own), 0)))
        others = {"all": worth.sum(axis=1)}
        others |= dict(zip(sources, others["all"] - worth.T, strict=True))
        return {source: GRID[each.argmax()] for source, each in others.items()}

    def ablations(self) -> dict[str, Method]:
        """Of the shipped settings."""
        changes: dict[str, Mapping[str, float]] = {
            f"{power} 0": {power: 0} for power in (*POWERS, "unlikeness_power")
        }
        changes |= {f"no {cut}": {cut: 2} for cut in ("same_words", "same_meaning")}
        changes |= {"same_meaning 0.5": {"same_meaning": 0.5}, "any filler": {"least_filler": 0}}
        shipped, features = (
            _always({}),
            [name for name in Settings().weights if name != "intercept"],
        )
        return {
            "Hubbub": self.method(shipped),
            **{name: self.method(_always(change)) for name, change in changes.items()},
            **{f"no {name}": self.method(shipped, without=name) for name in features},
            "weights from the other source alone": self.method(shipped, is_apart=True),
        }


def measure(streams: Sequence[Stream], method: Method) -> Scores:
    return {stream: stream.measure(method(stream)) for stream in streams}


def show(streams: Sequence[Stream], methods: Mapping[str, Method]) -> None:
    """Means, and the paired t-test against the first row: for each table, and for its sources."""
    scores = {name: measure(streams, method) for name, method in methods.items()}
    for title in dict.fromkeys(name for each in streams for name in (each.table, each.source)):
        own = [stream for stream in streams if title in (stream.table, stream.source)]
        first, *others = cases = [_cases(each, own) for each in scores.values()]
        rows = [[f"{mean:.3f}" for mean in np.nanmean(each, axis=0)] for each in cases]
        for row, other in zip(rows[1:], others if len(first) > 1 else (), strict=False):
            chances = ttest_rel(first, other, nan_policy="omit").pvalue
            row[:] = [f"{cell} (p = {p:.3f})" for cell, p in zip(row, chances, strict=True)]
        named = ([name, *row] for name, row in zip(scores, rows, strict=True))
        print_table([f"{title} ({len(first)})", *own[0].metrics], named)


def _cases(scores: Scores, streams: Sequence[Stream]) -> Floats:
    return np.concatenate([scores[stream] for stream in streams])


def _always(value: Any) -> Callable[[Stream], Any]:
    return lambda _stream: value


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--ablations", action="store_true", help="take out each part in turn")
    parser.add_argument("--papers", action="store_true", help="Ren et al.'s methods and baselines")
    arguments = parser.parse_args()
    hide_notes()
    streams = list(read_streams(arguments.data))
    if arguments.papers:
        show(streams, {name: _always(each) for name, each in summarizers.PAPERS.items()})
    elif arguments.ablations:
        show(streams, Fitting(streams).ablations())
    else:
        fitting = Fitting(streams)
        powers = fitting.choose_powers()
        print_table(
            ["left out", *POWERS], ([name, *each.values()] for name, each in powers.items())
        )
        peers = {name: _always(each) for name, each in summarizers.PEERS.items()}
        show(streams, {"Hubbub": fitting.method(lambda each: powers[each.source]), **peers})


if __name__ == "__main__":
    main()
