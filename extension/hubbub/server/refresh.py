"""Take in new exports and repeat the owner's chosen statements while the server holds the file."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, Self

import duckdb

from hubbub.db.executor import Executor, Sql
from hubbub.errors import HubbubError, first_line
from hubbub.importing.files import EXPORT_SUFFIXES, ExportFile
from hubbub.importing.unrestricted import import_unrestricted
from hubbub.server.database import ServedDatabase
from hubbub.server.priority import yield_to_readers

log = logging.getLogger("hubbub.server")

# A file is imported once two looks this far apart find it unchanged.
SETTLE_SECONDS = 2.0
STOP_POLL_SECONDS = 0.1


class Export(NamedTuple):
    """A file or subfolder of the watched folder, at one moment."""

    path: Path
    size: int
    changed_ns: int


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
        previous: set[Export] = set()
        tried: set[Export] = set()
        due = time.monotonic()
        while not self._stopping.is_set():
            present = self._look()
            settled = sorted((present & previous) - tried)
            imported = sum(map(self._import, settled))
            previous, tried = present, (tried & present).union(settled)
            if imported or time.monotonic() >= due:
                for sql in self._settings.refresh:
                    self._repeat(sql)
                due = time.monotonic() + self._settings.refresh_seconds
            self._stopping.wait(SETTLE_SECONDS)

    def _look(self) -> set[Export]:
        found = set()
        for path in self._settings.watch.absolute().glob("[!.~]*") if self._settings.watch else ():
            # A file may have gone since it was listed.
            with suppress(OSError):
                if self._is_export(path):
                    files = [file.stat() for file in (path, *path.rglob("*")) if file.is_file()]
                    if size := sum(file.st_size for file in files):
                        changed = max(max(file.st_ctime_ns, file.st_mtime_ns) for file in files)
                        found.add(Export(path, size, changed))
        return found

    def _is_export(self, path: Path) -> bool:
        # Opening and closing the served file would release this process's lock on it.
        database = self._settings.database.resolve()
        if database.is_relative_to(path.resolve()) or path.name == f"{database.name}.tmp":
            return False
        return path.is_dir() or ExportFile(path).suffix in EXPORT_SUFFIXES

    def _import(self, export: Export) -> int:
        path, imported = str(export.path), 0
        with self._turn(f"Importing {path}") as executor:
            if export.path.is_dir() or not executor.value(
                "server/imported_since", path=path, nanoseconds=export.changed_ns
            ):
                options = vars(self._settings.import_options())
                imported, *others = import_unrestricted(self._cursor, path, **options)
                self._database.notice_changes(executor)
                log.info("%s: %d imported, %d duplicates, %d rejected.", path, imported, *others)
        return imported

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
