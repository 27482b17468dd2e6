"""Writing a chain's periods to the result tables."""

from collections import defaultdict
from typing import Any

import pyarrow as pa

from hubbub.results.runs import Run
from hubbub.tweets.periods import Period
from hubbub_udfs.text import sentiment
from hubbub_udfs.viewpoints.day import Reading
from hubbub_udfs.viewpoints.discovery import Discovery

RESULTS = VIEWPOINTS, TOPICS, TWEETS, PAIRS = (
    "main.viewpoints",
    "main.viewpoint_topics",
    "main.tweet_viewpoints",
    "main.viewpoint_alignments",
)
LINKS = "hubbub_internal.viewpoint_links"
SUMMARY_TABLES = ("main.summaries", "hubbub_internal.summary_links")


class Writer:
    """Gathers the rows of several periods, since one insert costs as much as a small period."""

    def __init__(self, run: Run, viewpoints: int) -> None:
        self._run = run
        self._viewpoints = viewpoints
        self._rows: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
        self._tweets: list[pa.Table] = []

    def add(self, period: Period, reading: Reading, found: Discovery | None) -> None:
        labels = {"entity": self._run.entity.name, "run_id": self._run.id, **period.columns}
        counts = zip(("tweets_en", "tweets_zh", "tweets_left_out"), reading.counts, strict=True)
        link = {"viewpoints": self._viewpoints, "state": found and found.day.state.to_bytes()}
        self._rows[LINKS].append(labels | link | dict(counts))
        if found is None:
            return
        names = ("viewpoint_en", "viewpoint_zh", "similarity")
        pairs = [dict(zip(names, pair, strict=True)) for pair in found.day.pairs]
        listed = {VIEWPOINTS: found.viewpoints, TOPICS: found.topics, PAIRS: pairs}
        for table, rows in listed.items():
            self._rows[table] += (labels | row for row in rows)
        columns = {
            "tweet_id": reading.tweets["id"],
            "viewpoint_id": found.day.viewpoints,
            "created_at": reading.tweets["created_at"],
            "sentiment": pa.array(sentiment.LABELS).take(sentiment.labels(reading.sentiments)),
            **{name: pa.repeat(value, len(reading.tweets)) for name, value in labels.items()},
        }
        self._tweets.append(pa.table(columns))

    def flush(self) -> None:
        for table, rows in self._rows.items():
            if rows:
                self._run.call.sql.insert(table, pa.Table.from_pylist(rows))
        if self._tweets:
            self._run.call.sql.insert(TWEETS, pa.concat_tables(self._tweets).combine_chunks())
        self._rows.clear()
        self._tweets.clear()
