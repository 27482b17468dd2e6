"""Holding Python's own reading of files to the database's settings."""

import os
from collections.abc import Sequence

import duckdb

from hubbub.db.executor import Executor, Sql
from hubbub.errors import HubbubError


def check_access(executor: Executor, paths: Sequence[str]) -> None:
    """DuckDB itself says whether its settings let these be read, though Python may read them."""
    local = [path for path in paths if "://" not in path]
    try:
        for path in local:
            inside = f"{path}/*" if os.path.isdir(path) else path  # noqa: PTH112 (never raises)
            spelled = inside.encode(errors="replace").decode()
            executor.execute(Sql("SELECT 1 FROM glob($path) LIMIT 1"), path=spelled)
    except duckdb.PermissionException:
        raise HubbubError(
            f"'{path}' cannot be read: this database's settings (enable_external_access) "
            "do not allow access to files."
        ) from None
