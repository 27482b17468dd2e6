"""Statements as trees, by DuckDB's own parser."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any

import duckdb

from hubbub.db.executor import Executor, Sql

Node = dict[str, Any]
"""Part of a statement, as `json_serialize_sql` gives it."""


def parse(executor: Executor, query: str) -> Node:
    """One SELECT. Raises ValueError for anything else."""
    statement = Sql("SELECT json_serialize_sql(CAST($query AS VARCHAR))")
    parsed = json.loads(executor.value(statement, query=query))
    if parsed["error"] or len(parsed["statements"]) != 1:
        raise ValueError(parsed.get("error_message", "it is not one statement"))
    return dict(parsed["statements"][0]["node"])


def spell(executor: Executor, select: Node) -> str:
    parsed = json.dumps({"error": False, "statements": [{"node": select}]})
    statement = Sql("SELECT json_deserialize_sql(CAST($parsed AS JSON))")
    return str(executor.value(statement, parsed=parsed))


def nodes(tree: object) -> Iterator[Node]:
    """Every part of a statement that has a type."""
    if isinstance(tree, dict):
        yield from [tree] * ("type" in tree)
        tree = list(tree.values())
    if isinstance(tree, list):
        for branch in tree:
            yield from nodes(branch)


@cache
def row_functions() -> frozenset[str]:
    """DuckDB's functions whose value depends on their arguments and the time zone alone."""
    with duckdb.connect(config={"threads": 1}) as connection:
        return frozenset(name for (name,) in Executor(connection).rows("files/plain_functions"))
