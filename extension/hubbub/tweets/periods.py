"""Periods: their spellings, their whole-day bounds, and their division by grain."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo

from hubbub.arguments import choose
from hubbub.errors import HubbubError

FIRST_YEAR, LAST_YEAR = 1900, 2999
DAY, MOMENT = timedelta(days=1), timedelta(microseconds=1)
FORMS = "'2013', '2013-Q1', '2013-03', '2013-W10', '2013-03-05', '2013-01..2013-03' or 'all'"

MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
GRAINS = {grain: grain for grain in ("day", "week", *MONTHS_IN)}

# Each form's pattern, and its first day given the numbers in it.
_SPELLINGS: dict[str, tuple[str, Callable[..., date]]] = {
    "year": (r"(\d{4})", lambda year: date(year, 1, 1)),
    "quarter": (r"(\d{4})-?Q(\d)", lambda year, quarter: date(year, 3 * quarter - 2, 1)),
    "month": (r"(\d{4})-(\d\d?)", lambda year, month: date(year, month, 1)),
    "week": (r"(\d{4})-?W(\d\d?)", lambda year, week: date.fromisocalendar(year, week, 1)),
    "day": (r"(\d{4})-(\d\d?)-(\d\d?)", date),
}


@dataclass(frozen=True)
class Period:
    """The days from `first_day` to `last_day`, both included, in a time zone."""

    text: str
    grain: str
    first_day: date
    last_day: date
    timezone: str = "UTC"

    @property
    def start(self) -> datetime:
        """The first moment, in UTC."""
        return _midnight(self.first_day, self.timezone)

    @property
    def end(self) -> datetime:
        """The first moment after the period, in UTC."""
        return _midnight(self.last_day + DAY, self.timezone)

    @property
    def bounds(self) -> dict[str, datetime]:
        """The `$start` and `$end` parameters of a query."""
        return {"start": self.start, "end": self.end}

    @property
    def columns(self) -> dict[str, str | date]:
        """The columns that name a period in every result table."""
        days = {"period_start": self.first_day, "period_end": self.last_day}
        return {"period": self.text, "grain": self.grain, **days}

    def previous(self) -> "Period":
        """The calendar unit before this one; for a range, as many months or days before it."""
        before = self.first_day - DAY
        if self.grain != "range":
            return unit(before, self.grain, self.timezone)
        after = self.last_day + DAY
        first = self.first_day - (after - self.first_day)
        if self.first_day.day == after.day == 1:
            first = _month(2 * _month_number(self.first_day) - _month_number(after))
        return Period(f"{first}..{before}", "range", first, before, self.timezone)

    def by(self, grain: str | None) -> "Period":
        """The period as whole units of a grain. Without one, it is its own only unit."""
        if grain is None:
            return self
        first, last = (unit(day, grain) for day in (self.first_day, self.last_day))
        return replace(self, grain=first.grain, first_day=first.first_day, last_day=last.last_day)

    def unit_at(self, day: date) -> "Period":
        return self if self.grain == "range" else unit(day, self.grain, self.timezone)

    def units(self) -> Iterator["Period"]:
        day = self.first_day
        while day <= self.last_day:
            yield (found := self.unit_at(day))
            day = found.last_day + DAY

    @property
    def size(self) -> int:
        """The number of its units."""
        after = self.last_day + DAY
        if self.grain in MONTHS_IN:
            return (_month_number(after) - _month_number(self.first_day)) // MONTHS_IN[self.grain]
        days = (after - self.first_day).days
        return days // {"day": 1, "week": 7, "range": days}[self.grain]


def parse(text: str, timezone: str = "UTC") -> Period:
    """Read any form of period. `'all'` spans every year that a period can name."""
    zone(timezone)
    if text.strip().lower() == "all":
        return Period("all", "range", date(FIRST_YEAR, 1, 1), date(LAST_YEAR, 12, 31), timezone)
    ends = [_parse_unit(end.strip(), text, timezone) for end in text.split("..", maxsplit=1)]
    first, last = ends[0], ends[-1]
    if first == last:
        return first
    if first.first_day > last.last_day:
        raise HubbubError(
            f"The period {text!r} ends before it starts. Write '{last.text}..{first.text}'."
        )
    return Period(f"{first.text}..{last.text}", "range", first.first_day, last.last_day, timezone)


def unit(day: date, grain: str, timezone: str = "UTC") -> Period:
    """The day, ISO week, month, quarter or year that holds a day."""
    grain = choose("grain", grain, GRAINS)
    if grain == "day":
        return Period(day.isoformat(), grain, day, day, timezone)
    if grain == "week":
        year, week, weekday = day.isocalendar()
        monday = day - (weekday - 1) * DAY
        return Period(f"{year}-W{week:02}", grain, monday, monday + 6 * DAY, timezone)
    number = _month_number(day) // MONTHS_IN[grain] * MONTHS_IN[grain]
    suffix = {"month": f"-{day.month:02}", "quarter": f"-Q{(day.month + 2) // 3}", "year": ""}
    last_day = _month(number + MONTHS_IN[grain]) - DAY
    return Period(f"{day.year}{suffix[grain]}", grain, _month(number), last_day, timezone)


def span(periods: Sequence[Period]) -> Period:
    """The days from the first period's start to the last one's end, to read them in one scan."""
    return replace(periods[0], last_day=periods[-1].last_day)


def zone(name: str) -> tzinfo:
    if name.upper() == "UTC":
        return UTC
    try:
        if name != "localtime":  # No result may depend on the machine.
            return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        pass
    raise HubbubError(f"Unknown timezone {name!r}. Use a name such as 'UTC' or 'Asia/Shanghai'.")


def local_day(moment: datetime, timezone: str) -> date:
    """The day on which a UTC moment falls."""
    return moment.replace(tzinfo=UTC).astimezone(zone(timezone)).date()


def _parse_unit(text: str, whole: str, timezone: str) -> Period:
    for grain, (pattern, first_day_of) in _SPELLINGS.items():
        if match := re.fullmatch(pattern, text, re.ASCII | re.IGNORECASE):
            try:
                first_day = first_day_of(*map(int, match.groups()))
            except ValueError:
                raise HubbubError(f"There is no {grain} {text!r}. A period is {FORMS}.") from None
            if not FIRST_YEAR <= first_day.year <= LAST_YEAR:
                raise HubbubError(f"The period {whole!r} is outside {FIRST_YEAR} to {LAST_YEAR}.")
            return unit(first_day, grain, timezone)
    raise HubbubError(f"Cannot read the period {whole[:60]!r}. Write {FORMS}.")


def _midnight(day: date, timezone: str) -> datetime:
    return datetime.combine(day, time(), zone(timezone)).astimezone(UTC).replace(tzinfo=None)


def _month_number(day: date) -> int:
    return 12 * day.year + day.month - 1


def _month(number: int) -> date:
    return date(number // 12, number % 12 + 1, 1)
