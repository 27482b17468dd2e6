"""What names mean at one place in a query, and the types that DuckDB gives them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from duckdb.sqltypes import DuckDBPyType

from hubbub.db.executor import identifier
from hubbub.server.dialect.values import Value, from_duckdb

Columns = Sequence[tuple[str, DuckDBPyType]]


class Modes(NamedTuple):
    """The session's settings that change what a statement means."""

    time_zone: str = "SYSTEM"
    quotes_name: bool = False
    pipes_join: bool = True
    superset_grains: bool = False


class Context(NamedTuple):
    modes: Modes
    is_duckdb: bool
    """The statement has something that MySQL lacks, so it has no answer there."""
    describe: Callable[[str], Columns]
    """A query's columns, without running it."""


@dataclass
class Scope:
    context: Context
    outer: "Scope | None" = None
    ctes: str = ""
    source: str = ""
    """The FROM clause, translated."""
    is_joined: bool = False
    star: str | None = "*"
    """The source's columns in MySQL's order, or None if that cannot be written."""
    is_scalar: bool = False
    quotient: Value | None = None
    """What a scalar subquery selects, if that keeps more places than it shows."""
    windows: str = ""
    aliases: dict[str, Value] = field(default_factory=dict)
    preferred: set[str] = field(default_factory=set)
    """The aliases that hide a column of the same name, as in HAVING."""
    variables: dict[str, Value] = field(default_factory=dict)
    """The @variables that earlier entries of the select list assign in every row."""
    _columns: dict[str, DuckDBPyType] | None = None
    _used: dict[str, Value] = field(default_factory=dict)

    def inner(self, ctes: str = "", source: str = "", is_joined: bool = False) -> "Scope":
        return Scope(self.context, self, ctes, source, is_joined)

    def describe(self, query: str) -> Columns:
        """The columns of a query that stands here."""
        if self.source:
            query = f"SELECT probed.* FROM {self.source}, ({query}) AS probed"
        if self.ctes:
            query = f"{self.ctes} SELECT * FROM ({query})"
        return self._describe_outside(query)

    def _describe_outside(self, query: str) -> Columns:
        return self.outer.describe(query) if self.outer else self.context.describe(query)

    def typed(self, sql: str, is_column: bool = False) -> Value:
        """An expression whose type only DuckDB knows. It may mix aggregates and columns."""
        query = f"SELECT {sql}" + (f" FROM {self.source}" if self.source else "")
        if self._used and not is_column:
            query += f" GROUP BY {', '.join(self._used)}"
        return from_duckdb(sql, self._describe_outside(query + self.windows)[0][1], is_column)

    def columns(self) -> dict[str, DuckDBPyType]:
        if self._columns is None:
            found = self._describe_outside(f"SELECT * FROM {self.source}") if self.source else []
            self._columns = {}
            for column, kind in found:
                self._columns.setdefault(column.lower(), kind)
        return self._columns

    def own_type(self, name: str) -> DuckDBPyType | None:
        return self.columns().get(name.lower())

    def find(self, name: str) -> Value | None:
        if name.lower() not in self.preferred and (found := self.own_type(name)) is not None:
            sql = identifier(name)
            return self._used.setdefault(sql, from_duckdb(sql, found, is_column=True))
        return self.aliases.get(name.lower()) or (self.outer.find(name) if self.outer else None)

    def column(self, path: Sequence[str]) -> Value:
        if len(path) == 1 and (value := self.find(path[0])):
            return value
        sql = identifier(*path)
        if sql not in self._used:
            found = None if self.is_joined or self._is_correlated() else self.own_type(path[-1])
            self._used[sql] = (
                self.typed(sql, is_column=True) if found is None else from_duckdb(sql, found, True)
            )
        return self._used[sql]

    def _is_correlated(self) -> bool:
        return bool(self.outer and (self.outer.source or self.outer._is_correlated()))
