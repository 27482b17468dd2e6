"""The one place where SQL runs. Set the `hubbub.sql` logger to DEBUG to see every statement."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import duckdb
import pyarrow as pa

from hubbub.errors import ReadOnlyError

REMEMBERED_STATEMENTS = 512

log = logging.getLogger("hubbub.sql")


@dataclass(frozen=True)
class Sql:
    """SQL that is too short for a file, or that names things which only the data can tell."""

    text: str


Query = str | Sql
"""The name of a file under `sql/queries`, such as `'source/survey'`, or ready SQL."""


@cache
def read_query(name: str) -> str:
    return files("hubbub_sql").joinpath("queries", f"{name}.sql").read_text(encoding="utf-8")


def template(name: str, /, **fragments: str) -> Sql:
    """Fill a query's `{slots}` with quoted names or checked expressions. Values are parameters."""
    return Sql(read_query(name).format(**fragments))


def identifier(*parts: str) -> str:
    return ".".join('"' + part.replace('"', '""') + '"' for part in parts)


def literal(text: str) -> str:
    """For the few statements that take no parameters."""
    return "'" + text.replace("'", "''") + "'"


_statements: dict[str, list[tuple[str, frozenset[str]]]] = {}


class Executor:
    """Runs queries on one connection.

    Keyword arguments fill the query's `$parameters`, except Arrow tables and readers, which the
    query reads as tables of that name. A query may hold several statements; the last gives the
    result.
    """

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self.connection = connection

    def execute(self, query: Query, /, **values: Any) -> None:
        self.rows(query, **values)

    def rows(self, query: Query, /, **values: Any) -> list[tuple[Any, ...]]:
        with self._last_statement(query, values) as (text, parameters):
            return self.connection.execute(text, parameters).fetchall()

    def value(self, query: Query, /, **values: Any) -> Any:
        """The first column of the first row, or None without a row."""
        rows = self.rows(query, **values)
        return rows[0][0] if rows else None

    def table(self, query: Query, /, **values: Any) -> pa.Table:
        with self._last_statement(query, values) as (text, parameters):
            return self.connection.sql(text, params=parameters).to_arrow_table()

    def batches(self, query: Query, size: int, /, **values: Any) -> Iterator[pa.RecordBatch]:
        """Stream a result. No other query can run here until it has been read or closed."""
        with (
            self._last_statement(query, values) as (text, parameters),
            self.connection.sql(text, params=parameters).to_arrow_reader(size) as reader,
        ):
            yield from reader

    def insert(self, table: str, rows: pa.Table) -> None:
        """Append to one of Hubbub's tables, matching columns by name."""
        self.execute(Sql(f"INSERT INTO {table} BY NAME FROM new_rows"), new_rows=rows)

    @contextmanager
    def aside(self) -> Iterator["Executor"]:
        """Another connection to the catalog, where an error cannot abort this one's transaction."""
        with self.connection.cursor() as cursor:
            yield Executor(cursor.execute(f"USE {identifier(self.catalog())}.main"))

    def setting(self, name: str) -> Any:
        return self.value(Sql("SELECT current_setting($name)"), name=name)

    def catalog(self) -> str:
        return str(self.value(Sql("SELECT current_database()")))

    def file(self) -> tuple[str | None, bool]:
        """The catalog's path, and whether it is read-only."""
        own = "duckdb_databases() WHERE database_name = current_database()"
        ((path, is_read_only),) = self.rows(Sql(f"SELECT path, readonly FROM {own}"))
        return path, is_read_only

    def require_writable(self) -> None:
        """Refuse before a long computation whose result could not be stored."""
        if self.file()[1]:
            raise ReadOnlyError

    def split(self, text: str) -> list[tuple[str, frozenset[str]]]:
        """Each statement in the text, with the names of its $parameters."""
        if ";" not in text.rstrip().rstrip(";") and "$" not in text:
            return [(text, frozenset())]
        if (found := _statements.get(text)) is None:
            parsed = self.connection.extract_statements(text)
            found = [(each.query, frozenset(each.named_parameters)) for each in parsed]
            if len(_statements) < REMEMBERED_STATEMENTS:
                _statements[text] = found
        return found

    @contextmanager
    def _last_statement(
        self, query: Query, values: dict[str, Any]
    ) -> Iterator[tuple[str, dict[str, Any]]]:
        tables = [n for n, v in values.items() if isinstance(v, pa.Table | pa.RecordBatchReader)]
        for name in tables:
            self.connection.register(name, values[name])
        try:
            source = query.text if isinstance(query, Sql) else read_query(query)
            log.debug("%s", source)
            *earlier, last = (
                (text, {name: values[name] for name in names}) for text, names in self.split(source)
            )
            for text, parameters in earlier:
                self.connection.execute(text, parameters).fetchall()
            yield last
        finally:
            for name in tables:
                # An aborted transaction refuses this, and its rollback does the same job.
                with suppress(duckdb.Error):
                    self.connection.unregister(name)
