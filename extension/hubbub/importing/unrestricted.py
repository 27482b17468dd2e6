"""Importing for the program that owns a database, whose SQL may have no access to files."""

from typing import Any

import duckdb

from hubbub.core.calls import session_on
from hubbub.importing.options import Counts, Options
from hubbub.importing.pipeline import import_files


def import_unrestricted(con: duckdb.DuckDBPyConnection, path: str, **options: Any) -> Counts:
    """`import_tweets`, whatever `enable_external_access` says. No SQL can reach this function."""
    with session_on(con) as session:
        return import_files(session, [path], Options.from_keywords(options), restricted=False)
