"""Read the dates that SQL could not: in words, without a year, or with day and month either way.

SQL hands over each distinct *spelling*, a written time with `@` in place of its time of day. So a
million tweets come to a few hundred spellings, and one file's are judged together.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from hubbub.errors import HubbubError
from hubbub.importing.options import YEARS, Options

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# Hours ahead of UTC. CST, IST and BST each name several zones, and so are left out.
ZONES = {
    "z": 0, "utc": 0, "gmt": 0, "est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8,
    "pdt": -7, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "hkt": 8, "sgt": 8, "jst": 9, "kst": 9,
    "aest": 10, "aedt": 11,
}  # fmt: skip
MONTH = re.compile(rf"(?<![a-z])({'|'.join(MONTHS)})[a-z]*")
OFFSET = re.compile(r"(?<=@)[ a-z]*?(?:utc|gmt)? ?([+-])(\d\d?):?(\d\d)?\b")
MERIDIEM = re.compile(r"(?<![a-z])([ap])\.?m\b|(上午|凌晨)|(下午|晚上)")
FILLER = re.compile(
    r"\(.*\)|\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|\b(at|of)\b|(?<=\d)(st|nd|rd|th|t)\b"
    r"|(星期|周).|[年月日号分秒]"
)
WORD = re.compile(r"[^\W\d_]+")
FORMATS = {"dmy": "%d/%m/%Y", "mdy": "%m/%d/%Y", "ymd": "%y/%m/%d"}
FIRST_TWEET_YEAR = 2006
NUMERIC = re.compile(r"\d\d?([/.-])\d\d?\1\d{4}( \d\d?:\d\d(:\d\d)?( [AP]M)?)?", re.ASCII)


class Example(NamedTuple):
    """A time with some spelling, and the date inside the id of a tweet that has it."""

    written: str
    day_in_id: date | None


@dataclass(frozen=True)
class Spelling:
    """What a spelling may mean."""

    dates: Mapping[str, date]  # under each order of day, month and year that gives a date
    is_open: bool  # whether the spelling itself leaves that order open
    lacks_year: bool
    meridiem: str | None
    offset_minutes: int | None
    unknown_zone: str | None


class Guess(NamedTuple):
    """Formats for strptime, and a LIKE pattern for the digits that it would let go missing."""

    month_first: str
    day_first: str
    pattern: str


def guess_format(times: Iterable[str]) -> Guess | None:
    """For times such as 3/14/2020 19:54, which SQL reads much faster by a format."""
    if (match := next(filter(None, map(NUMERIC.fullmatch, times)), None)) is None:
        return None
    mark, clock, seconds, meridiem = match.groups()
    rest, pattern = f"{mark}%Y", f"%{mark}____"
    if clock:
        rest += f" {'%I' if meridiem else '%H'}:%M" + ":%S" * bool(seconds) + " %p" * bool(meridiem)
        pattern += " %:__" + ":__" * bool(seconds) + " _M" * bool(meridiem)
    return Guess(f"%m{mark}%d{rest}", f"%d{mark}%m{rest}", pattern)


def read_spelling(written: str, year: int | None) -> Spelling | None:
    """None if it is no date under any reading."""
    text = unicodedata.normalize("NFKC", written).lower()
    meridiem = offset = None
    if match := MERIDIEM.search(text):
        meridiem = match[1] or ("a" if match[2] else "p")
        text = text.replace(match[0], " ", 1)
    if match := OFFSET.search(text):
        offset = int(f"{match[1]}1") * (60 * int(match[2]) + int(match[3] or 0))
        text = text[: match.start()] + " " + text[match.end() :]
    month = MONTH.search(text)
    is_chinese = "月" in text
    before, _, after = FILLER.sub(" ", MONTH.sub(" ", text, count=1)).partition("@")
    if WORD.search(before):
        return None
    zone = " ".join(WORD.findall(after))
    if offset is None and zone in ZONES:
        offset = 60 * ZONES[zone]
    numbers = re.findall(r"[0-9]+", f"{before} {after}")
    if month:
        # Put it as day, month, year.
        numbers.sort(key=lambda number: len(number) == 4)
        numbers.insert(1, str(MONTHS.index(month[1]) + 1))
    orders = ["dmy"] if month else _orders(numbers, is_chinese)
    # A leap year stands in for a missing one, to tell 02-29 from what is no date at all.
    dates = {order: day for order in orders if (day := _date(numbers, order, year or 2000))}
    if not dates:
        return None
    unknown_zone = zone.upper() if zone and offset is None else None
    return Spelling(dates, len(orders) > 1, len(numbers) == 2, meridiem, offset, unknown_zone)


def _orders(numbers: list[str], is_chinese: bool) -> list[str]:
    if len(numbers) == 2:
        return ["mdy"] if is_chinese else ["dmy", "mdy"]
    if len(numbers) != 3:
        return []
    if len(numbers[0]) == 4 or is_chinese:
        return ["ymd"]
    return ["dmy", "mdy", "ymd"] if len(numbers[0]) == len(numbers[2]) == 2 else ["dmy", "mdy"]


def _date(numbers: list[str], order: str, year: int) -> date | None:
    if not 2 <= len(numbers) <= 3 or max(map(len, numbers)) > 4:
        return None
    parts = {"y": year} | dict(zip(order, map(int, numbers), strict=False))
    if parts["y"] < 100:
        parts["y"] += 2000
        if not FIRST_TWEET_YEAR <= parts["y"] <= date.today().year + 1:
            return None
    try:
        return date(parts["y"], parts["m"], parts["d"]) if parts["y"] in YEARS else None
    except ValueError:
        return None


def settle_dates(
    file: str, examples: Mapping[str, Example], options: Options, *, month_first: bool
) -> dict[str, tuple[date, Spelling]]:
    """The date of each readable spelling in one file."""
    spellings = {key: found for key in examples if (found := read_spelling(key, options.year))}
    for key, spelling in spellings.items():
        if spelling.lacks_year and options.year is None:
            raise HubbubError(
                f"{file} has times without a year, such as '{examples[key].written}'. "
                "Say which year, like year := 2020."
            )
    open_ones = {key: spelling for key, spelling in spellings.items() if spelling.is_open}
    order = _stated_order(options.date_format)
    if order is None and month_first and all(each.lacks_year for each in open_ones.values()):
        order = "mdy"
    order = order or _only_order(file, open_ones, examples)
    return {
        key: (day, spelling)
        for key, spelling in spellings.items()
        if (day := spelling.dates.get(order if spelling.is_open else next(iter(spelling.dates))))
    }


def _stated_order(date_format: str | None) -> str | None:
    letters = "".join(re.findall(r"%-?([dmyY])", date_format or "")).lower()
    return next(
        (order for order in FORMATS if len(letters) > 1 and order.startswith(letters)), None
    )


def _only_order(
    file: str, spellings: Mapping[str, Spelling], examples: Mapping[str, Example]
) -> str:
    """The one order of day and month under which all of a file's dates exist and fit its ids."""
    possible = [order for order in FORMATS if all(order in s.dates for s in spellings.values())]
    in_ids = {key: day for key in spellings if (day := examples[key].day_in_id)}
    confirmed = [
        order
        for order in possible
        if all(abs((spellings[key].dates[order] - day).days) <= 1 for key, day in in_ids.items())
    ]
    possible = confirmed or possible
    for key, spelling in spellings.items():
        orders = possible or list(spelling.dates)
        if not possible or len({spelling.dates[order] for order in orders}) > 1:
            problem = (
                f"'{examples[key].written}' could be "
                + " or ".join(f"{spelling.dates[order]:%d %B %Y}" for order in orders)
                if possible
                else "some dates have the day first, and others the month"
            )
            choices = (f"date_format := '{FORMATS[order]}'" for order in possible or ("dmy", "mdy"))
            raise HubbubError(f"In {file}, {problem}. Say which with {' or '.join(choices)}.")
    return possible[0]
