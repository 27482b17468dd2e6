"""Run one client's queries: checked, read-only, timed and stoppable."""

import logging
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from logging.handlers import BufferingHandler

import duckdb

from hubbub.db.executor import Executor, identifier, template
from hubbub.server.database import ServedDatabase
from hubbub.server.dialect import MYSQL
from hubbub.server.errors import ClientError, Code, from_duckdb
from hubbub.server.planning import Plan
from hubbub.server.priority import in_background
from hubbub.server.results import Column, Result, Row, mysql_type
from hubbub.server.tokens import Tokens

# DuckDB's vector size.
BATCH_ROWS = 2048
LOCK_POLL_SECONDS = 0.05
# MySQL counts warnings in two bytes.
MOST_NOTES = 2**16


class Engine:
    def __init__(self, database: ServedDatabase) -> None:
        self.database = database
        self.schema = "main"
        # Why the latest analysis gave a partial answer.
        self.notes: list[str] = []
        self._cursor, self._connection_id = database.cursor()
        # Guards the fields below, which the watchdog and KILL read from other threads.
        self._lock = threading.Lock()
        self._deadline: float | None = None
        self._stopped: ClientError | None = None
        self._allowed_seconds = self._seconds_left = 0.0

    def use(self, schema: str, shown_as: str) -> None:
        target = identifier(MYSQL) if schema == MYSQL else identifier(self.database.name, schema)
        Executor(self._cursor).execute(template("server/use", target=target), shown_as=shown_as)
        self.schema = schema

    def describe(self, tokens: Tokens) -> Sequence[Column]:
        """A query's columns, without running it."""
        plan = self.database.planner.plan(tokens, self.schema)
        self._start(self.database.settings.query_seconds)
        with self._transaction(), self._timed():
            relation = self._cursor.sql(plan.sql)
            return _columns(plan, relation.columns, relation.types)

    @contextmanager
    def run(self, tokens: Tokens, own_limit: float = 0) -> Iterator[Result]:
        """Stream a query's rows. `own_limit` is the client's wish for a shorter time limit."""
        plan = self.database.planner.plan(tokens, self.schema)
        settings = self.database.settings
        limit = settings.call_seconds if plan.runs_analysis else settings.query_seconds
        self._start(min(own_limit or limit, limit))
        with ExitStack() as stack:
            with self._timed(), ExitStack() as turn:
                if plan.runs_analysis:
                    turn.enter_context(self._turn_to_analyse())
                stack.enter_context(self._transaction())
                execute = partial(self._cursor.execute, plan.sql)
                cursor = in_background(execute) if plan.runs_analysis else execute()
                description = cursor.description
                first = self._cursor.fetchmany(BATCH_ROWS)
            names, types, *_ = zip(*description, strict=True)
            yield Result(_columns(plan, names, types), self._batches(first))

    def _batches(self, rows: Sequence[Row]) -> Iterator[Sequence[Row]]:
        while rows:
            yield rows
            if len(rows) < BATCH_ROWS:
                return
            with self._timed():
                rows = self._cursor.fetchmany(BATCH_ROWS)

    def _start(self, seconds: float) -> None:
        with self._lock:
            self._stopped = None
            self._allowed_seconds = self._seconds_left = seconds

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        self._cursor.execute("BEGIN TRANSACTION READ ONLY")
        try:
            yield
        finally:
            self._cursor.abort()
            self._cursor.rollback()

    @contextmanager
    def _timed(self) -> Iterator[None]:
        """Time spent sending rows is not counted, so a slow link can still export a table."""
        with self._lock:
            deadline = self._deadline = time.monotonic() + self._seconds_left
        try:
            self._raise_if_stopped()
            yield
        except duckdb.Error as error:
            raise self._stopped or from_duckdb(error) from None
        finally:
            with self._lock:
                self._deadline = None
                self._seconds_left = deadline - time.monotonic()

    @contextmanager
    def _turn_to_analyse(self) -> Iterator[None]:
        """Wait here rather than inside the procedure, where it would hold a DuckDB thread."""
        while not self.database.analysis_lock.acquire(timeout=LOCK_POLL_SECONDS):
            self._raise_if_stopped()
        # Only one analysis runs at a time, so whatever is logged now is about this one.
        log, listener = logging.getLogger("hubbub"), BufferingHandler(MOST_NOTES)
        listener.setLevel(logging.WARNING)
        log.addHandler(listener)
        try:
            yield
        finally:
            log.removeHandler(listener)
            self.database.analysis_lock.release()
            self.notes = [note.getMessage() for note in listener.buffer if note.name == log.name]

    def _raise_if_stopped(self) -> None:
        if self._stopped:
            raise self._stopped

    def stop(self) -> None:
        """Cancel the running statement, from any thread."""
        with self._lock:
            self._stopped = ClientError(Code.INTERRUPTED, "The statement was cancelled.")
        self.check()

    def check(self) -> None:
        """Enforce the time limit. An interrupt can come too early to count, so it is repeated."""
        with self._lock:
            if self._deadline is None:
                return
            if not self._stopped and time.monotonic() > self._deadline:
                self._stopped = ClientError(
                    Code.TIMED_OUT,
                    f"The statement ran past its limit of {self._allowed_seconds:g} seconds. Ask "
                    "for less, or restart the server with more --query-seconds or --call-seconds.",
                )
            if self._stopped:
                self.database.interrupt(self._cursor, self._connection_id)

    def close(self) -> None:
        self._cursor.close()


def _columns(
    plan: Plan, names: Sequence[str], types: Sequence[duckdb.sqltypes.DuckDBPyType]
) -> list[Column]:
    labels = plan.labels if len(plan.labels) == len(names) else [""] * len(names)
    return [
        Column(label or name, mysql_type(duckdb_type))
        for label, name, duckdb_type in zip(labels, names, types, strict=True)
    ]
