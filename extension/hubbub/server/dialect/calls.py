"""Read a call of a function: its arguments, its own syntax, and its window."""

import inspect
import re
from collections.abc import Callable, Sequence
from functools import partial

from hubbub.db.executor import identifier, literal
from hubbub.server.dialect import dates, functions, operators
from hubbub.server.dialect.aggregates import AGGREGATES, Call, Key, ordering
from hubbub.server.dialect.grammar import BIT_OR, SIGN, Grammar
from hubbub.server.dialect.reader import END, QUERY_STARTS
from hubbub.server.dialect.values import (
    Type,
    UnsupportedError,
    Value,
    as_condition,
    for_duckdb,
    settled,
    text_literal,
)
from hubbub.server.tokens import Kind, comma_separated, outermost, render


def call(reader: Grammar, path: Sequence[str]) -> Value:
    name = path[0].upper() if len(path) == 1 else ""
    inside = reader.within(reader.bracketed())
    if special := _special(inside, name):
        inside.finish()
        return special
    # Inside an aggregate, a column comes before an alias.
    preferred = reader.scope.preferred
    reader.scope.preferred = set() if name in AGGREGATES else preferred
    values, shape = _arguments(inside)
    shape = shape._replace(ending=_ending(reader))
    reader.scope.preferred = preferred

    def as_written() -> str:
        written = identifier(*path) if path[1:] or not path[0].isidentifier() else path[0]
        order = [key._replace(nulls=key.nulls or "LAST") for key in shape.order]
        return shape._replace(order=order).write(written, *map(for_duckdb, values))

    return reader.either(partial(_mysql_call, reader, name, values, shape), as_written)


def _mysql_call(reader: Grammar, name: str, values: Sequence[Value], shape: Call) -> Value | None:
    if name in functions.REFUSED or (name.startswith("JSON_EXTRACT") and reader.is_duckdb):
        raise UnsupportedError(f"{name}()")
    function: Callable[..., Value]
    if name in AGGREGATES:
        function = partial(AGGREGATES[name], shape)
    elif name in functions.ZONED:
        zone = text_literal(reader.scope.context.modes.time_zone)
        function = partial(functions.ZONED[name], zone)
    elif name in functions.FUNCTIONS and shape == Call():
        function = functions.FUNCTIONS[name]
    else:
        return None
    if any(value.type is Type.OTHER for value in values) and name != "COUNT":
        return None
    try:
        inspect.signature(function).bind(*values)
    except TypeError:
        return None
    mends_grains = name == "DATE_ADD" and reader.scope.context.modes.superset_grains
    if mends_grains and dates.doubles_the_hour(*values):
        return function(functions.FUNCTIONS["DATE"](values[0]), values[1])
    return function(*values)


def _arguments(reader: Grammar) -> tuple[list[Value], Call]:
    is_distinct = reader.take_any("DISTINCT", "ALL") == "DISTINCT"
    is_empty = reader.peek() is END or reader.peek().key == "ORDER"
    values = [] if is_empty else reader.listed(partial(argument, reader))
    shape = Call(is_distinct, sort_keys(reader) if reader.take("ORDER", "BY") else ())
    if reader.take("SEPARATOR"):
        shape = shape._replace(separator=reader.expression(SIGN).sql)
    reader.finish()
    return values, shape


def argument(reader: Grammar) -> Value:
    if reader.peek(1).key in (":=", "=>") and reader.peek().kind is not Kind.VARIABLE:
        name = identifier(reader.name())
        reader.next()
        return Value(f"{name} := {for_duckdb(argument(reader))}", Type.OTHER)
    if reader.peek().key == "LAMBDA" and reader.peek(1).kind is Kind.WORD:
        start = reader.position
        while reader.next().key != ":":
            pass
        reader.position += len(comma_separated(reader.tokens[reader.position :])[0])
        return Value(render(reader.tokens[start : reader.position]), Type.OTHER)
    return Value("*", Type.OTHER) if reader.take("*") else reader.expression()


def _ending(reader: Grammar) -> str:
    ending = ""
    if reader.peek(1).key == "(" and reader.take("FILTER"):
        inside = reader.within(reader.bracketed())
        inside.take("WHERE")
        ending += f" FILTER (WHERE {as_condition(inside.whole())})"
    reader.take("RESPECT", "NULLS")
    if reader.take("OVER"):
        ending += (
            f" OVER {window(reader) if reader.peek().key == '(' else identifier(reader.name())}"
        )
    return ending


