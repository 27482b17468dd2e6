"""Read a query's clauses, in the order in which their names become known."""

from collections.abc import Sequence
from typing import NamedTuple

from hubbub.db.executor import identifier
from hubbub.server.dialect import calls
from hubbub.server.dialect.aggregates import Key, ordering
from hubbub.server.dialect.expressions import Expressions
from hubbub.server.dialect.reader import END, QUERY_STARTS, Reader
from hubbub.server.dialect.scope import Scope
from hubbub.server.dialect.values import (
    DATES,
    NUMBERS,
    Type,
    UnsupportedError,
    Value,
    as_condition,
    for_duckdb,
    from_duckdb,
    macro,
    settled,
)
from hubbub.server.tokens import Kind, Tokens, comma_separated, outermost, render

CLAUSES = frozenset(
    "SELECT FROM WHERE GROUP HAVING WINDOW QUALIFY ORDER LIMIT".split()  # noqa: SIM905
)
SET_OPERATORS = frozenset({"UNION", "EXCEPT", "INTERSECT"})
JOIN_WORDS = ("NATURAL", "INNER", "CROSS", "LEFT", "RIGHT", "FULL", "OUTER", "SEMI", "ANTI")
NOT_ALIASES = frozenset(
    {*JOIN_WORDS, "JOIN", "STRAIGHT_JOIN", "ON", "USING", "ASOF", "POSITIONAL", "OFFSET", "FOR"}
)
# These only advise MySQL how to run the query.
HINTS = ("ALL", "SQL_NO_CACHE", "SQL_BIG_RESULT", "SQL_SMALL_RESULT", "STRAIGHT_JOIN")
# MySQL has no OFFSET without LIMIT, so its manual advises this number.
NO_LIMIT = str(2**64 - 1)


class Item(NamedTuple):
    """One entry of a select list. A star has no value."""

    sql: str
    value: Value | None = None


def query(tokens: Tokens, scope: Scope) -> str:
    reader = Reader(tokens)
    ctes = _ctes(reader, scope) if reader.take("WITH") else ""
    scope, body = scope.inner(ctes=ctes), reader.rest()
    cuts = [at for at, token in outermost(body) if token.key in SET_OPERATORS]
    if not cuts and not (body and body[0].key == "("):
        return f"{ctes} {_select(body, scope)}".lstrip()
    last = cuts[-1] if cuts else 0
    ends = (at for at, token in outermost(body) if at > last and token.key in ("ORDER", "LIMIT"))
    end = next(ends, len(body))
    sql, branches = "", []
    for start, stop in zip([0, *cuts], [*cuts, end], strict=True):
        part = Reader(body[start:stop])
        sql += f" {part.take_any(*SET_OPERATORS)} {part.take_any('ALL', 'DISTINCT')}"
        is_bracketed = part.peek().key == "("
        branches.append(query(part.bracketed() if is_bracketed else part.rest(), scope))
        part.finish()
        sql += f" ({branches[-1]})"
    if cuts and not scope.context.is_duckdb:
        _check_branches(branches, scope)
    if end < len(body):
        whole = scope.inner(source=f"({sql}) AS combined")
        sql = f"SELECT * FROM {whole.source}{_order_and_limit(_clauses(body[end:]), whole)}"
    return f"{ctes} {sql}".strip()


def _check_branches(branches: Sequence[str], scope: Scope) -> None:
    """A column of mixed types becomes text, which the two write alike only for some."""
    for column in zip(*map(scope.describe, branches), strict=False):
        types = {from_duckdb("", found, is_column=True).type for _, found in column} - {Type.NULL}
        alike = (NUMBERS, DATES, {Type.TEXT, Type.INTEGER, Type.DATE})
        if len(types - {Type.INTEGER}) > 1 and not any(types <= family for family in alike):
            raise UnsupportedError(f"Combining different types in {column[0][0]}", "Use CAST.")


