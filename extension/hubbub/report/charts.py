"""The report's charts, as Vega-Lite specifications. Each fills the width that the page gives it.

Times are already local to the report, so the charts treat them as UTC, whatever the reader's zone.
"""

import itertools
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property
from typing import Any

import altair as alt

from hubbub.report.analyses import Row
from hubbub.tweets import periods

Spec = dict[str, Any]

LANGUAGES = {"en": "English", "zh": "Chinese"}
LANGUAGE_COLOURS = {"en": "#35598f", "zh": "#e0a030"}
# Paul Tol's "muted" scheme, which readers with colour blindness can tell apart.
VIEWPOINT_COLOURS = (
    *("#332288", "#88ccee", "#44aa99", "#117733"),
    *("#999933", "#ddcc77", "#cc6677", "#882255"),
)
OTHER_COLOUR = "#e2e5ea"
_INK, _MUTED, _GRID, _BURST = "#1c2430", "#667085", "#eceef2", "#dccbf7"
_FONT = "-apple-system, BlinkMacSystemFont, 'Segoe UI', Roboto, Inter, 'PingFang SC', sans-serif"
_TIME_FORMATS = {"hour": "%-d %b %H:00", "day": "%-d %b", "week": "%-d %b %Y", "month": "%b %Y"}
_BAR_GAP = 0.08
_MOST_TICKS = 11
_PLOT_HEIGHT, _LABEL_LINE, _SPARK_HEIGHT = 190, 19, 37


