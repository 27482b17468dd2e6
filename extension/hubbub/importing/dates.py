"""Read the dates that SQL could not: in words, without a year, or with day and month either way.

SQL hands over each distinct *spelling*, a written time with `@` in place of its time of day. So a
million tweets come to a few hundred spellings, and one file's are judged together.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from datetime import date
from typing import NamedTuple

from hubbub.errors import HubbubError
from hubbub.importing.options import YEARS, Options

# How each month's name begins in English, French, German, Spanish, Portuguese, Italian, Dutch and
# Indonesian.
MONTHS = """jan|ene|gen f[eé]v|feb m[aä]r|maa|mrt a[pvb]r ma[yig]|mei jun|juin|giu jul|juil|lug
    aug|ao[uû]|ag[ou] se[pt] o[ckut]t nov d[eé][czs]|dic""".split()  # noqa: SIM905
MONTH = re.compile(rf"(?<![^\W\d])(?:{'|'.join(MONTHS)})[^\W\d]*")
# Hours ahead of UTC. CST, IST and BST each name several zones, and so are left out.
ZONES = {
    "z": 0, "utc": 0, "gmt": 0, "est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8,
    "pdt": -7, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "hkt": 8, "sgt": 8, "jst": 9, "kst": 9,
    "aest": 10, "aedt": 11, "wib": 7,
}  # fmt: skip
OFFSET = re.compile(r"(?<=@)[ a-z]*?(?:utc|gmt)? ?([+-])(\d\d?):?(\d\d)?\b")
MERIDIEM = re.compile(r"(?<![a-z])([ap])\.?m\b|(上午|凌晨)|(下午|晚上)")
# What web pages put around a date: "Reviewed in Spain on", "Posted:", "编辑于", a place, "来自...".
CAPTION = re.compile(
    r"^reviewed in .* on |^[a-z]+: |^\D\D于|(?<=[\d@日]) (?![星周])[\u4e00-\u9fff].*"
)
FILLER = re.compile(
    r"\(.*\)|\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|\b(at|of|de|à|um)\b|(?<=\d)(st|nd|rd|th|er|t)\b"
    r"|(星期|周).|[年月日号分秒년월일]"
)
WORD = re.compile(r"[^\W\d_]+")
FORMATS = {"dmy": "%d/%m/%Y", "mdy": "%m/%d/%Y", "ymd": "%y/%m/%d"}
FIRST_TWEET_YEAR = 2006
LEAP_YEAR = 2000  # stands in for a missing one, to tell 02-29 from what is no date at all
NUMERIC = re.compile(r"\d\d?([/.-])\d\d?\1\d{4}( \d\d?:\d\d(:\d\d)?( [AP]M)?)?", re.ASCII)


class Example(NamedTuple):
    """A time with some spelling, and the date inside the id of a tweet that has it."""

    written: str
    day_in_id: date | None


class Spelling(NamedTuple):
    """What a spelling may mean."""

    dates: Mapping[str, date]  # under each order of day, month and year that gives a date
    is_open: bool  # whether the spelling itself leaves that order open
    lacks_year: bool
    meridiem: str | None
    offset_minutes: int | None
    has_unknown_zone: bool


def guess_format(times: Iterable[str]) -> str:
    """SQL for times such as 3/14/2020 19:54, which it reads much faster by a format. The month is
    taken to come first wherever it can."""
    if (match := next(filter(None, map(NUMERIC.fullmatch, times)), None)) is None:
        return "NULL::TIMESTAMP"
    mark, clock, seconds, meridiem = match.groups()
    rest, pattern = f"{mark}%Y", f"%{mark}____"
    if clock:
        rest += f" {'%I' if meridiem else '%H'}:%M" + ":%S" * bool(seconds) + " %p" * bool(meridiem)
        pattern += " %:__" + ":__" * bool(seconds) + " _M" * bool(meridiem)
    return f"hubbub_guess(written_time, '{pattern}', '%m{mark}%d{rest}', '%d{mark}%m{rest}')"


def read_spelling(written: str, year: int | None) -> Spelling | None:
    """None if it is no date under any reading."""
    text = unicodedata.normalize("NFKC", written).lower()
    meridiem = offset = None
    if match := MERIDIEM.search(text):
        meridiem = match[1] or ("a" if match[2] else "p")
        text = text.replace(match[0], " ", 1)
    text = CAPTION.sub("", text)
    if match := OFFSET.search(text):
        offset = int(f"{match[1]}1") * (60 * int(match[2]) + int(match[3] or 0))
        text = text[: match.start()] + " " + text[match.end() :]
    before, _, after = FILLER.sub(" ", MONTH.sub(" ", text, count=1)).partition("@")
    zone = " ".join(WORD.findall(after))
    if offset is None and zone in ZONES:
        offset = 60 * ZONES[zone]
    numbers = re.findall(r"[0-9]+", f"{before} {after}")
    if month := MONTH.search(text):
        numbers.sort(key=lambda number: len(number) == 4)
        numbers.insert(1, next(str(n) for n, m in enumerate(MONTHS, 1) if re.match(m, month[0])))
    if WORD.search(before) or len(numbers) not in (2, 3) or max(map(len, numbers)) > 4:
        return None
    if month:
        orders = ["dmy"]
    elif "月" in text or len(numbers[0]) == 4:
        orders = ["ymd" if len(numbers) == 3 else "mdy"]
    else:
        orders = ["dmy", "mdy"] + ["ymd"] * (list(map(len, numbers[::2])) == [2, 2])
    dates = {order: day for order in orders if (day := _date(numbers, order, year or LEAP_YEAR))}
    facts = len(orders) > 1, len(numbers) == 2, meridiem, offset, bool(zone) and offset is None
    return Spelling(dates, *facts) if dates else None


def _date(numbers: list[str], order: str, year: int) -> date | None:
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
    file: str, examples: Mapping[str, Example], options: Options, is_chinese: bool, has_ids: bool
) -> dict[str, tuple[date, Spelling]]:
    """The date of each readable spelling in one file."""
    spellings = {key: found for key in examples if (found := read_spelling(key, options.year))}
    for key in [key for key in spellings if spellings[key].lacks_year and options.year is None]:
        # Where the id has the same day, it gives the whole time later on.
        in_id = examples[key].day_in_id if has_ids else None
        days = spellings.pop(key).dates.values()
        if not in_id or all(
            2 < (day - in_id.replace(year=LEAP_YEAR)).days % 366 < 364 for day in days
        ):
            raise HubbubError(
                f"{file} has times without a year, such as '{examples[key].written}'. "
                "Say which year, like year := 2020."
            )
    open_ones = {key: spelling for key, spelling in spellings.items() if spelling.is_open}
    letters = "".join(re.findall(r"%-?([dmyY])", options.date_format or "")).lower()
    order = next((each for each in FORMATS if letters[1:] and each.startswith(letters)), None)
    if order is None and is_chinese and all(each.lacks_year for each in open_ones.values()):
        order = "mdy"
    order = order or _only_order(file, open_ones, examples)
    return {
        key: (day, spelling)
        for key, spelling in spellings.items()
        if (day := spelling.dates.get(order if spelling.is_open else next(iter(spelling.dates))))
    }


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
