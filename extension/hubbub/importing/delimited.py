"""Tables as rows of text: find the separator and the header, and read untidy rows."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from hubbub.errors import HubbubError
from hubbub.importing.limits import MAX_COLUMNS, MAX_ROW_CHARACTERS
from hubbub.importing.mapping import DATE, LONG_ID, fields_named
from hubbub.importing.options import Options

SEPARATORS = ",\t;|"
HEADER_SEARCH_ROWS = 50


class Row(NamedTuple):
    """A record's cells; or, if they cannot be told apart, its text and what is wrong with it."""

    cells: Sequence[str]
    raw: str | None = None
    fault: str | None = None


@dataclass(frozen=True)
class Header:
    """A table's column names, and the number of rows above its first record."""

    names: list[str]
    skip: int
    fields: int  # how many of a tweet's fields it names
    is_written: bool = True


def find_header(rows: Sequence[Sequence[str]], options: Options) -> Header:
    """The row that names most fields, below any titles. Without one, columns are numbered."""
    best = Header([], 0, 0)
    for number, row in enumerate(rows[:HEADER_SEARCH_ROWS]):
        if sum(map(bool, row)) > 2 and _holds_data(row) and best.fields > 1:
            break
        fields = fields_named(row, options)
        if not _holds_data(row) and (len(fields), len(row)) > (best.fields, len(best.names)):
            best = Header(_unique(row), number + 1, len(fields))
    filled = [row for row in rows if any(row)]
    if best.fields < 2 and filled and _holds_data(filled[0]) and len(filled[0]) > 1:
        return Header(_unique([""] * len(filled[0])), 0, 0, is_written=False)
    return best


def find_separator(lines: Sequence[str], options: Options) -> tuple[str, Header]:
    """The separator under which these first lines have the best header and the steadiest width."""

    def attempt(separator: str) -> tuple[tuple[int, bool, int], str, Header]:
        rows = [
            _split_line(line, separator, MAX_COLUMNS + 1) for line in lines[:HEADER_SEARCH_ROWS]
        ]
        header = find_header(rows, options)
        steady = sum(len(row) == len(header.names) for row in rows) * (len(header.names) > 1)
        return (header.fields, not header.is_written, steady), separator, header

    _, separator, header = max(map(attempt, SEPARATORS), key=lambda result: result[0])
    return separator, header


def bounded_lines(name: str, readline: Callable[[int], str]) -> Iterator[str]:
    """A lone carriage return ends a line only in a file whose first line ends so. Elsewhere it is
    part of a text, which pandas and other writers leave unquoted."""
    line, ends_lines = "", None
    while piece := readline(MAX_ROW_CHARACTERS + 1):
        line += piece
        if ends_lines is None:
            ends_lines = line.endswith("\r")
        if len(line) > MAX_ROW_CHARACTERS:
            raise HubbubError(
                f"{name} is not a table of tweets: "
                f"it has a line of more than {MAX_ROW_CHARACTERS:,} characters."
            )
        if ends_lines or not line.endswith("\r"):
            yield line
            line = ""
    if line:
        yield line


def read_rows(
    lines: Iterator[str], separator: str, width: int, later: Iterator[str] | None = None
) -> Iterator[Row]:
    """The rows that start in these lines, the last of which may run on into `later` ones. A stray
    quote costs at most its own line, never those after it."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    returned: deque[str] = deque()
    taken: list[str] = []

    def next_line() -> str:
        if returned:
            return returned.popleft()
        return next(lines, "") or (next(later, "") if taken and later else "")

    def feed() -> Iterator[str]:
        while line := next_line():
            taken.append(line)
            yield line

    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, skipinitialspace=True, strict=True
            ):
                if len(cells) > width and any(cells[width:]):
                    break
                yield Row(cells)
                taken.clear()
            else:
                return
        except csv.Error:
            pass
        line, *rest = taken
        taken.clear()
        returned.extendleft(reversed(rest))
        yield _mend(line, separator, width)


def _mend(line: str, separator: str, width: int) -> Row:
    """Read a line whose quotes are not doubled, or are not meant as quoting at all."""
    line = line.rstrip("\r\n")
    cells = _split_line(line, separator, width + 1)
    if len(cells) == width:
        return Row(cells)
    if width == 1:
        return Row([line])
    return Row((), line, f"the row does not split into the table's {width} columns")


def _split_line(line: str, separator: str, most: int) -> list[str]:
    """Split one line, where a quoted cell ends at the first quote before a separator."""
    end = re.escape(separator)
    cell = rf' *"((?:[^"\\]++|\\.|""|"(?! *{end}))*+)" *{end}|([^{end}]*){end}'
    matches = islice(re.finditer(cell, line.rstrip("\r\n") + separator), most)
    return [
        match[2].strip() if match[1] is None else re.sub(r'["\\]"', '"', match[1])
        for match in matches
    ]


def _holds_data(row: Sequence[str]) -> bool:
    return any(LONG_ID.fullmatch(cell) or DATE.match(cell) for cell in row)


def _unique(row: Sequence[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(row, start=1):
        name = cell.strip().strip("\ufeff") or f"column{number}"
        names[f"{name}_{number}" if name in names else name] = None
    return list(names)
