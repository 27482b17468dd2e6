"""What happens behind `CALL`: the macro's arguments go to a procedure, and its rows come back."""

import importlib
import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import duckdb
import pyarrow as pa

from hubbub.connection import database_of
from hubbub.core import arguments
from hubbub.core.database import Database
from hubbub.core.executor import Executor
from hubbub.core.progress import someone_is_watching
from hubbub.core.session import Session, open_session
from hubbub.errors import HubbubError, first_line

_running: dict[Session, int] = {}
_running_lock = threading.Lock()


def call(database: Database, request: str) -> str:
    """Run the procedure that `hubbub_internal.call` asks for. JSON in, JSON out.

    Errors return as a value for the macro to raise, which spares them DuckDB's long prefix about
    Python exceptions.
    """
    try:
        rows = _run(database, **json.loads(request))
    except (duckdb.Error, OSError) as error:
        message = str(error) if isinstance(error, HubbubError) else first_line(error)
        return json.dumps({"error": message})
    listed = rows.to_pylist() if isinstance(rows, pa.Table) else rows
    return json.dumps({"rows": listed}, default=str)


def _run(
    database: Database,
    procedure: str,
    given: dict[str, Any],
    seen: dict[str, Any] | None,
    caller: dict[str, Any],
) -> pa.Table | list[dict[str, Any]]:
    if not procedure.isidentifier():
        raise HubbubError(f"There is no procedure named {procedure!r}.")
    module = importlib.import_module(f"hubbub.procedures.{procedure}")
    checked = arguments.check(module.run, given)
    show_progress = caller["shows_progress"] and someone_is_watching()
    with (
        open_session(database, caller["catalog"], show_progress) as session,
        _cancellable(session, caller["connection"]),
    ):
        session.seen = seen and {**seen, "transaction": caller["transaction"]}
        session.scheduler = caller.get("scheduler")
        with nullcontext() if getattr(module, "OWN_TRANSACTION", False) else session.transaction():
            return module.run(session, **checked)


@contextmanager
def _cancellable(session: Session, connection_id: int) -> Iterator[None]:
    with _running_lock:
        _running[session] = connection_id
    try:
        yield
    finally:
        with _running_lock:
            del _running[session]


def cancel(connection: duckdb.DuckDBPyConnection, connection_id: int | None = None) -> None:
    """From another thread, stop the procedures that are running on the connection's database.

    `connection.interrupt()` alone does not reach them. To stop only one caller's, pass what
    `SELECT current_connection_id()` gave there.
    """
    database = database_of(connection)
    with _running_lock:
        for session, caller in _running.items():
            if session.database is database and connection_id in (None, caller):
                session.cancel()


@contextmanager
def session_on(connection: duckdb.DuckDBPyConnection) -> Iterator[Session]:
    """A session for a Python entry point that does a procedure's job, and opens a transaction."""
    database = database_of(connection)
    if database is None:
        raise HubbubError("Hubbub is not loaded on this connection. Call hubbub.load() first.")
    catalog, connection_id = Executor(connection).rows("core/current_catalog")[0]
    with (
        open_session(database, catalog, someone_is_watching()) as session,
        _cancellable(session, connection_id),
    ):
        yield session
