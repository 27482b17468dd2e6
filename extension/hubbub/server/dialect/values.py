"""Translated expressions, their types, and MySQL's conversions between the types."""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from enum import Enum, auto
from types import MappingProxyType
from typing import NamedTuple

from duckdb.sqltypes import DuckDBPyType

from hubbub.db import executor
from hubbub.server.dialect import MYSQL
from hubbub.server.errors import ClientError, Code


class Type(Enum):
    NULL = auto()
    BOOLEAN = auto()
    INTEGER = auto()
    DECIMAL = auto()
    DOUBLE = auto()
    TEXT = auto()
    BINARY = auto()
    DATE = auto()
    DATETIME = auto()
    TIME = auto()  # Held as an INTERVAL, since it may be negative or pass 24 hours.
    JSON = auto()
    INTERVAL = auto()
    ROW = auto()
    OTHER = auto()  # Lists and the like, which only DuckDB has.


WHOLE = frozenset({Type.NULL, Type.BOOLEAN, Type.INTEGER})
EXACT = WHOLE | {Type.DECIMAL}
NUMBERS = EXACT | {Type.DOUBLE}
DATES = frozenset({Type.DATE, Type.DATETIME})
TEMPORAL = DATES | {Type.TIME}

TYPES = {
    "boolean": Type.BOOLEAN,
    **dict.fromkeys(["tinyint", "smallint", "integer", "bigint"], Type.INTEGER),
    **dict.fromkeys(["utinyint", "usmallint", "uinteger"], Type.INTEGER),
    **dict.fromkeys(["ubigint", "hugeint", "uhugeint"], Type.DECIMAL),
    **dict.fromkeys(["float", "double"], Type.DOUBLE),
    "null": Type.NULL,
    "varchar": Type.TEXT,
    "blob": Type.BINARY,
    "date": Type.DATE,
    "timestamp_s": Type.DATETIME,
}
MICROSECOND_DIGITS = 6
MOMENT = re.compile(
    r" *(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[ T](\d\d?)(?::(\d\d?)(?::(\d\d?)(?:\.(\d{1,6}))?)?)?)? *"
    r"|(\d{4})(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d))?",
    re.ASCII,
)


class Value(NamedTuple):
    """An expression in DuckDB's SQL, which may be an operand without further brackets."""

    sql: str
    type: Type
    scale: int = 0
    """The decimal places that MySQL shows, of a DECIMAL or of a time's seconds."""
    held: int = 0
    """The places that a quotient keeps for further arithmetic."""
    constant: str | None = None
    """A literal's value."""
    original: str = ""
    """For a column, or what only DuckDB has: the expression with the type that DuckDB gave it."""
    parts: Sequence["Value"] = ()
    """A row's fields, or an interval's amount, whose unit is in `constant`."""
    pads: bool = False
    """Its collation ignores spaces at the end."""
    text: str = ""
    """How it is written, where that does not follow from its type."""
    assigns: Mapping[str, "Value"] = MappingProxyType({})
    """The @variables that it is sure to assign."""
    is_stored_time: bool = False
    """It is a table's TIME column."""
    hides_number: bool = False
    """It is text, but as a number MySQL would take the date that it was made from."""


NULL = Value("NULL", Type.NULL)


class UnsupportedError(ClientError):
    """MySQL's answer cannot be given. A statement that only DuckDB can read gets DuckDB's."""

    def __init__(self, what: str, advice: str = "") -> None:
        super().__init__(Code.NOT_SUPPORTED, f"{what} is not supported. {advice}".strip())


def macro(name: str, *arguments: object) -> str:
    """A call of one of the macros in sql/queries/server/functions/."""
    return f"{MYSQL}.mysql_{name}({', '.join(map(str, arguments))})"


