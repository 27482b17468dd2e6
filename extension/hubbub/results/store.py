"""The one store of results: which periods still stand, and replacing those that do not.

Each stored period has a seal, which names the inputs that it was computed from and holds a checksum
of its rows. No seal depends on another, so no change to one period can make another stale.
"""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, NamedTuple

import pyarrow as pa

from hubbub.db.executor import Executor, Sql, literal, template
from hubbub.results.runs import Run
from hubbub.tweets.periods import Period, span

Inputs = Mapping[str, Any]
"""What a period's result depends on, as JSON values. None is an input that has been pruned, and
is no reason to compute again."""

SEALS = "hubbub_internal.seals"
# The inputs that say which of the source's tweets a result is about.
SELECTION = ("definition", "timezone")
# Those that a call can ask to have otherwise.
SETTINGS = (*SELECTION, "method", "seed", "viewpoints")
# A source that lost this many of a period's first rows, or this share, was pruned. Fewer may be
# posts that were taken down.
PRUNED_ROWS, PRUNED_SHARE = 10, 0.25
# What `changes` reports besides the names of inputs.
ABSENT, EDITED = "absent", "edited"


@dataclass(frozen=True)
class Kind:
    """The tables that hold one kind of result. The first gives a call its rows."""

    name: str
    tables: Sequence[str]
    order: str
    """Of a period's rows in the first table."""
    unsealed: Sequence[str] = ()
    """More tables, which are replaced with those but not checked for edits."""
    only: Mapping[str, str] = field(default_factory=dict)
    """For a table that holds other rows too, the condition that picks this kind's."""
    evidence: str | None = None
    """The table that has the `created_at` of a period's tweets."""


class Seal(NamedTuple):
    inputs: Inputs
    tweets: Counter[str]
    """The entity's, by language or by the reason that they were left out."""
    is_intact: bool = True
    has_rows: bool = True


def digest(*values: object) -> str:
    """For an input that is too large to keep. Each value's `repr` must tell all about it."""
    return hashlib.sha256(repr(values).encode()).hexdigest()[:32]


