"""Analyses take turns, and a statement keeps its turn only while one of its procedures runs."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

LOCK_POLL_SECONDS = 0.05
# A statement that has not reached its procedure by now is busy with something else.
GRACE_SECONDS = 1.0


class Turn:
    """One connection's claim on the lock that all analyses share."""

    def __init__(self, lock: threading.Lock) -> None:
        self._lock = lock
        # Guards the fields below: DuckDB calls procedures on any thread, and the watchdog looks on.
        self._state = threading.Lock()
        self._held_since: float | None = None
        self._users = 0
        self._busy_since = self._busy_seconds = 0.0

    @contextmanager
    def taken(self, check: Callable[[], None], keep: bool = False) -> Iterator[None]:
        """Wait for the turn, calling `check` meanwhile. `keep` saves it for a procedure to come."""
        with self._state:
            self._busy_since = self._busy_since if self._users else time.monotonic()
            self._users += 1
        try:
            while self._held_since is None:
                if self._lock.acquire(timeout=LOCK_POLL_SECONDS):
                    self._held_since = time.monotonic()
                check()
            yield
        finally:
            with self._state:
                self._users -= 1
                self._busy_seconds += 0 if self._users else time.monotonic() - self._busy_since
            if not keep:
                self.give_up()

    def give_up(self, after: float = 0) -> None:
        """Let others go, unless a procedure is running or the turn is younger than `after`."""
        with self._state:
            since = self._held_since
            if since is not None and not self._users and time.monotonic() - since >= after:
                self._held_since = None
                self._lock.release()

    def seconds(self) -> float:
        """All the time that this connection has spent in procedures, or waiting for them."""
        with self._state:
            return self._busy_seconds + (time.monotonic() - self._busy_since if self._users else 0)
