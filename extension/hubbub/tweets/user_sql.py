"""Names, expressions and filters that users pass as text, checked before they become SQL."""

from collections.abc import Collection

import duckdb

from hubbub.db import syntax
from hubbub.db.executor import Executor, Sql, identifier
from hubbub.errors import HubbubError, first_line
from hubbub.tweets import source

_WHERE = "SELECT 1 WHERE "
_OUR_MACROS = Sql("SELECT name FROM hubbub_internal.objects WHERE is_macro")
# These parse as columns. The last two are the whole row and its place.
_NOT_COLUMNS = {
    "current_date",
    "current_time",
    "current_timestamp",
    "localtime",
    "localtimestamp",
    "t",
    "rowid",
}


def find_table(executor: Executor, name: str) -> tuple[str, dict[str, str]]:
    """The quoted name and the column types of an existing table or view; never a file or query."""
    for parts in ([name.strip()], _dotted_parts(name)):
        catalog, schema, table = [None, None, None, *parts][-3:]
        found = executor.rows("source/find_table", catalog=catalog, schema=schema, name=table)
        if found:
            # The database's own name changes with its file's, so stored SQL leaves it out.
            relation = identifier(*(part for part in found[0] if part is not None))
            return relation, source.column_types(executor, relation)
    raise HubbubError(f"There is no table or view named {name!r}. {source.INVISIBLE}")


def column_expression(
    executor: Executor, text: str, relation: str, columns: Collection[str]
) -> str:
    """SQL for one of a table's columns, or for a single expression over them."""
    if text.lower() in {column.lower() for column in columns}:
        return identifier(text)
    import sqlglot
    from sqlglot import exp

    try:
        (parsed,) = sqlglot.parse(text, read="duckdb")
        if not isinstance(parsed, exp.Condition) or parsed.find(exp.Query, exp.Star, exp.AggFunc):
            raise ValueError("it is not one value for each row")
        expression = parsed.sql(dialect="duckdb", comments=False)
        executor.rows(Sql(f"DESCRIBE SELECT {expression} FROM {relation}"))
    except (sqlglot.errors.SqlglotError, ValueError, duckdb.Error) as error:
        raise HubbubError(
            f"{text!r} is neither one of the columns ({', '.join(columns)}) nor an expression "
            f"over them: {first_line(error)}"
        ) from None
    return expression


def condition(executor: Executor, text: str) -> tuple[str, list[str]]:
    """A filter as DuckDB spells it, and the columns that it reads.

    Its value may depend on a row alone, or a stored result could not tell when it is out of date.
    """
    relation = source.relation(executor)
    columns = {name.lower() for name in source.column_types(executor, relation)}
    ours = {name for (name,) in executor.rows(_OUR_MACROS)}
    allowed = (syntax.row_functions() | ours) - {"current_setting", "getvariable", "aspect_score"}
    try:
        select, bare = (syntax.parse(executor, _WHERE + each) for each in (text, "true"))
        spelled = syntax.spell(executor, bare | {"where_clause": select.get("where_clause")})
        if spelled != syntax.spell(executor, select):
            raise ValueError("it is more than a condition")
        parts = list(syntax.nodes(select["where_clause"]))
        for node in parts:
            if node.get("class") in ("SUBQUERY", "WINDOW", "STAR", "PARAMETER"):
                raise ValueError(f"it has a {node['class'].lower()}")
            if node.get("class") == "FUNCTION" and node["function_name"].lower() not in allowed:
                raise ValueError(f"{node['function_name']}() is not a function of one row")
        named = {name.lower() for node in parts for name in node.get("column_names", ())}
        if moving := (named - columns) & _NOT_COLUMNS:
            raise ValueError(f"{moving.pop()} is not a column")
        spelled = spelled.removeprefix(_WHERE)
        if (kind := source.type_of(executor, relation, spelled)) != "BOOLEAN":
            raise ValueError(f"it gives {kind}, not true or false")
    except (ValueError, duckdb.Error) as error:
        raise HubbubError(
            f"The filter {text[:200]!r} is no condition on the tweets' columns "
            f"({', '.join(sorted(columns))}): {first_line(error)}"
        ) from None
    return spelled, sorted(named & columns)


def _dotted_parts(name: str) -> list[str]:
    import sqlglot

    try:
        table = sqlglot.parse_one(name, read="duckdb", into=sqlglot.exp.Table)
    except sqlglot.errors.SqlglotError:
        return []
    parts = table.parts if isinstance(table, sqlglot.exp.Table) else []
    return [part.name for part in parts if isinstance(part, sqlglot.exp.Identifier)]