class Store:
    """An entity's results of one kind, at the grain of a period and within its days: the run's."""

    def __init__(self, run: Run, kind: Kind, scope: Period | None = None) -> None:
        self._scope = scope or run.period
        self.run, self._kind, self._sql = run, kind, run.call.sql
        self._key = {"kind": kind.name, **key(run.entity.name, self._scope)}
        self._replaced: dict[Period, Seal | None] = {}
        self._rows: defaultdict[str, list[pa.Table]] = defaultdict(list)
        query = template("results/seals", contents=self._contents(), within=within(self._scope))
        rows = self._sql.rows(query, **self._key)
        self.seals = {
            text: Seal(json.loads(inputs), Counter(json.loads(tweets)), *flags)
            for text, _, inputs, tweets, *flags in rows
        }
        whole = self._scope
        self._outside = {
            text
            for text, start, *_ in rows
            if whole.grain == "hour" and not whole.start <= start < whole.end
        }

    def filled(self) -> set[str]:
        """The run's periods that have rows."""
        return {text for text, seal in self.seals.items() if seal.has_rows} - self._outside

    def changes(self, period: Period, inputs: Inputs) -> set[str]:
        """Why the period's stored result does not stand; nothing if it does."""
        if (seal := self.seals.get(period.text)) is None:
            return {ABSENT}
        changed = {n for n, now in inputs.items() if now is not None and seal.inputs.get(n) != now}
        return changed if seal.is_intact else changed | {EDITED}

    def is_pruned(self, period: Period, now: Seal) -> bool:
        """Whether a period that gives no result now has one, and has only lost tweets since."""
        seal = self.seals.get(period.text)
        if seal is None or not seal.has_rows:
            return False
        is_same = all(seal.inputs.get(n, now.inputs[n]) == now.inputs[n] for n in SELECTION)
        return is_same and (now.tweets.total() < seal.tweets.total() or not seal.tweets)

    def is_cut(self, period: Period, inputs: Inputs) -> bool:
        """Whether the source was pruned up to a moment within a stored period, whose result then
        stands. If so, it says so.
        """
        seal, survey = self.seals.get(period.text), self.run.call.survey
        changes = self.changes(period, inputs)
        if seal is None or period.text == "all" or "source" not in changes or EDITED in changes:
            return False
        if any(name in changes and name in seal.inputs for name in SETTINGS):
            return False
        own = f"{self._kind.evidence} WHERE {within(period)} AND period = $period"
        ((lost, stored),) = self._sql.rows(
            Sql(f"SELECT count(*) FILTER (created_at < $first), count(*) FROM {own}"),
            first=survey.slots(period.start, period.end)["slot"][0].item(),
            **key(self.run.entity.name, period),
        )
        if not lost or lost < min(PRUNED_ROWS, PRUNED_SHARE * stored):
            return False
        survey.fingerprint(span([period.previous(), self._scope]))  # One scan serves what follows.
        if survey.fingerprint(period.previous()).tweets:
            return False
        name = self.run.entity.name
        self.run.call.notes.add(
            f"The first tweets of {period.text} are gone, so its {self._kind.name} about {name!r} "
            f"stay as they were stored. CALL drop_results({literal(name)}, '{period.text}') to "
            "have them from the rest.",
            about=name,
        )
        return True

    def with_gaps(self, named: Sequence[Period]) -> list[Period]:
        """The named periods, and those with tweets between new ones and the nearest stored."""
        ends = [period.text not in self.seals for period in (*named[:1], *named[-1:])]
        whole = self._scope
        if not any(ends) or whole.grain == "range":
            return list(named)
        ((before, after),) = self._sql.rows("results/neighbours", **self._key)
        start, end = (ends[0] and before) or whole.start, (ends[1] and after) or whole.end
        return self.run.call.survey.units(replace(whole, start=start, end=end))

    def replace(self, period: Period, seal: Seal | None, rows: Mapping[str, pa.Table]) -> None:
        """Set a period's new rows aside for `flush`. Without a seal, it is no longer stored."""
        self.run.has_changed_results = True
        self._replaced[period] = seal
        if not self._scope.start <= period.start < self._scope.end:  # It fills a gap.
            self._outside.add(period.text)
        self.seals.pop(period.text, None)
        if seal:
            self.seals[period.text] = seal._replace(has_rows=bool(rows))
        for table, own in rows.items():
            self._rows[table] += [self.run.labelled(period, own)] if len(own) else []

    def confirm(self, period: Period, inputs: Inputs) -> None:
        """Record that these inputs give the rows that are stored."""
        self.seals[period.text] = self.seals[period.text]._replace(inputs=inputs)
        own = f"kind = $kind AND {within(period)} AND period = $period"
        self._sql.execute(
            Sql(f"UPDATE {SEALS} SET inputs = $inputs WHERE {own}"),
            inputs=json.dumps(inputs),
            **self._key | key(self.run.entity.name, period),
        )

    def flush(self) -> None:
        """Write all that was set aside, since one insert costs as much as a small period."""
        if not self._replaced:
            return
        kind, periods = self._kind, sorted(self._replaced, key=lambda period: period.start)
        values = self._key | _dates(periods)
        only = {**kind.only, SEALS: "kind = $kind"}
        for table in (*kind.tables, *kind.unsealed, SEALS):
            where = f"{within(self._scope)} AND period IN $periods AND {only.get(table, True)}"
            self._sql.execute(Sql(f"DELETE FROM {table} WHERE {where}"), **values)
            if rows := self._rows.pop(table, None):
                joined = pa.concat_tables(rows, promote_options="permissive")
                self.run.insert(table, joined.combine_chunks())
        if sealed := [
            period.columns | {"inputs": json.dumps(seal.inputs), "tweets": json.dumps(seal.tweets)}
            for period, seal in self._replaced.items()
            if seal
        ]:
            query = template("results/seal", contents=self._contents())
            new = pa.Table.from_pylist(sealed)
            self._sql.execute(query, sealed=new, run_id=self.run.id, **values)
        self._replaced.clear()

    def read(self, periods: Sequence[Period], condition: str = "true") -> pa.Table:
        """The first table's rows for these periods."""
        where = f"{within(self._scope)} AND period IN $periods AND {condition}"
        order = f"starts_at, {self._kind.order}"
        query = Sql(f"FROM {self._kind.tables[0]} WHERE {where} ORDER BY {order}")
        return self._sql.table(query, **self._key, periods=[period.text for period in periods])

    def tweets(self, periods: Iterable[Period]) -> Counter[str]:
        """The entity's tweets in those of the periods that are stored."""
        total: Counter[str] = Counter()
        for period in periods:
            total.update(self.seals[period.text].tweets if period.text in self.seals else {})
        return total

    def _contents(self) -> str:
        nothing = "SELECT '' AS period, 0 AS row_hash WHERE false"
        return nothing * (not self._kind.tables) + " UNION ALL ".join(
            f"SELECT period, hash(t) AS row_hash FROM {table} AS t "
            f"WHERE {within(self._scope)} AND {self._kind.only.get(table, True)}"
            for table in self._kind.tables
        )


def within(period: Period) -> str:
    """The condition on a result table that takes `key`. It goes by local days, so that it finds
    what another time zone stored under the same names, and lets a scan skip other years.
    """
    same = "entity = $entity AND grain = $grain"
    if period.grain == "range":  # Each range stands alone, and the days of 'all' can change.
        return f"{same} AND period = $period"
    return f"{same} AND period_start BETWEEN $first_day AND $last_day"


def key(entity: str, period: Period) -> dict[str, Any]:
    days = {"first_day": period.first_day, "last_day": period.last_day}
    return {"entity": entity, "grain": period.grain, "period": period.text, **days} | period.bounds


class Extent(NamedTuple):
    """Of all that is stored of a kind, for an entity at one grain."""

    start: datetime
    end: datetime
    first_inputs: Inputs
    """Those of the earliest period."""
    latest_inputs: Inputs
    """Those of the period that was computed last."""


def extent(sql: Executor, kind: Kind, entity: str, period: Period) -> Extent | None:
    ((first, last, *inputs),) = sql.rows("results/extent", kind=kind.name, **key(entity, period))
    return Extent(first, last, *map(json.loads, inputs)) if first else None


def _dates(periods: Sequence[Period]) -> dict[str, Any]:
    whole = span(periods)
    days = {"first_day": whole.first_day, "last_day": whole.last_day}
    return {"periods": [period.text for period in periods], **days}
