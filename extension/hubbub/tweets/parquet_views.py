"""Sources that only read Parquet files, a row at a time.

Such a view gives the same rows whether it reads its files together or one by one, and holds nothing
that a transaction could leave uncommitted but its own definition.
"""

import re
from dataclasses import dataclass

from hubbub.db import syntax
from hubbub.db.executor import Executor, identifier, literal
from hubbub.db.syntax import Node
from hubbub.errors import HubbubError
from hubbub.tweets import source

_READERS = ("read_parquet", "parquet_scan")
_PARQUET_PATH = re.compile(r".+\.parquet", re.IGNORECASE)
_DEFINITION = re.compile(
    r'CREATE VIEW (?:"[^"]*"|[^"( ])+ ?(?P<columns>\((?:"[^"]*"|[^")])*\))? AS (?P<query>.*);\s*',
    re.DOTALL,
)
_ACROSS_ROWS = {
    "modifiers": "DISTINCT, ORDER BY or LIMIT",
    "group_expressions": "GROUP BY",
    "having": "HAVING",
    "qualify": "QUALIFY",
    "sample": "a sample",
    "cte_map": "WITH",
}
_PATHS, _INDEX = "$hubbub_paths", "$hubbub_index"


class NotFilesError(HubbubError):
    def __init__(self, reason: str) -> None:
        super().__init__(
            f"A cluster reads the tweets file by file, but their source {reason}. Use a view that "
            "only selects and filters the rows of one read_parquet(...), "
            "or RESET VARIABLE hubbub_scheduler to work on this machine."
        )


@dataclass(frozen=True)
class FileView:
    """The source as one query, with the views that it is built on written out."""

    definitions: list[str]
    """The SQL of those views."""
    listing: str
    """A query for the files' paths."""
    _reader: str
    _query: str

    def reader(self, paths: list[str]) -> str:
        """The view's call of `read_parquet`, with its options, on these files."""
        return self._reader.replace(_PATHS, f"[{', '.join(map(literal, paths))}]")

    def query(self, paths: list[str], index: int) -> str:
        """The view's rows from one file, with the columns that all these files have together."""
        query = self._query.replace(_INDEX, str(index))
        return query.replace(_PATHS, f"[{', '.join(map(literal, paths))}]")


def require(executor: Executor, found: source.Source | None) -> FileView:
    """The source as a view over files, or a `NotFilesError` that says why it is none."""
    if found is None or found.is_table:
        raise NotFilesError("is a table")
    return _Inliner(executor).view(identifier(found.schema, found.name))


def find(executor: Executor, found: source.Source | None) -> FileView | None:
    try:
        return require(executor, found)
    except NotFilesError:
        return None


class _Inliner:
    def __init__(self, executor: Executor) -> None:
        self._executor = executor
        self._definitions: list[str] = []

    def view(self, relation: str) -> FileView:
        whole = self._parse(f"FROM {relation}")
        select = self._innermost(whole)
        reader = select["from_table"]["function"]
        paths = reader["arguments"][0]["expression"]
        listing = self._parse("SELECT file_name FROM parquet_file_metadata(NULL)")
        listing["from_table"]["function"]["arguments"][0]["expression"] = paths

        one_file = self._parse(f"FROM read_parquet({_PATHS}) WHERE file_index = {_INDEX} AND true")
        reader["arguments"][0] = one_file["from_table"]["function"]["arguments"][0]
        if select.get("where_clause"):
            one_file["where_clause"]["children"][1] = select["where_clause"]
        select["where_clause"] = one_file["where_clause"]
        bare = self._parse("FROM read_parquet(NULL)")
        bare["from_table"]["function"] = reader
        return FileView(
            self._definitions, *(syntax.spell(self._executor, q) for q in (listing, bare, whole))
        )

    def _innermost(self, select: Node) -> Node:
        """Write out the views under a query, down to the SELECT that reads the files."""
        _check_row_by_row(select)
        if select["from_table"]["type"] == "BASE_TABLE":
            select["from_table"] = self._written_out(select["from_table"])
        table = select["from_table"]
        if table["type"] == "SUBQUERY":
            return self._innermost(table["subquery"]["node"])
        if table["type"] != "TABLE_FUNCTION":
            raise NotFilesError("has a join" if table["type"] == "JOIN" else "reads no files")
        if (name := table["function"]["function_name"]) not in _READERS:
            raise NotFilesError(f"reads from {name}")
        if table["with_ordinality"] != "WITHOUT_ORDINALITY":
            raise NotFilesError("numbers its rows")
        _check_expressions(table["function"]["arguments"])
        return select

    def _written_out(self, table: Node) -> Node:
        *qualifiers, name = table["qualified_name"]["path"]
        found = self._executor.rows("files/definitions", name=name, qualifiers=qualifiers)
        if not found and _PARQUET_PATH.fullmatch(name):
            text = f"read_parquet({literal(name)})"
        elif len(found) > 1:
            raise NotFilesError(f"reads {name}, a name that several schemas have")
        elif not found or not (view := _DEFINITION.fullmatch(found[0][0] or "")):
            raise NotFilesError(f"reads {name}, which is no view over Parquet files")
        elif view[0] in self._definitions:
            raise NotFilesError(f"reads {name} in a circle")
        else:
            self._definitions.append(view[0])
            text = f"(FROM ({view['query']}) AS v{view['columns'] or ''})"
        names = {"alias": table["alias"] or name, "column_name_alias": table["column_name_alias"]}
        return {**self._parse(f"FROM {text}")["from_table"], **names}

    def _parse(self, query: str) -> Node:
        try:
            return syntax.parse(self._executor, query)
        except ValueError as error:
            raise NotFilesError(f"cannot be taken apart ({error})") from None


def _check_row_by_row(select: Node) -> None:
    if select["type"] != "SELECT_NODE":
        raise NotFilesError("combines several queries")
    for key, words in _ACROSS_ROWS.items():
        if any(syntax.nodes(select.get(key))) or any(syntax.nodes(select["from_table"].get(key))):
            raise NotFilesError(f"has {words}")
    if select["aggregate_handling"] != "STANDARD_HANDLING":
        raise NotFilesError("has GROUP BY")
    _check_expressions([select["select_list"], select.get("where_clause")])


def _check_expressions(expressions: object) -> None:
    for node in syntax.nodes(expressions):
        if node.get("class") in ("WINDOW", "SUBQUERY"):
            raise NotFilesError(f"has a {node['class'].lower()}")
        if node.get("class") == "FUNCTION" and node["function_name"] not in syntax.row_functions():
            raise NotFilesError(
                f"calls {node['function_name']}, which is not one of DuckDB's functions of a row"
            )
