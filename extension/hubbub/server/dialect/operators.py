"""MySQL's arithmetic, comparisons and casts."""

import math
from collections.abc import Sequence

from hubbub.server.dialect import dates
from hubbub.server.dialect.values import (
    EXACT,
    TEMPORAL,
    Type,
    UnsupportedError,
    Value,
    as_binary,
    as_condition,
    as_date,
    as_double,
    as_integer,
    as_microseconds,
    as_moment,
    as_number,
    as_text,
    as_timestamp,
    comparable,
    for_duckdb,
    known_text,
    macro,
    number_literal,
    time_of,
)

# A quotient shows this many more places than its dividend (div_precision_increment), and is
# computed in whole words of nine digits.
QUOTIENT_PLACES = 4
WORD_DIGITS = 9
# Of DuckDB's 38 digits, this leaves 20 before the point.
MOST_HELD = 18
COMPARISONS = {
    **{symbol: symbol for symbol in ("=", "<>", "<", "<=", ">", ">=")},
    "!=": "<>",
    "==": "=",
    "<=>": "IS NOT DISTINCT FROM",
}


def boolean(sql: str) -> Value:
    return Value(f"({sql})", Type.BOOLEAN)


def binary(operator: str, left: Value, right: Value) -> Value:
    if operator in COMPARISONS:
        return compare(operator, left, right)
    if operator in ("+", "-") and right.type is Type.INTERVAL:
        return dates.shift(left, right, operator)
    if operator == "+" and left.type is Type.INTERVAL:
        return dates.shift(right, left, operator)
    match operator:
        case "XOR":
            return boolean(f"{as_condition(left)} <> {as_condition(right)}")
        case "||":
            return concatenate(left, right)
        case "&" | "|" | "^" | "<<" | ">>":
            return _bits(operator, left, right)
        case "+" | "-" if {left.type, right.type} & TEMPORAL and right.constant != "0":
            raise UnsupportedError(
                f"{operator} on a date or time, which MySQL would apply to its digits,",
                "Use INTERVAL, DATEDIFF or TIMESTAMPDIFF.",
            )
    return arithmetic("%" if operator == "MOD" else operator, as_number(left), as_number(right))


def arithmetic(operator: str, left: Value, right: Value) -> Value:
    if operator == "DIV":
        return Value(f"CAST({_cut_quotient(left, right, 0)} AS BIGINT)", Type.INTEGER)
    is_exact = {left.type, right.type} <= EXACT
    if is_exact and operator == "/":
        return _quotient(left, right)
    if not is_exact:
        result, first, second = Value("", Type.DOUBLE), as_double(left), as_double(right)
    elif left.type is right.type is Type.INTEGER:
        result, first, second = Value("", Type.INTEGER), as_integer(left), as_integer(right)
    else:
        places = sum if operator == "*" else max
        scale, held = places([left.scale, right.scale]), places([_held(left), _held(right)])
        result = Value("", Type.DECIMAL, int(scale), int(held))
        if operator == "%":  # With different places, DuckDB would take DOUBLEs.
            left, right = (each._replace(held=int(held)) for each in (left, right))
        first, second = _decimal(left), _decimal(right)
    if operator in "/%":
        second = f"nullif({second}, 0)"
    return result._replace(sql=f"({first} {operator} {second})")


def _held(number: Value) -> int:
    if number.type is Type.DOUBLE:
        return MOST_HELD
    return max(number.scale, min(number.held, MOST_HELD))


def _decimal(number: Value) -> str:
    """MySQL takes a DOUBLE for the shortest decimal that means it."""
    sql = f"CAST({number.sql} AS VARCHAR)" if number.type is Type.DOUBLE else number.sql
    return f"CAST({sql} AS DECIMAL(38, {_held(number)}))"


def _cut_quotient(left: Value, right: Value, places: int) -> str:
    """The quotient's digits as a whole number. DuckDB would divide decimals as DOUBLEs."""

    def digits(number: Value, zeros: int) -> str:
        sql = number.sql
        if _held(number):
            sql = f"replace(CAST({_decimal(number)} AS VARCHAR), '.', '')"
        return f"(CAST({sql} AS HUGEINT) * {10 ** max(zeros, 0)})"

    zeros = places + _held(right) - _held(left)
    return f"({digits(left, zeros)} // nullif({digits(right, -zeros)}, 0))"


def _quotient(left: Value, right: Value) -> Value:
    first, second = _held(left), _held(right)
    words = max(
        math.ceil(first / WORD_DIGITS) + math.ceil(second / WORD_DIGITS),
        math.ceil((first + second + QUOTIENT_PLACES) / WORD_DIGITS),
    )
    scale = left.scale + QUOTIENT_PLACES
    held = min(words * WORD_DIGITS, max(MOST_HELD, scale + 1))
    digits = f"CAST({_cut_quotient(left, right, held)} AS DECIMAL(38, 0))"
    return Value(f"({digits} * 0.{1:0{held}})", Type.DECIMAL, scale, held)


def unsigned(value: Value) -> str:
    return macro("unsigned", as_integer(value) if value.type is not Type.DECIMAL else value.sql)


