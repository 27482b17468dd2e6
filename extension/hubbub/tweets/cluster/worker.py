"""What a worker does: run the driver's job in a database of its own, whose tweets are one file."""

import pickle
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import duckdb
import pyarrow as pa

from hubbub.db.executor import Executor, literal, template
from hubbub.db.progress import Progress
from hubbub.errors import first_line
from hubbub.tweets import source
from hubbub.tweets.parquet_views import FileView
from hubbub.tweets.scanner import Scanner
from hubbub.version import __version__

Connect = Callable[..., duckdb.DuckDBPyConnection]

VERSIONS = f"Hubbub {__version__} on DuckDB {duckdb.__version__}"

_own = threading.local()


@dataclass(frozen=True)
class Archive:
    """The source, as the driver sees it."""

    connect: Connect
    """Opens an empty database with Hubbub loaded."""
    view: FileView
    paths: list[str]
    columns: dict[str, str]
    """The types that the files' columns have when all are read together."""
    timezone: str
    entities: pa.Table
    """Their definitions, since the source's SQL evaluates their filters."""


def run(versions: str, order: bytes, index: int) -> tuple[str | None, bytes]:
    """The error, or else the pickled result, of a pickled `(Archive, job)` on one of the files.

    Keep this signature and the first check as they are: other versions rely on them.
    """
    if versions != VERSIONS:
        return f"It has {VERSIONS}, and this machine {versions}. Install the same on both.", b""
    archive, job = _unpack(order)
    if not hasattr(_own, "connection"):
        _own.connection = archive.connect(threads=1)  # Dask's threads are the parallelism.
    try:
        sql = Executor(_own.connection)
        _adopt(sql, archive, index)
        return None, pickle.dumps(job(Scanner(sql, Progress(False))), pickle.HIGHEST_PROTOCOL)
    except (duckdb.Error, OSError) as error:
        return first_line(error), b""


@lru_cache(maxsize=1)
def _unpack(order: bytes) -> tuple[Archive, Callable[[Scanner], Any]]:
    archive, job = pickle.loads(order)
    return archive, job


def _adopt(sql: Executor, archive: Archive, index: int) -> None:
    view, paths = archive.view, [archive.paths[index]]
    # Alone, a file can lack a column or give it another type. Then it is read as one of them all.
    if list(source.column_types(sql, f"({view.reader(paths)})").items()) == list(
        archive.columns.items()
    ):
        query = view.query(paths, 0)
    else:
        query = view.query(archive.paths, index)
    sql.execute(
        template("cluster/adopt", query=query, timezone=literal(archive.timezone)),
        defined=archive.entities,
    )