def from_duckdb(sql: str, found: DuckDBPyType, is_column: bool = False) -> Value:
    value = Value(sql, TYPES.get(found.id, Type.OTHER), original=sql)
    if found.id == "decimal":
        return value._replace(type=Type.DECIMAL, scale=int(str(found.children[1][1])))
    if found.id in ("enum", "uuid") or (is_column and str(found) == "JSON"):
        return value._replace(sql=f"CAST({sql} AS VARCHAR)", type=Type.TEXT)
    if found.id.startswith("timestamp"):
        scale = 0 if found.id == "timestamp_s" else MICROSECOND_DIGITS
        plain = sql if found.id == "timestamp" else f"CAST({sql} AS TIMESTAMP)"
        return value._replace(sql=plain, type=Type.DATETIME, scale=scale)
    if found.id == "time" or (is_column and found.id == "interval"):
        span = f"to_microseconds(epoch_us({sql}))"
        value = value._replace(sql=span, type=Type.TIME, scale=MICROSECOND_DIGITS)
        return value._replace(is_stored_time=found.id == "time")
    return value


def text_literal(text: str) -> Value:
    return Value(executor.literal(text), Type.TEXT, constant=text)


def number_literal(digits: str) -> Value:
    sql = f"({digits})" if digits.startswith("-") else digits
    if "e" in digits.lower():
        return Value(f"CAST('{digits}' AS DOUBLE)", Type.DOUBLE, constant=digits)
    if "." in digits or abs(int(digits)) >= 2**63:
        return Value(sql, Type.DECIMAL, len(digits.partition(".")[2]), constant=digits)
    return Value(sql, Type.INTEGER, constant=digits)


def known_text(value: Value, what: str) -> str:
    if value.type is not Type.TEXT or value.constant is None:
        raise UnsupportedError(f"{what} that is not plain text")
    return value.constant


def known_integer(value: Value, what: str) -> int:
    if value.type is not Type.INTEGER or value.constant is None:
        raise UnsupportedError(f"{what} that is not a plain whole number")
    return int(value.constant)


def settled(value: Value) -> Value:
    """A quotient, rounded to the places that it shows."""
    if value.held <= value.scale:
        return value
    return Value(f"CAST({value.sql} AS DECIMAL(38, {value.scale}))", Type.DECIMAL, value.scale)


def for_duckdb(value: Value) -> str:
    """As an argument of what only DuckDB has."""
    return value.original or settled(value).sql


def _cannot_use(value: Value, purpose: str) -> UnsupportedError:
    what = "a list or struct" if value.type is Type.OTHER else f"a value of type {value.type.name}"
    return UnsupportedError(f"Using {what} as {purpose}")


def as_number(value: Value) -> Value:
    """An INTEGER, DECIMAL or DOUBLE. A date's number is its digits."""
    match value.type:
        case Type.INTEGER | Type.DECIMAL | Type.DOUBLE:
            return value
        case Type.NULL | Type.BOOLEAN:
            return Value(f"CAST({value.sql} AS INTEGER)", Type.INTEGER)
        case Type.TEXT if not value.hides_number:
            return Value(macro("text_number", value.sql), Type.DOUBLE)
        case Type.DATE | Type.DATETIME | Type.TIME:
            digits = f"regexp_replace({as_text(value)}, '\\b[-: ]', '', 'g')"
            number = f"CAST({digits} AS DECIMAL(38, {value.scale}))"
            return Value(number, Type.DECIMAL if value.scale else Type.INTEGER, value.scale)
    raise _cannot_use(value, "a number")


def as_double(value: Value) -> str:
    return f"CAST({as_number(value).sql} AS DOUBLE)"


def as_integer(value: Value) -> str:
    """Text is cut short, a DECIMAL's half rounds away from zero, and a DOUBLE's to even."""
    if value.type is Type.TEXT and not value.hides_number:
        return macro("text_integer", value.sql)
    number = as_number(value)
    rounded = f"round_even({number.sql}, 0)" if number.type is Type.DOUBLE else number.sql
    return f"CAST({rounded} AS BIGINT)"