def _ctes(reader: Reader, scope: Scope) -> str:
    is_recursive = reader.take("RECURSIVE")
    done: list[str] = []

    def clause(*more: str) -> str:
        listed = ", ".join([*done, *more])
        return f"WITH {'RECURSIVE ' * is_recursive}{listed}" if listed else ""

    def read() -> None:
        head = identifier(reader.name()) + _column_names(reader)
        reader.expect("AS")
        reader.take("MATERIALIZED")
        body, known = reader.bracketed(), clause()
        unions = [at for at, token in outermost(body) if token.key == "UNION"]
        if is_recursive and unions:  # Its first part gives the types of its columns.
            known = clause(f"{head} AS ({query(body[: unions[0]], scope.inner(ctes=known))})")
        done.append(f"{head} AS ({query(body, scope.inner(ctes=known))})")

    reader.listed(read)
    return clause()


def _column_names(reader: Reader) -> str:
    return f"({render(reader.bracketed())})" if reader.peek().key == "(" else ""


def _clauses(tokens: Tokens) -> dict[str, Tokens]:
    starts = [
        at
        for at, token in outermost(tokens)
        if token.key in CLAUSES
        and (at == 0 or tokens[at - 1].key not in (".", "AS"))
        and not (token.key == "FROM" and at > 1 and tokens[at - 1].key == "DISTINCT")
    ]
    bounds = zip(starts, [*starts[1:], len(tokens)], strict=True) if starts else ()
    clauses = {tokens[start].key: tokens[start + 1 : end] for start, end in bounds}
    if starts[:1] != [0] or len(clauses) < len(starts):
        raise Reader(tokens).error()
    return clauses


def _select(tokens: Tokens, outer: Scope) -> str:
    if tokens and tokens[0].key == "VALUES":
        return _values(tokens[1:], outer)
    if tokens and tokens[0].key == "TABLE":
        tokens = [tokens[0]._replace(value="FROM"), *tokens[1:]]
    clauses = _clauses(tokens)
    scope = _from(clauses["FROM"], outer) if "FROM" in clauses else outer.inner()
    if "WINDOW" in clauses:
        scope.windows = _windows(Expressions(clauses["WINDOW"], scope, query))
    head = Reader(clauses.get("SELECT", []))
    distinct = "DISTINCT " * bool(head.take_any("DISTINCT", "DISTINCTROW"))
    while head.take_any(*HINTS):
        pass
    items = [Item("*")]
    if "SELECT" in clauses:
        items = [_item(item, scope) for item in comma_separated(head.rest()) if item]
    scope.variables.clear()
    only = items[0].value if len(items) == 1 and not distinct else None
    if outer.outer and outer.outer.is_scalar and only and only.held > only.scale:
        outer.outer.quotient = only
        items = [Item(items[0].sql.replace(settled(only).sql, only.sql, 1), only)]
    sql = f"SELECT {distinct}{', '.join(item.sql for item in items)}"
    sql += f" FROM {scope.source}" if scope.source else ""

    def condition(clause: str) -> list[str]:
        if clause not in clauses:
            return []
        return [as_condition(Expressions(clauses[clause], scope, query).whole())]

    sql += "".join(f" WHERE {test}" for test in condition("WHERE"))
    groups, is_rollup = _groups(clauses.get("GROUP"), scope, items)
    if groups:
        sql += f" GROUP BY {'ROLLUP (' * is_rollup}{', '.join(groups)}{')' * is_rollup}"
    grouped = {token.identifier for token in clauses.get("GROUP", [])}
    scope.preferred = set(scope.aliases) - grouped
    # Where there are no rows, MySQL gives no total either.
    tests = condition("HAVING") + ["count(*) > 0"] * is_rollup
    scope.preferred = set()
    sql += f" HAVING {' AND '.join(tests)}" if tests else ""
    sql += scope.windows + "".join(f" QUALIFY {test}" for test in condition("QUALIFY"))
    if is_rollup and "ORDER" not in clauses and not distinct:
        sql += " ORDER BY " + ", ".join(f"grouping({key}), {key} NULLS FIRST" for key in groups)
    return sql + _order_and_limit(clauses, scope)


