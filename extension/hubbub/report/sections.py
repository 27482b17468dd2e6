"""Arranges the results into what each section of the page shows."""

from collections import defaultdict
from statistics import median
from typing import Any

from hubbub.report import charts, viewpoints
from hubbub.report.analyses import Results, Row
from hubbub.report.viewpoints import Viewpoint
from hubbub_udfs.text.dictionary import in_english

_MOST_EVENTS = 5
_LEAST_EVENT = 0.2  # Of the largest burst.
_MOST_OTHER_PEAKS = 2
_TALL = 2  # Times the median bar.
_NAMES_IN_AN_EVENT = 3
_MOST_UNPAIRED = 4
_LEAST_UNPAIRED = 0.02
_MAJORITY = 0.5
# A language is shown if it has this many tweets, or this share of the other's.
_LEAST_TWEETS, _LEAST_SHARE = 20, 0.05


def arrange(results: Results) -> dict[str, Any]:
    tables, stray_notes = _without_stray_language(results.tables)
    volume = tables["volume"]
    axis = charts.TimeAxis(results.unit, volume[0]["bin"], volume[-1]["bin"])
    aspects = _aspects(tables, axis)
    everyone = viewpoints.gather(tables["viewpoints"], tables["summaries"])
    events = _burst_events(tables["bursts"], aspects)
    if results.grain == results.unit:
        events += _other_peaks(tables, everyone)
    pairs = viewpoints.pair(everyone, tables["alignments"])
    aligned = {everyone[each] for row in tables["alignments"] for each in row.values()}
    starts = [row["period_start"] for row in tables["viewpoints"]]
    share_axis = charts.TimeAxis(results.grain, min(starts), max(starts))
    return {
        "notes": results.notes + stray_notes,
        "axis": axis,
        "timeline": charts.timeline(axis, volume, events),
        "events": events,
        "aspects": aspects,
        "highlights": _highlights(aspects, tables["languages"]),
        "languages": [
            {**row, **_language(row["lang"], everyone, aligned, share_axis)}
            for row in tables["languages"]
        ],
        "pairs": pairs,
        "summaries": _summaries(tables),
    }


def _without_stray_language(tables: dict[str, list[Row]]) -> tuple[dict[str, list[Row]], list[str]]:
    """A handful of posts in the other language should not take half of the page."""
    by_size = sorted(tables["languages"], key=lambda row: row["tweets"])
    fewer, more = by_size[0], by_size[-1]
    if fewer["tweets"] >= min(_LEAST_TWEETS, more["tweets"] * _LEAST_SHARE):
        return tables, []
    kept = {
        name: [row for row in rows if row.get("lang") != fewer["lang"]]
        for name, rows in tables.items()
    }
    note = f"Posts in {charts.LANGUAGES[fewer['lang']]} are too few to show: {fewer['tweets']}."
    return {**kept, "alignments": []}, [note]


def _aspects(tables: dict[str, list[Row]], axis: charts.TimeAxis) -> list[Row]:
    bars, bursts, examples = (
        _group(tables[name], "aspect") for name in ("aspect_bars", "bursts", "examples")
    )
    sparklines = charts.Sparklines(axis)
    return [
        {
            **row,
            "label": row["aspect"],
            "label_en": in_english([row["aspect"]])[0] if row["lang"] == "zh" else row["aspect"],
            "chart": sparklines.of(row["lang"], bars[row["aspect"]], bursts[row["aspect"]]),
            "examples": examples[row["aspect"]],
        }
        for row in tables["aspects"]
    ]


def _burst_events(bursts: list[Row], aspects: list[Row]) -> list[Row]:
    """The largest bursts, those that peak together under one label."""
    shown = {row["aspect"] for row in aspects}
    bursts = [burst for burst in bursts if burst["aspect"] in shown]
    large = [burst for burst in bursts if burst["tweets"] >= _LEAST_EVENT * bursts[0]["tweets"]]
    peaks = _group(large, "peak_bin")
    events = []
    for peak, together in list(peaks.items())[:_MOST_EVENTS]:
        names = list(dict.fromkeys(burst["aspect"] for burst in together))
        events.append({"bin": peak, "label": " · ".join(names[:_NAMES_IN_AN_EVENT])})
    return events