def as_condition(value: Value) -> str:
    if value.type in (Type.BOOLEAN, Type.OTHER):
        return value.sql
    return f"({as_number(value).sql} <> 0)"


def as_text(value: Value) -> str:
    if value.text:
        return value.text
    match value.type:
        case Type.TEXT:
            return value.sql
        case Type.BOOLEAN:
            return as_text(as_number(value))
        case Type.NULL | Type.INTEGER | Type.DATE:
            return f"CAST({value.sql} AS VARCHAR)"
        case Type.DECIMAL:
            return f"CAST(CAST({value.sql} AS DECIMAL(38, {value.scale})) AS VARCHAR)"
        case Type.DOUBLE:
            return macro("double_text", value.sql)
        case Type.DATETIME:
            return _to_scale(f"strftime({value.sql}, '%Y-%m-%d %H:%M:%S.%f')", value.scale)
        case Type.TIME:
            return _to_scale(macro("time_text", f"epoch_us({value.sql})"), value.scale)
    raise _cannot_use(value, "text")


def _to_scale(text: str, scale: int) -> str:
    extra = MICROSECOND_DIGITS - scale + (scale == 0)
    return f"left({text}, -{extra})" if extra else text


def as_binary(value: Value) -> str:
    return value.sql if value.type is Type.BINARY else f"encode({as_text(value)})"


def as_moment(value: Value) -> Value:
    """A DATE or DATETIME. What MySQL could not read as one is NULL."""
    if value.type in DATES:
        return value
    if value.type in (Type.TEXT, Type.INTEGER) and (
        found := MOMENT.fullmatch(value.constant or "")
    ):
        fields = [field for field in found.groups() if field]
        fraction = found[7] or ""
        try:
            moment = datetime(*map(int, fields[:6]), tzinfo=None)  # type: ignore[misc, arg-type]
        except ValueError:
            return as_moment(NULL)
        if len(fields) == len("ymd"):
            return Value(f"DATE '{moment.date()}'", Type.DATE)
        return Value(f"TIMESTAMP '{moment}.{fraction or 0}'", Type.DATETIME, len(fraction))
    if value.type is Type.TEXT:
        return Value(macro("text_moment", value.sql), Type.DATETIME, MICROSECOND_DIGITS)
    if value.type is Type.NULL:
        return Value("CAST(NULL AS TIMESTAMP)", Type.DATETIME)
    raise _cannot_use(value, "a date")


def as_timestamp(value: Value) -> str:
    moment = as_moment(value)
    return moment.sql if moment.type is Type.DATETIME else f"CAST({moment.sql} AS TIMESTAMP)"


def as_date(value: Value) -> str:
    return f"CAST({as_moment(value).sql} AS DATE)"


def as_time(value: Value) -> Value:
    if value.type is Type.TIME:
        return value
    if value.type is Type.TEXT:
        scale = MICROSECOND_DIGITS
        if value.constant is not None:
            scale = min(len(value.constant.partition(".")[2]), scale)
        return time_of(macro("text_time", value.sql), scale)
    if value.type not in DATES | {Type.NULL}:
        raise _cannot_use(value, "a time")
    return time_of(f"epoch_us(CAST({as_timestamp(value)} AS TIME))", value.scale)


def time_of(microseconds: str, scale: int) -> Value:
    return Value(f"to_microseconds({microseconds})", Type.TIME, scale)


def as_microseconds(value: Value) -> str:
    """Of a time, or since a date's midnight."""
    return f"epoch_us({as_time(value).sql})"


