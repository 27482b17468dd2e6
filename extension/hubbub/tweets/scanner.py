"""Reading the source on this machine, within its threads and memory."""

import ctypes
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import TypeVar

import pyarrow as pa

from hubbub.db.executor import Executor, Sql
from hubbub.db.progress import Progress
from hubbub.tweets import source
from hubbub.tweets.entities import Entity, column_for
from hubbub.tweets.periods import Period
from hubbub.tweets.workers import Workers

Result = TypeVar("Result")

# A scan does little for each tweet, and as much for each batch as for thousands.
SCAN_TWEETS = 65_536
# After work on fewer tweets, what the allocators keep is too little to matter.
RELEASE_TWEETS = 200_000


class Scanner:
    is_remote = False
    """Whether a job runs on other machines."""

    def __init__(self, sql: Executor, progress: Progress) -> None:
        self.sql = sql
        self.progress = progress

    @cached_property
    def source(self) -> source.Source | None:
        return source.identify(self.sql)

    @cached_property
    def workers(self) -> Workers:
        """As many as DuckDB has threads."""
        return Workers(int(self.sql.setting("threads")), self.progress.check_cancelled)

    @cached_property
    def memory_limit(self) -> int:
        query = Sql("SELECT parse_formatted_bytes(current_setting('memory_limit'))")
        return int(self.sql.value(query))

    def scan(
        self, description: str, job: Callable[["Scanner"], Result], total: float | None = None
    ) -> Iterator[Result]:
        """Run a job that reads the tweets: once here, or on a cluster once for each file.

        There it has a scanner of its own, so it and its result must be picklable.
        """
        self.progress.stage(description, total)
        yield job(self)

    def batches(
        self, columns: Iterable[str], period: Period, entities: Iterable[Entity] = ()
    ) -> Iterator[pa.RecordBatch]:
        """For a job: these columns of the period's tweets, and those that `rows_of` needs."""
        filters = {column_for("filter", each.condition) for each in entities if each.condition}
        listed = ", ".join([*columns, *sorted(filters)])
        query = Sql(f"SELECT {listed} FROM hubbub_internal.tweets_between($start, $end)")
        return self.sql.batches(query, SCAN_TWEETS, **period.bounds)


def release_memory(tweets: int) -> None:
    """Hand back freed memory. Arrow and glibc keep it for each thread, and no other reuses it."""
    if tweets < RELEASE_TWEETS:
        return
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
