"""A long call's stages: their timings, their progress bar, and stopping between two steps."""

import sys
import threading
import time
from collections import defaultdict
from typing import Self

from hubbub.errors import CancelledError

QUIET_SECONDS = 1.0
REFRESH_SECONDS = 0.1


def someone_is_watching() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class Progress:
    """Follows a call from stage to stage, and times each. A quick call never shows a bar."""

    def __init__(self, visible: bool) -> None:
        self.description = "Starting"
        self.done = 0.0
        self.total: float | None = None
        self._seconds: defaultdict[str, float] = defaultdict(float)
        self._since = time.perf_counter()
        self.cancelled = threading.Event()
        self._finished = threading.Event()
        self._painter = threading.Thread(target=self._paint) if visible else None

    def __enter__(self) -> Self:
        if self._painter:
            self._painter.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._finished.set()
        if self._painter:
            self._painter.join()

    def stage(self, description: str, total: float | None = None) -> None:
        """Name the work that starts now."""
        self.check_cancelled()
        self.timings()
        self.description, self.done, self.total = description, 0, total

    def advance(self, amount: float = 1) -> None:
        self.check_cancelled()
        self.done += amount

    def check_cancelled(self) -> None:
        if self.cancelled.is_set():
            raise CancelledError

    def timings(self) -> dict[str, float]:
        """Seconds spent in each stage so far."""
        now = time.perf_counter()
        self._seconds[self.description] += now - self._since
        self._since = now
        return {stage: round(seconds, 4) for stage, seconds in self._seconds.items()}

    def _paint(self) -> None:
        if self._finished.wait(QUIET_SECONDS):
            return
        from rich import progress
        from rich.console import Console

        bar = progress.Progress(
            progress.SpinnerColumn(),
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
        )
        with bar:
            task = bar.add_task(self.description)
            while not self._finished.wait(REFRESH_SECONDS):
                bar.tasks[0].total = self.total  # `update` cannot set a total back to unknown.
                bar.update(task, description=self.description, completed=self.done, refresh=True)
