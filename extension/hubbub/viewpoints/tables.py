"""Writing a chain's periods to the result tables."""

from collections import defaultdict
from typing import Any

import pyarrow as pa

from hubbub.periods import Period
from hubbub.runs import Run
from hubbub_udfs.text import sentiment
from hubbub_udfs.viewpoints.day import Reading
from hubbub_udfs.viewpoints.discovery import Discovery

RESULTS = (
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
        self._rows: defaultdict[str, list[pa.Table]] = defaultdict(list)

    def add(self, period: Period, reading: Reading, found: Discovery | None) -> None:
        counts = zip(("tweets_en", "tweets_zh", "tweets_left_out"), reading.counts, strict=True)
        state = found and found.day.state.to_bytes()
        self._add_rows(
            LINKS, period, [{"viewpoints": self._viewpoints, **dict(counts), "state": state}]
        )
        if found is None:
            return
        viewpoints, topics, tweets, alignments = RESULTS
        self._add_rows(viewpoints, period, found.viewpoints)
        self._add_rows(topics, period, found.topics)
        names = ("viewpoint_en", "viewpoint_zh", "similarity")
        self._add_rows(
            alignments, period, [dict(zip(names, pair, strict=True)) for pair in found.day.pairs]
        )
        columns = {
            "tweet_id": reading.tweets["id"],
            "viewpoint_id": found.day.viewpoints,
            "created_at": reading.tweets["created_at"],
            "sentiment": pa.array(sentiment.LABELS).take(sentiment.labels(reading.sentiments)),
        }
        self._add(tweets, period, pa.table(columns))

    def flush(self) -> None:
        for table, parts in self._rows.items():
            rows = pa.concat_tables(parts, promote_options="default")
            self._run.session.insert(table, rows.combine_chunks())
        self._rows.clear()

    def _add_rows(self, table: str, period: Period, rows: list[dict[str, Any]]) -> None:
        if rows:
            self._add(table, period, pa.Table.from_pylist(rows))

    def _add(self, table: str, period: Period, rows: pa.Table) -> None:
        labels = {"entity": self._run.entity.name, "run_id": self._run.id, **period.columns}
        for name, value in labels.items():
            rows = rows.append_column(name, pa.repeat(value, len(rows)))
        self._rows[table].append(rows)
