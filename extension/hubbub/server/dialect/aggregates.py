"""MySQL's aggregate and window functions."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from hubbub.server.dialect import operators
from hubbub.server.dialect.values import (
    NULL,
    NUMBERS,
    TEMPORAL,
    Type,
    UnsupportedError,
    Value,
    as_double,
    as_number,
    as_text,
    macro,
    settled,
    unified,
)

NULLS_COME = {"ASC": "FIRST", "DESC": "LAST"}


class Key(NamedTuple):
    """One key of an ORDER BY."""

    value: Value
    direction: str
    nulls: str = ""


def ordering(keys: Sequence[Key]) -> str:
    """NULL is MySQL's smallest value."""
    listed = ", ".join(
        f"{settled(value).sql} {direction} NULLS {nulls or NULLS_COME[direction]}"
        for value, direction, nulls in keys
    )
    return f" ORDER BY {listed}" if keys else ""


class Call(NamedTuple):
    """What a call has beside its arguments."""

    is_distinct: bool = False
    order: Sequence[Key] = ()
    separator: str = "','"
    ending: str = ""
    """Its FILTER and OVER."""

    def write(self, name: str, *arguments: str) -> str:
        inside = "DISTINCT " * self.is_distinct + ", ".join(arguments) + ordering(self.order)
        return f"{name}({inside}){self.ending}"


def _count(call: Call, *values: Value) -> Value:
    counted = [settled(value).sql for value in values]
    if len(counted) > 1:
        present = " AND ".join(f"{sql} IS NOT NULL" for sql in counted)
        counted = [f"CASE WHEN {present} THEN row({', '.join(counted)}) END"]
    return Value(call.write("count", *counted), Type.INTEGER)


def _sum(call: Call, value: Value) -> Value:
    if value.type in TEMPORAL:
        raise UnsupportedError("A sum or average of dates or times")
    number = as_number(value)
    if call.is_distinct:
        number = settled(number)
    result = Type.DOUBLE if number.type is Type.DOUBLE else Type.DECIMAL
    return Value(call.write("sum", number.sql), result, number.scale, number.held)


def _average(call: Call, value: Value) -> Value:
    return operators.arithmetic("/", _sum(call, value), _count(call, as_number(value)))


def _spread(name: str, call: Call, value: Value) -> Value:
    return Value(call.write(name, as_double(value)), Type.DOUBLE)


def _pick(name: str, call: Call, value: Value) -> Value:
    if value.type is Type.JSON:
        raise UnsupportedError(f"{name.upper()} of JSON")
    return Value(call.write(name, settled(value).sql), value.type, value.scale)


def _nth(call: Call, value: Value, place: Value) -> Value:
    return Value(call.write("nth_value", settled(value).sql, place.sql), value.type, value.scale)


def _neighbour(
    name: str, call: Call, value: Value, offset: Value | None = None, default: Value = NULL
) -> Value:
    steps = offset.sql if offset else "1"
    return unified([settled(value), default], lambda p: call.write(name, p[0], steps, p[1]))


def _bits(name: str, of_none: int, call: Call, value: Value) -> Value:
    sql = call.write(name, operators.unsigned(value))
    return Value(f"coalesce({sql}, CAST({of_none} AS UBIGINT))", Type.DECIMAL)


def _rank(name: str, result: Type, call: Call, *values: Value) -> Value:
    return Value(call.write(name, *(value.sql for value in values)), result)


def _null_as_zero(key: Key) -> Key:
    """Only in GROUP_CONCAT, MySQL sorts NULL as 0 or as empty text."""
    value = settled(key.value)
    if key.nulls or value.type not in (*NUMBERS, Type.TEXT):
        return key
    zero = "''" if value.type is Type.TEXT else "0"
    return key._replace(value=Value(f"coalesce({value.sql}, {zero})", Type.OTHER))


def _group_concat(call: Call, first: Value, *more: Value) -> Value:
    if any(key.value.constant for key in call.order):
        raise UnsupportedError("A position in GROUP_CONCAT's ORDER BY")
    if not call.is_distinct:
        text = as_text(operators.concatenate(first, *more))
        call = call._replace(order=[_null_as_zero(key) for key in call.order])
        return Value(call.write("string_agg", text, call.separator), Type.TEXT)
    keys = call.order or [Key(first, "ASC")]
    if more or [key.value.sql for key in keys] != [first.sql]:
        raise UnsupportedError("GROUP_CONCAT(DISTINCT) of several values, or in another's order,")
    values = call._replace(order=keys).write("list", settled(first).sql)
    each = as_text(Value("each", first.type, first.scale))
    texts = f"list_transform({values}, lambda each: {each})"
    return Value(macro("joined", texts, call.separator), Type.TEXT)


AGGREGATES: dict[str, Callable[..., Value]] = {
    "COUNT": _count,
    "SUM": _sum,
    "AVG": _average,
    "GROUP_CONCAT": _group_concat,
    **dict.fromkeys(["STD", "STDDEV", "STDDEV_POP"], partial(_spread, "stddev_pop")),
    **dict.fromkeys(["VARIANCE", "VAR_POP"], partial(_spread, "var_pop")),
    **{name: partial(_spread, name) for name in ("STDDEV_SAMP", "VAR_SAMP")},
    **{
        name: partial(_pick, name)
        for name in ("MIN", "MAX", "ANY_VALUE", "FIRST_VALUE", "LAST_VALUE")
    },
    "NTH_VALUE": _nth,
    **{name: partial(_neighbour, name) for name in ("LAG", "LEAD")},
    "BIT_AND": partial(_bits, "bit_and", 2**64 - 1),
    **{name: partial(_bits, name, 0) for name in ("BIT_OR", "BIT_XOR")},
    **{
        name: partial(_rank, name, Type.INTEGER)
        for name in ("ROW_NUMBER", "RANK", "DENSE_RANK", "NTILE", "GROUPING")
    },
    **{name: partial(_rank, name, Type.DOUBLE) for name in ("PERCENT_RANK", "CUME_DIST")},
}
