"""One call of a procedure: what it works with, and its transaction."""

import itertools
import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, TypeVar

import duckdb

from hubbub.db import install
from hubbub.db.database import Database, database_of
from hubbub.db.executor import Executor, Sql
from hubbub.db.progress import Progress, someone_is_watching
from hubbub.errors import HubbubError, ReadOnlyError
from hubbub.tweets import visibility
from hubbub.tweets.scanner import Scanner
from hubbub.tweets.survey import Survey

Procedure = TypeVar("Procedure", bound=Callable[..., Any])

log = logging.getLogger("hubbub")

_running: set["Call"] = set()
# The scalar functions that are running, each with its database and its caller's connection.
_functions: dict[Progress, tuple[Database, int]] = {}
_running_lock = threading.Lock()


@dataclass(frozen=True)
class Caller:
    """The user's side of a call, which has a connection and a transaction of its own."""

    catalog: str
    connection: int
    shows_progress: bool = True
    transaction: int = 0
    scheduler: str | None = None
    """The address of the Dask cluster that is to scan the tweets."""
    seen: dict[str, Any] | None = None
    """How its transaction sees the tweets. Only calls that analyse them pass this."""


class Notes(dict[str, set[str | None]]):
    """Why an answer is partial. Each note maps to the entities that it is about; None is all."""

    def add(self, message: str, about: str | None = None) -> None:
        self.setdefault(message, set()).add(about)

    def about(self, entity: str) -> list[str]:
        return [note for note, entities in self.items() if entities & {None, entity}]


@dataclass(eq=False)
class Call:
    """The parts that a procedure works with. Get one from `open_call`."""

    database: Database
    caller: Caller
    sql: Executor
    progress: Progress
    scanner: Scanner
    survey: Survey
    resources: ExitStack
    notes: Notes = field(default_factory=Notes)
    started_at: datetime = field(default_factory=lambda: datetime.now(UTC).replace(tzinfo=None))
    clock: float = field(default_factory=time.perf_counter)

    @cached_property
    def run_ids(self) -> Iterator[int]:
        query = Sql("SELECT coalesce(max(run_id), 0) + 1 FROM main.hubbub_runs")
        return itertools.count(self.sql.value(query))

    def begin(self) -> None:
        """Read from one snapshot from now on. That is all a call needs if it stores nothing."""
        self.progress.stage("Checking")
        self.sql.connection.begin()
        seen, catalog = self.caller.seen, self.caller.catalog
        if seen and seen["start"]:  # Or else the procedure will refuse the period.
            versions = visibility.of(self.database, catalog)
            self.resources.enter_context(versions.sharing(self.sql, self.scanner.source))
            versions.check_caller(self.survey, self.caller.transaction, seen)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Write everything or nothing, after any other call that writes has finished."""
        self.progress.stage("Waiting for another call")
        versions = visibility.of(self.database, self.caller.catalog)
        with self.database.writing(self.progress.check_cancelled):
            try:
                self.begin()
                install.require_tables(self.sql)
                may_change_tweets = self.caller.seen is None
                commit = versions.committer(self.sql) if may_change_tweets else None
                yield
                self.progress.check_cancelled()
                (commit or self.sql.connection.commit)()
            except BaseException:
                self.sql.connection.close()  # Rolls back, whatever state it was left in.
                raise


def own_transaction(procedure: Procedure) -> Procedure:
    """Marks a procedure that calls `transaction` itself, or `begin` if it only reads."""
    vars(procedure)["has_own_transaction"] = True
    return procedure


@contextmanager
def open_call(database: Database, caller: Caller) -> Iterator[Call]:
    """A call on a connection of its own. Its notes are logged once it has succeeded."""
    if not database.is_current.get(caller.catalog, True):
        raise HubbubError(
            "This read-only database was written by an earlier Hubbub. Its tables can be read, "
            "but to call procedures, open it once without read_only."
        )
    with ExitStack() as resources:
        sql = resources.enter_context(database.open(caller.catalog))
        progress = Progress(caller.shows_progress and someone_is_watching())
        scanner = Scanner(sql, resources.enter_context(progress))
        if caller.scheduler:
            from hubbub.tweets.cluster.driver import Cluster

            scanner = Cluster(sql, progress, caller.scheduler, database.connect_anew, resources)
        call = Call(database, caller, sql, progress, scanner, Survey(scanner), resources)
        with _running_lock:
            _running.add(call)
        try:
            with database.around_calls.get(caller.connection, nullcontext)(call):
                yield call
        except (duckdb.Error, OSError) as error:  # Arrow readers report DuckDB's as OSError.
            progress.check_cancelled()
            if "read-only mode" in str(error):
                raise ReadOnlyError from None
            raise
        finally:
            with _running_lock:
                _running.remove(call)
    for note in call.notes:
        log.warning("%s", note)


@contextmanager
def call_on(connection: duckdb.DuckDBPyConnection) -> Iterator[Call]:
    """For a Python entry point that does a procedure's job."""
    database = database_of(connection)
    if database is None:
        raise HubbubError("Hubbub is not loaded on this connection. Call hubbub.load() first.")
    (own,) = Executor(connection).rows(Sql("SELECT current_database(), current_connection_id()"))
    with open_call(database, Caller(*own)) as call:
        yield call


@contextmanager
def cancellable(database: Database, connection_id: int) -> Iterator[Callable[[], None]]:
    """For a scalar function that may take long: a check that raises once `cancel` was called."""
    progress = Progress(False)
    with _running_lock:
        _functions[progress] = database, connection_id
    try:
        yield progress.check_cancelled
    finally:
        with _running_lock:
            del _functions[progress]


def cancel(connection: duckdb.DuckDBPyConnection, connection_id: int | None = None) -> None:
    """From another thread, stop the procedures that are running on the connection's database.

    `connection.interrupt()` alone does not reach them. To stop only one caller's, pass what
    `SELECT current_connection_id()` gave there.
    """
    database = database_of(connection)
    with _running_lock:
        for progress, (used, caller) in _functions.items():
            if used is database and connection_id in (None, caller):
                progress.cancelled.set()
        for call in _running:
            if call.database is database and connection_id in (None, call.caller.connection):
                call.progress.cancelled.set()
                with suppress(duckdb.ConnectionException):  # It may just have ended.
                    call.sql.connection.interrupt()
