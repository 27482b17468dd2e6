"""Streams a query's rows to standard output as a table, CSV or JSON.

DuckDB turns the values into text, so that every type prints as it does in SQL.
"""

import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

import duckdb
from duckdb import DuckDBPyRelation

from hubbub.cli import table
from hubbub.cli.terminal import one_line, printable
from hubbub.db.executor import literal

_BATCH_ROWS = 10_000
_SCREEN_ROWS = 1_000
_FLOATS = {"float", "double"}
_INTEGERS = {"tinyint", "smallint", "integer", "bigint", "hugeint"}
_NUMBERS = _FLOATS | _INTEGERS | {f"u{name}" for name in _INTEGERS} | {"decimal", "bignum"}

_TABLE_FLOAT = """CASE WHEN {0} = 0 OR abs({0}) BETWEEN 0.001 AND 1e15
    THEN printf('%.3f', {0}) ELSE printf('%.3g', {0}) END"""
# A spreadsheet runs a cell that starts like a formula (CWE-1236), unless an apostrophe comes first.
_CSV_DEFUSED = r"""CASE WHEN regexp_matches({0}, '^([\t\r\n]|\s*[-=+@＝＋－＠])')
    AND NOT regexp_full_match({0}, '-[0-9]+(\.[0-9]+)?') THEN '''' || {0} ELSE {0} END"""
# Semicolons and tabs are quoted too, as spreadsheets in some countries split on them.
_CSV_QUOTED = r"""CASE WHEN regexp_matches({0}, '^$|[",;\t\r\n]')
    THEN '"' || replace({0}, '"', '""') || '"' ELSE {0} END"""
_JSON_STRING_OR_NON_FINITE = re.compile(r'("[^"\\]*(?:\\.[^"\\]*)*")|NaN|-?Infinity')


def write_table(rows: DuckDBPyRelation, width: int | None = None) -> None:
    """Fit the table to ``width`` or to the terminal; into a pipe or file, print all of it."""
    if rows.columns == ["explain_key", "explain_value"]:
        _write_lines(printable(plan) for _, plan in rows.fetchall())
        return
    as_text = _project(rows, _table_cell)
    batches = ([list(map(one_line, cells)) for cells in batch] for batch in _batches(as_text))
    first: list[list[str]] = next(batches, [[] for _ in rows.columns])
    if width is None and sys.stdout.isatty():
        width = shutil.get_terminal_size().columns
    limit = _SCREEN_ROWS if width else None
    columns = [
        table.Column.of(one_line(name), kind.id in _NUMBERS, cells[:limit])
        for name, kind, cells in zip(rows.columns, rows.types, first, strict=True)
    ]
    if width is None:
        _write_lines(table.header(columns))
        for batch in chain([first], batches):
            _write_lines(table.body(columns, batch))
        return
    _write_lines(table.fitted(columns, width))
    count = sum(len(batch[0]) for batch in chain([first], batches))
    if count > _SCREEN_ROWS:
        _write_lines([f"The first {_SCREEN_ROWS:,} of {count:,} rows. A pipe or file gets all."])
    elif count == 0:
        _write_lines(["No rows."])


def write_csv(rows: DuckDBPyRelation) -> None:
    with duckdb.connect() as scratch:
        (header,) = _csv_lines(scratch.sql(f"SELECT {', '.join(map(literal, rows.columns))}"))
    # The header waits for the first rows, so that a failed call leaves nothing behind.
    batches = _csv_lines(rows)
    for lines in chain([header, next(batches, [])], batches):
        _write_lines(lines)


def write_json(rows: DuckDBPyRelation) -> None:
    """An array with one object on each line. JSON has no NaN or infinity, so those become null."""
    separator = "[\n"
    for (objects,) in _batches(rows.set_alias("hubbub_row").project("to_json(hubbub_row)")):
        text = ",\n".join(objects)
        if "NaN" in text or "Infinity" in text:
            text = _JSON_STRING_OR_NON_FINITE.sub(lambda match: match[1] or "null", text)
        _write(separator + text)
        separator = ",\n"
    _write("[]\n" if separator == "[\n" else "\n]\n")


def _table_cell(column: str, kind: str) -> str:
    text = _TABLE_FLOAT.format(column) if kind in _FLOATS else f"{column}::VARCHAR"
    return f"coalesce({text}, 'NULL')"


def _csv_lines(rows: DuckDBPyRelation) -> Iterator[list[str]]:
    def defused(column: str, kind: str) -> str:
        text = f"{column}::VARCHAR"
        return text if kind in _NUMBERS else _CSV_DEFUSED.format(text)

    cells = _project(_project(rows, defused), lambda column, _: _CSV_QUOTED.format(column))
    # A lone NULL is quoted, since readers skip an empty line.
    null = "'\"\"'" if len(rows.columns) == 1 else "''"
    fields = ", ".join(f"coalesce({name}, {null})" for name in cells.columns)
    return (lines for (lines,) in _batches(cells.project(f"concat_ws(',', {fields})")))


def _project(rows: DuckDBPyRelation, expression: Callable[[str, str], str]) -> DuckDBPyRelation:
    """Apply ``expression(column, type)`` to each column, by position as names can repeat."""
    kinds = enumerate((kind.id for kind in rows.types), start=1)
    return rows.project(", ".join(f"{expression(f'#{n}', kind)} AS c{n}" for n, kind in kinds))


def _batches(rows: DuckDBPyRelation) -> Iterator[list[list[str]]]:
    with rows.to_arrow_reader(_BATCH_ROWS) as reader:
        for batch in reader:
            yield [column.to_pylist() for column in batch.columns]


def _write_lines(lines: Iterable[str]) -> None:
    _write("".join(line + "\n" for line in lines))


def _write(text: str) -> None:
    sys.stdout.write(printable(text) if sys.stdout.isatty() else text)
