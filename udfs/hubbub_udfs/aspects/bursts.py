"""Kleinberg's burst automaton (Kleinberg 2002, section 2), with the conventions of R's `bursts`.

With n gaps summing to T, state i emits gaps at the rate s^i * n / T. A gap costs
rate * gap - ln(rate), moving up costs gamma * ln(n) for each state, and moving down is free. A
gap's level is its state on the cheapest path, plus 1.

Many series go in one call: series i is `times[offsets[i]:offsets[i + 1]]`, in any order.
"""

import math
from typing import NamedTuple

import numpy as np

from hubbub_udfs.compiled import Floats, Ints, kernel, step

# With s = 2, this covers a shortest gap 10^300 times smaller than the mean.
MAX_STATES = 1000
# Paths whose costs differ by rounding alone are tied, and ties go to the lower state.
_ROUNDING = 1e-9
# A day, an hour, a minute, a second, a millisecond and a microsecond.
CLOCK_UNITS = np.array([86_400_000_000, 3_600_000_000, 60_000_000, 1_000_000, 1000, 1])


class Bursts(NamedTuple):
    """The bursts of series i are rows `offsets[i]:offsets[i + 1]`, by start and then by level."""

    offsets: Ints
    level: Ints
    first: Ints  # index into `times` of the event that opens the burst
    last: Ints  # and of the one that closes it


def burstiness(
    offsets: Ints,
    times: Floats | Ints,
    resolution: float | Floats = 1.0,
    s: float = 2.0,
    gamma: float = 1.0,
) -> Ints:
    """The sum of each series' burst levels (Das and Kannan, section 2.2.3): int64[series]."""
    found = find_bursts(offsets, times, resolution, s, gamma)
    running = np.concatenate(([0], np.cumsum(found.level)))
    return np.diff(running[found.offsets])


def clock_resolution(offsets: Ints, microseconds: Floats | Ints) -> Floats:
    """The largest clock unit that divides every difference between a list's times."""
    steps = np.abs(np.diff(microseconds, prepend=0)).astype(np.int64)
    filled = np.diff(offsets) > 0
    steps[offsets[:-1][filled]] = 0
    divisors = np.zeros(len(filled), np.int64)
    divisors[filled] = np.gcd.reduceat(steps, offsets[:-1][filled])
    largest = (divisors[:, None] % CLOCK_UNITS == 0).argmax(axis=1)
    return np.asarray(CLOCK_UNITS[largest], np.float64)


def find_bursts(
    offsets: Ints,
    times: Floats | Ints,
    resolution: float | Floats = 1.0,
    s: float = 2.0,
    gamma: float = 1.0,
) -> Bursts:
    """Every burst of every series. A jump of several levels gives a row for each level crossed.

    Tied times are spread evenly over `resolution` (one value, or one for each series), or up to
    the next time if that comes sooner.
    """
    if not 1 < s < math.inf:
        raise ValueError(f"s must be a number greater than 1, not {s}")
    if not 0 < gamma < math.inf:
        raise ValueError(f"gamma must be a positive number, not {gamma}")
    offsets = np.array(offsets, np.int64)
    events = _in_time_order(offsets, times)
    offsets -= offsets[0]
    levels = _gap_levels(offsets, times[events].astype(np.float64), resolution, s, gamma)

    # Bursts of one level never overlap, so its k-th opening pairs with its k-th closing.
    before = np.roll(levels, 1)
    first, level = _crossings(before, levels)
    closings, closed_level = _crossings(levels, before)
    last = np.empty_like(first)
    last[np.argsort(level, kind="stable")] = closings[np.argsort(closed_level, kind="stable")]

    lone = offsets[:-1][np.diff(offsets) == 1]
    at = np.searchsorted(first, lone)
    first, last = np.insert(first, at, lone), np.insert(last, at, lone)
    level = np.insert(level, at, 0)
    return Bursts(np.searchsorted(first, offsets), level, events[first], events[last])


def _in_time_order(offsets: Ints, times: Floats | Ints) -> Ints:
    """Indices into `times` that list each series in ascending order."""
    events = np.arange(offsets[0], offsets[-1])
    used = times[offsets[0] : offsets[-1]]
    if not np.isfinite(used).all():
        raise ValueError("times must be finite")
    descents = np.flatnonzero(used[1:] < used[:-1]) + offsets[0] + 1
    if np.isin(descents, offsets).all():
        return events
    series = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    return events[np.lexsort((used, series))]


