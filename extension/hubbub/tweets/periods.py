"""Periods: their spellings, their bounds, and their division by grain."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo

from hubbub.arguments import choose
from hubbub.errors import HubbubError

FIRST_YEAR, LAST_YEAR = 1900, 2999
DAY, HOUR, MOMENT = timedelta(days=1), timedelta(hours=1), timedelta(microseconds=1)
# Every time zone's offset, and every change of one, is a multiple of this.
QUARTER_HOUR = timedelta(minutes=15)
FORMS = (
    "'2013', '2013-Q1', '2013-03', '2013-W10', '2013-03-05', '2013-03-05 14:00', "
    "'2013-01..2013-03' or 'all'"
)

MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
GRAINS = {grain: grain for grain in ("hour", "day", "week", *MONTHS_IN)}

# Each form's pattern, and its first day given the numbers in it.
_SPELLINGS: dict[str, tuple[str, Callable[..., date]]] = {
    "year": (r"(\d{4})", lambda year: date(year, 1, 1)),
    "quarter": (r"(\d{4})-?Q(\d)", lambda year, quarter: date(year, 3 * quarter - 2, 1)),
    "month": (r"(\d{4})-(\d\d?)", lambda year, month: date(year, month, 1)),
    "week": (r"(\d{4})-?W(\d\d?)", lambda year, week: date.fromisocalendar(year, week, 1)),
    "day": (r"(\d{4})-(\d\d?)-(\d\d?)", date),
}
_HOUR = re.compile(r"(\d{4}-\d\d?-\d\d?)[ T](\d\d?):00(?::00)?([+-]\d\d:\d\d)?", re.ASCII)


@dataclass(frozen=True)
class Period:
    """From `start` up to `end`, which are in UTC. Its days and hours are those of its time zone."""

    text: str
    grain: str
    start: datetime
    end: datetime
    timezone: str = "UTC"

    @property
    def first_day(self) -> date:
        return local_time(self.start, self.timezone).date()

    @property
    def last_day(self) -> date:
        return local_time(self.end - MOMENT, self.timezone).date()

    @property
    def bounds(self) -> dict[str, datetime]:
        """The `$start` and `$end` parameters of a query."""
        return {"start": self.start, "end": self.end}

    @property
    def columns(self) -> dict[str, str | date]:
        """The columns that name a period in every result table."""
        days = {"period_start": self.first_day, "period_end": self.last_day}
        moments = {"starts_at": self.start, "ends_at": self.end}
        return {"period": self.text, "grain": self.grain, **days, **moments}

    def previous(self) -> "Period":
        """The calendar unit before this one; for a range, as many months, days or hours."""
        if self.grain != "range":
            return self.unit_at(self.start - MOMENT)
        if self.by("day").bounds != self.bounds:
            start = self.start - (self.end - self.start)
            return replace(self, start=start, end=self.start).spelled("hour")
        after = self.last_day + DAY
        first = self.first_day - (after - self.first_day)
        if self.first_day.day == after.day == 1:
            first = _month(2 * _month_number(self.first_day) - _month_number(after))
        return replace(self, start=_midnight(first, self.timezone), end=self.start).spelled("day")

    def spelled(self, grain: str) -> "Period":
        """With the text of a range from its first unit of the grain to its last."""
        first, last = (_unit_at(each, grain, self.timezone) for each in self._ends)
        return replace(self, text=f"{first.text}..{last.text}")

    def by(self, grain: str | None) -> "Period":
        """The period as whole units of a grain. Without one, it is its own only unit."""
        if grain is None:
            return self
        grain = choose("grain", grain, GRAINS)
        first, last = (_unit_at(each, grain, self.timezone) for each in self._ends)
        return replace(self, grain=grain, start=first.start, end=last.end)

    def unit_at(self, moment: datetime) -> "Period":
        return self if self.grain == "range" else _unit_at(moment, self.grain, self.timezone)

    def units(self) -> Iterator["Period"]:
        moment = self.start
        while moment < self.end:
            yield (found := self.unit_at(moment))
            moment = found.end

    @property
    def size(self) -> int:
        """The number of its units."""
        after = self.last_day + DAY
        if self.grain in MONTHS_IN:
            return (_month_number(after) - _month_number(self.first_day)) // MONTHS_IN[self.grain]
        if self.grain == "hour":
            return -((self.start - self.end) // HOUR)
        days = (after - self.first_day).days
        return days // {"day": 1, "week": 7, "range": days}[self.grain]

    @property
    def _ends(self) -> tuple[datetime, datetime]:
        return self.start, self.end - MOMENT


def parse(text: str, timezone: str = "UTC") -> Period:
    """Read any form of period. `'all'` spans every year that a period can name."""
    zone(timezone)
    if text.strip().lower() == "all":
        return replace(parse(f"{FIRST_YEAR}..{LAST_YEAR}", timezone), text="all")
    ends = [_parse_unit(end.strip(), text, timezone) for end in text.split("..", maxsplit=1)]
    first, last = ends[0], ends[-1]
    if first == last:
        return first
    if first.start >= last.end:
        raise HubbubError(
            f"The period {text!r} ends before it starts. Write '{last.text}..{first.text}'."
        )
    return Period(f"{first.text}..{last.text}", "range", first.start, last.end, timezone)


def without_offsets(text: str) -> str:
    """A period's text as UTC can read it, for as long as its own time zone is not known."""
    return re.sub(r"(?<=:00)[+-]\d\d:\d\d", "", text)


