"""What the timeline names: its spikes, and its tallest bars."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from statistics import median
from typing import NamedTuple

from hubbub.report.evidence import key
from hubbub.report.lists import Lists
from hubbub.report.scope import Row, Scope
from hubbub.report.viewpoints import Viewpoint, Viewpoints
from hubbub.tweets.periods import MOMENT, Period

MOST_EVENTS = 8
LEAST_POSTS = 8
# A bar is tall if it has this many times the median bar's posts, and at least so many.
_MOST_PEAKS, _TALL, _LEAST_PEAK = 3, 2, 50
# A viewpoint has gained on a tall bar if its share is this many times, and this far above, its
# share of the quieter ones among so many before.
_GAIN_RATIO, _GAIN, _BARS_BEFORE = 2, 0.05, 7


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
        return list(self.spike["phrases"])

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


class Peak(NamedTuple):
    bar: int
    gainer: Viewpoint | None = None
    share_before: float = 0
    share: float = 0


def peaks(scope: Scope, lists: Lists, viewpoints: Viewpoints) -> list[Peak]:
    """The tallest bars, each with the viewpoint that gained most of it. A reader asks about those
    whether or not they are spikes, and a spike's phrases may be of a longer stretch.
    """
    totals = lists.series(key("all"))
    least = max(_TALL * median(totals.values()), _LEAST_PEAK)
    tall = sorted((bar for bar in totals if totals[bar] >= least), key=lambda bar: -totals[bar])
    found = []
    for bar in sorted(tall[:_MOST_PEAKS]) if scope.grain == scope.unit else ():
        earlier = [
            each for each in range(bar - _BARS_BEFORE, bar) if 0 < totals.get(each, 0) < least
        ]
        if not (before := sum(totals[each] for each in earlier)):
            continue
        shares = [
            Peak(
                bar,
                each,
                sum(each.periods.get(place, 0) for place in earlier) / before,
                each.periods.get(bar, 0) / totals[bar],
            )
            for each in viewpoints.by_id.values()
            if each.id > 0
        ]
        gains = [
            each
            for each in shares
            if each.share >= max(_GAIN_RATIO * each.share_before, each.share_before + _GAIN)
        ]
        found.append(max(gains, key=lambda each: each.share - each.share_before, default=Peak(bar)))
    return found
