import math

import numpy as np
import pytest

from hubbub_udfs.aspects.bursts import burstiness, find_bursts


def burst_levels(times, **options):
    """The (level, start, end) of each burst in one series."""
    times = np.asarray(times)
    found = find_bursts(np.array([0, len(times)]), times, **options)
    return list(zip(found.level, times[found.first], times[found.last], strict=True))


def span(first, last, by=1):
    return list(range(first, last + 1, by))


NESTED = [
    *span(0, 400, 100),
    *span(410, 450, 5),
    *span(451, 469, 2),
    *span(480, 600, 5),
    700,
    *span(710, 800, 5),
    900,
    1000,
]

# From R 4.6.1 with bursts 1.0-2.
R_ROWS = [
    (NESTED, {}, [(1, 0, 1000), (2, 410, 600), (3, 450, 469), (2, 710, 800)]),
    (NESTED, {"s": 3}, [(1, 0, 1000), (2, 410, 600), (2, 710, 800)]),
    (NESTED, {"gamma": 2}, [(1, 0, 1000), (2, 410, 600)]),
    ([*span(0, 9), 100, 200, 300], {}, [(1, 0, 300), *[(level, 0, 9) for level in span(2, 5)]]),
    (span(0, 100, 10), {}, [(1, 0, 100)]),
    ([5], {}, [(0, 5, 5)]),
]


def plain_burstiness(times, s, gamma):
    """Kleinberg's recurrence as printed: all his states, and every pair of them."""
    gaps = np.diff(np.sort(times))
    n, total = len(gaps), gaps.sum()
    states = np.arange(math.ceil(1 + math.log(total / gaps.min(), s)))
    rates = s**states * n / total
    moves = np.maximum(states[None, :] - states[:, None], 0) * gamma * math.log(n)
    costs, paths = np.where(states == 0, 0, np.inf), [[0] for _ in states]
    for gap in gaps:
        ways = costs[:, None] + moves
        paths = [[*paths[origin], state + 1] for state, origin in enumerate(ways.argmin(axis=0))]
        costs = ways.min(axis=0) + rates * gap - np.log(rates)
    path = paths[costs.argmin()]
    return sum(sum(range(path[i] + 1, path[i + 1] + 1)) for i in range(n))


@pytest.mark.parametrize(("times", "options", "rows"), R_ROWS)
def test_matches_r(times, options, rows):
    assert burst_levels(times, **options) == rows
    total = burstiness(np.array([0, len(times)]), np.array(times), **options)
    assert total.tolist() == [sum(level for level, _, _ in rows)]


def test_finds_the_burst_on_which_r_underflows():
    assert sum(row[0] for row in burst_levels([0, *span(1_000_000, 1_000_999)])) == 66


@pytest.mark.parametrize(("s", "gamma"), [(2.0, 1.0), (1.5, 0.3), (3.0, 2.0)])
def test_a_batch_matches_the_plain_recurrence(s, gamma):
    random = np.random.default_rng(0)
    series = [
        random.permutation(np.cumsum(np.repeat(random.lognormal(0, 2, size), 6)))
        for size in random.integers(1, 12, 40)
    ]
    offsets = np.cumsum([0, *map(len, series)])
    found = burstiness(offsets, np.concatenate(series), s=s, gamma=gamma)
    assert found.tolist() == [plain_burstiness(times, s, gamma) for times in series]
    assert found.max() > 10


def test_empty_and_lone_series_keep_their_places():
    times = np.array([99, 5, 7, 1, 3, 8, 99])
    found = find_bursts(np.array([1, 1, 2, 5, 5, 6]), times)
    assert found.offsets.tolist() == [0, 0, 1, 2, 2, 3]
    assert found.level.tolist() == [0, 1, 0]
    assert (times[found.first].tolist(), times[found.last].tolist()) == ([5, 1, 8], [5, 7, 8])
    assert burst_levels([]) == []
    assert len(burstiness(np.array([0]), np.array([]))) == 0


def test_ties_are_spread_over_the_resolution():
    days = np.repeat(np.arange(10), [4, 4, 4, 4, 60, 4, 4, 4, 4, 4]) * 24
    spread = np.concatenate(
        [day + np.arange(n) * 24 / n for day, n in zip(*np.unique_counts(days), strict=True)]
    )
    tied = burst_levels(days, resolution=24)
    assert [row[0] for row in tied] == [row[0] for row in burst_levels(spread)]
    assert tied[1] == (2, 96, 120)
    assert burst_levels(np.repeat(np.arange(10), 50)) == [(1, 0, 9)]
    assert burst_levels([7, 7, 7]) == [(1, 7, 7)]


def test_ties_never_spread_past_the_next_time():
    assert burst_levels([0, 0, 1, 1, 2], resolution=1000) == [(1, 0, 2)]


@pytest.mark.parametrize(
    ("times", "options", "message"),
    [
        ([1, 2], {"s": 1}, "greater than 1"),
        ([1, 2], {"gamma": 0}, "positive"),
        ([1, 2], {"resolution": 0}, "positive"),
        ([1, math.nan], {}, "finite"),
        ([0, 1, 1e9], {"s": 1.0001}, "raise s"),
    ],
)
def test_refuses_bad_arguments(times, options, message):
    with pytest.raises(ValueError, match=message):
        burst_levels(times, **options)
