"""Run one client's queries: checked, read-only, timed and stoppable."""

import math
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial

import duckdb

from hubbub.db.executor import Executor, identifier, template
from hubbub.results.call import Call
from hubbub.server.database import ServedDatabase
from hubbub.server.dialect import MYSQL
from hubbub.server.dialect.scope import Columns, Modes
from hubbub.server.errors import ClientError, Code, from_duckdb
from hubbub.server.planning import Plan
from hubbub.server.priority import in_background
from hubbub.server.results import Column, Result, Row, mysql_type
from hubbub.server.tokens import Tokens
from hubbub.server.turns import GRACE_SECONDS, Turn

# DuckDB's vector size.
BATCH_ROWS = 2048
# MySQL counts warnings in two bytes.
MOST_NOTES = 2**16 - 1


class Engine:
    def __init__(self, database: ServedDatabase) -> None:
        self.database = database
        self.schema = "main"
        # Why the latest analysis gave a partial answer.
        self.notes: list[str] = []
        self._cursor, self._connection_id = database.cursor()
        self._turn = Turn(database.analysis_lock)
        database.around_calls[self._connection_id] = self._around_call
        # Guards the fields below, which the watchdog and KILL read from other threads.
        self._lock = threading.Lock()
        self._running_since: float | None = None
        self._stopped: ClientError | None = None
        self._own_limit = self._seconds_used = self._earlier_calls = 0.0

    def use(self, schema: str, shown_as: str) -> None:
        target = identifier(MYSQL) if schema == MYSQL else identifier(self.database.name, schema)
        Executor(self._cursor).execute(template("server/use", target=target), shown_as=shown_as)
        self.schema = schema

    def describe(self, tokens: Tokens, modes: Modes) -> Sequence[Column]:
        """A query's columns, without running it."""
        self._start()
        plan = self.database.planner.plan(tokens, self.schema, modes, self._bind)
        return _columns(plan, self._bind(plan.sql))

    def _bind(self, sql: str) -> Columns:
        with self._transaction(), self._timed():
            relation = self._cursor.sql(sql)
            return list(zip(relation.columns, relation.types, strict=True))

    @contextmanager
    def run(self, tokens: Tokens, modes: Modes, own_limit: float = 0) -> Iterator[Result]:
        """Stream a query's rows. `own_limit` is the client's wish for a shorter time limit."""
        self._start(own_limit)
        plan = self.database.planner.plan(tokens, self.schema, modes, self._bind)
        with ExitStack() as stack:
            with self._timed():
                if plan.runs_analysis:
                    # Wait here first. Inside the procedure it would hold a DuckDB thread, and a
                    # snapshot from before the analysis or import that it waits for.
                    with self._turn.taken(self._raise_if_stopped, keep=True):
                        pass
                stack.enter_context(self._transaction())
                execute = partial(self._cursor.execute, plan.sql)
                cursor = in_background(execute) if plan.runs_analysis else execute()
                description = cursor.description
                first = self._cursor.fetchmany(BATCH_ROWS)
            columns = [column[:2] for column in description]
            yield Result(_columns(plan, columns), self._batches(first))

    def _batches(self, rows: Sequence[Row]) -> Iterator[Sequence[Row]]:
        while rows:
            yield rows
            if len(rows) < BATCH_ROWS:
                return
            with self._timed():
                rows = self._cursor.fetchmany(BATCH_ROWS)

    def _start(self, own_limit: float = 0) -> None:
        with self._lock:
            self._stopped = None
            self._own_limit, self._seconds_used = own_limit or math.inf, 0.0
            self._earlier_calls = self._turn.seconds()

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
            since = self._running_since = time.monotonic()
        try:
            self._raise_if_stopped()
            yield
        except duckdb.Error as error:
            raise self._stopped or from_duckdb(error) from None
        finally:
            self._turn.give_up()
            with self._lock:
                self._running_since = None
                self._seconds_used += time.monotonic() - since

    @contextmanager
    def _around_call(self, call: Call) -> Iterator[None]:
        with self._turn.taken(call.progress.check_cancelled):
            yield
        self.notes = list(dict.fromkeys([*self.notes, *call.notes]))[:MOST_NOTES]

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
        self._turn.give_up(after=GRACE_SECONDS)
        with self._lock:
            if self._running_since is None:
                return
            seconds = self._seconds_used + time.monotonic() - self._running_since
            in_calls = self._turn.seconds() - self._earlier_calls
            settings = self.database.settings
            limits = (
                (seconds, self._own_limit),
                (seconds - in_calls, settings.query_seconds),
                (in_calls, settings.call_seconds),
            )
            passed = [limit for used, limit in limits if used > limit]
            if passed and not self._stopped:
                self._stopped = ClientError(
                    Code.TIMED_OUT,
                    f"The statement ran past its limit of {passed[0]:g} seconds. Ask "
                    "for less, or restart the server with more --query-seconds or --call-seconds.",
                )
            if self._stopped:
                self.database.interrupt(self._cursor, self._connection_id)

    def close(self) -> None:
        del self.database.around_calls[self._connection_id]
        self._cursor.close()


def _columns(plan: Plan, columns: Columns) -> list[Column]:
    labels = plan.labels if len(plan.labels) == len(columns) else [""] * len(columns)
    return [
        Column(label or name, mysql_type(duckdb_type))
        for label, (name, duckdb_type) in zip(labels, columns, strict=True)
    ]
