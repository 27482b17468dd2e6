"""From a client's query to SQL that DuckDB may run."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from hubbub.server import dialect
from hubbub.server.errors import ClientError, Code
from hubbub.server.guard import Inspection, Node, Objects
from hubbub.server.tokens import Tokens, render, tokenize

# Dashboards repeat a few short queries.
CACHED_PLANS = 512
CACHED_CHARACTERS = 4096
# MySQL's longest column name in a result.
LABEL_CHARACTERS = 255


class Plan(NamedTuple):
    sql: str
    runs_analysis: bool
    # MySQL's name for each column, or "" where DuckDB's is right.
    labels: Sequence[str]


class Planner:
    def __init__(self, objects: Objects, parse: Callable[[str], Node]) -> None:
        self.objects = objects
        self._parse = parse
        self._cached = lru_cache(CACHED_PLANS)(self._plan)

    def plan(self, tokens: Tokens, schema: str) -> Plan:
        is_short = sum(len(token.value) for token in tokens) <= CACHED_CHARACTERS
        return (self._cached if is_short else self._plan)(tuple(tokens), schema)

    def check_table(self, schema: str, name: str) -> None:
        Inspection(self.objects, schema, self._parse).check_table([schema.lower(), name.lower()])

    def _plan(self, tokens: Tokens, schema: str) -> Plan:
        if tokens[0].key == "CALL":
            tokens = [*tokenize("SELECT * FROM"), *tokens[1:]]
        sql, tree = self._in_duckdb_sql(list(dialect.adapt(tokens, self.objects.macros)))
        inspection = Inspection(self.objects, schema, self._parse)
        inspection.check(tree)
        return Plan(sql, inspection.runs_analysis, _labels(tokens, tree))

    def _in_duckdb_sql(self, tokens: Tokens) -> tuple[str, Node]:
        """Try the likelier reading first, and report its error if both fail."""
        readings = [render, dialect.translate]
        if dialect.has_mysql_meaning(tokens):
            readings.reverse()
        errors = []
        for read in readings:
            try:
                sql = read(tokens)
                return sql, self._parse(sql)
            except ClientError as error:
                if error.code is not Code.SYNTAX:
                    raise
                errors.append(error)
        raise errors[0]


def _labels(tokens: Tokens, tree: Node) -> Sequence[str]:
    while tree.get("children"):
        tree = tree["children"][0]
    items, written = tree.get("select_list", []), dialect.select_list(tokens)
    if len(items) != len(written):
        return []
    return [
        ""
        if "alias" in item or item["class"] in ("COLUMN_REF", "STAR")
        else text[:LABEL_CHARACTERS]
        for item, text in zip(items, written, strict=True)
    ]