def _bits(operator: str, left: Value, right: Value) -> Value:
    first, second = unsigned(left), unsigned(right)
    sql = f"xor({first}, {second})" if operator == "^" else f"({first} {operator} {second})"
    return Value(sql, Type.DECIMAL)


def unary(operator: str, value: Value) -> Value:
    if operator == "+":
        return value
    if operator in ("!", "NOT"):
        return boolean(f"NOT {as_condition(value)}")
    if operator == "~":
        return Value(f"(~{unsigned(value)})", Type.DECIMAL)
    if operator == "BINARY":
        return Value(as_binary(value), Type.BINARY, constant=value.constant)
    number = as_number(value)
    if number.constant and not number.constant.startswith("-"):
        return number_literal(f"-{number.constant}")
    sql = as_integer(number) if number.type is Type.INTEGER else number.sql
    return Value(f"(- {sql})", number.type, number.scale, number.held)


def concatenate(*values: Value) -> Value:
    if any(value.type is Type.BINARY for value in values):
        return Value(f"({' || '.join(map(as_binary, values))})", Type.BINARY)
    return Value(f"CAST({' || '.join(map(as_text, values))} AS VARCHAR)", Type.TEXT)


def compare(operator: str, left: Value, right: Value) -> Value:
    if left.parts and len(left.parts) == len(right.parts) and operator in ("=", "<=>", "<>", "!="):
        pairs = zip(left.parts, right.parts, strict=True)
        joiner = " AND " if operator in ("=", "<=>") else " OR "
        return boolean(joiner.join(compare(operator, *pair).sql for pair in pairs))
    return boolean(f" {COMPARISONS[operator]} ".join(comparable([left, right])))


def is_in(value: Value, choices: Sequence[Value]) -> Value:
    """Each choice is compared in the type that suits it and the value."""
    if value.type is Type.ROW:
        return boolean(" OR ".join(compare("=", value, choice).sql for choice in choices))
    lists: dict[str, list[str]] = {}
    for choice in choices:
        left, right = comparable([value, choice], is_choice=True)
        lists.setdefault(left, []).append(right)
    return boolean(" OR ".join(f"{left} IN ({', '.join(all_)})" for left, all_ in lists.items()))


def between(*values: Value) -> Value:
    return boolean("{} BETWEEN {} AND {}".format(*comparable(values)))


def like(operator: str, text: Value, pattern: Value, escape: Value | None) -> Value:
    sign = "\\" if escape is None else known_text(escape, "An ESCAPE")
    if not sign or sign in "%_":
        raise UnsupportedError(f"ESCAPE '{sign}'")
    is_plain = pattern.constant is not None and sign not in pattern.constant
    ending = "" if is_plain else " ESCAPE " + (escape.sql if escape else "'\\'")
    if Type.BINARY in (text.type, pattern.type):
        if pattern.constant is None or "_" in pattern.constant:
            raise UnsupportedError("A binary pattern that may hold _")
        text, pattern = (
            Value(f"decode({as_binary(value)})", Type.TEXT) for value in (text, pattern)
        )
    return boolean(f"{as_text(text)} {operator} {as_text(pattern)}{ending}")


def cast(value: Value, name: str, sizes: Sequence[int]) -> Value | None:
    """None for a type that MySQL cannot cast to."""
    size = sizes[0] if sizes else 0
    match name:
        case "CHAR" | "NCHAR" | "CHARACTER":
            text = f"decode({value.sql})" if value.type is Type.BINARY else as_text(value)
            return Value(f"left({text}, {size})" if sizes else text, Type.TEXT)
        case "BINARY" if not sizes:
            return unary(name, value)
        case "SIGNED" | "SIGNED INTEGER" | "SIGNED INT":
            return Value(as_integer(value), Type.INTEGER)
        case "UNSIGNED" | "UNSIGNED INTEGER" | "UNSIGNED INT":
            return Value(f"CAST(CAST({as_integer(value)} AS UBIGINT) AS BIGINT)", Type.INTEGER)
        case "DECIMAL" | "DEC":
            number, scale = as_number(value), sizes[1] if sizes[1:] else 0
            exact = macro("number_in", value.sql) if value.type is Type.TEXT else _decimal(number)
            return Value(f"CAST({exact} AS DECIMAL({size or 10}, {scale}))", Type.DECIMAL, scale)
        case "DOUBLE" | "DOUBLE PRECISION" | "REAL":
            return Value(as_double(value), Type.DOUBLE)
        case "DATE":
            return Value(as_date(value), Type.DATE)
        case "DATETIME":
            moment = as_timestamp(value)
            if as_moment(value).scale > size:
                moment = f"make_timestamp({macro('round_time', f'epoch_us({moment})', size)})"
            return Value(moment, Type.DATETIME, size)
        case "TIME":
            return time_of(macro("round_time", as_microseconds(value), size), size)
        case "BINARY" | "FLOAT" | "FLOAT4" | "FLOAT8" | "JSON" | "YEAR":
            raise UnsupportedError(f"This cast to {name}")
    return None


def as_duckdb(operator: str, *values: Value) -> str:
    operands = [for_duckdb(value) for value in values]
    return f"({f' {operator} '.join(operands)})" if values[1:] else f"({operator} {operands[0]})"
