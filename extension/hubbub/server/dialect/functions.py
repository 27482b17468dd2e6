"""MySQL's scalar functions, by name. Each takes and gives translated values."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from hubbub.server.dialect import dates, formats, operators, patterns
from hubbub.server.dialect.values import (
    DATES,
    EXACT,
    NULL,
    NUMBERS,
    Type,
    UnsupportedError,
    Value,
    as_binary,
    as_condition,
    as_date,
    as_double,
    as_integer,
    as_microseconds,
    as_number,
    as_text,
    as_time,
    as_timestamp,
    chosen,
    known_integer,
    known_text,
    macro,
    number_literal,
    time_of,
    unified,
)

Function = Callable[..., Value]

ZERO = number_literal("0")
JSON_PATH = re.compile(r'\$(\.\w+|\."[\w ]+"|\[[0-9]+\])*')
# DuckDB has these too, with other answers.
REFUSED = frozenset(
    """JSON_ARRAY JSON_CONTAINS JSON_INSERT JSON_KEYS JSON_MERGE_PATCH JSON_OBJECT JSON_PRETTY
    JSON_QUOTE JSON_REMOVE JSON_REPLACE JSON_SET JSON_TYPE JSON_VALID JSON_VALUE
    FORMAT_BYTES FROM_BASE64 TO_BASE64 UUID""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Simple:
    """A function whose arguments are converted, and written into some SQL."""

    sql: str
    returns: Type
    takes: tuple[Callable[[Value], str], ...]

    def __call__(self, *values: Value) -> Value:
        arguments = (convert(value) for convert, value in zip(self.takes, values, strict=False))
        if len(values) != len(self.takes):
            raise UnsupportedError("This number of arguments")
        return Value(f"({self.sql.format(*arguments)})", self.returns)


def _gives(returns: Type, sql: str, *takes: Callable[[Value], str]) -> Simple:
    """A bare name is that of a macro."""
    return Simple(macro(sql, *["{}"] * len(takes)) if sql.isidentifier() else sql, returns, takes)


_text, _integer = partial(_gives, Type.TEXT), partial(_gives, Type.INTEGER)
_double, _date = partial(_gives, Type.DOUBLE), partial(_gives, Type.DATE)


def _by_count(*forms: Simple) -> Function:
    by_count = {len(form.takes): form for form in forms}
    return lambda *values: by_count.get(len(values), forms[0])(*values)


def _round(name: str, value: Value, digits: Value = ZERO) -> Value:
    """`name` is DuckDB's round or trunc."""
    if digits.type is Type.NULL:
        return NULL
    number = as_number(value)
    if number.type is Type.DOUBLE:
        return Value(macro(name, as_double(number), as_integer(digits)), Type.DOUBLE)
    places = known_integer(digits, "A number of places")
    if number.type is Type.INTEGER:
        return Value(f"{name}({as_integer(number)}, {places})", Type.INTEGER)
    scale = max(min(places, number.scale), 0)
    wide = f"CAST({number.sql} AS DECIMAL(38, {max(number.scale, number.held)}))"
    return Value(
        f"CAST({name}({wide}, {min(places, number.scale)}) AS DECIMAL(38, {scale}))",
        Type.DECIMAL,
        scale,
    )


def _whole(name: str, value: Value) -> Value:
    number = as_number(value)
    if number.type is Type.INTEGER:
        return number._replace(original="")
    sql = f"{name}({number.sql})"
    if number.type is Type.DOUBLE:
        return Value(sql, Type.DOUBLE)
    return Value(f"CAST({sql} AS BIGINT)", Type.INTEGER)


def _abs(value: Value) -> Value:
    number = as_number(value)
    sql = as_integer(number) if number.type is Type.INTEGER else number.sql
    return Value(f"abs({sql})", number.type, number.scale, number.held)