def _gap_levels(
    offsets: Ints, times: Floats, resolution: float | Floats, s: float, gamma: float
) -> Ints:
    """The level of the gap after each event, and 0 for the last event of a series."""
    count = len(offsets) - 1
    resolutions = np.full(count, resolution, np.float64)
    if not (resolutions > 0).all():
        raise ValueError("resolution must be positive")
    gaps, least = np.zeros(len(times)), np.ones(count)
    _relative_gaps(offsets, times, resolutions, gaps, least)

    # Kleinberg allows more states, but past the rate 1 / (least gap) every gap only costs more.
    with np.errstate(divide="ignore"):
        needed = 1 + np.ceil(-np.log(least) / math.log(s))
    if not (needed <= MAX_STATES).all():
        raise ValueError(f"these times need over {MAX_STATES} burst levels at s = {s}; raise s")
    states = needed.astype(np.int64)
    log_rates = np.arange(states.max(initial=1)) * math.log(s)
    came_from = np.empty((states * np.diff(offsets)).max(initial=0), np.int16)
    levels = np.zeros(len(times), np.int16)
    costs = np.empty((2, len(log_rates)))
    rates = np.exp(log_rates)
    _cheapest_paths(offsets, gaps, states, rates, log_rates, float(gamma), costs, came_from, levels)
    return levels


def _crossings(low: Ints, high: Ints) -> tuple[Ints, Ints]:
    """(position, level) for each level in low < level <= high, in order of position."""
    positions = np.flatnonzero(high > low)
    counts = (high[positions] - low[positions]).astype(np.int64)
    below_top = np.repeat(np.cumsum(counts), counts) - 1 - np.arange(counts.sum())
    positions = np.repeat(positions, counts)
    return positions, high[positions] - below_top


@kernel
def _relative_gaps(
    offsets: Ints, times: Floats, resolutions: Floats, gaps: Floats, least: Floats
) -> None:
    """Fill in the gap after each event and each series' least, in units of the series' mean."""
    for series in range(len(offsets) - 1):
        start, end = offsets[series], offsets[series + 1]
        run, room = start, math.inf
        while run < end:
            after = run + 1
            while after < end and times[after] == times[run]:
                after += 1
            if after < end:  # The last time has as much room as the one before it had.
                room = times[after] - times[run]
            tied_gap = (room if room < resolutions[series] else resolutions[series]) / (after - run)
            for event in range(run, after - 1):
                gaps[event] = tied_gap
            gaps[after - 1] = room - tied_gap * (after - run - 1)
            run = after
        total = 0.0
        for event in range(start, end - 1):
            total += gaps[event]
        for event in range(start, end - 1):
            gaps[event] *= (end - 1 - start) / total
            if not gaps[event] >= least[series]:
                least[series] = gaps[event]


@step
def _move(costs: Floats, states: int, up: float, came_from: Ints, row: int) -> None:
    """Put in costs[1] the cheapest way into each state from costs[0], in two sweeps."""
    best, origin = math.inf, 0
    for state in range(states - 1, -1, -1):
        if costs[0, state] <= best + _ROUNDING:
            best, origin = costs[0, state], state
        costs[1, state] = best
        came_from[row + state] = origin
    for state in range(1, states):
        if costs[1, state - 1] + up <= costs[1, state] + _ROUNDING:
            costs[1, state] = costs[1, state - 1] + up
            came_from[row + state] = came_from[row + state - 1]


@kernel
def _cheapest_paths(
    offsets: Ints,
    gaps: Floats,
    state_counts: Ints,
    rates: Floats,
    log_rates: Floats,
    gamma: float,
    costs: Floats,
    came_from: Ints,
    levels: Ints,
) -> None:
    """Viterbi's algorithm on each series, starting from state 0."""
    for series in range(len(offsets) - 1):
        start, states = offsets[series], state_counts[series]
        length = offsets[series + 1] - start - 1
        if length < 1:
            continue
        up = gamma * math.log(length)
        for state in range(states):
            costs[0, state] = math.inf if state else 0.0
        # One more move, after the last gap, leads from the cheapest end to state 0 for free.
        for gap in range(length + 1):
            _move(costs, states, up, came_from, gap * states)
            for state in range(states):
                emission = rates[state] * gaps[start + gap] - log_rates[state]
                costs[0, state] = costs[1, state] + emission
        state = 0
        for gap in range(length, 0, -1):
            state = came_from[gap * states + state]
            levels[start + gap - 1] = state + 1
