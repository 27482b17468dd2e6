"""The spikes that the timeline names."""

from bisect import bisect_right
from dataclasses import dataclass, replace

from hubbub.report.evidence import key
from hubbub.report.lists import Lists
from hubbub.report.scope import Row, Scope
from hubbub.tweets.periods import MOMENT, Period

MOST_EVENTS = 8
LEAST_POSTS = 8


@dataclass(frozen=True)
class Event:
    spike: Row
    period: Period
    """Cut to the report's dates."""
    posts: str
    """The name of its list."""
    first_bar: int
    last_bar: int

    @property
    def drivers(self) -> list[str]:
        return (self.spike["drivers"] or "").split(", ") if self.spike["drivers"] else []

    @property
    def is_whole(self) -> bool:
        """If not, its figures and its example may come from outside the report's dates."""
        return (self.period.start, self.period.end) == (
            self.spike["starts_at"],
            self.spike["ends_at"],
        )

    @property
    def excess(self) -> float:
        return float(self.spike["tweets"] - self.spike["expected"])

    def repeats(self, other: "Event") -> bool:
        overlaps = self.period.start < other.period.end and other.period.start < self.period.end
        return overlaps and bool(self.drivers) and self.drivers[0] in other.drivers


def within(scope: Scope, spikes: list[Row]) -> list[Event]:
    """Every spike that falls among the report's bars."""
    units, events = scope.units(scope.unit), []
    starts = [unit.start for unit in units]
    for number, spike in enumerate(spikes):
        period = scope.cut(replace(scope.period, start=spike["starts_at"], end=spike["ends_at"]))
        if period.start < units[-1].end and period.end > starts[0]:
            first, last = (
                bisect_right(starts, at) - 1 for at in (period.start, period.end - MOMENT)
            )
            events.append(Event(spike, period, key("spike", number), max(first, 0), last))
    return events


def largest(events: list[Event], lists: Lists) -> tuple[list[Event], int]:
    """In order of time, and how many there are in all. An event's largest spike tells it."""
    real = [
        each
        for each in events
        if each.spike["kind"] != "coverage" and lists.tally(each.posts).posts >= LEAST_POSTS
    ]
    told: list[Event] = []
    for event in sorted(real, key=lambda each: -each.excess):
        if not any(event.repeats(other) for other in told):
            told.append(event)
    return sorted(told[:MOST_EVENTS], key=lambda each: each.period.start), len(told)