def _values(tokens: Tokens, outer: Scope) -> str:
    if tokens and tokens[0].key == "ROW":
        raise UnsupportedError("VALUES ROW", "Use SELECT and UNION ALL.")
    return f"VALUES {render(tokens)}"


def _windows(reader: Expressions) -> str:
    def read() -> str:
        name = identifier(reader.name())
        reader.expect("AS")
        return f"{name} AS {calls.window(reader)}"

    windows = reader.listed(read)
    reader.finish()
    return f" WINDOW {', '.join(windows)}"


def _item(tokens: Tokens, scope: Scope) -> Item:
    keys = ["."] + [token.key for token in tokens]
    if keys == [".", "*"] and not scope.context.is_duckdb:
        if scope.star is None:
            raise UnsupportedError("* over this kind of join with USING", "List the columns.")
        return Item(scope.star)
    if "*" in keys[:7] and keys[keys.index("*") - 1] == ".":
        return Item(render(tokens))
    reader = Expressions(tokens, scope, query)
    value = reader.expression()
    alias = reader.name() if reader.take("AS") or reader.peek() is not END else None
    reader.finish()
    scope.variables.update(value.assigns)
    sql = _shown(value, scope)
    if alias is None:
        return Item(sql, value)
    scope.aliases.setdefault(alias.lower(), settled(value)._replace(constant=None))
    return Item(f"{sql} AS {identifier(alias)}", value)


def _shown(value: Value, scope: Scope) -> str:
    """A value in the type that tells a client, or an outer query, what MySQL's would be."""
    if value.original:
        return value.original
    match value.type:
        case Type.BOOLEAN if not scope.context.is_duckdb:
            return f"CAST({value.sql} AS INTEGER)"
        case Type.DATETIME if not value.scale:
            return f"CAST({value.sql} AS TIMESTAMP_S)"
        case Type.JSON:
            return macro("json_scalar", value.sql)
    return settled(value).sql


def _groups(tokens: Tokens | None, scope: Scope, items: Sequence[Item]) -> tuple[list[str], bool]:
    if tokens is None:
        return [], False
    reader = Expressions(tokens, scope, query)
    reader.expect("BY")
    if reader.take("ALL"):
        reader.finish()
        return ["ALL"], False
    is_rollup = reader.peek(1).key == "(" and reader.take("ROLLUP")
    inside = Expressions(reader.bracketed(), scope, query) if is_rollup else reader
    values = inside.listed(inside.expression)
    is_rollup |= reader.take("WITH", "ROLLUP")
    inside.finish()
    reader.finish()
    if any(value.pads for value in values):
        raise UnsupportedError("Grouping in a collation that ignores spaces")
    keys = []
    for value in values:
        is_position = value.type is Type.INTEGER and value.constant
        place = int(value.constant or 0) if is_position else 0
        chosen = items[place - 1].value if is_rollup and 0 < place <= len(items) else None
        if place or not value.sql.isdecimal():
            keys.append(for_duckdb(chosen or value))
        else:  # An alias of a whole number, which is no position.
            keys.append(f"CAST({value.sql} AS BIGINT)")
    return keys, is_rollup


def _order_and_limit(clauses: dict[str, Tokens], scope: Scope) -> str:
    sql = ""
    if "ORDER" in clauses:
        reader = Expressions(clauses["ORDER"], scope, query)
        reader.expect("BY")
        sql = ordering(_sort_keys(reader))
        reader.finish()
    if "LIMIT" in clauses:
        *offset, count = comma_separated(clauses["LIMIT"])
        sql += " LIMIT " + render(count).replace(NO_LIMIT, "NULL")
        sql += "".join(f" OFFSET {render(skipped)}" for skipped in offset)
    return sql


def _sort_keys(reader: Expressions) -> list[Key]:
    def read() -> Value:
        token, after = reader.peek(), reader.peek(1)
        is_alone = after is END or after.key in (",", "ASC", "DESC", "NULLS")
        if reader.take("ALL"):
            return Value("ALL", Type.OTHER)
        if is_alone and token.identifier in reader.scope.aliases and token.source[:1] != '"':
            return Value(identifier(reader.name()), Type.OTHER)
        value = reader.expression()
        return (
            value._replace(sql=value.original)
            if value.type is Type.TIME and value.original
            else value
        )

    return calls.sort_keys(reader, read)


