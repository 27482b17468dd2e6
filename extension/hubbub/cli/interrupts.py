"""Makes Ctrl-C cancel whatever a connection is running."""

import itertools
import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import TypeVar

from duckdb import DuckDBPyConnection

import hubbub
from hubbub.cli.terminal import say

EXIT_INTERRUPTED = 130
_POLL_SECONDS = 0.1
_POLLS_BEFORE_HINT = 10

Result = TypeVar("Result")


def interruptible(connection: DuckDBPyConnection, work: Callable[[], Result]) -> Result:
    """Run ``work`` on a thread, since Python handles signals only on an idle main thread."""
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(work)

        def is_running() -> bool:
            return bool(wait([running], _POLL_SECONDS).not_done)

        try:
            while is_running():
                pass
        except KeyboardInterrupt:
            _cancel(connection, is_running)
            if running.exception() is None:
                say("The statement had already finished.")
            raise
        return running.result()


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Ignore Ctrl-C while work that can no longer be cancelled is brought to its end."""
    previous = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


def _cancel(connection: DuckDBPyConnection, is_running: Callable[[], bool]) -> None:
    """Cancel until the work stops: a single request could fall between two statements."""
    try:
        for poll in itertools.count():
            hubbub.cancel(connection)
            connection.interrupt()
            if not is_running():
                return
            if poll == _POLLS_BEFORE_HINT:
                say(
                    "Stopping. Press Ctrl-C again to quit at once; the database is safe either way."
                )
    except KeyboardInterrupt:
        os._exit(EXIT_INTERRUPTED)
