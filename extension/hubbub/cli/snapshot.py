"""Working on a copy of a database that another process holds, as `hubbub serve` does."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from duckdb import DuckDBPyConnection

from hubbub.cli.database import open_database
from hubbub.cli.terminal import say
from hubbub.errors import HubbubError, LockedError

PATIENCE_SECONDS = 60
# Longer than a tick of the clock that dates a file, so that any write shows.
_PAUSE_SECONDS = 0.1


@contextmanager
def open_or_copy(name: str) -> Iterator[DuckDBPyConnection]:
    with ExitStack() as stack:
        try:
            connection = stack.enter_context(open_database(name))
        except LockedError:
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="hubbub-"))
            copy = _copy(Path(name).expanduser(), Path(folder))
            say(f"{name} is in use, so this works on a copy and stores nothing.")
            connection = stack.enter_context(open_database(str(copy)))
        yield connection


def _copy(database: Path, folder: Path) -> Path:
    """A file and its logs that did not change while they were copied are what a crash would have
    left, and DuckDB recovers every committed transaction from that.
    """
    real, deadline = database.resolve(), time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        for stale in folder.iterdir():
            stale.unlink()
        try:
            with suppress(FileNotFoundError):  # A checkpoint removed a log.
                before = _versions(real)
                time.sleep(_PAUSE_SECONDS)
                for file in before if _versions(real) == before else ():
                    shutil.copyfile(file, folder / file.name)
                if _versions(real) == before:
                    return folder / real.name
        except OSError as error:
            raise HubbubError(
                f"{database} is in use, and cannot be copied to {folder.parent}: "
                f"{error.strerror}. Stop the process that holds it, or set TMPDIR."
            ) from None
    raise HubbubError(
        f"{database} is in use, and has been written to for {PATIENCE_SECONDS} seconds without a "
        "pause. Try again when its import or analysis is done."
    )


def _versions(database: Path) -> dict[Path, tuple[int, int]]:
    logs = (
        each for each in database.parent.iterdir() if each.name.startswith(f"{database.name}.wal")
    )
    return {file: (file.stat().st_mtime_ns, file.stat().st_size) for file in (database, *logs)}