def unit(day: date, grain: str, timezone: str = "UTC") -> Period:
    """The day, ISO week, month, quarter or year that holds a day."""
    if grain == "day":
        text, first, after = day.isoformat(), day, day + DAY
    elif grain == "week":
        year, week, weekday = day.isocalendar()
        first = day - (weekday - 1) * DAY
        text, after = f"{year}-W{week:02}", first + 7 * DAY
    else:
        number = _month_number(day) // MONTHS_IN[grain] * MONTHS_IN[grain]
        suffix = {"month": f"-{day.month:02}", "quarter": f"-Q{(day.month + 2) // 3}", "year": ""}
        text = f"{day.year}{suffix[grain]}"
        first, after = _month(number), _month(number + MONTHS_IN[grain])
    return Period(text, grain, _midnight(first, timezone), _midnight(after, timezone), timezone)


def span(periods: Sequence[Period]) -> Period:
    """From the first period's start to the last one's end, to read them in one scan."""
    return replace(periods[0], end=periods[-1].end)


def zone(name: str) -> tzinfo:
    if name.upper() == "UTC":
        return UTC
    try:
        if name != "localtime":  # No result may depend on the machine.
            return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        pass
    raise HubbubError(f"Unknown timezone {name!r}. Use a name such as 'UTC' or 'Asia/Shanghai'.")


def local_time(moment: datetime, timezone: str) -> datetime:
    """A UTC moment on the zone's clocks."""
    return moment.replace(tzinfo=UTC).astimezone(zone(timezone))


def _unit_at(moment: datetime, grain: str, timezone: str) -> Period:
    local = local_time(moment, timezone)
    if grain != "hour":
        return unit(local.date(), grain, timezone)
    whole = local.replace(minute=0, second=0, microsecond=0, tzinfo=None)
    start = moment - (local.replace(tzinfo=None) - whole)
    end = start + HOUR

    def has_other_offset(other: datetime) -> bool:
        return local_time(other, timezone).utcoffset() != local.utcoffset()

    # Where clocks move by half an hour, the hour is cut there.
    while start + QUARTER_HOUR <= moment and has_other_offset(start):
        start += QUARTER_HOUR
    while moment < end - QUARTER_HOUR and has_other_offset(end - MOMENT):
        end -= QUARTER_HOUR
    # When clocks go back an hour comes twice, and the second is written with its offset.
    offset = local.isoformat(timespec="minutes")[16:] if local.fold else ""
    return Period(f"{whole.date()} {whole:%H:%M}{offset}", grain, start, end, timezone)


def _parse_unit(text: str, whole: str, timezone: str) -> Period:
    if match := _HOUR.fullmatch(text):
        day = _parse_unit(match[1], whole, timezone)
        wanted = f"{day.text} {match[2]:0>2}:00"
        for hour in day.by("hour").units():
            offset = local_time(hour.start, timezone).isoformat(timespec="minutes")[16:]
            if hour.text.startswith(wanted) and match[3] in (None, offset):
                return hour
        raise HubbubError(f"There is no hour {text!r} in the time zone {timezone}.")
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
