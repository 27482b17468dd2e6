"""Calls the procedures that a report rests on."""

from dataclasses import dataclass
from itertools import compress
from typing import Any, NamedTuple

import duckdb

from hubbub.db.executor import Executor, Query, Sql
from hubbub.report.scope import Row, Scope
from hubbub.tweets import periods
from hubbub.tweets.periods import Period

MOST_ASPECTS = 20
MOST_RANKED = 10
MOST_COMPARED = 5
MOST_CHANGES = 6
_CANDIDATES = 30
# Any large subject has a few posts of each mood, if only by the model's errors.
LEAST_PEOPLE, LEAST_SHARE = 5, 0.1
LEAST_OF_OPPOSITE = 0.2
_TOO_FEW, _NONE = "Too few tweets", "No tweets"


class Change(NamedTuple):
    now: Period
    then: Period
    is_within: bool
    """Whether the report's own two halves are compared, for lack of earlier posts."""
    rows: list[Row]
    """The clear changes."""


@dataclass(frozen=True)
class Findings:
    """The procedures' rows."""

    volumes: list[Row]
    """These three have an item for each entity."""
    complaints: list[list[Row]]
    praise: list[list[Row]]
    aspect_period: str | None
    aspects: list[Row]
    change: Change | None
    spikes: list[Row]
    comparisons: list[Row]
    mentions: list[Row]
    authors: list[Row]


def analyse(executor: Executor, scope: Scope, baseline: str | None) -> Findings:
    def call(procedure: str, arguments: str, subject: str | list[str], **values: Any) -> list[Row]:
        query = Sql(f"FROM {procedure}($subject, $period, {arguments}, timezone := $timezone)")
        return _rows(executor, query, (_TOO_FEW,), subject=subject, **scope.values, **values)

    def ranked(procedure: str, name: str) -> list[Row]:
        return call(procedure, "k := $k", name, k=MOST_RANKED)

    def leading(name: str) -> tuple[list[Row], list[Row]]:
        """Its complaints and its praise."""
        sides = ("top_complaints", "top_praise")
        blamed, praised = (call(each, "k := $k", name, k=_CANDIDATES) for each in sides)
        return _real(blamed, praised), _real(praised, blamed)

    names = [each.name for each in scope.entities]
    # A misspelt rival or baseline is refused before the long analyses.
    of_rivals = [leading(name) for name in names[1:]]
    then = None if baseline is None else periods.parse(baseline, scope.period.timezone)
    executor.execute("report/summarize", **scope.values)
    aspect_period, aspects = _aspects(executor, scope)
    complaints, praise = zip(leading(names[0]), *of_rivals, strict=True)
    return Findings(
        volumes=call("entity_volumes", "grain := NULL", names),
        complaints=list(complaints),
        praise=list(praise),
        aspect_period=aspect_period,
        aspects=aspects,
        change=_change(executor, scope, then),
        spikes=call("detect_spikes", "grain := $by", names[0], by=scope.spike_grain),
        comparisons=_comparisons(executor, scope),
        mentions=ranked("top_mentions", names[0]),
        authors=ranked("top_authors", names[0]),
    )


def _real(rows: list[Row], opposite: list[Row]) -> list[Row]:
    """Those that are more than the misjudged posts of the rest, or of the opposite mood."""
    least = {row["aspect"]: LEAST_OF_OPPOSITE * row["share"] for row in opposite}
    is_real = (
        row["people"] >= LEAST_PEOPLE
        and row["share"] >= max(LEAST_SHARE, least.get(row["aspect"], 0))
        for row in rows
    )
    return list(compress(rows, is_real))[:MOST_RANKED]


def _aspects(executor: Executor, scope: Scope) -> tuple[str | None, list[Row]]:
    """With the period that they are stored under."""
    stored = scope.stored_arguments("aspects")
    settings = {"k": MOST_ASPECTS, "method": "default", "seed": 0, "judge_all": not stored}
    settings = {name: stored.get(name, default) for name, default in settings.items()}
    found = _rows(executor, "report/discover_aspects", (_TOO_FEW,), **scope.values, **settings)
    period = found[0]["period"] if found else None
    rows = executor.table("report/aspects", aspect_period=period, k=MOST_ASPECTS, **scope.values)
    return period, rows.to_pylist()


def _change(executor: Executor, scope: Scope, baseline: Period | None) -> Change | None:
    """Against the baseline that is given or stored, the period before, or the first half."""
    zone, whole = scope.period.timezone, scope.period
    stored = scope.stored_arguments("changes").get("baseline")
    pairs = []
    if baseline or stored:
        pairs.append((whole, baseline or periods.parse(str(stored), zone)))
    elif whole.text != "all":
        pairs.append((whole, whole.previous()))
    units = scope.units("hour" if scope.unit == "hour" else "day")
    if middle := len(units) // 2:
        halves = (periods.span(half) for half in (units[-middle:], units[:middle]))
        now, then = (periods.parse(half.spelled(half.grain).text, zone) for half in halves)
        pairs.append((now, then))
    for now, then in pairs:
        values = scope.values | {"period": now.text, "baseline": then.text, "k": _CANDIDATES}
        if rows := _rows(
            executor, "report/change", () if baseline else (_TOO_FEW, _NONE), **values
        ):
            return Change(now, then, now is not whole, _clearest(rows))
    return None


def _clearest(rows: list[Row]) -> list[Row]:
    """Rises and falls take turns for the places, and the rises are listed first."""
    clear = [row for row in rows if row["is_clear"]]
    rises = [row for row in clear if row["share"] > row["baseline_share"]]
    falls = [row for row in clear if row not in rises]
    rises = rises[: max(MOST_CHANGES // 2, MOST_CHANGES - len(falls))]
    return [*rises, *falls][:MOST_CHANGES]


def _comparisons(executor: Executor, scope: Scope) -> list[Row]:
    if not scope.rivals:
        return []
    names, lacks = [each.name for each in scope.entities], (_TOO_FEW, "A comparison needs two")
    return _rows(executor, "report/compare", lacks, names=names, k=MOST_COMPARED, **scope.values)


def _rows(executor: Executor, query: Query, lacks: tuple[str, ...], **values: Any) -> list[Row]:
    """An error that names one of these `lacks` only leaves a section empty."""
    try:
        rows: list[Row] = executor.table(query, **values).to_pylist()
    except duckdb.InvalidInputException as error:
        if not any(lack in str(error) for lack in lacks):
            raise
        return []
    return rows
