"""What a report covers: its entities, its dates, and how finely it divides them."""

import json
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from hubbub.arguments import choose, within
from hubbub.db.executor import Executor
from hubbub.demo.stream import AUTHOR_PREFIX
from hubbub.tweets import entities, periods
from hubbub.tweets.entities import Entity
from hubbub.tweets.periods import MOMENT, Period

Row = dict[str, Any]

MOST_RIVALS = 9
# The longest span of posts for which each unit gives a readable number of bars.
_UNITS = {"hour": timedelta(days=4), "day": timedelta(days=93), "week": timedelta(days=2 * 366)}
# Viewpoints go by the hour in an event as short as this, and as busy.
_SHORT_EVENT, _POSTS_AN_HOUR = timedelta(days=2), 30


@dataclass(frozen=True)
class Scope:
    entity: Entity
    rivals: list[Entity]
    period: Period
    first: datetime
    """The times of the entity's first and last posts, in UTC."""
    last: datetime
    unit: str
    """Of the bars in the charts."""
    grain: str
    """Of viewpoints and summaries."""
    is_date_only: bool
    is_generated: bool
    runs: list[Row]
    """Those behind the entity's stored results, oldest first."""

    @property
    def entities(self) -> list[Entity]:
        return [self.entity, *self.rivals]

    @property
    def values(self) -> Row:
        """The parameters that most of the report's queries take."""
        named = {"entity": self.entity.name, "period": self.period.text, "grain": self.grain}
        return named | {"timezone": self.period.timezone, "unit": self.unit, **self.period.bounds}

    @property
    def spike_grain(self) -> str:
        """Hours tell apart two stories of one week, where days would join them."""
        return "hour" if self.unit in ("hour", "day") and not self.is_date_only else "day"

    def units(self, grain: str) -> list[Period]:
        """From the first post's to the last one's, cut to the report's dates."""
        whole = replace(self.period, start=self.first, end=self.last + MOMENT).by(grain)
        return [self.cut(unit) for unit in whole.units()]

    def dates(self, first: datetime, last: datetime) -> Period:
        """The whole days that hold two moments."""
        return replace(self.period, start=first, end=last + MOMENT).by("day")

    def cut(self, period: Period) -> Period:
        return overlap(period, self.period)

    def stored_arguments(self, kind: str) -> Row:
        """Results are kept as the user made them: each call repeats their arguments."""
        own = [run for run in self.runs if (run["kind"], run["period"]) == (kind, self.period.text)]
        return dict(json.loads(own[-1]["arguments"])) if own else {}


def overlap(period: Period, other: Period) -> Period:
    return replace(period, start=max(period.start, other.start), end=min(period.end, other.end))


def settle(
    executor: Executor, names: list[str], period: str, grain: str | None, timezone: str | None
) -> Scope:
    entity, *rivals = entities.look_up_all(executor, names)
    within("The number of rivals", len(rivals), 0, MOST_RIVALS)
    runs = executor.table("report/earlier_runs", entity=entity.name).to_pylist()
    # A chain refuses any zone but its own.
    chains = [run for run in runs if run["kind"] == "viewpoints"]
    timezone = timezone or ((chains or runs)[-1]["timezone"] if runs else "UTC")
    bounds = periods.parse(period, timezone)
    ((posts, first, last, is_date_only, is_generated),) = executor.rows(
        "report/extent",
        entity=entity.name,
        period=bounds.text,
        timezone=timezone,
        generated_author=AUTHOR_PREFIX,
    )
    first, last = (first, last) if posts else (bounds.start, bounds.start)  # A procedure says why.
    span = last - first
    unit = next((unit for unit, longest in _UNITS.items() if span <= longest), "month")
    unit = "day" if unit == "hour" and is_date_only else unit
    is_event = span <= _SHORT_EVENT and posts >= _POSTS_AN_HOUR * max(1, span / periods.HOUR)
    suitable = "day" if unit == "hour" and not is_event else unit
    grain = choose("grain", grain or suitable, periods.GRAINS)
    return Scope(entity, rivals, bounds, first, last, unit, grain, is_date_only, is_generated, runs)
