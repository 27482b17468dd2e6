"""Let readers go first when an analysis wants every core."""

import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")

# A third of a reader's share of a contested core: any less would starve the analysis.
NICENESS = 5


def yield_to_readers() -> None:
    """Lower this thread's priority, and that of the threads it starts. It cannot be undone."""
    # Elsewhere niceness belongs to the whole process.
    if sys.platform == "linux":
        os.nice(NICENESS)


def in_background(work: Callable[[], Result]) -> Result:
    with ThreadPoolExecutor(1, initializer=yield_to_readers) as pool:
        return pool.submit(work).result()
