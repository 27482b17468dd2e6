"""Finding spikes and gaps in collection. Each unit is judged by earlier tweets only."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass
from typing import NamedTuple

import numpy as np

from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.insights.rhythm import Rhythm
from hubbub_udfs.insights.timeline import Clock, Timeline
from hubbub_udfs.insights.words import DRIVER_P, LEAST_LIFT, LEAST_VOICES, WIDTHS, Words
from hubbub_udfs.significance import count_above, share_above
from hubbub_udfs.text.ragged import offsets_of
from hubbub_udfs.text.sentiment import NEGATIVE

# Each kind of test is set to raise this many false alarms in four weeks, or in 28 longer units.
FALSE_ALARMS = 0.05
LEAST_TWEETS = 8
LEAST_RISE = 1.5
LEAST_NEGATIVE_RISE = 0.15
JUDGED = 200  # wordings of a unit are enough to tell its mood
LEAST_COPIES, LEAST_COPIED_SHARE = 15, 0.1
# Collection has paused if under this share of the expected tweets come, and has begun if this many
# times as many do (fewer, after under one an hour) without a word that a fifth of them newly share.
GAP_SHARE, JUMP, JUMP_FROM_STRAYS, STORY_SHARE = 0.05, 20, 8, 0.2


class Spike(NamedTuple):
    kind: str
    first: int
    stop: int
    tweets: int
    expected: float
    drivers: list[str]
    example: int | None


@dataclass
class _Story:
    first: int
    stop: int
    stems: set[int]


class Volume(NamedTuple):
    """For each unit."""

    expected: Floats  # NaN where it is too early to tell
    is_high: Bools
    is_gap: Bools
    is_start: Bools

    @property
    def is_covered(self) -> Bools:
        """In hindsight: not in a gap, nor before collection began."""
        begun = np.arange(len(self.is_gap)) >= np.flatnonzero(self.is_start).max(initial=0)
        return np.asarray(begun & ~self.is_gap)


def find(timeline: Timeline, clock: Clock, since: int) -> list[Spike]:
    """The spikes that last into the unit `since` or later. One event can be several kinds."""
    words, wordings = Words(timeline, clock), timeline.wordings
    counts, volume = timeline.count(wordings), follow(timeline, clock)

    def described(kind: str, run: slice, rows: Ints, tweets: float, expected: float) -> Spike:
        rows = timeline.within(rows, run.start, run.stop)
        drivers = [each for each in words.drivers(rows, run.start) if each.p < DRIVER_P]
        example = words.example(rows, drivers) if len(rows) else None
        return Spike(
            kind, run.start, run.stop, round(tweets), expected, words.phrases(drivers), example
        )

    spikes = [
        described("volume", run, wordings, counts[run].sum(), volume.expected[run].sum())
        for run in _runs(volume.is_high, since)
    ]
    for run in (*_runs(volume.is_gap, since), *_runs(volume.is_start, since)):
        numbers = int(counts[run].sum()), volume.expected[run].sum()
        spikes.append(Spike("coverage", run.start, run.stop, *numbers, [], None))
    negative, is_worse, share, usual = _moods(timeline, clock)
    spikes += [
        described("negative", run, negative, *(counts[run] @ np.c_[share, usual][run]))
        for run in _runs(is_worse, since)
    ]
    spikes += _stories(timeline, words, words.rising(_alpha(clock)), since)
    spikes += _floods(timeline, clock, since)
    return sorted(spikes, key=lambda spike: (spike.first, spike.kind))


def follow(timeline: Timeline, clock: Clock) -> Volume:
    """Compare each unit's wordings with the rhythm. Neither a spike nor a gap becomes the norm."""
    words, alpha = Words(timeline, clock), _alpha(clock)
    volume = Volume(np.full(timeline.size, np.nan), *np.zeros((3, timeline.size), np.bool_))
    rhythm, missing = Rhythm(clock), 0.0
    quiet: list[int] = []  # Units that may turn out to be a gap, once enough is `missing`.
    for unit, count in enumerate(timeline.count(timeline.wordings).tolist()):
        learnt = float(count)
        if forecast := rhythm.forecast(unit):
            volume.expected[unit] = forecast.high
            # The last unit may only be unfinished.
            if count <= GAP_SHARE * forecast.low and unit + 1 < timeline.size:
                quiet.append(unit)
                missing += math.log1p(forecast.low * forecast.dispersion) / forecast.dispersion
                if missing > -2 * math.log(alpha):
                    volume.is_gap[quiet[0] : unit + 1] = True
                    if len(quiet) < clock.lookback:
                        continue
                    rhythm, missing, quiet = Rhythm(clock), 0.0, []
            else:
                missing, quiet = 0.0, []
            if _is_high(count, forecast.high, forecast.dispersion, alpha):
                is_stray = forecast.high < clock.hours_each
                is_jump = count >= forecast.high * (JUMP_FROM_STRAYS if is_stray else JUMP)
                is_new = not volume.is_high[unit - 1]
                if is_jump and is_new and not _has_a_story(timeline, words, unit):
                    volume.is_start[unit], rhythm = True, Rhythm(clock)
                    continue
                volume.is_high[unit], learnt = True, LEAST_RISE * forecast.high + 1
        rhythm.update(unit, min(learnt, count))
    return volume


def _alpha(clock: Clock) -> float:
    return FALSE_ALARMS / (28 * max(1, 24 / clock.hours_each))


def _is_high(count: int, mean: float, dispersion: float, alpha: float) -> bool:
    is_large = count >= max(LEAST_TWEETS, LEAST_RISE * mean)
    return is_large and count_above(count, mean, dispersion) < alpha


