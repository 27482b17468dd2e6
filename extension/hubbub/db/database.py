"""What Hubbub remembers about a DuckDB instance between calls."""

import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any

import duckdb

from hubbub.db.executor import Executor, Sql, identifier
from hubbub.errors import HubbubError

LOCK_POLL_SECONDS = 0.05

_databases: list["Database"] = []


class Database:
    """Opens connections to one instance, and holds none: the user's last close frees it."""

    def __init__(self, connect_anew: Callable[..., duckdb.DuckDBPyConnection]) -> None:
        self.number = len(_databases)
        _databases.append(self)
        self.connect_anew = connect_anew
        """Opens another database with Hubbub loaded, as a cluster's workers must."""
        self.reconnect: Callable[[], duckdb.DuckDBPyConnection] | None = None
        self.loaded_on: weakref.WeakSet[duckdb.DuckDBPyConnection] = weakref.WeakSet()
        self.is_current: dict[str, bool] = {}
        """Whether each catalog that Hubbub was loaded on has the latest format."""
        self.around_calls: dict[int, Callable[[Any], AbstractContextManager[None]]] = {}
        """What a server wraps each `Call` in, by the id of the caller's connection."""
        self._write_lock = threading.Lock()
        # DuckDB keeps a UDF's Python function alive only while the registering connection is
        # open; a call from another connection after that would crash the process.
        self.functions: list[Callable[..., Any]] = []

    @contextmanager
    def open(self, catalog: str) -> Iterator[Executor]:
        """A connection of Hubbub's own, using the catalog that the caller uses."""
        with self._connect() as connection:
            executor = Executor(connection)
            executor.execute(Sql(f"USE {identifier(catalog)}.main"))
            # In a notebook DuckDB would draw a bar of its own for each of our longer queries.
            with suppress(duckdb.InvalidInputException):  # The configuration may be locked.
                executor.execute(Sql("SET enable_progress_bar = false"))
            yield executor

    @contextmanager
    def writing(self, while_waiting: Callable[[], None]) -> Iterator[None]:
        """Writers take turns. DuckDB alone would let two of them store the same result."""
        while not self._write_lock.acquire(timeout=LOCK_POLL_SECONDS):
            while_waiting()
        try:
            yield
        finally:
            self._write_lock.release()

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


def database_of(connection: duckdb.DuckDBPyConnection) -> Database | None:
    """The record of the connection's instance, if Hubbub is loaded on it."""
    with connection.cursor() as cursor:
        try:
            number: int = Executor(cursor).value(Sql("SELECT hubbub_database()"))
        except duckdb.CatalogException:
            return None
    return _databases[number]
