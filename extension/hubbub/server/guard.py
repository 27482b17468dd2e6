"""Decide what a client may run, from DuckDB's own parse of the statement.

Everything not listed is refused. The database's other views and macros are judged by the same
rules as the client's SQL, so none of them is a way round.
"""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib.resources import files
from typing import Any, NamedTuple

from hubbub.server.dialect import MYSQL
from hubbub.server.errors import ClientError, Code

Node = dict[str, Any]

EXPRESSIONS = frozenset(
    """BETWEEN CASE CAST COLLATE COLUMN_REF COMPARISON CONJUNCTION CONSTANT FUNCTION
    LAMBDA OPERATOR POSITIONAL_REFERENCE STAR SUBQUERY TYPE WINDOW""".split()  # noqa: SIM905
)
CLAUSES = frozenset(
    """SELECT_NODE SET_OPERATION_NODE RECURSIVE_CTE_NODE BASE_TABLE EMPTY
    EXPRESSION_LIST JOIN PIVOT SUBQUERY TABLE_FUNCTION DISTINCT_MODIFIER
    LIMIT_MODIFIER ORDER_MODIFIER ASCENDING DESCENDING ORDER_DEFAULT""".split()  # noqa: SIM905
)
# DuckDB's functions that compute only from their arguments, the clock or chance.
FUNCTIONS = frozenset(files(__package__).joinpath("functions.txt").read_text().split())
TABLE_FUNCTIONS = frozenset({"generate_series", "json_each", "json_tree", "range", "unnest"})
FILE_READERS = re.compile(r"(read_(parquet|csv|json|ndjson)(_auto)?|parquet_scan)")

PROCEDURES = frozenset(
    """compare_entities define_entity detect_spikes discover_aspects discover_viewpoints
    explain_change forget_corrections label_aspect merge_aspects split_aspect summarize_viewpoints
    train_aspect_model""".split()  # noqa: SIM905
)
# Table macros that store nothing, but run as procedures do.
REPORTS = frozenset(
    """aspect_candidates entity_volumes phrase_counts phrase_uniqueness top_complaints top_mentions
    top_praise""".split()  # noqa: SIM905
)
VALUE_ARGUMENTS = frozenset(
    """baseline counterexamples entities entity examples exclude grain is_aspect judge_all k
    keywords method name period phrase phrases query rejected search_rate searches seed threshold
    timezone viewpoints within words""".split()  # noqa: SIM905
)
TABLE_ARGUMENTS = frozenset({"labels", "titles"})
PLAIN_TABLE_NAME = re.compile(r"\w+(\.\w+){0,2}")


class Definition(NamedTuple):
    """A table, view or macro. Those that need no judging have no tree."""

    schema: str
    name: str
    parameters: Sequence[str] = ()
    tree: Node | None = None


class Objects(NamedTuple):
    """What is in the database, by lower-case name."""

    database: str
    relations: Mapping[str, Sequence[Definition]]
    macros: Mapping[str, Sequence[Definition]]
    # Hubbub's macros that run under the database's lock.
    analyses: frozenset[str]
    # Hubbub's other procedures, and macros that share the name of an unlisted built-in function.
    withheld: frozenset[str]
    # The views that the tweets come from, which alone may read files.
    sources: frozenset[tuple[str, str]]


def parse_tree(serialized: str) -> Node:
    """The one SELECT in the output of json_serialize_sql."""
    parsed = json.loads(serialized)
    if parsed["error"] and parsed["error_type"] == "parser":
        raise ClientError(Code.SYNTAX, parsed["error_message"])
    if parsed["error"] or len(parsed["statements"]) != 1:
        raise refusal("This statement")
    tree: Node = parsed["statements"][0]["node"]
    return tree


def nodes(tree: object) -> Iterator[Node]:
    stack = [tree]
    while stack:
        item = stack.pop()
        if isinstance(item, dict):
            yield item
            stack.extend(item.values())
        elif isinstance(item, list):
            stack.extend(item)


def path_of(node: Node) -> list[str]:
    return [part.lower() for part in node["qualified_name"]["path"]]


def text_of(expression: Node) -> str | None:
    constant = expression.get("literal", {})
    return str(constant.get("text", "")) if constant.get("kind") == "STRING" else None


def file_patterns(node: Node) -> list[str]:
    """The files that a table reference reads, if it names local ones in plain text."""
    patterns: list[str | None] = []
    if node.get("type") == "BASE_TABLE" and "." in node["table_name"]:
        patterns = [node["table_name"]]
    elif node.get("type") == "TABLE_FUNCTION":
        function = node["function"]
        if FILE_READERS.fullmatch(path_of(function)[-1]) and function.get("arguments"):
            first = function["arguments"][0]["expression"]
            is_list = first.get("function_name") == "list_value"
            items = [item["expression"] for item in first["arguments"]] if is_list else [first]
            patterns = [text_of(item) for item in items]
    local = [pattern for pattern in patterns if pattern and "://" not in pattern]
    return local if len(local) == len(patterns) else []


def refusal(what: str) -> ClientError:
    return ClientError(
        Code.REFUSED,
        f"{what} is not allowed through the server, "
        "where clients can read, define entities, correct aspects and run analyses.",
    )