@dataclass(frozen=True)
class TimeAxis:
    """Bars one `unit` wide, of which the first and last start at these times."""

    unit: str
    first: date
    last: date

    def span(self, first: date, last: date | None = None) -> Row:
        """Where the bars from `first` to `last` lie, in the milliseconds that Vega counts."""
        start, end = _milliseconds(first), _milliseconds(self._after(last or first))
        gap = 0 if last else round((end - start) * _BAR_GAP)
        return {"at": start, "start": start + gap, "end": end - gap}

    def middle(self, start: date) -> int:
        return (_milliseconds(start) + _milliseconds(self._after(start))) // 2

    def x(self, field: str = "start", visible: bool = True) -> alt.X:
        whole = self.span(self.first, self.last)
        scale = alt.Scale(domain=[whole["start"], whole["end"]], nice=False, zero=False)
        return alt.X(f"{field}:Q", scale=scale, axis=self._axis() if visible else None)

    @property
    def tooltip(self) -> alt.Tooltip:
        return alt.Tooltip("when:N", title=self.unit.capitalize())

    def bars(self) -> alt.Chart:
        """Rectangles from the dataset `bars`, whose rows each have a `span`."""
        chart: alt.Chart = _chart("bars").mark_rect()
        return chart.transform_calculate(when=self._spell("datum.at"))

    def _spell(self, time: str) -> str:
        return f"utcFormat({time}, '{_TIME_FORMATS[self.unit]}')"

    def _axis(self) -> alt.Axis:
        """Labels stand under the middles of bars."""
        starts = [self.first]
        while starts[-1] < self.last:
            starts.append(self._after(starts[-1]))
        labelled = starts[:: 1 + len(starts) // _MOST_TICKS]
        starts_at = {self.middle(start): _milliseconds(start) for start in labelled}
        return alt.Axis(
            values=list(starts_at),
            labelExpr=self._spell(
                f"{list(starts_at.values())}[indexof({list(starts_at)}, datum.value)]"
            ),
            labelSeparation=12,
        )

    def _after(self, start: date) -> date:
        if self.unit == "hour":
            return start + timedelta(hours=1)
        day = start.date() if isinstance(start, datetime) else start
        return start + (periods.unit(day, self.unit).last_day + periods.DAY - day)


def timeline(axis: TimeAxis, volume: list[Row], events: list[Row]) -> Spec:
    """Posts in each language, with the largest bursts named above their peaks."""
    tallest = _stack(volume, "bin", "tweets")
    per_pixel = tallest / _PLOT_HEIGHT
    height = _PLOT_HEIGHT + _LABEL_LINE * len(events) + 6
    scale = alt.Scale(domain=[0, height * per_pixel], nice=False)
    ticks = alt.Axis(values=_round_ticks(tallest), format=",d")
    bars = [
        {**axis.span(row["bin"]), **_without(row, "bin"), "lang": LANGUAGES[row["lang"]]}
        for row in volume
    ]
    colours = alt.Scale(domain=list(LANGUAGES.values()), range=list(LANGUAGE_COLOURS.values()))
    chart = axis.bars().encode(
        axis.x(),
        alt.X2("end"),
        alt.Y("low:Q", scale=scale, axis=ticks),
        alt.Y2("high"),
        alt.Color("lang:N", scale=colours, legend=None),
        tooltip=[axis.tooltip, alt.Tooltip("lang:N", title="Language"), _posts_tooltip()],
    )
    tops = {row["bin"]: row["high"] for row in volume}
    placed = _place_labels(axis, events, tops, tallest, _LABEL_LINE * per_pixel)
    labels = _chart("labels").encode(axis.x("middle"), alt.Y("high:Q", scale=scale, axis=ticks))
    is_left = "datum.is_left"
    names = labels.mark_text(
        align=alt.ExprRef(f"{is_left} ? 'left' : 'right'"),
        dx=alt.ExprRef(f"{is_left} ? 7 : -7"),
        limit=alt.ExprRef("width * datum.room - 8"),
        fontSize=12.5,
        fontWeight=600,
        color=_INK,
    ).encode(text="label:N")
    halos = names.copy()  # Where a stem has to cross a name, it passes behind it.
    halos.mark.stroke, halos.mark.strokeWidth, halos.mark.strokeJoin = "white", 6, "round"
    stems = labels.mark_rule(color="#a9b1bf").encode(y2="low")
    dots = labels.mark_circle(size=34, color="#7a4fc0", opacity=1)
    return _finish(
        alt.layer(stems, chart, halos, dots, names), height + 24, bars=bars, labels=placed
    )


def shares(axis: TimeAxis, rows: list[Row]) -> Spec:
    """`rows` has `period_start`, `label`, `colour`, `share` and `tweets`, in stacking order."""
    _stack(rows, "period_start", "share")
    bars = [{**axis.span(row["period_start"]), **_without(row, "period_start")} for row in rows]
    share = alt.Tooltip("share:Q", title="Share", format=".0%")
    chart = axis.bars().encode(
        axis.x(),
        alt.X2("end"),
        alt.Y("low:Q", scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(format="%", tickCount=4)),
        alt.Y2("high"),
        alt.Color("colour:N", scale=None),
        tooltip=[
            axis.tooltip,
            alt.Tooltip("label:N", title="Viewpoint"),
            share,
            _posts_tooltip(),
        ],
    )
    return _finish(chart, 230, bars=bars)


@dataclass(frozen=True)
class Sparklines:
    """One small chart for each aspect. Altair is slow to build one, so they share a template."""

    axis: TimeAxis

    def of(self, lang: str, counts: list[Row], bursts: list[Row]) -> Spec:
        colour = LANGUAGE_COLOURS[lang]
        bars = [
            {**self.axis.span(r["bin"]), "tweets": r["tweets"], "colour": colour} for r in counts
        ]
        spans = [self.axis.span(burst["first_bin"], burst["last_bin"]) for burst in bursts]
        return {**self._template, "datasets": {"bars": bars, "bursts": spans}}

    @cached_property
    def _template(self) -> Spec:
        across = self.axis.x(visible=False), alt.X2("end")
        bursts = _chart("bursts").mark_rect(color=_BURST).encode(*across)
        bars = self.axis.bars().encode(
            *across,
            alt.Y(
                "tweets:Q", axis=None, scale=alt.Scale(nice=False, range=[alt.ExprRef("height"), 6])
            ),
            alt.Y2(datum=0),
            alt.Color("colour:N", scale=None),
            tooltip=[self.axis.tooltip, _posts_tooltip()],
        )
        return _finish(alt.layer(bursts, bars), _SPARK_HEIGHT)


def _place_labels(
    axis: TimeAxis, events: list[Row], tops: dict[date, int], tallest: float, line: float
) -> list[Row]:
    """Each label has a line to itself and points inwards. Outer ones go higher, to clear stems."""
    whole = axis.span(axis.first, axis.last)
    labels = []
    for event in events:
        middle = axis.middle(event["bin"])
        across = (middle - whole["start"]) / (whole["end"] - whole["start"])
        place = {"middle": middle, "is_left": across <= 0.5, "room": max(across, 1 - across)}
        labels.append({**place, "label": event["label"], "low": tops[event["bin"]]})
    labels.sort(key=lambda label: label["room"])
    return [{**label, "high": tallest + line * (n + 0.8)} for n, label in enumerate(labels)]


def _round_ticks(tallest: float) -> list[int]:
    """Vega's own ticks would run on into the space that the labels take."""
    steps = (digit * 10**power for power in itertools.count() for digit in (1, 2, 5))
    return list(range(0, int(tallest) + 1, next(step for step in steps if 5 * step > tallest)))


def _stack(rows: list[Row], key: str, size: str) -> float:
    """Give each row the `low` and `high` of its place in its bar, and return the tallest bar."""
    heights: dict[object, float] = {}
    for row in rows:
        row["low"] = heights.get(row[key], 0)
        row["high"] = heights[row[key]] = row["low"] + row[size]
    return max(heights.values())


def _chart(dataset: str) -> alt.Chart:
    return alt.Chart(alt.NamedData(dataset))


def _posts_tooltip() -> alt.Tooltip:
    return alt.Tooltip("tweets:Q", title="Posts", format=",")


def _finish(chart: Any, height: int, **datasets: list[Row]) -> Spec:
    fit = alt.AutoSizeParams(type="fit", contains="padding")
    spec: Spec = (
        chart.properties(width="container", height=height, padding={"bottom": 3}, autosize=fit)
        .configure(font=_FONT, background="transparent")
        .configure_view(stroke=None)
        .configure_axis(title=None, labelColor=_MUTED, labelFontSize=11, labelOverlap="greedy")
        .configure_axisX(grid=False, domainColor="#c9ced8", tickColor="#c9ced8", labelFlush=False)
        .configure_axisY(gridColor=_GRID, domain=False, ticks=False, labelPadding=6)
        .to_dict(validate=False)
    )
    return {**spec, "datasets": datasets}


def _without(row: Row, key: str) -> Row:
    return {name: value for name, value in row.items() if name != key}


def _milliseconds(moment: date) -> int:
    start = moment if isinstance(moment, datetime) else datetime.combine(moment, time())
    return round(start.replace(tzinfo=UTC).timestamp() * 1000)