def _format(value: Value, digits: Value) -> Value:
    if value.type not in NUMBERS:
        raise UnsupportedError("FORMAT of anything but a number")
    places = max(known_integer(digits, "A number of places"), 0)
    number = as_number(value)
    exact = number.sql
    if number.type is Type.DOUBLE:
        exact = f"CAST({_round('round', number, number_literal(str(places))).sql} AS VARCHAR)"
    text = f"CAST(CAST({exact} AS DECIMAL(38, {places})) AS VARCHAR)"
    if number.type is Type.DOUBLE:  # It keeps its sign when it rounds to 0.
        text = f"if(signbit({number.sql}), '-', '') || ltrim({text}, '-')"
    return Value(macro("thousands", text), Type.TEXT)


def _extreme(name: str, first: Value, second: Value, *more: Value) -> Value:
    values = [first, second, *more]
    types = {value.type for value in values} - {Type.NULL}
    if len(types) > 1 and not (types <= NUMBERS or types <= DATES):
        raise UnsupportedError(f"{name.upper()} of different types", "Use CAST.")

    def combine(parts: list[str]) -> str:
        missing = " OR ".join(f"{part} IS NULL" for part in parts)
        return f"CASE WHEN NOT ({missing}) THEN {name}({', '.join(parts)}) END"

    return unified(values, combine)


def _coalesce(first: Value, *more: Value) -> Value:
    return unified([first, *more], lambda parts: f"coalesce({', '.join(parts)})")


def _if(condition: Value, then: Value, otherwise: Value) -> Value:
    test = as_condition(condition)
    return chosen([then, otherwise], lambda p: f"CASE WHEN {test} THEN {p[0]} ELSE {p[1]} END")


def _field(value: Value, first: Value, *more: Value) -> Value:
    values = [value, first, *more]
    types = {each.type for each in values} - {Type.NULL}
    if types & DATES:
        raise UnsupportedError("FIELD of dates")
    convert: Callable[[Value], str] = as_text if types <= {Type.TEXT} else as_double
    if types <= EXACT:
        convert = lambda number: as_number(number).sql  # noqa: E731
    sought, *choices = map(convert, values)
    cases = " ".join(f"WHEN {choice} THEN {place}" for place, choice in enumerate(choices, 1))
    return Value(f"CASE {sought} {cases} ELSE 0 END", Type.INTEGER)


def _elt(place: Value, first: Value, *more: Value) -> Value:
    choices = ", ".join(map(as_text, [first, *more]))
    return Value(macro("elt", as_integer(place), f"[{choices}]"), Type.TEXT)


def _concat_ws(separator: Value, first: Value, *more: Value) -> Value:
    return Value(f"concat_ws({', '.join(map(as_text, [separator, first, *more]))})", Type.TEXT)


def _hex(value: Value) -> Value:
    if value.type is Type.DOUBLE:
        raise UnsupportedError("HEX of a DOUBLE")
    digits = operators.unsigned(value) if value.type in NUMBERS else as_binary(value)
    return Value(f"hex({digits})", Type.TEXT)


def _char(code: Value) -> Value:
    number = known_integer(code, "A character's code")
    if number not in range(256):
        raise UnsupportedError("CHAR of more than a byte")
    return Value(f"unhex('{number:02x}')", Type.BINARY)


def trim(side: str, text: Value, unwanted: Value | None = None) -> Value:
    if unwanted is None:
        name = {"LEADING": "ltrim", "TRAILING": "rtrim", "BOTH": "trim"}[side]
        return Value(f"{name}({as_text(text)}, ' ')", Type.TEXT)
    sql, run = as_text(text), f"'(?:' || regexp_escape({as_text(unwanted)}) || ')*'"
    if side != "TRAILING":
        sql = f"regexp_replace({sql}, '^' || {run}, '')"
    if side != "LEADING":
        sql = f"regexp_replace({sql}, {run} || '$', '')"
    return Value(sql, Type.TEXT)


def json_extract(document: Value, path: Value) -> Value:
    if not JSON_PATH.fullmatch(known_text(path, "A JSON path")):
        raise UnsupportedError("A JSON path with more than keys and indexes")
    text = document.sql if document.type is Type.JSON else as_text(document)
    return Value(macro("json_extract", text, path.sql), Type.JSON)


def json_unquote(value: Value) -> Value:
    if value.type is not Type.JSON:
        raise UnsupportedError("JSON_UNQUOTE of anything but JSON_EXTRACT")
    return Value(macro("json_unquote", value.sql), Type.TEXT)


