"""One call of a procedure: its connection, transaction, progress and notes."""

import itertools
import logging
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import duckdb

from hubbub.core.database import Database
from hubbub.core.executor import Executor
from hubbub.core.install import check_tables
from hubbub.core.progress import Progress
from hubbub.core.workers import Workers
from hubbub.errors import CancelledError, HubbubError
from hubbub.tweets import source, survey

if TYPE_CHECKING:
    from hubbub.cluster.driver import Cluster

Result = TypeVar("Result")

LOCK_POLL_SECONDS = 0.05

log = logging.getLogger("hubbub")


class Session(Executor):
    """What a procedure works with. Get one from `open_session`."""

    def __init__(
        self,
        connection: duckdb.DuckDBPyConnection,
        database: Database,
        catalog: str,
        progress: Progress,
    ) -> None:
        super().__init__(connection)
        self.database = database
        self.catalog = catalog
        self.progress = progress
        self.notes: dict[str, set[str | None]] = {}
        """Each with the entities that it is about; None stands for all."""
        self.seen: dict[str, Any] | None = None
        """How the caller sees the tweets. Only calls that analyse them pass this."""
        self.source: source.Source | None = None
        self.scheduler: str | None = None
        """The address of the Dask cluster that scans the tweets, if any."""
        self.resources = ExitStack()
        self.survey: survey.Survey | None = None
        self.started_at = datetime.now(UTC).replace(tzinfo=None)
        self.clock = time.perf_counter()
        self._cancelled = threading.Event()

    @cached_property
    def workers(self) -> Workers:
        """As many as DuckDB has threads."""
        return Workers(int(self.value("core/setting", name="threads")), self.check_cancelled)

    @cached_property
    def memory_limit(self) -> int:
        return int(self.value("core/memory_limit"))

    @cached_property
    def run_ids(self) -> Iterator[int]:
        return itertools.count(self.value("runs/next_id"))

    def note(self, message: str, about: str | None = None) -> None:
        """Tell the user why an answer is partial. It is logged, and kept in `hubbub_runs`.

        A note `about` one entity stays out of the runs of the call's others.
        """
        self.notes.setdefault(message, set()).add(about)

    def stage(self, description: str, total: float | None = None) -> None:
        """Name the work that starts now, for the progress bar and the run's timings."""
        self.check_cancelled()
        self.progress.begin(description, total)

    def advance(self, amount: float = 1) -> None:
        self.check_cancelled()
        self.progress.done += amount

    def cancel(self) -> None:
        """Stop the call. Meant for another thread."""
        self._cancelled.set()
        with suppress(duckdb.ConnectionException):  # It may just have ended.
            self.connection.interrupt()

    def check_cancelled(self) -> None:
        if self._cancelled.is_set():
            raise CancelledError

    def require_writable(self) -> None:
        """Refuse before a long computation whose result could not be stored."""
        if self.rows("core/catalog_file")[0][1]:
            raise read_only_error()

    def scan(
        self, description: str, job: Callable[["Session"], Result], total: float | None = None
    ) -> Iterator[Result]:
        """Run a job that reads the tweets: once here, or on a cluster once for each file.

        There it has a session of its own, so it and its result must be picklable.
        """
        if self.scheduler:
            yield from self._cluster.scan(description, job)
        else:
            self.stage(description, total)
            yield job(self)

    @cached_property
    def _cluster(self) -> "Cluster":
        from hubbub.cluster import driver

        return self.resources.enter_context(driver.connect(self, str(self.scheduler)))

    def begin(self) -> None:
        """Read from one snapshot from now on. That is all a call needs if it stores nothing."""
        self.stage("Checking")
        self.connection.begin()
        if self.seen and self.seen["start"]:  # Or else the procedure will refuse the period.
            self._share_source()
            survey.check_caller(self, self.seen)

    def _share_source(self) -> None:
        """Spare each query of this transaction the look-up of the source, which none changes."""
        self.source = source.identify(self)
        key = self.catalog, self.value("core/transaction_id")
        self.database.open_sources[key] = source.select(self, self.source)
        self.resources.callback(self.database.open_sources.pop, key)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Write everything or nothing, after any other call that writes has finished."""
        self.stage("Waiting for another call")
        while not self.database.write_lock.acquire(timeout=LOCK_POLL_SECONDS):
            self.check_cancelled()
        try:
            self.begin()
            if dropped := check_tables(self):
                raise HubbubError(
                    f"Hubbub's {', '.join(dropped)} was dropped. "
                    "Call hubbub.load() or connect again to have it created anew."
                )
            may_change_tweets = self.seen is None
            before = source.identify(self) if may_change_tweets else None
            yield
            self.check_cancelled()
            if may_change_tweets:
                self._commit_tweets(replaced=source.identify(self) != before)
            else:
                self.connection.commit()
        except BaseException:
            self.connection.close()  # Rolls back, whatever state the connection was left in.
            raise
        finally:
            self.database.write_lock.release()

    def _commit_tweets(self, replaced: bool) -> None:
        changes = self.database.source_changes[self.catalog]

        def mark(moment: float) -> None:
            changes.appended_at = moment
            if replaced:
                changes.replaced_at = moment

        moment = self.value("core/transaction_id")
        mark(math.inf)  # Until the commit's own moment is known, every caller may predate it.
        try:
            self.connection.commit()
            moment = self.value("core/transaction_id")
        finally:
            mark(moment)


def read_only_error() -> HubbubError:
    return HubbubError(
        "The database is read-only, and this call has something to store. "
        "Open it without read_only; stored results can be read either way."
    )


@contextmanager
def open_session(
    database: Database, catalog: str, show_progress: bool = False
) -> Iterator[Session]:
    with database.open(catalog) as executor, Progress(show_progress) as progress:
        session = Session(executor.connection, database, catalog, progress)
        try:
            with session.resources:
                yield session
        except (duckdb.Error, OSError) as error:  # Arrow readers report DuckDB's as OSError.
            session.check_cancelled()
            if "read-only mode" in str(error):
                raise read_only_error() from None
            raise
    for note in session.notes:
        log.warning("%s", note)
