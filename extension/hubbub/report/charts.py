"""The geometry of the charts, which the page draws in HTML and SVG. So they need no script, and
fit a phone or a sheet of paper as any other box does.
"""

import itertools
from collections.abc import Iterator, Mapping, Sequence

from hubbub.report import wording
from hubbub.tweets.periods import Period

# Paul Tol's schemes, which readers with colour blindness can tell apart: "muted", then "light".
SUBJECT_COLOURS = (
    *("#332288", "#88ccee", "#44aa99", "#ddcc77", "#cc6677", "#117733", "#882255", "#999933"),
    *("#aa4499", "#77aadd", "#ee8866", "#bbcc33", "#ffaabb", "#225555", "#663333", "#99ddff"),
)
LANGUAGE_COLOURS = (
    *("#35598f", "#e0a030", "#7a4fc0", "#66ccee", "#8c6d46"),
    *("#ee99aa", "#225555", "#999933", "#aa3377", "#9aa8d8"),
)
OTHER_COLOUR = "#d5d9e0"
_MOST_TICKS, _LAST_TICK = 8, 0.94
_BAR_WIDTH = 0.86


def ticks(units: Sequence[Period]) -> list[tuple[float, str]]:
    """Labels under the middles of bars, and how far across each is, from 0 to 1."""
    places = range(0, len(units), -(-len(units) // _MOST_TICKS))
    found = (((place + 0.5) / len(units), wording.tick(units[place])) for place in places)
    return [each for each in found if each[0] < _LAST_TICK]


def gridlines(tallest: int) -> range:
    steps = (digit * 10**power for power in itertools.count() for digit in (1, 2, 5))
    return range(0, tallest + 1, next(step for step in steps if 5 * step > tallest))


def bars(heights: Mapping[int, float], floors: Mapping[int, float] | None = None) -> str:
    """An SVG path in a box that is one wide for each bar, and 100 high."""
    floors = floors or {}
    return "".join(
        f"M{place} {100 * (1 - floors.get(place, 0)):.1f}v{-100 * height:.1f}"
        f"h{_BAR_WIDTH}v{100 * height:.1f}z"
        for place, height in sorted(heights.items())
    )


def sparkline(counts: Mapping[int, int]) -> str:
    """To its own scale."""
    tallest = max(counts.values(), default=1)
    return bars({place: count / tallest for place, count in counts.items()})


def stacked(layers: Sequence[Mapping[int, int]]) -> Iterator[str]:
    """Each layer's share of every bar."""
    places = {place for layer in layers for place in layer}
    totals = {place: sum(layer.get(place, 0) for layer in layers) for place in places}
    floors = dict.fromkeys(places, 0.0)
    for layer in layers:
        shares = {place: count / totals[place] for place, count in layer.items()}
        yield bars(shares, floors)
        floors |= {place: floors[place] + share for place, share in shares.items()}