def _from_unixtime(zone: Value, seconds: Value, form: Value | None = None) -> Value:
    moment = dates.from_unixtime(zone, seconds)
    return moment if form is None else formats.date_format(moment, form)


def _maketime(hour: Value, minute: Value, second: Value) -> Value:
    if second.type is not Type.INTEGER:
        raise UnsupportedError("MAKETIME with a fraction")
    return time_of(macro("maketime", *map(as_integer, (hour, minute, second))), 0)


def _shift(sign: str, value: Value, span: Value) -> Value:
    return dates.shift(value, span, sign)


FUNCTIONS: dict[str, Function] = {
    # Choices.
    "COALESCE": _coalesce,
    "IFNULL": lambda value, otherwise: _coalesce(value, otherwise),
    "IF": _if,
    "NULLIF": lambda value, other: _if(operators.compare("=", value, other), NULL, value),
    "ISNULL": lambda value: operators.boolean(f"{value.sql} IS NULL"),
    "GREATEST": partial(_extreme, "greatest"),
    "LEAST": partial(_extreme, "least"),
    "FIELD": _field,
    "ELT": _elt,
    # Numbers.
    "ABS": _abs,
    **dict.fromkeys(["CEIL", "CEILING"], partial(_whole, "ceil")),
    "FLOOR": partial(_whole, "floor"),
    "ROUND": partial(_round, "round"),
    "TRUNCATE": partial(_round, "trunc"),
    "MOD": partial(operators.binary, "%"),
    "SIGN": _integer("CAST(sign({}) AS INTEGER)", as_double),
    **{
        name: _double(f"{name}({{}})", as_double)
        for name in ("COS", "COT", "DEGREES", "EXP", "RADIANS", "SIN", "TAN")
    },
    **{
        name: _double(f"{name}({macro('within', '{}', *bounds)})", as_double)
        for name, bounds in {"ACOS": (-1, 1), "ASIN": (-1, 1), "SQRT": (0, "'inf'")}.items()
    },
    **{
        name: _double(f"{name}({macro('positive', '{}')})", as_double)
        for name in ("LN", "LOG2", "LOG10")
    },
    "LOG": _by_count(
        _double(f"ln({macro('positive', '{}')})", as_double), _double("log", as_double, as_double)
    ),
    **dict.fromkeys(
        ["ATAN", "ATAN2"],
        _by_count(_double("atan({})", as_double), _double("atan2({}, {})", as_double, as_double)),
    ),
    **dict.fromkeys(["POW", "POWER"], _double("pow({}, {})", as_double, as_double)),
    "PI": _double("pi()"),
    "RAND": _double("random()"),
    "BIT_COUNT": _integer("bit_count(CAST({} AS HUGEINT))", operators.unsigned),
    "BIN": _text("bin({})", lambda value: macro("unsigned", macro("text_integer", as_text(value)))),
    "HEX": _hex,
    "FORMAT": _format,
    # Text.
    "CONCAT": lambda first, *more: operators.concatenate(first, *more),
    "CONCAT_WS": _concat_ws,
    **dict.fromkeys(["LENGTH", "OCTET_LENGTH"], _integer("octet_length({})", as_binary)),
    "BIT_LENGTH": _integer("8 * octet_length({})", as_binary),
    **dict.fromkeys(["CHAR_LENGTH", "CHARACTER_LENGTH"], _integer("length({})", as_text)),
    **dict.fromkeys(["LOWER", "LCASE"], _text("lower({})", as_text)),
    **dict.fromkeys(["UPPER", "UCASE"], _text("upper", as_text)),
    "LEFT": _text("left", as_text, as_integer),
    "RIGHT": _text("right", as_text, as_integer),
    **dict.fromkeys(
        ["SUBSTRING", "SUBSTR", "MID"],
        _by_count(
            _text("substring", as_text, as_integer),
            _text(
                macro("left", macro("substring", "{}", "{}"), "{}"), as_text, as_integer, as_integer
            ),
        ),
    ),
    "SUBSTRING_INDEX": _text("substring_index", as_text, as_text, as_integer),
    "INSTR": _integer("instr({}, {})", as_text, as_text),
    "LOCATE": _by_count(
        _integer("instr({1}, {0})", as_text, as_text),
        _integer("locate", as_text, as_text, as_integer),
    ),
    "LPAD": _text("lpad", as_text, as_integer, as_text),
    "RPAD": _text("rpad", as_text, as_integer, as_text),
    "LTRIM": lambda text: trim("LEADING", text),
    "RTRIM": lambda text: trim("TRAILING", text),
    "TRIM": lambda text: trim("BOTH", text),
    "REPEAT": _text("repeat({}, {})", as_text, as_integer),
    "SPACE": _text("repeat(' ', {})", as_integer),
    "REPLACE": _text("replace({}, {}, {})", as_text, as_text, as_text),
    "REVERSE": _text("reverse", as_text),
    "STRCMP": _integer("strcmp", as_text, as_text),
    "FIND_IN_SET": _integer("find_in_set", as_text, as_text),
    "ASCII": _integer("CAST('0x0' || left(hex({}), 2) AS INTEGER)", as_binary),
    "ORD": _integer("CAST('0x0' || hex(left({}, 1)) AS BIGINT)", as_text),
    "CHAR": _char,
    "UNHEX": _gives(Type.BINARY, "unhex({})", as_text),
    "MD5": _text("md5({})", as_binary),
    **dict.fromkeys(["SHA", "SHA1"], _text("sha1({})", as_binary)),
    "REGEXP_LIKE": patterns.regexp_like,
    "REGEXP_REPLACE": patterns.regexp_replace,
    "REGEXP_SUBSTR": patterns.regexp_substr,
    "JSON_EXTRACT": json_extract,
    "JSON_UNQUOTE": json_unquote,
    # Dates and times.
    **{unit: partial(dates.part, unit) for unit in dates.UNITS},
    "DAYOFMONTH": partial(dates.part, "DAY"),
    "DAYOFWEEK": _integer("dayofweek({}) + 1", as_date),
    "DAYOFYEAR": _integer("dayofyear({})", as_date),
    "WEEKDAY": _integer("isodow({}) - 1", as_date),
    "WEEKOFYEAR": _integer("week({})", as_date),
    "WEEK": partial(dates.week, "week"),
    "YEARWEEK": partial(dates.week, "yearweek"),
    "DAYNAME": lambda day: Value(f"dayname({as_date(day)})", Type.TEXT, hides_number=True),
    "MONTHNAME": _text("monthname({})", as_date),
    "DATE": _date("CAST({} AS DATE)", as_date),
    "LAST_DAY": _date("last_day({})", as_date),
    "MAKEDATE": _date("makedate", as_integer, as_integer),
    "FROM_DAYS": _date("from_days", as_integer),
    "TO_DAYS": _integer("to_days", as_date),
    "TO_SECONDS": _integer("to_seconds", as_timestamp),
    "DATEDIFF": _integer("{} - {}", as_date, as_date),
    **dict.fromkeys(["DATE_ADD", "ADDDATE"], partial(_shift, "+")),
    **dict.fromkeys(["DATE_SUB", "SUBDATE"], partial(_shift, "-")),
    "ADDTIME": partial(dates.addtime, "+"),
    "SUBTIME": partial(dates.addtime, "-"),
    "TIME": as_time,
    "TIMESTAMP": dates.timestamp,
    "TIMEDIFF": dates.timediff,
    "TIME_TO_SEC": _integer("{} // 1000000", as_microseconds),
    "SEC_TO_TIME": dates.sec_to_time,
    "MAKETIME": _maketime,
    "CONVERT_TZ": dates.convert_tz,
    "DATE_FORMAT": formats.date_format,
    "TIME_FORMAT": formats.time_format,
    "STR_TO_DATE": formats.str_to_date,
}
# These take the session's time zone first.
ZONED: dict[str, Function] = {
    **{name: partial(dates.clock, name) for name in dates.CLOCKS},
    "UNIX_TIMESTAMP": dates.unix_timestamp,
    "FROM_UNIXTIME": _from_unixtime,
}