def _from(tokens: Tokens, outer: Scope) -> Scope:
    reader = Reader(tokens)
    sql, is_joined = _table(reader, outer), tokens[0].key == "("
    shared: list[str] = []
    while reader.peek() is not END:
        words = []
        while word := reader.take_any(*JOIN_WORDS):
            words.append(word)
        is_comma = not words and reader.take(",")
        if not is_comma and not reader.take_any("JOIN", "STRAIGHT_JOIN"):
            raise reader.error()
        left = outer.inner(source=sql, is_joined=True)
        table, is_joined = _table(reader, left), True
        if "NATURAL" in words or reader.peek().key == "USING":
            shared = _shared_first(shared, left, table, reader)
        # To MySQL, JOIN and CROSS JOIN are one, with or without a condition.
        kind = " ".join(word for word in words if word != "CROSS")
        sql += f", {table}" if is_comma else f" {kind} JOIN {table}"
        if reader.take("USING"):
            sql += f" USING {_column_names(reader)}"
        elif reader.take("ON"):
            both = f"{sql} ON true".replace(f" {kind} JOIN {table}", f" JOIN {table}")
            test = Expressions(reader.rest(), outer.inner(source=both, is_joined=True), query)
            sql += f" ON {as_condition(test.expression())}"
            reader = Reader(test.rest())
        elif not is_comma and "NATURAL" not in words:
            sql += " ON true"
    scope = outer.inner(source=sql, is_joined=is_joined)
    if shared:
        listed = ", ".join(map(identifier, shared))
        is_odd = any(token.key in (",", "RIGHT") for _, token in outermost(tokens))
        scope.star = None if is_odd else f"{listed}, * EXCLUDE ({listed})"
    return scope


def _shared_first(earlier: Sequence[str], left: Scope, table: str, reader: Reader) -> list[str]:
    """MySQL's * starts with the columns that a join shares, in the order of its left side."""
    if reader.peek().key == "USING":
        listed = Reader(reader.tokens[reader.position + 1 :]).bracketed()
        names = {token.identifier for token in listed}
    else:
        names = {name.lower() for name, _ in left.describe(f"SELECT * FROM {table}")}
    ordered = dict.fromkeys([*earlier, *left.columns()])
    return list(dict.fromkeys([*(name for name in ordered if name in names), *earlier]))


def _table(reader: Reader, scope: Scope) -> str:
    reader.take("LATERAL")
    if reader.peek().key == "(":
        inside = reader.bracketed()
        first = next((token.key for token in inside if token.key != "("), "")
        is_query = first in QUERY_STARTS and (
            inside[0].key != "(" or not any(token.key == "JOIN" for _, token in outermost(inside))
        )
        sql = query(inside, scope) if is_query else _from(inside, scope).source
        is_bare = not is_query and not any(token.key == "JOIN" for token in inside)
        sql = sql if is_bare and len(comma_separated(inside)) == 1 else f"({sql})"
    elif reader.take("DUAL"):
        sql = "range(1)"
    elif reader.peek().kind in (Kind.SQL, Kind.STRING):
        sql = render([reader.next()])
    else:
        path = [reader.name()]
        while reader.take("."):
            path.append(reader.name())
        sql = identifier(*path)
        if reader.peek().key == "(":
            call = Expressions(reader.bracketed(), scope.inner(), query)
            values = call.listed(lambda: calls.argument(call)) if call.tokens else []
            call.finish()
            sql += f"({', '.join(map(for_duckdb, values))})"
    is_name = reader.peek().kind in (Kind.WORD, Kind.NAME) and reader.peek().key not in NOT_ALIASES
    if reader.take("AS") or is_name:
        sql += f" AS {identifier(reader.name())}{_column_names(reader)}"
    return sql
