"""Makes Ctrl-C cancel whatever a connection is running."""

import itertools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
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
            raise
        return running.result()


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
