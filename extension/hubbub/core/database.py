"""What Hubbub remembers about a DuckDB instance between calls."""

import threading
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import duckdb

from hubbub.core.executor import Executor, identifier, template
from hubbub.errors import HubbubError


@dataclass
class SourceChanges:
    """When Hubbub last changed a catalog's tweets, on the clock of `txid_current()`.

    A procedure commits on its own connection, so a caller's transaction that began earlier sees
    other tweets than procedures do, through no fault of its own.
    """

    appended_at: float = 0
    replaced_at: float = 0


class Database:
    """Opens connections to one instance, and holds none: the user's last close frees it."""

    def __init__(self) -> None:
        self.reconnect: Callable[[], duckdb.DuckDBPyConnection] | None = None
        self.loaded_on: weakref.WeakSet[duckdb.DuckDBPyConnection] = weakref.WeakSet()
        self.write_lock = threading.Lock()
        self.source_changes: defaultdict[str, SourceChanges] = defaultdict(SourceChanges)
        self.open_sources: dict[tuple[str, int], str] = {}
        """The SQL that reads the tweets, by catalog and transaction, for each running call."""
        # DuckDB keeps a UDF's Python function alive only while the registering connection is
        # open; a call from another connection after that would crash the process.
        self.functions: list[Callable[..., Any]] = []

    @contextmanager
    def open(self, catalog: str) -> Iterator[Executor]:
        """A connection of Hubbub's own, using the catalog that the caller uses."""
        with self._connect() as connection:
            executor = Executor(connection)
            executor.execute(template("core/use", catalog=identifier(catalog)))
            # In a notebook DuckDB would draw a bar of its own for each of our longer queries.
            with suppress(duckdb.InvalidInputException):  # The configuration may be locked.
                executor.execute("core/hide_progress")
            yield executor

    def _connect(self) -> duckdb.DuckDBPyConnection:
        if self.reconnect:
            return self.reconnect()
        for connection in list(self.loaded_on):
            try:
                return connection.cursor()
            except duckdb.ConnectionException:
                continue
        raise HubbubError(
            "The connection that Hubbub was loaded on is closed. "
            "Call hubbub.load() on this one, or open the database with hubbub.connect()."
        )