def _other_peaks(tables: dict[str, list[Row]], everyone: dict[int, Viewpoint]) -> list[Row]:
    """Tall bars that one viewpoint fills and no burst explains, such as a campaign of copies."""
    periods = _group(tables["viewpoints"], "period_start")
    sizes = {start: sum(row["tweets"] for row in held) for start, held in periods.items()}
    bins = {row["bin"].date(): row["bin"] for row in tables["volume"]}
    bursts = [(row["first_bin"].date(), row["last_bin"].date()) for row in tables["bursts"]]
    tall = _TALL * median(sizes.values())
    events: dict[int, Row] = {}
    for start in sorted(bins, key=lambda start: -sizes[start]):
        largest = max(periods[start], key=lambda row: row["tweets"])
        is_explained = any(first <= start <= last for first, last in bursts)
        is_filled = largest["share"] > _MAJORITY and largest["viewpoint_id"] > 0
        if sizes[start] >= tall and is_filled and not is_explained:
            label = f"mostly {everyone[largest['viewpoint_id']].label}"
            events.setdefault(largest["viewpoint_id"], {"bin": bins[start], "label": label})
    return list(events.values())[:_MOST_OTHER_PEAKS]


def _highlights(aspects: list[Row], languages: list[Row]) -> dict[str, Row]:
    """For each mood, the aspect whose lead over its language's usual share is least like chance."""
    usual = {row["lang"]: row for row in languages}
    found = {}
    for mood in ("positive", "negative"):
        leads = [
            ((row[mood] - usual[row["lang"]][mood]) * row["tweets"] ** 0.5, row)
            for row in aspects
            if row[mood] > max(_MAJORITY, usual[row["lang"]][mood])
        ]
        if leads:
            found[mood] = max(leads, key=lambda lead: lead[0])[1]
    return found


def _language(
    lang: str,
    everyone: dict[int, Viewpoint],
    aligned: set[Viewpoint],
    axis: charts.TimeAxis,
) -> Row:
    own = [viewpoint for viewpoint in everyone.values() if viewpoint.lang == lang]
    leading = list(zip(own, charts.VIEWPOINT_COLOURS, strict=False))
    others = own[len(leading) :]
    bars = [
        bar
        for viewpoint, colour in leading
        for bar in _share_bars(viewpoint.periods, viewpoint.label, colour)
    ]
    rest = [row for viewpoint in others for row in viewpoint.periods]
    bars += _share_bars(rest, "Other viewpoints", charts.OTHER_COLOUR)
    unpaired = [each for each in own if each not in aligned and each.share >= _LEAST_UNPAIRED]
    return {
        "chart": charts.shares(axis, bars),
        "leading": leading,
        "others": others,
        "unpaired": unpaired[:_MOST_UNPAIRED],
    }


def _share_bars(rows: list[Row], label: str, colour: str) -> list[Row]:
    return [
        {
            "period_start": start,
            "label": label,
            "colour": colour,
            "share": round(sum(row["share"] for row in together), 4),
            "tweets": sum(row["tweets"] for row in together),
        }
        for start, together in _group(rows, "period_start").items()
    ]


def _summaries(tables: dict[str, list[Row]]) -> list[Row]:
    """Each period's chosen tweets, under the viewpoints that they stand for."""
    chosen = _group(tables["summaries"], "period")
    periods = []
    for period, held in _group(tables["viewpoints"], "period").items():
        texts = _group(chosen[period], "viewpoint_id")
        held = sorted(held, key=lambda row: -row["tweets"])
        quoted = [
            {**row, "picks": texts[row["viewpoint_id"]]}
            for row in held
            if row["viewpoint_id"] in texts
        ]
        periods.append(
            {
                "start": held[0]["period_start"],
                "tweets": sum(row["tweets"] for row in held),
                "largest": held[0],
                "languages": sorted(_group(quoted, "lang").items()),
            }
        )
    return periods


def _group(rows: list[Row], key: str) -> defaultdict[Any, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[key]].append(row)
    return groups