def window(reader: Grammar) -> str:
    inside, sql = reader.within(reader.bracketed()), ""
    if inside.peek().key not in ("PARTITION", "ORDER", "ROWS", "RANGE", "GROUPS"):
        sql = "" if inside.peek() is END else identifier(inside.name())
    if inside.take("PARTITION", "BY"):
        values = inside.listed(inside.expression)
        sql += f" PARTITION BY {', '.join(settled(value).sql for value in values)}"
    if inside.take("ORDER", "BY"):
        sql += ordering(sort_keys(inside))
    return f"({sql} {render(inside.rest())})"


def sort_keys(reader: Grammar, read: Callable[[], Value] | None = None) -> list[Key]:
    """What follows ORDER BY."""

    def key() -> Key:
        value = (read or reader.expression)()
        if value.type is Type.JSON or value.pads:
            raise UnsupportedError("Ordering by JSON, or in a collation that ignores spaces,")
        direction = reader.take_any("ASC", "DESC") or "ASC"
        nulls = reader.take_any("FIRST", "LAST") if reader.take("NULLS") else ""
        return Key(value, direction, nulls)

    return [found for found in reader.listed(key) if found.value.type is not Type.NULL]


def _special(reader: Grammar, name: str) -> Value | None:
    """The functions whose brackets hold more than a list of values."""
    keys = {token.key for _, token in outermost(reader.tokens)}
    match name:
        case "CAST" | "CONVERT" | "TRY_CAST":
            value = reader.expression()
            return _cast(reader, name, value)._replace(assigns=value.assigns)
        case "ARRAY" if reader.peek().key in QUERY_STARTS:
            return Value(f"ARRAY({reader.query(reader.rest(), reader.scope)})", Type.OTHER)
        case "EXTRACT":
            unit = reader.name().upper()
            reader.expect("FROM")
            value = reader.expression()
            return reader.either(
                lambda: dates.extract(unit, value),
                lambda: f"date_part({literal(unit)}, {for_duckdb(value)})",
            )
        case "TIMESTAMPADD" | "TIMESTAMPDIFF":
            unit = reader.unit()
            first, second = _after(reader, ","), _after(reader, ",")
            if name == "TIMESTAMPDIFF":
                return dates.timestampdiff(unit, first, second)
            return dates.shift(second, dates.interval(first, unit), "+")
        case "POSITION" if "IN" in keys:
            return functions.FUNCTIONS["LOCATE"](reader.expression(BIT_OR), _after(reader, "IN"))
        case "SUBSTRING" | "SUBSTR" if "FROM" in keys:
            values = [reader.expression(), _after(reader, "FROM")]
            return functions.FUNCTIONS[name](*values, *map(partial(_after, reader), keys & {"FOR"}))
        case "TRIM" if "FROM" in keys:
            side = reader.take_any("LEADING", "TRAILING", "BOTH") or "BOTH"
            unwanted = None if reader.peek().key == "FROM" else reader.expression()
            return functions.trim(side, _after(reader, "FROM"), unwanted)
    return None


def _after(reader: Grammar, key: str) -> Value:
    reader.expect(key)
    return reader.expression()


def _cast(reader: Grammar, name: str, value: Value) -> Value:
    keyword = reader.take_any("AS", ",", "USING")
    if not keyword:
        raise reader.error()
    target = reader.rest()
    words = " ".join(token.key for token in target)
    if keyword == "USING":
        words = f"CHAR CHARSET {words}"
    words = re.sub(" (CHARACTER SET|CHARSET) UTF8MB4$", "", words)
    found = re.fullmatch(r"([A-Z0-9 ]+?)(?: \( ([0-9]+(?: , [0-9]+)?) \))?", words)

    def as_mysql() -> Value | None:
        if re.search("CHARSET|CHARACTER SET|^N?CHAR .*[A-Z]", words):
            raise UnsupportedError("A character set other than utf8mb4")
        if not found or name == "TRY_CAST" or value.type is Type.OTHER:
            return None
        sizes = [int(size) for size in re.findall("[0-9]+", found[2] or "")]
        return operators.cast(value, found[1], sizes)

    function = "TRY_CAST" if name == "TRY_CAST" else "CAST"
    return reader.either(as_mysql, lambda: f"{function}({for_duckdb(value)} AS {render(target)})")
