"""What a database offers, as its SQL comments describe it."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from duckdb import DuckDBPyConnection

from hubbub.db.executor import Executor

_SIGNATURE = re.compile(r"^CREATE OR REPLACE MACRO (\w+)\s*\((.*?)\)\s*AS\b", re.DOTALL | re.M)


@dataclass(frozen=True)
class Entry:
    name: str
    kind: str
    """procedure, table function, function or table."""
    description: str

    @property
    def signatures(self) -> list[str]:
        return [f"{name}({', '.join(args)})" for name, args in _signatures() if name == self.name]


def entries(connection: DuckDBPyConnection) -> list[Entry]:
    executor = Executor(connection)
    tables = [Entry(name, "table", comment) for name, comment in executor.rows("cli/tables")]
    return [Entry(*row) for row in executor.rows("cli/macros")] + tables


@cache
def _signatures() -> list[tuple[str, list[str]]]:
    """Read from the source, since DuckDB's catalog does not show the defaults of parameters."""
    folders = [files("hubbub_sql") / folder for folder in ("procedures", "macros")]
    paths = [path for folder in folders for path in folder.iterdir() if path.name.endswith(".sql")]
    source = re.sub(r"--.*", "", "\n".join(path.read_text(encoding="utf-8") for path in paths))
    return [
        (name, [" ".join(parameter.split()) for parameter in parameters.split(",")])
        for name, parameters in _SIGNATURE.findall(source)
    ]
