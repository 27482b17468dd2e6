"""Table names and column expressions that users pass as text, checked before they become SQL."""

from collections.abc import Collection

import duckdb

from hubbub.db.executor import Executor, Sql, identifier
from hubbub.errors import HubbubError, first_line
from hubbub.tweets import source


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


def _dotted_parts(name: str) -> list[str]:
    import sqlglot

    try:
        table = sqlglot.parse_one(name, read="duckdb", into=sqlglot.exp.Table)
    except sqlglot.errors.SqlglotError:
        return []
    parts = table.parts if isinstance(table, sqlglot.exp.Table) else []
    return [part.name for part in parts if isinstance(part, sqlglot.exp.Identifier)]
