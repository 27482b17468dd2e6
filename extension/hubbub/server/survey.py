"""Read the database's tables, views and macros into the form that the guard judges by."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from hubbub.db.executor import Executor
from hubbub.server import guard
from hubbub.server.dialect import MYSQL
from hubbub.server.errors import ClientError
from hubbub.server.guard import Definition, Node, Objects
from hubbub.tweets import source

VIEW_HEADING = re.compile(r'CREATE VIEW (?:"[^"]*"|[^"])*? AS ', re.DOTALL)
CALLS_A_PROCEDURE = re.compile(r'\bhubbub_internal\."?(call|top_by_mood)"?\(')
UNREADABLE: Node = {"type": "Its definition"}


def survey(executor: Executor, parse: Callable[[str], Node]) -> tuple[Objects, list[str]]:
    """The objects, and the files that the source of the tweets reads."""
    database = executor.catalog().lower()
    unlisted = {
        name
        for name, is_table in executor.rows("server/builtin_functions")
        if name not in (guard.TABLE_FUNCTIONS if is_table else guard.FUNCTIONS)
    }
    relations, internal_views, macros = (defaultdict[str, list[Definition]](list) for _ in range(3))
    analyses = set()
    for kind, schema, name, parameters, sql, is_ours in executor.rows(
        "server/objects", mysql=MYSQL
    ):
        tree = None if is_ours or kind == "table" else _tree(kind, sql, parse)
        definition = Definition(schema, name, parameters, tree)
        if schema == "hubbub_internal":
            internal_views[name].append(definition)
        elif kind in ("table", "view"):
            relations[name].append(definition)
        else:
            macros[name].append(definition)
            if is_ours and (name in guard.REPORTS or CALLS_A_PROCEDURE.search(sql)):
                analyses.add(name)
    found = source.identify(executor)
    roots = (internal_views if found.is_chosen else relations)[found.name.lower()] if found else []
    sources = list(_with_dependencies(roots, relations))
    objects = Objects(
        database,
        dict(relations),
        dict(macros),
        frozenset(analyses),
        withheld=frozenset(analyses - guard.PROCEDURES - guard.REPORTS | unlisted & set(macros)),
        sources=frozenset((view.schema, view.name) for view in sources),
    )
    nodes = guard.nodes([view.tree for view in sources])
    return objects, [pattern for node in nodes for pattern in guard.file_patterns(node)]


def _tree(kind: str, sql: str, parse: Callable[[str], Node]) -> Node:
    query = f"SELECT {sql}" if kind == "macro" else VIEW_HEADING.sub("", sql, count=1)
    try:
        return parse(query)
    except ClientError:
        return UNREADABLE


def _with_dependencies(
    roots: Sequence[Definition], relations: Mapping[str, Sequence[Definition]]
) -> Iterator[Definition]:
    waiting, seen = list(roots), set()
    while waiting:
        view = waiting.pop()
        if id(view) in seen:
            continue
        seen.add(id(view))
        yield view
        for node in guard.nodes(view.tree):
            if node.get("type") == "BASE_TABLE":
                *qualifiers, name = guard.path_of(node)
                schemas = qualifiers[-1:] or [view.schema, "main"]
                waiting += [found for found in relations.get(name, []) if found.schema in schemas]
