"""Adding Hubbub to a DuckDB connection."""

import os
import threading
import uuid
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import duckdb

from hubbub.db.database import Database, database_of
from hubbub.db.executor import Executor
from hubbub.db.install import install
from hubbub.errors import LockedError, first_line
from hubbub.functions import register

Reconnect = Callable[[], duckdb.DuckDBPyConnection]

# Without it DuckDB keeps what an import has freed, and Hubbub's arrays cannot reuse that.
RETURNING_MEMORY = "allocator_background_threads"

_loading = threading.Lock()


def connect(
    database: str | os.PathLike[str] = ":memory:", **duckdb_options: Any
) -> duckdb.DuckDBPyConnection:
    """Open a database with Hubbub loaded.

    The options are `duckdb.connect`'s (`read_only`, `config`); any other is a DuckDB setting, as in
    `connect(threads=4)`.
    """
    name = os.fspath(database)
    if name in ("", ":memory:"):
        name = f":memory:hubbub-{uuid.uuid4().hex}"  # Procedures reach it again by its name.
    elif not name.startswith(":memory:"):
        name = str(Path(name).expanduser().absolute())
    read_only = duckdb_options.pop("read_only", False)
    config = {**(duckdb_options.pop("config", None) or {}), **duckdb_options}
    reconnect = partial(duckdb.connect, name, read_only=read_only, config=config)
    try:
        connection = reconnect()
    except duckdb.IOException as error:
        if "lock" not in str(error) and "another process" not in str(error):
            raise
        raise LockedError(
            f"{database} is locked by another process. Close it there, or share it with "
            f"`hubbub serve`. ({first_line(error)})"
        ) from None
    try:
        is_locked = Executor(connection).setting("lock_configuration")
        if RETURNING_MEMORY not in config and not is_locked:
            connection.execute(f"SET {RETURNING_MEMORY} = true")
        _load(connection, reconnect)
    except BaseException:
        connection.close()
        raise
    return connection


def load(connection: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyConnection:
    """Add Hubbub to the database that a connection is using, and return the connection."""
    _load(connection, _reconnect_by_path(connection))
    return connection


def _load(connection: duckdb.DuckDBPyConnection, reconnect: Reconnect | None) -> None:
    catalog = Executor(connection).catalog()
    with _loading:
        database = database_of(connection)
        if database is None:
            database = Database(connect)
            with connection.cursor() as cursor:
                register(cursor, database)
        database.reconnect = database.reconnect or reconnect
        database.loaded_on.add(connection)
        with database.open(catalog) as executor:
            database.is_current[catalog] = install(executor)


def _reconnect_by_path(connection: duckdb.DuckDBPyConnection) -> Reconnect | None:
    """How to reach the connection's file again, unless that takes options we cannot know."""
    with connection.cursor() as cursor:
        path, read_only = Executor(cursor).file()
    if not path:
        return None
    reconnect = partial(duckdb.connect, path, read_only=read_only)
    try:
        reconnect().close()
    except duckdb.Error:
        return None
    return reconnect
