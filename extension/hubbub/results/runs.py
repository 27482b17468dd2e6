"""The log of runs, and the columns that every result row takes from its run."""

import json
import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from hubbub.db.executor import Sql
from hubbub.results.call import Call
from hubbub.tweets import source
from hubbub.tweets.analysis import analysed
from hubbub.tweets.entities import Entity
from hubbub.tweets.periods import Period
from hubbub.version import __version__
from hubbub_udfs.compiled import Ints

BATCH_ROWS = 16_384


@dataclass(eq=False)
class Run:
    """A row of `hubbub_runs` in the making. Procedures add to its counts, then `finish` it."""

    call: Call
    procedure: str
    entity: Entity
    period: Period
    arguments: Mapping[str, Any]
    """Those besides entity, period and timezone; `grain`, `method` and `seed` get columns."""
    tweets: Counter[str] = field(default_factory=Counter)
    """By language, or by the reason that they were left out."""
    converged: bool | None = None
    iterations: int | None = None
    has_changed_results: bool = False

    @cached_property
    def id(self) -> int:
        """Drawn when the run first stores something."""
        self.has_changed_results = True
        return next(self.call.run_ids)

    def labelled(self, period: Period, rows: pa.Table) -> pa.Table:
        """The rows, with the columns that every result has."""
        labels = {"entity": self.entity.name, "run_id": self.id, **period.columns}
        for name, value in labels.items():
            rows = rows.append_column(name, pa.repeat(value, len(rows)))
        return rows

    def insert(self, table: str, rows: pa.Table) -> None:
        """Append labelled rows. Of a column `tweet_text`, only a digest is kept."""
        columns = "*"
        if "tweet_text" in rows.column_names:
            columns += " EXCLUDE (tweet_text), hubbub_internal.digest(tweet_text) AS text_digest"
        query = Sql(f"INSERT INTO {table} BY NAME SELECT {columns} FROM new_rows")
        self.call.sql.execute(query, new_rows=_in_batches(rows))

    def digests(self, texts: pa.ChunkedArray, rows: Ints) -> pa.ChunkedArray:
        """The `text_digest` of some rows, where many are wanted and some several times."""
        is_used = np.bincount(rows, minlength=len(texts)) > 0
        marked = pa.table({"text": texts, "is_used": is_used, "place": np.arange(len(texts))})
        query = Sql("SELECT hubbub_internal.digest(text) FROM marked WHERE is_used ORDER BY place")
        found = self.call.sql.table(query, marked=_in_batches(marked)).column(0)
        return found.take((np.cumsum(is_used) - 1)[rows])

    def finish(self) -> None:
        """Record the run, unless stored results answered the call."""
        if not self.has_changed_results:
            return
        call = self.call
        source.publish(call.sql, call.scanner.source)
        call.sql.execute(
            "results/record_run",
            run_id=self.id,
            procedure=self.procedure,
            entity=self.entity.name,
            period=self.period.text,
            timezone=self.period.timezone,
            arguments=json.dumps(self.arguments, ensure_ascii=False),
            tweets=json.dumps(self.tweets),
            tweets_used=analysed(self.tweets),
            tweets_left_out=self.tweets.total() - analysed(self.tweets),
            converged=self.converged,
            iterations=self.iterations,
            notes="\n".join(call.notes.about(self.entity.name)) or None,
            started_at=call.started_at,
            seconds=time.perf_counter() - call.clock,
            timings=json.dumps(call.progress.timings()),
            version=__version__,
            source=source.name(call.sql, call.scanner.source),
        )


def _in_batches(rows: pa.Table) -> pa.Table:
    """DuckDB gives each batch to one thread."""
    return pa.Table.from_batches(rows.to_batches(BATCH_ROWS), rows.schema)
