"""Read what stands between operators: a literal, a name, a bracket, CASE or INTERVAL."""

import re

from hubbub.db.executor import literal
from hubbub.server.dialect import calls, dates
from hubbub.server.dialect.grammar import (
    Grammar,
)
from hubbub.server.dialect.operators import boolean
from hubbub.server.dialect.reader import QUERY_STARTS
from hubbub.server.dialect.values import (
    NULL,
    Type,
    UnsupportedError,
    Value,
    as_condition,
    as_moment,
    as_time,
    chosen,
    comparable,
    for_duckdb,
    from_duckdb,
    number_literal,
    text_literal,
)
from hubbub.server.errors import ClientError, Code
from hubbub.server.tokens import Kind, Token, outermost, render, unescaped

NUMBER = re.compile(r"\(?(-?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)\)?")
NOT_NAMES = frozenset(
    "ALL AND AS BY DISTINCT ELSE FROM INTO OR SELECT THEN WHEN WHERE".split()  # noqa: SIM905
)
BARE_CLOCKS = frozenset(name for name in dates.CLOCKS if "_" in name or "LOCAL" in name)
# The one column that the manual writes in double quotes, in a statement that MySQL could read.
QUOTED_IN_MANUAL = "procedure"


def term(reader: Grammar) -> Value:
    token, after = reader.peek(), reader.peek(1)
    if token.key in ("(", "[", "{"):
        return _bracket(reader, token.key, reader.within(reader.bracketed()))
    if token.kind is Kind.SYMBOL or token.key in NOT_NAMES:
        raise reader.error()
    reader.next()
    if token.kind is Kind.VARIABLE:
        return _variable(reader, token.value.lower())
    if token.kind is Kind.STRING:
        text = _text(reader, token)
        while reader.peek().kind is Kind.STRING:
            text += _text(reader, reader.next())
        return text_literal(text)
    if token.kind is not Kind.NAME and (number := NUMBER.fullmatch(token.value)):
        return number_literal(number[1])
    if token.kind is Kind.SQL:
        return NULL if token.value == "NULL" else reader.scope.typed(token.value)
    match token.key:
        case "NULL":
            return NULL
        case "TRUE" | "FALSE":
            return Value(token.key, Type.BOOLEAN)
        case "ROW" if after.key == "(" and not reader.is_duckdb:
            return _bracket(reader, "(", reader.within(reader.bracketed()))
        case "CASE":
            return _case(reader)
        case "INTERVAL":
            return _interval(reader)
        case "EXISTS":
            return boolean(f"EXISTS ({reader.query(reader.bracketed(), reader.scope)})")
        case "DATE" | "TIMESTAMP" | "TIME" if after.kind is Kind.STRING:
            return _typed_literal(reader, token.key, reader.next().value)
        case "TIMESTAMPTZ" if after.kind is Kind.STRING:
            return reader.scope.typed(render([token, reader.next()]))
        case key if key in BARE_CLOCKS and after.key != "(":
            return dates.clock(key, text_literal(reader.scope.context.modes.time_zone))
        case key if re.match(r"[0-9]|_", key) and (key[0] != "_" or after.kind is Kind.STRING):
            raise ClientError(Code.SYNTAX, f"The literal {token.value} is not supported.")
    return _named(reader, token)


def _variable(reader: Grammar, name: str) -> Value:
    """One that this statement assigns, as MariaDB's ODBC driver does to reuse a value."""
    if reader.take(":="):
        value = reader.expression()
        if value.type is Type.NULL:  # MySQL would make all its values binary.
            raise UnsupportedError(f"Assigning NULL to {name} in a query")
        reader.scope.variables.pop(name, None)
        stored = value._replace(original="", assigns={})
        return stored._replace(assigns={**value.assigns, name: stored})
    if name not in reader.scope.variables:
        raise UnsupportedError(f"Carrying {name} between rows", "Use a window function.")
    return reader.scope.variables[name]


