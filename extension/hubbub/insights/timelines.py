"""Fetching entities' tweets along a row of units."""

from collections.abc import Sequence
from datetime import timedelta

import numpy as np

from hubbub.results import explanations
from hubbub.results.call import Call
from hubbub.tweets import analysis, periods
from hubbub.tweets.analysis import Tweets
from hubbub.tweets.entities import Entity
from hubbub.tweets.periods import Period
from hubbub_udfs.compiled import Ints
from hubbub_udfs.insights.timeline import Clock, Timeline
from hubbub_udfs.text.duplicates import group_copies

MAX_UNITS = 50_000
HOURS_IN = {"hour": 1, "day": 24, "week": 168, "month": 730, "quarter": 2_191, "year": 8_766}
# Four weeks show the rhythms of the day and the week. Longer units look back this many.
LOOKBACK_HOURS, LOOKBACK_UNITS = 672, 8


def lookback(grain: str) -> timedelta:
    return timedelta(hours=max(LOOKBACK_HOURS, LOOKBACK_UNITS * HOURS_IN[grain]))


def units_of(call: Call, whole: Period) -> list[Period]:
    """From the source's first tweet in the period to its last, without its long silences."""
    units: list[Period] = []
    for unit in call.survey.units(whole, MAX_UNITS):
        if units and unit.start - units[-1].end < lookback(whole.grain):  # A range has one unit.
            units += Period("", whole.grain, units[-1].end, unit.start, whole.timezone).units()
        units.append(unit)
    return units


def clock(units: Sequence[Period]) -> Clock:
    hours = HOURS_IN[units[0].grain]
    local = [periods.local_time(unit.start, unit.timezone) for unit in units]
    return Clock(
        [moment.hour * (hours == 1) for moment in local],
        [moment.weekday() * (hours <= HOURS_IN["day"]) for moment in local],
        hours,
        lookback(units[0].grain) // timedelta(hours=hours),
    )


def places(units: Sequence[Period], times: np.ndarray) -> Ints:
    """The unit that each moment falls in."""
    return (
        np.searchsorted(np.array([unit.start for unit in units], times.dtype), times, "right") - 1
    )


def load(
    call: Call, entities: Sequence[Entity], units: Sequence[Period]
) -> list[tuple[Tweets, Timeline]]:
    whole = periods.span(units)
    loaded = analysis.load(call.survey, entities, whole, analysis.Needs(whole.end, sentiment=False))
    for entity, tweets in zip(entities, loaded, strict=True):
        explanations.note_repeats(call, entity, tweets)
    call.progress.stage("Finding near-copies")
    each = call.scanner.workers.map

    def along(tweets: Tweets) -> tuple[Tweets, Timeline]:
        groups = group_copies(tweets.corpus, tweets.signatures, np.arange(len(tweets)))
        authors = tweets.table["author"].combine_chunks().dictionary_encode().indices.fill_null(-1)
        unit = places(units, tweets.times)
        return tweets, Timeline(tweets.corpus, unit, len(units), groups, authors.to_numpy(), each)

    return list(each(along, loaded))
