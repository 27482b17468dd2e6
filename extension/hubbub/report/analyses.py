"""Runs the analyses that a report needs, and reads their results."""

import json
import logging
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import duckdb

from hubbub.db.executor import Executor
from hubbub.demo.stream import AUTHOR_PREFIX
from hubbub.tweets import entities, periods

Row = dict[str, Any]

_MOST_ASPECTS = 20
_EXAMPLES = 5
_LEAST_BURST_TWEETS = 8
# The longest span of tweets for which each unit gives a readable number of bars.
_UNITS = {"hour": timedelta(days=4), "day": timedelta(days=93), "week": timedelta(days=2 * 366)}


@dataclass(frozen=True)
class Results:
    entity: str
    period: periods.Period
    grain: str
    """Of viewpoints and summaries."""
    unit: str
    """Of the bars in the charts of talking points."""
    is_generated: bool
    notes: list[str]
    tables: dict[str, list[Row]]


def analyse(
    connection: duckdb.DuckDBPyConnection,
    entity: str,
    period: str,
    grain: str | None,
    timezone: str | None,
) -> Results:
    """Stored results are kept as the user made them: each call repeats their arguments."""
    entity = entities.fold(entity)
    with connection.cursor() as cursor, _NoteCollector() as notes:
        executor = Executor(cursor)
        runs = executor.table("report/earlier_runs", entity=entity).to_pylist()
        # A chain refuses any zone but its own.
        chains = [run for run in runs if run["kind"] == "viewpoints"]
        timezone = timezone or ((chains or runs)[-1]["timezone"] if runs else "UTC")
        bounds = periods.parse(period, timezone)
        values: Row = {"entity": entity, "period": bounds.text, "timezone": timezone}
        ((first, last, is_date_only, is_generated),) = executor.rows(
            "report/extent", generated_author=AUTHOR_PREFIX, **values
        )
        span = last - first if first else timedelta()
        unit = next((unit for unit, longest in _UNITS.items() if span <= longest), "month")
        unit = "day" if unit == "hour" and is_date_only else unit
        values["grain"] = grain = grain or ("day" if unit == "hour" else unit)

        summaries = executor.table("report/summarize", **values)
        general = len(notes)
        values["aspect_period"] = _discover_aspects(executor, values, runs)
        notes[general:] = [f"For talking points: {note}" for note in notes[general:]]

        values |= {"first_day": bounds.first_day, "last_day": bounds.last_day, **bounds.bounds}
        executor.execute("report/scope", unit=unit, **values)
        tables = {"summaries": summaries.to_pylist(), **_read_tables(executor, values)}
    return Results(entity, bounds, grain, unit, is_generated, notes, tables)


def _discover_aspects(executor: Executor, values: Row, runs: list[Row]) -> str | None:
    """The period under which they are stored, or None if there are too few tweets."""
    runs = [run for run in runs if run["period"] == values["period"]]
    settings = _latest(runs, "aspects", k=_MOST_ASPECTS, method="default", seed=0)
    try:
        return str(executor.value("report/discover_aspects", **values, **settings))
    except duckdb.InvalidInputException as error:
        if "Too few tweets" not in str(error):
            raise
        return None


def _latest(runs: list[Row], kind: str, **defaults: Any) -> Row:
    found = [json.loads(run["arguments"]) for run in runs if run["kind"] == kind] or [{}]
    return {name: found[-1].get(name, default) for name, default in defaults.items()}


def _read_tables(executor: Executor, values: Row) -> dict[str, list[Row]]:
    limits = {
        "most_aspects": _MOST_ASPECTS,
        "examples": _EXAMPLES,
        "least_burst": _LEAST_BURST_TWEETS,
    }
    names = "languages volume aspects aspect_bars bursts examples viewpoints alignments"
    return {
        name: executor.table(f"report/{name}", **values, **limits).to_pylist()
        for name in names.split()
    }


class _NoteCollector(logging.Handler):
    """Gathers what the procedures say about gaps in their answers."""

    def __enter__(self) -> list[str]:
        self.notes: list[str] = []
        logging.getLogger("hubbub").addHandler(self)
        return self.notes

    def __exit__(self, *_: object) -> None:
        logging.getLogger("hubbub").removeHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno == logging.WARNING and record.getMessage() not in self.notes:
            self.notes.append(record.getMessage())