def unified(values: Sequence[Value], combine: Callable[[list[str]], str]) -> Value:
    """An expression that gives one of these values, in the type that can hold them all."""
    types = {value.type for value in values} - {Type.NULL}
    scale = max(value.scale for value in values)
    convert: Callable[[Value], str]
    if types & {Type.OTHER, Type.ROW, Type.INTERVAL, Type.JSON}:
        raise UnsupportedError("A choice between values of this type")
    if len(types) <= 1 and Type.DECIMAL not in types:
        result, convert = next(iter(types), Type.NULL), lambda value: value.sql
    elif types <= WHOLE:
        result, convert = Type.INTEGER, as_integer
    elif types <= EXACT:
        held = max(scale, *(value.held for value in values))
        cast = [f"CAST({as_number(value).sql} AS DECIMAL(38, {held}))" for value in values]
        return Value(combine(cast), Type.DECIMAL, scale, held)
    elif types <= NUMBERS:
        result, convert, scale = Type.DOUBLE, as_double, 0
    elif types <= DATES:
        result, convert = Type.DATETIME, as_timestamp
    elif types <= TEMPORAL:
        raise UnsupportedError("A choice between a time and a date")
    elif Type.BINARY in types:
        result, convert, scale = Type.BINARY, as_binary, 0
    else:
        result, convert, scale = Type.TEXT, as_text, 0
    return Value(combine([convert(value) for value in values]), result, scale)


def chosen(values: Sequence[Value], combine: Callable[[list[str]], str]) -> Value:
    """For IF and CASE, whose text is that of the branch that they take."""
    always = set.intersection(*(set(value.assigns) for value in values))
    assigns = {name: chosen([each.assigns[name] for each in values], combine) for name in always}
    result = unified(values, combine)._replace(assigns=assigns)
    if result.type is Type.DECIMAL:
        return result._replace(text=combine([as_text(value) for value in values]))
    return result


def comparable(values: Sequence[Value], is_choice: bool = False) -> list[str]:
    """The values in the type in which MySQL would compare them. `is_choice` in IN and CASE."""
    types = {value.type for value in values} - {Type.NULL}
    if Type.OTHER in types:
        return [for_duckdb(value) for value in values]
    if types <= {Type.TEXT}:
        pads = any(value.pads for value in values)
        return [f"rtrim({value.sql}, ' ')" if pads else value.sql for value in values]
    if types <= {Type.TEXT, Type.BINARY}:
        return [as_binary(value) for value in values]
    if types <= {Type.TEXT, Type.TIME} and all(
        value.type is not Type.TEXT or value.constant for value in values
    ):
        return _compared_times(values, is_choice)
    if types <= DATES | {Type.TEXT}:
        return [_compared_moment(value, Type.DATE in types) for value in values]
    if types & TEMPORAL:
        raise UnsupportedError("Comparing a date or time with another type", "Use CAST.")
    if Type.INTEGER in types:  # A DOUBLE cannot tell long ids apart.
        values = [_whole_if_possible(value) for value in values]
    return [as_number(value).sql for value in values]


def _compared_times(values: Sequence[Value], is_choice: bool) -> list[str]:
    """MySQL reads text as a time beside a TIME column, and a computed time as text beside text.
    In a subquery's column, which it does depends on its plan.
    """
    times = [value for value in values if value.type is Type.TIME]
    has_text = any(value.type is Type.TEXT for value in values)
    if not has_text or all(value.is_stored_time for value in times):
        return [as_microseconds(value) for value in values]
    if is_choice or any(value.original for value in times):
        raise UnsupportedError("Comparing this time with text", "Write TIME '10:20:30'.")
    return [as_text(value) for value in values]


def _compared_moment(value: Value, with_date: bool) -> str:
    if value.type is Type.TEXT and value.constant is None:
        return macro("compared_moment", value.sql, with_date)
    moment = as_moment(value)
    if value.type is Type.TEXT and (moment == as_moment(NULL) or not MOMENT.match(value.sql[1:])):
        raise ClientError(
            Code.WRONG_VALUE, f"Incorrect date: {value.sql}. Write it as '2013-03-05 10:20:30'."
        )
    return moment.sql


def _whole_if_possible(value: Value) -> Value:
    is_whole = value.type is Type.TEXT and re.fullmatch(r"-?[0-9]{1,19}", value.constant or "")
    return number_literal(value.constant or "") if is_whole else value
