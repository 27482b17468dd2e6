"""`entity_volumes`: how much is said about each entity, and in what mood."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from hubbub.insights import timelines
from hubbub.results import explanations
from hubbub.results.call import Call, own_transaction
from hubbub.tweets import entities as definitions
from hubbub.tweets.entities import Entity
from hubbub.tweets.periods import Period, local_time
from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.insights import spikes
from hubbub_udfs.insights.timeline import Timeline
from hubbub_udfs.text.sentiment import LABELS

# Moods are those of an even sample: this many wordings of an entity, and at least so many a unit.
JUDGED, LEAST_JUDGED = 20_000, 200
# In a longer period, gaps in collection are looked for by the day.
MOST_HOURS = 2_400


@own_transaction
def entity_volumes(
    call: Call, entities: str | list[str], period: str, grain: str | None, timezone: str
) -> pa.Table:
    call.begin()
    whole = call.survey.resolve(period, timezone).by(grain)
    wanted = definitions.look_up_all(call.sql, entities)
    if not (units := timelines.units_of(call, whole)):
        raise explanations.no_tweets_error(call, wanted[0], whole)
    is_short = whole.grain == "hour" or whole.by("hour").size <= MOST_HOURS
    steps = timelines.units_of(call, whole.by("hour" if is_short else "day"))
    loaded = [timeline for _, timeline in timelines.load(call, wanted, steps)]

    call.progress.stage("Counting")
    clock = timelines.clock(steps)
    unit_of = timelines.places(
        units, np.array([step.start for step in steps], "datetime64[us]")
    ).clip(0)
    covered = np.array([spikes.follow(each, clock).is_covered for each in loaded])
    voices = _shares_of_voice(np.array([each.count() for each in loaded]), covered, unit_of)
    by_unit = [replace(each, units=unit_of[each.units], size=len(units)) for each in loaded]
    tables = []
    for entity, columns, is_covered, voice in zip(
        wanted, call.scanner.workers.map(_counts, by_unit), covered, voices, strict=True
    ):
        _explain(call, entity, whole, steps, is_covered, columns["tweets"].sum())
        coverage = _ratio(
            np.bincount(unit_of, is_covered, len(units)), np.bincount(unit_of, minlength=len(units))
        )
        table = pa.Table.from_pylist([{"entity": entity.name, **unit.columns} for unit in units])
        for name, values in (columns | {"share_of_voice": voice, "coverage": coverage}).items():
            table = table.append_column(name, pa.array(values, from_pandas=True))
        tables.append(table)
    return pa.concat_tables(tables)


def _counts(timeline: Timeline) -> dict[str, np.ndarray]:
    rows, moods = timeline.moods(max(LEAST_JUDGED, JUDGED // timeline.size))
    known = timeline.authors >= 0
    pairs = np.unique(timeline.units[known] << 32 | timeline.authors[known])
    authors = np.bincount(pairs >> 32, minlength=timeline.size)
    judged = timeline.count(rows)
    return {
        "tweets": timeline.count(),
        "wordings": timeline.count(timeline.wordings),
        "authors": np.ma.masked_array(authors, np.full(timeline.size, not known.any())),
        **{name: _ratio(timeline.count(rows[moods == i]), judged) for i, name in enumerate(LABELS)},
        "judged": judged,
    }


def _shares_of_voice(counts: Ints, covered: Bools, unit_of: Ints) -> Floats:
    """[entities, units], from [entities, steps]. Only the steps count in which all those entities
    were being collected that were at any time in the unit.
    """

    def by_unit(values: Ints | Bools) -> Floats:
        return np.array([np.bincount(unit_of, row) for row in values])

    takes_part = by_unit(covered) > 0
    is_common = (covered | ~takes_part[:, unit_of]).all(axis=0)
    tweets = by_unit(counts * is_common) * takes_part
    return np.where(takes_part, _ratio(tweets, tweets.sum(axis=0)), np.nan)


def _ratio(part: Floats | Ints, whole: Floats | Ints) -> Floats:
    return np.asarray(part / np.where(whole > 0, whole, np.nan))


def _explain(
    call: Call,
    entity: Entity,
    whole: Period,
    steps: Sequence[Period],
    is_covered: Bools,
    tweets: int,
) -> None:
    if not tweets:
        call.notes.add(str(explanations.no_tweets_error(call, entity, whole)))
    elif not is_covered.all():
        first = local_time(steps[int(is_covered.argmax())].start, whole.timezone)
        what = "to have gaps" if is_covered[0] else f"to begin on {first:%Y-%m-%d at %H:%M}"
        call.notes.add(
            f"The collection of tweets about {entity.name!r} seems {what}. share_of_voice leaves "
            "that time out, and coverage says how much is left."
        )