class Inspection:
    """One statement's check. Afterwards, `runs_analysis` says whether it reaches a procedure."""

    def __init__(self, objects: Objects, schema: str, parse: Callable[[str], Node]) -> None:
        self.runs_analysis = False
        self._parse = parse
        self._objects = objects
        self._schema = schema.lower()
        self._seen: set[int] = set()

    def check(self, tree: Node, schema: str = "", reads_files: bool = False) -> None:
        every = list(nodes(tree))
        temporary = {
            entry["key"].lower()
            for node in every
            for entry in node.get("cte_map", {}).get("map", [])
        }
        for name in temporary:
            self._check_temporary(name)
        in_from = {id(node["function"]) for node in every if node.get("type") == "TABLE_FUNCTION"}
        judged = set()
        for node in every:
            self._check_kind(node)
            if reads_files and file_patterns(node):
                judged.add(id(node.get("function")))
            elif node.get("type") == "BASE_TABLE":
                path = path_of(node)
                if len(path) > 1 or path[0] not in temporary:
                    self.check_table(path, schema)
            elif "function_name" in node and id(node) not in judged:
                self._check_function(node, TABLE_FUNCTIONS if id(node) in in_from else FUNCTIONS)

    def _check_kind(self, node: Node) -> None:
        kind = node.get("class") or node.get("type")
        if kind == "SHOW_REF" and "query" in node:
            return
        if isinstance(kind, str) and kind not in (EXPRESSIONS if "class" in node else CLAUSES):
            raise refusal(kind.removesuffix("_QUERY_NODE").removesuffix("_REF"))

    def _check_temporary(self, name: str) -> None:
        """Outside its scope, a CTE's name would mean a file or whatever else is called so."""
        if re.search(r"[./\\:]|^(duckdb|hubbub|pg|pragma|sqlite)_", name):
            raise refusal(f"A common table expression named '{name}'")
        for relation in self._objects.relations.get(name, []):
            self._check_definition(relation, "view")

    def check_table(self, path: Sequence[str], schema: str = "") -> None:
        *qualifiers, name = path
        found = self._objects.relations.get(name, [])
        database = self._objects.database
        if not any(
            qualifiers in ([relation.schema], [database, relation.schema])
            or (not qualifiers and relation.schema in ("main", schema or self._schema))
            or (qualifiers == [database] and relation.schema == "main")
            for relation in found
        ):
            shown = ".".join(path).replace(MYSQL, "information_schema")
            if re.search(r"[/\\:]|\.(csv|tsv|json|jsonl|parquet|txt|db|duckdb)\b|hubbub_", shown):
                raise refusal(f"Reading '{shown}'")
            raise ClientError(
                Code.UNKNOWN_TABLE, f"Table '{shown}' doesn't exist. SHOW TABLES lists them."
            )
        # Which schema a name means depends on who is asking, so all of them must pass.
        for relation in found:
            self._check_definition(relation, "view")

    def _check_function(self, node: Node, builtin: frozenset[str]) -> None:
        *qualifiers, name = path_of(node)
        macros = self._objects.macros.get(name, [])
        is_internal = any(part.startswith("hubbub_") and part != MYSQL for part in qualifiers)
        if is_internal or name in self._objects.withheld or name.startswith("hubbub_"):
            raise refusal(f"{name}()")
        if not macros and name not in builtin:
            raise ClientError(
                Code.UNKNOWN_FUNCTION,
                f"Function {name}() does not exist, or is not allowed through the server.",
            )
        self.runs_analysis |= name in self._objects.analyses
        for macro in macros:
            self._check_definition(macro, "macro")
            if name in self._objects.analyses:
                self._check_arguments(macro, node.get("arguments", []))

    def _check_arguments(self, procedure: Definition, arguments: Sequence[Node]) -> None:
        positions = iter(procedure.parameters)
        for argument in arguments:
            value = argument["expression"]
            name = (argument.get("name") or next(positions, "")).lower()
            is_null = value.get("literal", {}).get("kind") == "NULL_LITERAL"
            # An alias can name an argument too.
            if value.get("alias", name).lower() != name:
                raise refusal(f"An argument of {procedure.name} with an alias")
            if name in VALUE_ARGUMENTS or is_null:
                continue
            if name == "filter":  # It is SQL, which later calls will run.
                if (condition := text_of(value)) is None:
                    raise refusal("Anything but a condition in quotes for filter")
                self.check(self._parse(f"SELECT 1 WHERE {condition}"), "main")
                continue
            if name not in TABLE_ARGUMENTS:
                allowed = VALUE_ARGUMENTS | TABLE_ARGUMENTS
                listed = ", ".join(each for each in procedure.parameters if each in allowed)
                raise ClientError(
                    Code.REFUSED,
                    f"{procedure.name} takes {listed}. "
                    f"{name or 'A further argument'} is not allowed through the server.",
                )
            table = text_of(value)
            if table is None or not PLAIN_TABLE_NAME.fullmatch(table):
                raise refusal(f"Anything but a table's name in quotes for {name}")
            self.check_table(table.lower().split("."), "main")

    def _check_definition(self, definition: Definition, kind: str) -> None:
        if definition.tree is None or id(definition) in self._seen:
            return
        self._seen.add(id(definition))
        reads_files = kind == "view" and definition[:2] in self._objects.sources
        try:
            self.check(definition.tree, definition.schema, reads_files)
        except ClientError as error:
            # The cause may name a file, so only the owner sees it, at start-up.
            raise refusal(f"The {kind} {definition.name}") from error.__cause__ or error
