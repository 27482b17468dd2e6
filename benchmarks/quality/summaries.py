"""Summaries beside the paper's ablations and baselines: by ROUGE, and on labelled daily streams.

python -m benchmarks.quality.summaries DATA_FOLDER [--tuning]

The streams are those set aside before tuning; `--tuning` gives the others.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.stats import ttest_rel
from sklearn.feature_extraction.text import TfidfVectorizer

import hubbub
from benchmarks.common import hide_notes, print_table
from benchmarks.quality.rouge import rouge, units
from benchmarks.quality.summarizers import SUMMARIZERS, Summarizer
from hubbub.results.call import call_on
from hubbub.viewpoints.chain import Chain
from hubbub.viewpoints.sampling import walk
from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.summaries.terms import lengths
from hubbub_udfs.text.corpus import analyse
from hubbub_udfs.viewpoints.day import Day

SEEDS = range(5)
WORDS = 200
LEAST_TWEETS_A_DAY = 50

# Each gives id, created_at, text, author, stream, label, is_useful and is_tuning.
LABELLED = {
    "airlines": """
        SELECT id, created_at, text, author, airline AS stream,
            nullif(reason, 'Can''t Tell') AS label, label IS NOT NULL AS is_useful,
            airline IN ('United', 'US Airways', 'American') AS is_tuning
        FROM read_parquet($posts || '/airlines.parquet')""",
    "crises": """
        SELECT id, created_at, text, NULL::VARCHAR AS author, event AS stream,
            if(info_type LIKE 'Not %', NULL, info_type) AS label,
            informativeness = 'Related and informative' AS is_useful, event < '2013_C' AS is_tuning
        FROM read_parquet($posts || '/crises_typed.parquet')""",
}

Scores = dict[str, Floats]
"""For each summariser, an array of shape (seeds, cases, metrics)."""


class Stream:
    """Tweets, and their days under each viewpoint model and seed."""

    def __init__(self, tweets: pa.Table) -> None:
        self.tweets = tweets
        self._days: dict[tuple[str, int], list[tuple[date, Day]]] = {}

    def days(self, method: str = "default", seed: int = 0) -> list[tuple[date, Day]]:
        if (method, seed) not in self._days:
            with hubbub.connect() as con:
                con.from_arrow(self.tweets).create("tweets")
                with call_on(con) as call:
                    chain = Chain(call, "", "*", "all", "day", {"method": method, "seed": seed})
                    days = [(link.period.first_day, link.day) for link in walk(chain) if link.day]
            self._days[method, seed] = days
        return self._days[method, seed]

    def picks(self, summarizer: Summarizer, words: int) -> Iterator[list[Ints]]:
        """For each seed, each day's rows."""
        for seed in SEEDS if summarizer.is_seeded else [0]:
            yield list(summarizer.stream(self.days(summarizer.method, seed), words, seed))


@dataclass
class LabelledStream:
    stream: Stream

    def measure(self, picks: list[Ints]) -> list[tuple[float, float, float]]:
        """Coverage, usefulness and redundancy on each day that has enough labelled tweets."""
        labels = np.array(self.stream.tweets["label"].fill_null("").to_pylist())
        is_useful = self.stream.tweets["is_useful"].to_numpy()
        earlier: list[int] = []
        measured = []
        for rows, chosen in zip(self._rows, picks, strict=True):
            shown = rows[chosen]
            labelled = labels[rows][labels[rows] != ""]
            if len(rows) >= LEAST_TWEETS_A_DAY and len(labelled):
                highest = (self._vectors[shown] @ self._vectors[earlier].T).toarray()
                redundancy = highest.max(axis=1).mean() if earlier else np.nan
                coverage = np.isin(labelled, labels[shown]).mean()
                measured.append((coverage, is_useful[shown].mean(), redundancy))
            earlier.extend(shown)
        return measured

    @cached_property
    def _rows(self) -> list[Ints]:
        ids = self.stream.tweets["id"].cast(pa.string()).to_pylist()
        row_of = {tweet_id: row for row, tweet_id in enumerate(ids)}
        return [
            np.array([row_of[tweet_id] for tweet_id in day.tweets["id"].to_pylist()])
            for _, day in self.stream.days()
        ]

    @cached_property
    def _vectors(self) -> Any:
        texts = self.stream.tweets["text"].to_pylist()
        return TfidfVectorizer(analyzer=list).fit_transform(units(texts))


