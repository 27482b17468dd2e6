"""Keeping Hubbub's own arrays within DuckDB's `memory_limit`."""

import ctypes
import sys
from collections.abc import Sequence

import pyarrow as pa

from hubbub.core.session import Session
from hubbub.entities import Entity
from hubbub.errors import HubbubError
from hubbub.periods import Period

# The peak memory of an analysis for each byte of the tweets that it fetched, as
# benchmarks/speed/scale.py measures it.
MEMORY_PER_BYTE = 8
# After work on fewer tweets, what the allocators keep is too little to matter.
RELEASE_TWEETS = 200_000


class Allowance:
    """Refuses as soon as more tweets have been fetched than can be analysed in `memory_limit`."""

    def __init__(self, session: Session, entities: Sequence[Entity], period: Period) -> None:
        self._limit, self._entities, self._period = session.memory_limit, entities, period
        self._tweets = self._bytes = 0

    def spend(self, tweets: pa.Table | pa.RecordBatch) -> None:
        self._tweets += len(tweets)
        self._bytes += tweets.nbytes
        if self._bytes * MEMORY_PER_BYTE <= self._limit:
            return
        several = len(self._entities) > 1
        about = f"these {len(self._entities)} entities" if several else repr(self._entities[0].name)
        fitting = self._tweets * self._limit // (self._bytes * MEMORY_PER_BYTE)
        raise HubbubError(
            f"The tweets about {about} from {self._period.first_day} to {self._period.last_day} "
            f"do not fit in memory_limit, {self._limit / 2**20:,.0f} MiB, which has room for "
            f"about {fitting:,} at a time. Try {'fewer entities in one call, ' * several}"
            "a shorter period, a finer grain, or SET memory_limit higher."
        )


def release(tweets: int) -> None:
    """Hand back freed memory. Arrow and glibc keep it for each thread, and no other reuses it."""
    if tweets < RELEASE_TWEETS:
        return
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
