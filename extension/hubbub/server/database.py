"""The database as it is served: locked down, and described in MySQL's terms."""

import logging
import re
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import duckdb
import pyarrow as pa
from mysql_mimic.constants import INFO_SCHEMA

import hubbub
from hubbub.db.database import database_of
from hubbub.db.executor import Executor, Sql, identifier, template
from hubbub.errors import first_line
from hubbub.server import guard
from hubbub.server.dialect import MYSQL
from hubbub.server.errors import ClientError, Code
from hubbub.server.planning import Planner
from hubbub.server.results import mysql_type
from hubbub.server.settings import USER, Settings
from hubbub.server.survey import survey
from hubbub.tweets import source

log = logging.getLogger("hubbub.server")

# DuckDB's limit covers its buffers only; analyses and large values need the rest.
DUCKDB_MEMORY_SHARE = 0.5
CATALOGUE_SCRIPTS = (
    "information_schema",
    "show",
    "functions/numbers",
    "functions/text",
    "functions/dates",
)


class ServedDatabase:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.analysis_lock = threading.Lock()
        self._root = hubbub.connect(settings.database)
        instance = database_of(self._root)
        assert instance is not None
        self.around_calls = instance.around_calls
        # A connection may not be used by two threads at once, even to make a cursor.
        self._root_lock = threading.Lock()
        self._refused: set[tuple[str, str]] = set()
        try:
            with self._root.cursor() as cursor:
                executor = Executor(cursor)
                self.name: str = executor.catalog()
                _create_catalogue(executor)
                _lock_down(executor, self.notice_changes(executor), settings)
                _check_source(executor)
        except BaseException:
            self.close()
            raise

    def cursor(self) -> tuple[duckdb.DuckDBPyConnection, int]:
        """A new connection, and the id to interrupt it by."""
        with self._root_lock:
            cursor = self._root.cursor()
        return cursor, Executor(cursor).value("server/start_session")

    def interrupt(self, cursor: duckdb.DuckDBPyConnection, connection_id: int) -> None:
        cursor.interrupt()
        # Callers ask again until the statement ends, and must survive a shortage of memory.
        with self._root_lock, suppress(duckdb.Error, MemoryError):
            hubbub.cancel(self._root, connection_id)

    def schema_called(self, name: str) -> str:
        """MySQL's databases are DuckDB's schemas. `main` also answers to the file's name."""
        nicknames = {USER: "main", self.name.lower(): "main", "information_schema": MYSQL}
        if schema := self._schemas.get(name.lower()) or nicknames.get(name.lower()):
            return schema
        raise ClientError(Code.UNKNOWN_DATABASE, f"Unknown database '{name}'. Use 'main'.")

    def notice_changes(self, executor: Executor) -> list[str]:
        """Learn which tables there are now. Returns the files that the source reads."""
        objects, files = survey(executor, self._parse)
        planner = Planner(objects, self._parse)
        columns = executor.table("server/columns", mysql=MYSQL).to_pylist()
        refused = {}
        for schema, table in sorted({(row["schema_name"], row["table_name"]) for row in columns}):
            try:
                planner.check_table(schema, table)
            except ClientError as error:
                refused[schema, table] = error.__cause__ or error
                if (schema, table) not in self._refused:
                    log.warning(
                        "The view %s.%s is not served. %s", schema, table, refused[schema, table]
                    )
        served = [
            {**row, "type": mysql_type(executor.connection.sqltype(row["type"])).declared}
            for row in columns
            if (row["schema_name"], row["table_name"]) not in refused
        ]
        executor.execute(
            "server/store_catalogue",
            served_columns=pa.Table.from_pylist(served),
            procedures=sorted(guard.PROCEDURES),
        )
        schemas = {row["schema_name"] for row in served} - {MYSQL}
        self._schemas = {schema.lower(): schema for schema in schemas}
        self._refused = set(refused)
        self.planner = planner
        return files

    def _parse(self, sql: str) -> guard.Node:
        with self._root_lock:
            cursor = self._root.cursor()
        with cursor:
            return guard.parse_tree(Executor(cursor).value("server/parse", sql=sql))

    def close(self) -> None:
        self._root.close()


def _create_catalogue(executor: Executor) -> None:
    for script in CATALOGUE_SCRIPTS:
        executor.execute(f"server/{script}")
    # Tools ask for keys, triggers and privileges, of which there are none to show.
    for name, columns in INFO_SCHEMA["information_schema"].items():
        fields = ", ".join(
            f"{identifier(column.upper())} {kind}" for column, kind in columns.items()
        )
        executor.execute(template("server/empty_table", name=name.upper(), columns=fields))


def _lock_down(executor: Executor, source_files: Sequence[str], settings: Settings) -> None:
    """The second fence, behind the guard: DuckDB itself refuses files and settings."""
    if settings.memory_gb:
        megabytes = round(1000 * settings.memory_gb * DUCKDB_MEMORY_SHARE)
        executor.execute(Sql("SET memory_limit = $limit"), limit=f"{megabytes} MB")
    paths, folders = [], []
    for pattern in source_files:
        fixed, *wildcard = re.split(r"[*?\[]", pattern, maxsplit=1)
        path = Path(fixed + "_" * len(wildcard)).expanduser().absolute()
        if wildcard or path.is_dir():
            folders.append(str(path.parent if wildcard else path))
        else:
            paths.append(str(path))
    executor.execute("server/lock_down", paths=paths, folders=folders)


def _check_source(executor: Executor) -> None:
    if source.identify(executor) is None:
        return
    try:
        executor.rows(Sql(f"{source.select(executor)} LIMIT 1"))
    except duckdb.Error as error:
        log.warning(
            "Analyses will fail, because the server cannot read the tweets. It reads a view only "
            "over local files whose paths are written in it; import any others. (%s)",
            first_line(error),
        )
