"""Importing for the program that owns a database, whose SQL may have no access to files."""

from typing import Any

import duckdb

from hubbub.importing.options import Counts, Options
from hubbub.importing.pipeline import import_files
from hubbub.results.call import call_on


def import_unrestricted(con: duckdb.DuckDBPyConnection, path: str, **options: Any) -> Counts:
    """`import_tweets`, whatever `enable_external_access` says. No SQL can reach this function."""
    with call_on(con) as call:
        return import_files(call, [path], Options.from_keywords(options), restricted=False)
