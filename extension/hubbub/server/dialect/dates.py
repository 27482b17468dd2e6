"""MySQL's functions of dates and times."""

import re

from hubbub.server.dialect.values import (
    DATES,
    MICROSECOND_DIGITS,
    MOMENT,
    NULL,
    Type,
    UnsupportedError,
    Value,
    as_date,
    as_integer,
    as_microseconds,
    as_moment,
    as_number,
    as_text,
    as_time,
    as_timestamp,
    known_integer,
    macro,
    text_literal,
    time_of,
)

MONTHS = {"MONTH": 1, "QUARTER": 3, "YEAR": 12}
MICROSECONDS = {
    "MICROSECOND": 1,
    "SECOND": 10**6,
    "MINUTE": 60 * 10**6,
    "HOUR": 3600 * 10**6,
    "DAY": 86400 * 10**6,
    "WEEK": 7 * 86400 * 10**6,
}
UNITS = MONTHS | MICROSECONDS
DATE_UNITS = frozenset({*MONTHS, "DAY", "WEEK"})
# The units that EXTRACT can join, as in DAY_MINUTE, with their digits.
JOINED_UNITS = {"YEAR": 4, "MONTH": 2, "HOUR": 2, "MINUTE": 2, "SECOND": 2, "MICROSECOND": 6}
CLOCKS = {
    **dict.fromkeys(["NOW", "CURRENT_TIMESTAMP", "LOCALTIME", "LOCALTIMESTAMP"], Type.DATETIME),
    **dict.fromkeys(["SYSDATE", "UTC_TIMESTAMP"], Type.DATETIME),
    **dict.fromkeys(["CURDATE", "CURRENT_DATE", "UTC_DATE"], Type.DATE),
    **dict.fromkeys(["CURTIME", "CURRENT_TIME", "UTC_TIME"], Type.TIME),
}
UTC = text_literal("+00:00")
OFFSET = re.compile(r"[+-](0?[0-9]|1[0-3]):[0-5][0-9]|\+14:00")


def interval(amount: Value, unit: str) -> Value:
    if unit == "SECOND" and amount.type is not Type.INTEGER:
        if amount.type is Type.TEXT and re.fullmatch(r"-?[0-9]+", amount.constant or ""):
            count, scale = f"{as_integer(amount)} * {MICROSECONDS[unit]}", MICROSECOND_DIGITS
        else:
            seconds = _seconds(amount)
            count, scale = _microseconds(seconds), seconds.scale
    else:
        count = f"{as_integer(amount)} * {UNITS[unit]}"
        scale = MICROSECOND_DIGITS if unit == "MICROSECOND" else 0
    sql = f"to_months(CAST({count} AS INTEGER))" if unit in MONTHS else f"to_microseconds({count})"
    return Value(sql, Type.INTERVAL, scale, constant=unit, parts=[amount])


def _seconds(value: Value) -> Value:
    number = as_number(value)
    if number.type is Type.DOUBLE:
        return Value(f"CAST({number.sql} AS VARCHAR)", Type.DECIMAL, MICROSECOND_DIGITS)
    if number.scale > MICROSECOND_DIGITS:
        raise UnsupportedError("A time finer than a microsecond")
    if number.held > number.scale:
        return Value(macro("exact_seconds", number.sql, number.scale), Type.DECIMAL, number.scale)
    return number


def _microseconds(seconds: Value) -> str:
    return f"CAST(CAST({seconds.sql} AS DECIMAL(30, 6)) * {MICROSECONDS['SECOND']} AS BIGINT)"


def shift(value: Value, span: Value, sign: str) -> Value:
    """A DATE stays one if moved by whole days, and text stays text."""
    if span.type is not Type.INTERVAL:
        span = interval(span, "DAY")
    by_days = span.constant in DATE_UNITS
    if value.type is Type.TIME:
        if by_days:
            raise UnsupportedError("Moving a time by days or more")
        moved = f"epoch_us({value.sql} {sign} {span.sql})"
        return time_of(macro("time_or_null", moved), max(value.scale, span.scale))
    if sign == "+" and doubles_the_hour(value, span):
        raise UnsupportedError(
            "Adding a time's own hour to it",
            "Superset sends this in error for a grain under a day: end its SQLAlchemy URI with "
            "?init_command=SET superset_grains=1. For the start of the hour, write "
            "DATE_ADD(DATE(t), INTERVAL HOUR(t) HOUR).",
        )
    moment = as_moment(value)
    moved = macro("moment_or_null", f"{as_timestamp(moment)} {sign} {span.sql}")
    if value.type not in DATES:
        is_date = macro("is_date", as_text(value)) if by_days else "false"
        return Value(macro("moved_text", moved, is_date), Type.TEXT, hides_number=True)
    if value.type is Type.DATE and by_days:
        return Value(f"CAST({moved} AS DATE)", Type.DATE)
    return Value(moved, Type.DATETIME, max(moment.scale, span.scale))


def doubles_the_hour(value: Value, span: Value) -> bool:
    """Superset 6.1 drops DATE() from DATE_ADD(DATE(t), INTERVAL HOUR(t) HOUR) and its kin."""
    is_time = span.type is Type.INTERVAL and span.constant not in DATE_UNITS
    return value.type is Type.DATETIME and is_time and part("HOUR", value).sql in span.sql


def part(unit: str, value: Value) -> Value:
    if unit == "WEEK":
        sql = macro("week", as_date(value), 0)
    elif unit in DATE_UNITS:
        sql = f"{unit.lower()}({as_moment(value).sql})"
    else:
        sql = f"abs({as_microseconds(value)}) // {MICROSECONDS[unit]}"
        sql += {"HOUR": "", "MICROSECOND": " % 1000000"}.get(unit, " % 60")
    return Value(f"({sql})", Type.INTEGER)


