"""The caller's side of a cluster: hand out the files, and wait for what comes back."""

import logging
import pickle
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from hubbub.cluster import worker
from hubbub.core.executor import Sql
from hubbub.core.session import Session
from hubbub.errors import HubbubError, first_line
from hubbub.tweets import parquet_views, source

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


class Cluster:
    def __init__(self, session: Session, client: "Client", archive: worker.Archive) -> None:
        self._session, self._client, self._archive = session, client, archive

    def scan(self, description: str, job: Callable[[Session], Result]) -> Iterator[Result]:
        """The job's result for each file, in order. Dask repeats what a lost worker had done."""
        from distributed.client import ClosedClientError

        try:
            yield from self._scan(description, job)
        except (CancelledError, ClosedClientError, OSError) as error:
            raise HubbubError(
                f"The scheduler was lost ({first_line(error)}). Call again."
            ) from None

    def _scan(self, description: str, job: Callable[[Session], Result]) -> Iterator[Result]:
        session, paths = self._session, self._archive.paths
        session.stage(description, len(paths))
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
            session.advance()
            yield pickle.loads(result)
        log.debug(
            "%s: %d bytes came back", description, returned, extra={"returned_bytes": returned}
        )

    def _await(self, future: "Future", path: str) -> tuple[str | None, bytes]:
        from distributed import KilledWorker

        staffed_at = time.monotonic()
        while time.monotonic() - staffed_at < WORKER_SECONDS:
            self._session.check_cancelled()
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


@contextmanager
def connect(session: Session, address: str) -> Iterator[Cluster]:
    if not session.value("core/setting", name="enable_external_access"):
        raise HubbubError(
            "enable_external_access is off, which forbids a cluster. "
            "RESET VARIABLE hubbub_scheduler to work on this machine."
        )
    archive = _archive(session)
    try:
        from distributed import Client
    except ImportError:
        raise HubbubError(
            f"A cluster needs pip install '.[cluster]' in Hubbub's folder, {LOCALLY}."
        ) from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise HubbubError(
            f"No Dask scheduler answers at {address!r} ({first_line(error)}). "
            f"Start one and give its address, as in 'tcp://127.0.0.1:8786', {LOCALLY}."
        ) from None
    with client:
        yield Cluster(session, client, archive)


def _archive(session: Session) -> worker.Archive:
    source.select(session)  # Says why, if there are no tweets to read.
    view = parquet_views.require(session, source.identify(session))
    listed = (path for (path,) in session.rows(Sql(view.listing)))
    paths = [path if "://" in path else str(Path(path).absolute()) for path in listed]
    columns = source.column_types(session, f"({view.reader(paths)})")
    if "file_index" in map(str.lower, columns):
        raise parquet_views.NotFilesError("has a column file_index, which hides DuckDB's own")
    return worker.Archive(view, paths, columns, session.value("core/setting", name="TimeZone"))