def collections(folder: Path) -> Iterator[tuple[str, Stream, list[list[str]]]]:
    """Each collection as one day, with people's summaries of it."""
    for each in json.loads((folder / "labels" / "summaries.json").read_text(encoding="utf-8")):
        count = len(each["posts"])
        columns = {"id": range(count), "created_at": [datetime(2017, 1, 1)] * count}
        yield each["name"], Stream(pa.table(columns | {"text": each["posts"]})), each["references"]


def labelled_streams(folder: Path, name: str, tuning: bool) -> list[LabelledStream]:
    with duckdb.connect() as con:
        posts = con.sql(LABELLED[name], params={"posts": str(folder / "posts")}).to_arrow_table()
    posts = posts.filter(pc.field("is_tuning") == tuning)
    streams = sorted(set(posts["stream"].to_pylist()))
    return [LabelledStream(Stream(posts.filter(pc.field("stream") == each))) for each in streams]


def rouge_scores(stream: Stream, references: list[list[str]], summarizer: Summarizer) -> Floats:
    """Against each reference, at that reference's length."""
    texts = stream.days()[0][1].tweets["text"]
    scores = []
    for reference in references:
        words = int(lengths(analyse(pa.array(reference))).sum())
        summaries = (texts.take(rows).to_pylist() for (rows,) in stream.picks(summarizer, words))
        scores.append([rouge(summary, reference) for summary in summaries])
    return np.array(scores).swapaxes(0, 1)


def stream_scores(streams: Sequence[LabelledStream], summarizer: Summarizer) -> Floats:
    measured = [
        [each.measure(picks) for picks in each.stream.picks(summarizer, WORDS)] for each in streams
    ]
    return np.concatenate([np.reshape(part, (len(part), -1, 3)) for part in measured], axis=1)


def show(title: str, metrics: Sequence[str], scores: Scores, weights: Floats | None = None) -> None:
    """Means, their spread over seeds, and the paired t-test against the first row."""
    first = next(iter(scores.values()))
    rows = []
    for name, values in scores.items():
        means = np.ma.average(np.ma.masked_invalid(values), axis=1, weights=weights)
        cells = []
        for metric, by_seed in enumerate(means.T):
            cell = f"{by_seed.mean():.3f}" + f" ± {by_seed.std():.3f}" * (len(by_seed) > 1)
            if values is not first:
                cases = (each[..., metric].mean(axis=0) for each in (first, values))
                cell += f" (p = {ttest_rel(*cases, nan_policy='omit').pvalue:.2f})"
            cells.append(cell)
        rows.append([name, *cells])
    print_table([f"{title} ({first.shape[1]})", *metrics], rows)


def main(folder: Path, tuning: bool, summarizers: Mapping[str, Summarizer] = SUMMARIZERS) -> None:
    hide_notes()
    rouges = ("ROUGE-1", "ROUGE-2", "ROUGE-W")
    parts: dict[str, list[Floats]] = defaultdict(list)
    weights: list[float] = []
    for title, stream, references in collections(folder):
        scores = {name: rouge_scores(stream, references, s) for name, s in summarizers.items()}
        show(f"{title}: references", rouges, scores)
        weights += [1 / len(references)] * len(references)
        for name, values in scores.items():
            parts[name].append(values)
    joined = {name: np.concatenate(values, axis=1) for name, values in parts.items()}
    show("mean of the collections: references", rouges, joined, np.array(weights))
    for title in LABELLED:
        streams = labelled_streams(folder, title, tuning)
        scores = {name: stream_scores(streams, s) for name, s in summarizers.items()}
        show(f"{title}: days", ("coverage", "usefulness", "redundancy"), scores)


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--tuning" in sys.argv[2:])
