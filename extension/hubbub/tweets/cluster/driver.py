"""The caller's side of a cluster: hand out the files, and wait for what comes back."""

import logging
import pickle
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from hubbub.db.executor import Executor, Sql
from hubbub.db.progress import Progress
from hubbub.errors import HubbubError, first_line
from hubbub.tweets import parquet_views, source
from hubbub.tweets.cluster import worker
from hubbub.tweets.scanner import Scanner

if TYPE_CHECKING:
    from distributed import Client, Future

Result = TypeVar("Result")

CONNECT_SECONDS = 5
# Long enough for a worker that died to be started again.
WORKER_SECONDS = 30.0
POLL_SECONDS = 0.25
# Results wait on the workers until their turn, so only a few files are handed out ahead.
FILES_AHEAD = 4
LOCALLY = "or RESET VARIABLE hubbub_scheduler to work on this machine"

log = logging.getLogger("hubbub.cluster")


class Cluster(Scanner):
    """Scans on the workers of a Dask scheduler, which it joins when the first scan begins."""

    is_remote = True

    def __init__(
        self,
        sql: Executor,
        progress: Progress,
        address: str,
        connect: worker.Connect,
        resources: ExitStack,
    ) -> None:
        super().__init__(sql, progress)
        self._address, self._connect, self._resources = address, connect, resources

    @cached_property
    def _archive(self) -> worker.Archive:
        sql = self.sql
        if not sql.setting("enable_external_access"):
            raise HubbubError(
                "enable_external_access is off, which forbids a cluster. "
                "RESET VARIABLE hubbub_scheduler to work on this machine."
            )
        source.select(sql)  # Says why, if there are no tweets to read.
        view = parquet_views.require(sql, self.source)
        listed = (path for (path,) in sql.rows(Sql(view.listing)))
        paths = [path if "://" in path else str(Path(path).absolute()) for path in listed]
        columns = source.column_types(sql, f"({view.reader(paths)})")
        if "file_index" in map(str.lower, columns):
            raise parquet_views.NotFilesError("has a column file_index, which hides DuckDB's own")
        defined = sql.table(Sql("SELECT * EXCLUDE (topic) FROM hubbub_internal.entities"))
        return worker.Archive(self._connect, view, paths, columns, sql.setting("TimeZone"), defined)

    @cached_property
    def _client(self) -> "Client":
        try:
            from distributed import Client
        except ImportError:
            raise HubbubError(
                f"A cluster needs pip install '.[cluster]' in Hubbub's folder, {LOCALLY}."
            ) from None
        try:
            client = Client(self._address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise HubbubError(
                f"No Dask scheduler answers at {self._address!r} ({first_line(error)}). "
                f"Start one and give its address, as in 'tcp://127.0.0.1:8786', {LOCALLY}."
            ) from None
        return self._resources.enter_context(client)

    def scan(
        self, description: str, job: Callable[[Scanner], Result], total: float | None = None
    ) -> Iterator[Result]:
        """The job's result for each file, in order. Dask repeats what a lost worker had done."""
        self._archive, self._client  # noqa: B018 (each says why, if it cannot be had)
        from distributed.client import ClosedClientError

        try:
            yield from self._scan(description, job)
        except (CancelledError, ClosedClientError, OSError) as error:
            raise HubbubError(
                f"The scheduler was lost ({first_line(error)}). Call again."
            ) from None

    def _scan(self, description: str, job: Callable[[Scanner], Result]) -> Iterator[Result]:
        paths = self._archive.paths
        self.progress.stage(description, len(paths))
        # As a task of its own, it travels once to each worker, and can be had again if lost.
        order = self._client.submit(bytes, pickle.dumps((self._archive, job)), pure=False)
        pending: deque[Future] = deque()
        ahead, returned = FILES_AHEAD * max(1, sum(self._client.nthreads().values())), 0
        for done, path in enumerate(paths):
            pending.extend(
                self._client.submit(worker.run, worker.VERSIONS, order, index, pure=False)
                for index in range(done + len(pending), min(done + ahead, len(paths)))
            )
            error, result = self._await(pending.popleft(), path)
            if error:
                raise HubbubError(f"A worker could not scan {path}. {error}")
            returned += len(result)
            self.progress.advance()
            yield pickle.loads(result)
        log.debug(
            "%s: %d bytes came back", description, returned, extra={"returned_bytes": returned}
        )

    def _await(self, future: "Future", path: str) -> tuple[str | None, bytes]:
        from distributed import KilledWorker

        staffed_at = time.monotonic()
        while time.monotonic() - staffed_at < WORKER_SECONDS:
            self.progress.check_cancelled()
            try:
                error, result = future.result(timeout=POLL_SECONDS)
            except TimeoutError:
                if self._client.status == "running" and self._client.nthreads():
                    staffed_at = time.monotonic()
            except KilledWorker:
                return "Each one that tried died. Give them more memory, or split the file.", b""
            except ImportError as missing:
                return f"{missing}. Install {worker.VERSIONS} on it and on the scheduler.", b""
            else:
                return error, result
        raise HubbubError(f"The scheduler has no workers. Start some, {LOCALLY}.")
