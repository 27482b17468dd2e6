"""Runs a script of SQL statements and prints their rows."""

import re
from functools import partial

import duckdb
from duckdb import DuckDBPyConnection, Statement, StatementType

from hubbub.cli import output
from hubbub.cli.interrupts import interruptible

WRITERS = {"table": output.write_table, "csv": output.write_csv, "json": output.write_json}
_STATUS_COLUMNS = (["Count"], ["Success"])


def run_script(connection: DuckDBPyConnection, script: str, output_format: str) -> None:
    """Stop at the first error. CSV and JSON print the last query alone, to stay one document."""
    statements = connection.extract_statements(script)
    queries = [position for position, each in enumerate(statements) if _is_query(each)]
    first_shown = queries[-1] if queries and output_format != "table" else 0
    has_printed = False
    for position, statement in enumerate(statements):
        if position < first_shown:
            interruptible(connection, partial(_run_silently, connection, statement))
        else:
            work = partial(_run, connection, statement, output_format, has_printed)
            has_printed |= interruptible(connection, work)


def starts_a_database(script: str) -> bool:
    """Whether the script brings its own data, so that a new database is what the user means."""
    return re.search(r"\b(create\s|import_\w+\s*\(|import\s+database)", script, re.I) is not None


def is_complete(sql: str) -> bool:
    """Whether the last thing in ``sql``, strings and comments aside, is a semicolon."""
    return _at_last_token(sql)[1][:1] in ("", ";")


def _at_last_token(sql: str) -> tuple[str, str]:
    """The text before its last token that is no comment, and the text from there on."""
    encoded = sql.encode()
    starts = [start for start, kind in duckdb.tokenize(sql) if kind != duckdb.token_type.comment]
    cut = starts[-1] if starts else len(encoded)
    return encoded[:cut].decode(), encoded[cut:].decode()


def _is_query(statement: Statement) -> bool:
    if statement.type == StatementType.CALL:  # CHECKPOINT has this type too.
        return "call" in statement.query.lower()
    return statement.type == StatementType.SELECT


def _run_silently(connection: DuckDBPyConnection, statement: Statement) -> None:
    connection.execute(statement).complete()


def _run(
    connection: DuckDBPyConnection, statement: Statement, output_format: str, has_printed: bool
) -> bool:
    # A relation pastes its SQL into a subquery, where a semicolon before a comment would stay.
    body, rest = _at_last_token(statement.query)
    rows = connection.sql(body if rest.startswith(";") else statement.query)
    if rows is None or (rows.columns in _STATUS_COLUMNS and not _is_query(statement)):
        return False
    if has_printed:
        print()
    WRITERS[output_format](rows)
    return True
