"""Numbers, dates and languages as the page spells them."""

from datetime import date

from hubbub.tweets.periods import Period, local_time
from hubbub_udfs.text.languages import BY_CODE


def percent(share: float) -> str:
    if 0 < share < 0.001:
        return "<0.1%"
    return f"{share:.1%}" if 0 < share < 0.0095 else f"{share:.0%}"


def times(ratio: float) -> str:
    return f"{ratio:.1f} times" if ratio < 9.95 else f"{ratio:,.0f} times"


def language_name(code: str | None) -> str:
    return BY_CODE[code].name if code in BY_CODE else "other languages"


def day(moment: date, with_year: bool = True) -> str:
    return f"{moment.day} {moment:%b}" + f" {moment.year}" * with_year


def dates(first: date, last: date) -> str:
    if first == last:
        return day(first)
    if (first.year, first.month) == (last.year, last.month):
        return f"{first.day}–{day(last)}"
    return f"{day(first, first.year != last.year)} – {day(last)}"


def stretch(period: Period) -> str:
    """By its own bounds, so a week that is cut to the report's dates says so."""
    start, end = (local_time(each, period.timezone) for each in (period.start, period.end))
    if period.by("day").bounds == period.bounds:
        if period.by("year").bounds == period.bounds and period.by("year").size == 1:
            return str(start.year)
        is_month = period.by("month").bounds == period.bounds and period.by("month").size == 1
        return f"{start:%B %Y}" if is_month else dates(period.first_day, period.last_day)
    if period.first_day == period.last_day:
        return f"{day(start)}, {start:%H:%M}–{end:%H:%M}"
    return f"{day(start, False)}, {start:%H:%M} – {day(end)}, {end:%H:%M}"


def tick(unit: Period) -> str:
    start = local_time(unit.start, unit.timezone)
    short = {
        "hour": f"{day(start, False)} {start:%H:%M}",
        "day": day(start, False),
        "week": day(start),
    }
    return short.get(unit.grain, f"{start:%b %Y}")
