"""Recording runs, and knowing when a stored result still stands."""

import hashlib
import json
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pyarrow as pa

from hubbub.db.executor import template
from hubbub.results.call import Call
from hubbub.tweets import source
from hubbub.tweets.entities import Entity
from hubbub.tweets.periods import Period
from hubbub.version import __version__


@dataclass
class Run:
    """A row of `hubbub_runs` in the making. Procedures add to its counts, then `finish` it."""

    call: Call
    procedure: str
    entity: Entity
    period: Period
    arguments: Mapping[str, Any]
    """Those besides entity, period and timezone; `grain`, `method` and `seed` get columns."""
    tweets_en: int = 0
    tweets_zh: int = 0
    tweets_left_out: int = 0
    converged: bool | None = None
    iterations: int | None = None
    has_changed_results: bool = False

    @cached_property
    def id(self) -> int:
        """Drawn when the run first stores something."""
        self.has_changed_results = True
        return next(self.call.run_ids)

    def store(self, table: str, period: Period, rows: pa.Table) -> None:
        """Append rows to a result table, adding the columns that every result has."""
        query = template("results/store", table=table)
        labels = {"entity": self.entity.name, "run_id": self.id, **period.columns}
        self.call.sql.execute(query, new_rows=rows, **labels)

    def finish(self) -> None:
        """Record the run, unless stored results answered the call."""
        if not self.has_changed_results:
            return
        notes = self.call.notes.about(self.entity.name)
        source.publish(self.call.sql, self.call.scanner.source)
        self.call.sql.execute(
            "results/record",
            run_id=self.id,
            procedure=self.procedure,
            entity=self.entity.name,
            period=self.period.text,
            timezone=self.period.timezone,
            arguments=json.dumps(self.arguments, ensure_ascii=False),
            tweets_en=self.tweets_en,
            tweets_zh=self.tweets_zh,
            tweets_left_out=self.tweets_left_out,
            converged=self.converged,
            iterations=self.iterations,
            notes="\n".join(notes) or None,
            started_at=self.call.started_at,
            seconds=time.perf_counter() - self.call.clock,
            timings=json.dumps(self.call.progress.timings()),
            version=__version__,
        )


def signature(*inputs: object) -> str:
    """A digest of all that a result depends on. Each input's `repr` must tell all about it."""
    return hashlib.sha256(repr((__version__, inputs)).encode()).hexdigest()


def stored_signatures(call: Call, tables: Sequence[str], entity: Entity) -> dict[str, str]:
    """For each period whose rows in these tables are as they were sealed, its signature."""
    query = template("results/stored", contents=_contents(tables))
    return dict(call.sql.rows(query, kind=tables[0], entity=entity.name))


def seal(run: Run, tables: Sequence[str], signatures: Mapping[Period, str]) -> None:
    """Record what the periods' newly stored rows were computed from, and what they now are."""
    sealed = [{**period.columns, "signature": digest} for period, digest in signatures.items()]
    if sealed:
        query = template("results/seal", contents=_contents(tables))
        values = {"kind": tables[0], "entity": run.entity.name, "run_id": run.id}
        run.call.sql.execute(query, sealed=pa.Table.from_pylist(sealed), **values)


def clear(call: Call, tables: Sequence[str], entity: Entity, texts: list[str]) -> None:
    """Delete the entity's rows for exactly the periods of these names, and their seals."""
    for table in tables:
        call.sql.execute(template("results/clear", table=table), entity=entity.name, periods=texts)
    call.sql.execute("results/unseal", kind=tables[0], entity=entity.name, periods=texts)


def repeat_notes(
    call: Call, tables: Sequence[str], entity: Entity, periods: Sequence[Period]
) -> None:
    """Say again what the runs behind stored results had to say."""
    texts = [period.text for period in periods]
    for (note,) in call.sql.rows(
        "results/notes", kind=tables[0], entity=entity.name, periods=texts
    ):
        call.notes.add(note, about=entity.name)


def _contents(tables: Sequence[str]) -> str:
    return " UNION ALL ".join(template("results/contents", table=table).text for table in tables)
