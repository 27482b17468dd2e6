"""MySQL's date formats, as DATE_FORMAT writes and STR_TO_DATE reads them."""

import re
from itertools import groupby, pairwise

from hubbub.db.executor import literal
from hubbub.server.dialect import dates
from hubbub.server.dialect.values import (
    MICROSECOND_DIGITS,
    NULL,
    Type,
    UnsupportedError,
    Value,
    as_microseconds,
    as_text,
    as_timestamp,
    known_text,
    macro,
    time_of,
)

SHORTHANDS = {"%T": "%H:%i:%s", "%r": "%h:%i:%s %p"}
STRFTIME = {
    **{f"%{letter}": f"%{letter}" for letter in "abdfHIjmpSUwYy%"},
    "%c": "%-m",
    "%e": "%-d",
    "%h": "%I",
    "%i": "%M",
    "%k": "%-H",
    "%l": "%-I",
    "%M": "%B",
    "%s": "%S",
    "%v": "%V",
    "%W": "%A",
    "%x": "%G",
}
# What strftime lacks, with {} for the moment.
COMPUTED = {
    "%D": macro("ordinal", "day({})"),
    "%u": f"printf('%02d', {macro('week', 'CAST({} AS DATE)', 1)})",
    "%V": f"printf('%02d', {macro('week', 'CAST({} AS DATE)', 2)})",
    "%X": f"printf('%04d', {macro('yearweek', 'CAST({} AS DATE)', 2)} // 100)",
}
# Each specifier's field in the macros mysql_parsed_*, and its most digits, or 0 for a word.
FIELDS = {
    "%Y": ("year", 4),
    "%y": ("year", 2),
    **dict.fromkeys(["%m", "%c"], ("month", 2)),
    **dict.fromkeys(["%d", "%e"], ("day", 2)),
    **dict.fromkeys(["%H", "%k"], ("hour", 2)),
    **dict.fromkeys(["%h", "%I", "%l"], ("hour12", 2)),
    "%i": ("minute", 2),
    **dict.fromkeys(["%s", "%S"], ("second", 2)),
    "%f": ("fraction", 6),
    "%X": ("sunday_year", 4),
    "%V": ("sunday_week", 2),
    "%x": ("monday_year", 4),
    "%v": ("monday_week", 2),
    "%M": ("month_name", 0),
    "%b": ("month_abbreviation", 0),
    "%W": ("weekday", 0),
    "%p": ("half", 0),
}
TIME_FIELDS = frozenset({"hour", "hour12", "minute", "second", "fraction", "half"})
WHOLE_DATES: tuple[set[str], ...] = (
    {"year", "month", "day"},
    {"year", "month_name", "day"},
    {"year", "month_abbreviation", "day"},
    {"sunday_year", "sunday_week", "weekday"},
    {"monday_year", "monday_week", "weekday"},
    set(),
)


def _pieces(form: Value) -> list[str]:
    text = known_text(form, "A format")
    whole = re.sub("%.", lambda found: SHORTHANDS.get(found[0], found[0]), text, flags=re.DOTALL)
    return re.findall("%.|.", whole, flags=re.DOTALL)


def date_format(value: Value, form: Value) -> Value:
    if form.type is Type.NULL or form.constant == "":
        return Value(as_text(NULL), Type.TEXT)
    return _written(as_timestamp(value), _pieces(form), COMPUTED)


def _written(moment: str, pieces: list[str], computed: dict[str, str]) -> Value:
    parts = []
    for is_computed, run in groupby(pieces, key=computed.__contains__):
        if is_computed:
            parts += [computed[piece].replace("{}", moment) for piece in run]
        else:
            plain = "".join(STRFTIME.get(piece) or piece[-1].replace("%", "%%") for piece in run)
            parts.append(f"strftime({moment}, {literal(plain)})")
    return Value(f"({' || '.join(parts)})", Type.TEXT)


def time_format(value: Value, form: Value) -> Value:
    if form.type is Type.NULL or form.constant == "":
        return Value(as_text(NULL), Type.TEXT)
    pieces, span = _pieces(form), as_microseconds(value)
    if any(re.fullmatch("%[abcDdejMmUuVvWwXxYy]", piece) for piece in pieces):
        raise UnsupportedError("A date's part in TIME_FORMAT")
    hours = f"epoch_us({{}}) // {dates.MICROSECONDS['HOUR']}"
    computed = {"%H": f"printf('%02d', {hours})", "%k": f"CAST({hours} AS VARCHAR)"}
    written = _written(f"make_timestamp(abs({span}))", pieces, computed)
    return Value(f"(if({span} < 0, '-', '') || {written.sql})", Type.TEXT)


def str_to_date(text: Value, form: Value) -> Value:
    if form.type is Type.NULL:
        return NULL
    pattern, names = "^", []
    for piece, after in pairwise([*_pieces(form), ""]):
        if piece in FIELDS:
            name, digits = FIELDS[piece]
            names.append(name)
            # RE2 would take digits back from one field for the next, unless that may be empty.
            fewest = int(after not in FIELDS)
            field = f"[0-9]{{{fewest},{digits}}}" if digits else "[A-Za-z]+"
            pattern += rf"\s*({field}|$)"
        elif len(piece) > 1:
            raise UnsupportedError(f"{piece} in STR_TO_DATE")
        else:
            pattern += "" if piece == " " else rf"\s*(?:{re.escape(piece)}|$)"
    date = set(names) - TIME_FIELDS
    is_odd = len(set(names)) < len(names) or ("half" in names) != ("hour12" in names)
    if date not in WHOLE_DATES or is_odd or not names or {"hour", "hour12"} <= set(names):
        raise UnsupportedError("STR_TO_DATE without one whole date, one time or both")
    absent = sorted({name for name, _ in FIELDS.values()} - set(names))
    pattern += "()" * len(absent)
    fields = f"regexp_extract({as_text(text)}, {literal(pattern)}, {names + absent})"
    scale = MICROSECOND_DIGITS if "fraction" in names else 0
    if not date:
        return time_of(macro("parsed_time", fields), scale)
    if set(names) == date:
        return Value(macro("parsed_date", fields), Type.DATE)
    return Value(macro("parsed_moment", fields), Type.DATETIME, scale)
