"""The log of runs, and the columns that every result row takes from its run."""

import json
import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pyarrow as pa

from hubbub.db.executor import Sql
from hubbub.results.call import Call
from hubbub.tweets import source
from hubbub.tweets.analysis import analysed
from hubbub.tweets.entities import Entity
from hubbub.tweets.periods import Period
from hubbub.version import __version__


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
        self.call.sql.execute(query, new_rows=rows)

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
