"""From a client's query to SQL that DuckDB may run."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from hubbub.server import guard
from hubbub.server.dialect import queries, statement
from hubbub.server.dialect.grammar import too_complex
from hubbub.server.dialect.scope import Columns, Context, Modes, Scope
from hubbub.server.errors import ClientError, Code
from hubbub.server.guard import Inspection, Node, Objects
from hubbub.server.tokens import Tokens, render, tokenize

# Dashboards repeat a few short queries.
CACHED_PLANS = 512
CACHED_CHARACTERS = 4096
# MySQL's longest column name in a result.
LABEL_CHARACTERS = 255
# A macro repeats its arguments about this often, and DuckDB cannot be stopped while it copies them.
MACRO_REPEATS = 3
MOST_EXPANDED_NODES = 2_000_000


class Plan(NamedTuple):
    sql: str
    runs_analysis: bool
    # MySQL's name for each column, or "" where DuckDB's is right.
    labels: Sequence[str]


class Planner:
    def __init__(self, objects: Objects, parse: Callable[[str], Node]) -> None:
        self.objects = objects
        self._parse = parse
        self._plans: dict[object, Plan] = {}

    def plan(
        self, tokens: Tokens, schema: str, modes: Modes, describe: Callable[[str], Columns]
    ) -> Plan:
        """`describe` gives the columns of a query that has passed the guard."""
        key = (tuple(tokens), schema, modes)
        plan = self._plans.get(key) or self._plan(tokens, schema, modes, describe)
        if sum(len(token.value) for token in tokens) <= CACHED_CHARACTERS:
            if len(self._plans) >= CACHED_PLANS:
                self._plans.clear()
            self._plans[key] = plan
        return plan

    def check_table(self, schema: str, name: str) -> None:
        Inspection(self.objects, schema, self._parse).check_table([schema.lower(), name.lower()])

    def _plan(
        self, tokens: Tokens, schema: str, modes: Modes, describe: Callable[[str], Columns]
    ) -> Plan:
        if tokens[0].key == "CALL":
            tokens = [*tokenize("FROM"), *tokens[1:]]
        adapted = list(statement.adapt(tokens))

        def checked(sql: str) -> Plan:
            tree = self._parse(sql)
            inspection = Inspection(self.objects, schema, self._parse)
            inspection.check(tree)
            if _expanded_size(tree) > MOST_EXPANDED_NODES:
                raise too_complex()
            return Plan(sql, inspection.runs_analysis, _labels(tokens, tree))

        is_duckdb = statement.is_duckdb(adapted, self._is_function)
        context = Context(modes, is_duckdb, cache(lambda sql: describe(checked(sql).sql)))
        try:
            return checked(queries.query(adapted, Scope(context)))
        except RecursionError:
            raise too_complex() from None
        except ClientError as error:
            if error.code in (Code.INTERRUPTED, Code.TIMED_OUT):
                raise
            # DuckDB has more grammar than is translated. If the guard objects, it says why.
            try:
                as_written = checked(render(adapted))
            except ClientError as other:
                # DuckDB's complaint misleads if it is only that the statement is MySQL's.
                is_mysql = any(token.key in statement.SHARED_NAMES for token in adapted)
                if other.code is Code.REFUSED or (is_duckdb and not is_mysql):
                    raise other from None
                raise error from None
            if not is_duckdb:
                raise
            return as_written

    def _is_function(self, name: str) -> bool:
        return (
            name in guard.FUNCTIONS or name in guard.TABLE_FUNCTIONS or name in self.objects.macros
        )


def _expanded_size(tree: Node) -> int:
    total, stack = 0, list[tuple[object, int]]([(tree, 1)])
    while stack:
        item, copies = stack.pop()
        if isinstance(item, dict):
            total += copies * ("class" in item)
            copies *= MACRO_REPEATS if item.get("function_name", "").startswith("mysql_") else 1
            stack.extend((child, copies) for child in item.values())
        elif isinstance(item, list):
            stack.extend((child, copies) for child in item)
    return total


def _labels(tokens: Tokens, tree: Node) -> Sequence[str]:
    while tree.get("children"):
        tree = tree["children"][0]
    items, written = tree.get("select_list", []), statement.select_list(tokens)
    if len(items) != len(written):
        return []
    return [
        ""
        if "alias" in item or item["class"] in ("COLUMN_REF", "STAR")
        else text[:LABEL_CHARACTERS]
        for item, text in zip(items, written, strict=True)
    ]
