"""The Python UDFs behind Hubbub's SQL functions. Each module here lists its own in `FUNCTIONS`.

Every connection imports these modules, so they import kernels only once a function is called.
"""

import importlib
import inspect
import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import duckdb
from duckdb.func import FunctionNullHandling, PythonUDFType

from hubbub.db.database import Database


@dataclass(frozen=True)
class Udf:
    """A Python function as SQL sees it. NULLs reach it, and it may return them."""

    name: str
    function: Callable[..., Any]
    parameters: Sequence[str]
    returns: str
    arrow: bool = True
    """Takes and returns Arrow arrays of up to 2,048 rows, rather than one row's values."""
    takes_database: bool = False
    """Gets the `Database` as a first argument, to read tables on a connection of its own."""
    volatile: bool = False
    """Must run each time, where DuckDB would otherwise keep a result for equal arguments."""


def register(connection: duckdb.DuckDBPyConnection, database: Database) -> None:
    modules = (
        importlib.import_module(f"{__name__}.{found.name}")
        for found in pkgutil.iter_modules(__path__)
    )
    udfs: list[Udf] = [udf for module in modules for udf in module.FUNCTIONS]
    udfs.append(Udf("hubbub_database", lambda: database.number, [], "BIGINT", arrow=False))
    for udf in udfs:
        function: Any = partial(udf.function, *[database] * udf.takes_database)
        # DuckDB would read SQL types from the annotations, which are Python's.
        function.__signature__ = inspect.Signature(
            [
                inspect.Parameter(name, inspect.Parameter.POSITIONAL_OR_KEYWORD)
                for name in inspect.signature(function).parameters
            ]
        )
        database.functions.append(function)
        connection.create_function(
            udf.name,
            function,
            [connection.sqltype(name) for name in udf.parameters],
            connection.sqltype(udf.returns),
            type=PythonUDFType.ARROW if udf.arrow else PythonUDFType.NATIVE,
            null_handling=FunctionNullHandling.SPECIAL,
            side_effects=udf.volatile,
        )