def _typed_literal(reader: Grammar, name: str, text: str) -> Value:
    if name == "TIME":
        return as_time(text_literal(text))
    moment = as_moment(text_literal(text))
    if not moment.sql.startswith(name):
        return reader.scope.typed(f"{name} {literal(text)}")
    return moment


def _text(reader: Grammar, token: Token) -> str:
    """DuckDB's SQL keeps a backslash that escapes nothing. MySQL drops it."""
    return token.value if reader.is_duckdb else unescaped(token)


def _named(reader: Grammar, first: Token) -> Value:
    path = [first.value]
    while reader.peek().key == "." and reader.peek(1).kind in (Kind.WORD, Kind.NAME):
        reader.next()
        path.append(reader.next().value)
    if reader.peek().key == "(":
        return calls.call(reader, path)
    is_name = reader.is_duckdb or reader.scope.context.modes.quotes_name
    if not first.source.startswith('"') or is_name:
        return reader.scope.column(path)
    if column := reader.scope.find(first.value):
        if first.value == QUOTED_IN_MANUAL:
            return column
        raise ClientError(
            Code.NOT_SUPPORTED,
            f"{first.source} is text in MySQL and a column in DuckDB. Write '{first.value}' or "
            f"`{first.value}`, or SET sql_mode = 'ANSI'.",
        )
    return text_literal(unescaped(first))


def _bracket(reader: Grammar, opening: str, inside: Grammar) -> Value:
    if opening == "(" and inside.peek().key in QUERY_STARTS:
        holder = reader.scope.inner()
        holder.is_scalar = True
        query = reader.query(inside.tokens, holder)
        if holder.quotient:
            return Value(f"({query})", Type.DECIMAL, holder.quotient.scale, holder.quotient.held)
        found = reader.scope.describe(query)[0][1]
        return from_duckdb(f"({query})", found, is_column=True)._replace(original="")
    keys = {token.key for _, token in outermost(inside.tokens)}
    if opening == "{":
        return Value(f"{{{render(inside.tokens)}}}", Type.OTHER)
    if opening == "[" and (not keys or "FOR" in keys):
        return Value(f"[{render(inside.tokens)}]", Type.OTHER)
    values = inside.listed(inside.expression)
    inside.finish()
    listed = ", ".join(map(for_duckdb, values))
    if opening == "[":
        return Value(f"[{listed}]", Type.OTHER)
    return Value(f"({listed})", Type.ROW, parts=values) if values[1:] else values[0]


def _case(reader: Grammar) -> Value:
    subject = None if reader.peek().key == "WHEN" else reader.expression()
    conditions, results = [], []
    while reader.take("WHEN"):
        conditions.append(reader.expression())
        reader.expect("THEN")
        results.append(reader.expression())
    results.append(reader.expression() if reader.take("ELSE") else NULL)
    reader.expect("END")
    pairs = [comparable([subject, each], is_choice=True) for each in conditions] if subject else []
    head, tests = "", [f"{left} = {right}" for left, right in pairs]
    if subject is None:
        tests = [as_condition(each) for each in conditions]
    elif len({left for left, _ in pairs}) == 1:  # The subject need be written only once.
        head, tests = pairs[0][0], [right for _, right in pairs]

    def write(parts: list[str]) -> str:
        cases = (f"WHEN {test} THEN {part}" for test, part in zip(tests, parts, strict=False))
        return f"CASE {head} {' '.join(cases)} ELSE {parts[-1]} END"

    return reader.either(lambda: chosen(results, write), lambda: write([*map(for_duckdb, results)]))


def _interval(reader: Grammar) -> Value:
    if reader.peek().kind is Kind.STRING and re.search("[a-zA-Z]", reader.peek().value):
        return Value(f"INTERVAL {render([reader.next()])}", Type.OTHER)
    return dates.interval(reader.expression(), reader.unit())
