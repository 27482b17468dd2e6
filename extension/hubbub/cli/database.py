"""Opens the database named on the command line, without letting a slip of the path mislead."""

from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path

from duckdb import DuckDBPyConnection

import hubbub
from hubbub.db.executor import Executor
from hubbub.errors import HubbubError

IN_MEMORY = ":memory:"
# DuckDB opens such a file as a database in memory, which would lose all that is stored in it.
_DATA_SUFFIXES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx", ".gz", ".zst"}
_MAGIC, _MAGIC_OFFSET = b"DUCK", 8


@contextmanager
def open_database(
    name: str, create: bool = False, read_only: bool = False
) -> Iterator[DuckDBPyConnection]:
    """Connect to ``name``. A new file is not kept if the command fails before it fills it."""
    path = Path(name).expanduser()
    if name == IN_MEMORY:
        with hubbub.connect() as connection:
            yield connection
    elif path.exists():
        _require_database(path)
        with hubbub.connect(path, read_only=read_only) as connection:
            yield connection
    elif create and not read_only:
        yield from _create(path)
    else:
        raise HubbubError(
            f"There is no database {name}.{_suggestion(path)} To start one, run: "
            f"hubbub import {name} FILE, or hubbub sql {name} --create"
        )


def is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(_MAGIC_OFFSET + len(_MAGIC))[_MAGIC_OFFSET:] == _MAGIC


def _require_database(path: Path) -> None:
    if not is_database(path):
        raise HubbubError(
            f"{path} is not a DuckDB database. Name the database first, new or old, as in: "
            "hubbub import my.duckdb FILE"
        )


def _create(path: Path) -> Iterator[DuckDBPyConnection]:
    if path.suffix.lower() in _DATA_SUFFIXES:
        raise HubbubError(f"{path} is named like a data file. End a database's name in .duckdb.")
    with hubbub.connect(path) as connection:
        when_empty = Executor(connection).value("cli/count_objects")
        try:
            yield connection
        except BaseException:
            with connection.cursor() as cursor:
                is_empty = Executor(cursor).value("cli/count_objects") == when_empty
            if is_empty:
                connection.close()
                path.unlink()
            raise


def _suggestion(path: Path) -> str:
    names = [neighbour.name for neighbour in path.parent.glob("*")]
    close = [path.with_name(name) for name in get_close_matches(path.name, names, cutoff=0.55)]
    return next((f" Did you mean {each}?" for each in close if is_database(each)), "")