def _has_a_story(timeline: Timeline, words: Words, unit: int) -> bool:
    rows = timeline.within(timeline.wordings, unit, unit + 1)
    return any(
        len(each.rows) >= max(LEAST_VOICES, STORY_SHARE * len(rows), LEAST_LIFT * each.expected)
        for each in words.drivers(rows, unit)
    )


def _moods(timeline: Timeline, clock: Clock) -> tuple[Ints, Bools, Floats, Floats]:
    """The negative wordings; and for each unit, whether their share rose, and from what to what."""
    rows, moods = timeline.moods(JUDGED)
    negative, units = rows[moods == NEGATIVE], np.arange(timeline.size)
    hits, size = timeline.count(negative), timeline.count(rows)
    oldest = np.maximum(units - clock.lookback, 0)
    then, before = (sums[units] - sums[oldest] for sums in map(offsets_of, (hits, size)))
    share, usual = hits / np.maximum(size, 1), then / np.maximum(before, 1)
    is_large = (hits >= LEAST_TWEETS) & (share >= usual + LEAST_NEGATIVE_RISE)
    return (
        negative,
        is_large & (share_above(hits, size, then, before) < _alpha(clock)),
        share,
        usual,
    )


def _stories(
    timeline: Timeline, words: Words, rising: dict[int, set[int]], since: int
) -> Iterator[Spike]:
    """A story lasts while one of its words keeps rising. A word that starts to rise meanwhile
    joins it if it is mostly used with those, or brings a young story into another language.
    """
    stories: list[_Story] = []
    for unit, stems in sorted(rising.items()):
        live = [s for s in stories if unit < s.stop + max(WIDTHS) and s.stems & stems]
        fresh = stems.difference(*(story.stems for story in live))
        for story in live:
            story.stop = unit + 1
            if unit < story.first + max(WIDTHS):
                story.stems |= words.in_other_languages(story.stems, fresh)
                fresh -= story.stems
            while fresh and (joining := words.used_with(story.stems, fresh, unit)):
                story.stems, fresh = story.stems | joining, fresh - joining
        stories += [_Story(unit, unit + 1, fresh)] if fresh else []
    for first, stop, stems in map(astuple, stories):
        rows = timeline.within(timeline.wordings, first, stop)
        drivers = words.drivers(rows, first, stems) if stop > since else []
        if drivers and len(drivers[0].rows) >= LEAST_VOICES:
            numbers = len(drivers[0].rows), drivers[0].expected
            yield Spike(
                "aspect",
                first,
                stop,
                *numbers,
                words.phrases(drivers),
                words.example(rows, drivers),
            )


def _floods(timeline: Timeline, clock: Clock, since: int) -> Iterator[Spike]:
    """Units in which one text is repeated far more than the most repeated one usually is: within
    one unit, or else over several, as in a slow campaign.
    """
    is_sudden, usual = _repeats(timeline, clock, np.ones(timeline.size, np.bool_), 1)
    is_slow, usual_if_slow = _repeats(timeline, clock, ~is_sudden, max(WIDTHS))
    is_high, expected = is_sudden | is_slow, np.where(is_sudden, usual, usual_if_slow)
    words = Words(timeline, clock)
    for run in _runs(is_high, since):
        rows = np.arange(*np.searchsorted(timeline.units, [run.start, run.stop]))
        groups, counts = np.unique(timeline.groups[rows], return_counts=True)
        rows = rows[timeline.groups[rows] == groups[counts.argmax()]]
        drivers = words.phrases(words.drivers(rows, run.start))
        yield Spike(
            "copies", run.start, run.stop, len(rows), expected[run].sum(), drivers, int(rows[0])
        )


def _repeats(
    timeline: Timeline, clock: Clock, is_counted: Bools, width: int
) -> tuple[Bools, Floats]:
    """The units of a flood, judged `width` at a time, and the copies that are usual in each.

    It is dated from its text's first copy in those units, and lasts while they hold enough.
    """
    most, firsts = timeline.most_copied(is_counted, width)
    totals, stops = offsets_of(timeline.count() * is_counted), np.arange(timeline.size) + 1
    tweets = totals[stops] - totals[np.maximum(stops - width, 0)]
    is_large = most >= np.maximum(LEAST_COPIES, LEAST_COPIED_SHARE * tweets)
    rhythm, expected = Rhythm(clock), np.zeros(timeline.size)
    is_high, flooding = np.zeros(timeline.size, np.bool_), -1
    for unit, count in enumerate(most.tolist() if is_large.any() else []):
        if is_large[unit] and (forecast := rhythm.forecast(unit)):
            first, group = timeline.units[firsts[unit]], timeline.groups[firsts[unit]]
            goes_on = group == flooding and is_high[first]
            if goes_on or _is_high(count, forecast.high, forecast.dispersion, _alpha(clock)):
                own = slice(first, unit + 1)
                expected[own] = np.where(is_high[own], expected[own], forecast.high)
                is_high[own], flooding = True, group
        # The norm is learnt from units before those that are judged, or a slow rise would join it.
        if (past := unit + 1 - width) >= 0:
            cap = LEAST_RISE * expected[past] + 1 if is_high[past] else math.inf
            rhythm.update(past, min(int(most[past]), cap))
    return is_high, expected / width


def _runs(flags: Bools, since: int) -> Iterable[slice]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return [
        slice(first, stop)
        for first, stop in zip(edges[::2], edges[1::2], strict=True)
        if stop > since
    ]