def extract(unit: str, value: Value) -> Value:
    if value.type in (Type.TIME, Type.TEXT) and unit.split("_")[0] not in DATE_UNITS:
        sign = f"sign({as_microseconds(value)})"
    else:
        sign, value = "1", as_moment(value) if unit in DATE_UNITS or "DAY" in unit else value
    first, _, last = unit.partition("_")
    order = ["YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND", "MICROSECOND"]
    if unit not in UNITS and (first not in order or last not in order or value.type is Type.TIME):
        raise UnsupportedError(f"EXTRACT of {unit}")
    if unit.startswith("DAY_") and not value.original:  # MySQL then drops the day, at times.
        raise UnsupportedError(f"EXTRACT of {unit} from anything but a column")
    sql = part(first, value).sql
    for later in order[order.index(first) + 1 : order.index(last) + 1] if last else []:
        sql = f"({sql} * {10 ** JOINED_UNITS[later]} + {part(later, value).sql})"
    return Value(f"({sign} * {sql})", Type.INTEGER)


def week(name: str, value: Value, mode: Value | None = None) -> Value:
    number = 0 if mode is None else known_integer(mode, "A week's mode") % 8
    return Value(macro(name, as_date(value), number), Type.INTEGER)


def timestampdiff(unit: str, earlier: Value, later: Value) -> Value:
    first, second = as_timestamp(earlier), as_timestamp(later)
    span = f"(epoch_us({second}) - epoch_us({first}))"
    if unit in MONTHS:
        span = macro("months_between", first, second)
    return Value(f"({span} // {UNITS[unit]})", Type.INTEGER)


def _moment_or_time(value: Value) -> Value:
    if value.type is not Type.TEXT:
        return as_time(value) if value.type not in DATES else value
    if value.constant is None:
        raise UnsupportedError("Text that may be either a time or a date", "Use CAST.")
    if MOMENT.fullmatch(value.constant) and as_moment(value).type is Type.DATETIME:
        return as_moment(value)
    return as_time(value)


def timediff(later: Value, earlier: Value) -> Value:
    first, second = _moment_or_time(later), _moment_or_time(earlier)
    if Type.NULL in (later.type, earlier.type):
        return as_time(NULL)
    if first.type is not second.type:
        raise UnsupportedError("TIMEDIFF of different types")
    span = f"epoch_us({first.sql}) - epoch_us({second.sql})"
    return time_of(macro("clamp_time", span), max(first.scale, second.scale))


def addtime(sign: str, value: Value, time: Value) -> Value:
    if value.type not in (Type.DATETIME, Type.TIME) or _moment_or_time(time).type in DATES:
        raise UnsupportedError("ADDTIME or SUBTIME of these types", "Use CAST.")
    span = as_time(time)
    sql, scale = f"({value.sql} {sign} {span.sql})", max(value.scale, span.scale)
    if value.type is Type.TIME:
        return time_of(macro("clamp_time", f"epoch_us({sql})"), scale)
    return Value(macro("moment_or_null", sql), Type.DATETIME, scale)


def timestamp(value: Value, time: Value | None = None) -> Value:
    moment = Value(as_timestamp(value), Type.DATETIME, as_moment(value).scale)
    return moment if time is None else addtime("+", moment, time)


def sec_to_time(value: Value) -> Value:
    seconds = _seconds(value)
    return time_of(macro("clamp_time", _microseconds(seconds)), seconds.scale)


def convert_tz(value: Value, source: Value, target: Value) -> Value:
    moment = macro("convertible", as_timestamp(value))
    for zone, is_source in ((source, True), (target, False)):
        name = zone.constant or ""
        if name.upper() in ("SYSTEM", "UTC"):
            continue
        if OFFSET.fullmatch(name):
            moment = f"({moment} {'-' if is_source else '+'} INTERVAL '{name.lstrip('+')}')"
        else:
            moment = macro("to_utc" if is_source else "from_utc", moment, as_text(zone))
    return Value(moment, Type.DATETIME, as_moment(value).scale)


def clock(name: str, zone: Value, digits: Value | None = None) -> Value:
    scale = 0 if digits is None else known_integer(digits, "A precision")
    step = 10 ** max(MICROSECOND_DIGITS - scale, 0)
    now = Value(f"make_timestamp(epoch_us(now()) // {step} * {step})", Type.DATETIME, scale)
    if not name.startswith("UTC"):
        now = local(now, zone)
    if CLOCKS[name] is Type.DATE:
        return Value(as_date(now), Type.DATE)
    return as_time(now) if CLOCKS[name] is Type.TIME else now


def local(moment: Value, zone: Value) -> Value:
    return moment if zone.constant == "SYSTEM" else convert_tz(moment, UTC, zone)


def unix_timestamp(zone: Value, value: Value | None = None) -> Value:
    if value is None:
        return Value("(epoch_us(now()) // 1000000)", Type.INTEGER)
    moment = timestamp(value) if zone.constant == "SYSTEM" else convert_tz(value, zone, UTC)
    sql = macro("unix_microseconds", moment.sql)
    if value.type is Type.TEXT:
        sql = f"coalesce({sql}, 0 * length({value.sql}))"
    if not moment.scale:
        return Value(f"({sql} // 1000000)", Type.INTEGER)
    seconds = f"CAST(CAST({sql} AS DECIMAL(20, 0)) * 0.000001 AS DECIMAL(38, {moment.scale}))"
    return Value(seconds, Type.DECIMAL, moment.scale)


def from_unixtime(zone: Value, value: Value) -> Value:
    seconds = _seconds(value)
    moment = Value(macro("from_unixtime", _microseconds(seconds)), Type.DATETIME, seconds.scale)
    return local(moment, zone)
