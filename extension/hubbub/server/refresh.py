"""Take in new exports and repeat the owner's chosen statements while the server holds the file."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

import duckdb

from hubbub.db.executor import Executor, Sql
from hubbub.errors import HubbubError, first_line
from hubbub.importing.unrestricted import import_unrestricted
from hubbub.server import watching
from hubbub.server.database import ServedDatabase
from hubbub.server.priority import yield_to_readers

log = logging.getLogger("hubbub.server")

STOP_POLL_SECONDS = 0.1


class Refresher:
    def __init__(self, database: ServedDatabase) -> None:
        self._database = database
        self._settings = database.settings
        self._cursor, self._connection_id = database.cursor()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run)

    def __enter__(self) -> Self:
        for sql in self._settings.refresh:
            try:
                self._cursor.extract_statements(sql)
            except duckdb.Error as error:
                raise HubbubError(f"--refresh {sql!r}: {first_line(error)}") from None
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        while self._thread.is_alive():
            self._database.interrupt(self._cursor, self._connection_id)
            self._thread.join(STOP_POLL_SECONDS)
        self._cursor.close()

    def _run(self) -> None:
        yield_to_readers()
        folder = watching.WatchedFolder(self._settings.watch, self._settings.database)
        due = time.monotonic()
        while not self._stopping.is_set():
            imported = sum(
                self._import(each) for each in folder.due() if not self._stopping.is_set()
            )
            if imported or time.monotonic() >= due:
                for sql in self._settings.refresh:
                    self._repeat(sql)
                due = time.monotonic() + self._settings.refresh_seconds
            self._stopping.wait(watching.SETTLE_SECONDS)

    def _import(self, export: watching.Export) -> int:
        name, changed = export.file.name, export.version.changed_ns
        imported, seconds, has_failed = 0, 0.0, True
        with self._turn(f"Importing {name}") as executor:
            started = time.monotonic()
            try:
                # At start-up, what has not changed since it was imported is left alone.
                is_known = executor.value("server/imported_since", path=name, nanoseconds=changed)
                if export.tried or not is_known:
                    options = vars(self._settings.import_options())
                    path = str(export.file.path)
                    imported, *others = import_unrestricted(self._cursor, path, **options)
                    self._database.notice_changes(executor)
                    log.info(
                        "%s: %d imported, %d duplicates, %d rejected.", name, imported, *others
                    )
                has_failed, export.failure = False, None
            except Exception as error:
                self._report(executor, export, first_line(error))
            seconds = time.monotonic() - started
        export.done(seconds, has_failed)
        return imported

    def _report(self, executor: Executor, export: watching.Export, cause: str) -> None:
        """Each cause once, however often the import is tried."""
        if cause != export.failure and not self._stopping.is_set():
            export.failure, name = cause, export.file.name
            outcome = "Failed" if export.file.required else "Skipped"
            log.warning("Importing %s %s: %s", name, outcome.lower(), cause)
            executor.execute("server/record_failure", path=name, failure=f"{outcome}. {cause}")

    def _repeat(self, sql: str) -> None:
        with self._turn(f"Refreshing with {sql}") as executor:
            executor.execute(Sql(sql))
            self._database.notice_changes(executor)

    @contextmanager
    def _turn(self, task: str) -> Iterator[Executor]:
        """No failure may end the thread: the next export still has to come in."""
        try:
            with self._database.analysis_lock:
                yield Executor(self._cursor)
        except Exception as error:
            if not self._stopping.is_set():
                log.warning("%s failed: %s", task, first_line(error))
