"""Which files of the watched folder are due to be imported."""

import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from hubbub.importing.files import ExportFile, files_in

# A file is imported once two looks this far apart find it unchanged.
SETTLE_SECONDS = 2.0
# One that never rests is imported this often. It is read whole each time, so a large one waits
# until it has rested for several times as long as its last import took.
GROW_SECONDS = 10.0
REST_FACTOR = 5
# The wait after a failure doubles, from the first to the second.
RETRY_SECONDS = (5.0, 900.0)


class Version(NamedTuple):
    size: int
    changed_ns: int


@dataclass
class Export:
    """A watched file, and what has been done about it."""

    file: ExportFile
    version: Version
    is_settled: bool = False
    tried: Version | None = None
    failure: str | None = None  # as last reported
    retry_seconds: float = 0.0
    due_at: float = field(default_factory=lambda: time.monotonic() + GROW_SECONDS)

    def done(self, seconds: float, has_failed: bool) -> None:
        first, most = RETRY_SECONDS
        doubled = 2 * self.retry_seconds if self.tried == self.version else 0
        self.retry_seconds = min(max(doubled, first), most) if has_failed else 0
        wait = max(self.retry_seconds or GROW_SECONDS, REST_FACTOR * seconds)
        self.tried, self.due_at = self.version, time.monotonic() + wait


class WatchedFolder:
    def __init__(self, folder: Path | None, database: Path) -> None:
        self._folders = [folder.absolute()] if folder else []
        self._database = database.resolve()
        self._exports: dict[Path, Export] = {}

    def due(self) -> list[Export]:
        """Look at the folder again."""
        known, self._exports, busy = self._exports, {}, set()
        for file, version in self._look():
            export = self._exports[file.path] = known.get(file.path) or Export(file, version)
            if file.path not in known or export.version != version:
                if export.version == export.tried and export.is_settled:
                    export.due_at = time.monotonic() + GROW_SECONDS  # It has begun to change again.
                # A subfolder may be an archive, whose files complete each other.
                busy.add(file.path if file.path.parent in self._folders else file.path.parent)
            export.version = version
        due, now = [], time.monotonic()
        for path, export in self._exports.items():
            export.is_settled = busy.isdisjoint((path, path.parent))
            is_new = export.version != export.tried
            if (is_new and export.is_settled) or (
                (is_new or export.retry_seconds) and now >= export.due_at
            ):
                due.append(export)
        return due

    def _look(self) -> list[tuple[ExportFile, Version]]:
        found = []
        with suppress(OSError):
            for file in files_in(self._folders):
                # Opening and closing the served file would release this process's lock on it.
                with suppress(OSError):  # A file may have gone since it was listed.
                    stat = file.path.stat()
                    if stat.st_size and not file.skipped and not file.path.samefile(self._database):
                        changed = max(stat.st_ctime_ns, stat.st_mtime_ns)
                        found.append((file, Version(stat.st_size, changed)))
        return found
