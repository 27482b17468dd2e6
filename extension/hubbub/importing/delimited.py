"""Tables as rows of text: find the separator and the header, and read untidy rows."""

import csv
import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import IO, NamedTuple

from hubbub.errors import HubbubError
from hubbub.importing.columns import COUNT, DATE, LONG_ID, USUAL, is_prose, plain
from hubbub.importing.limits import MAX_ROW_CHARACTERS
from hubbub.importing.options import Options

HEADER_SEARCH_ROWS = 50


class Broken(NamedTuple):
    """A stretch of a file that is no record, and what is wrong with it."""

    raw: str
    fault: str


Row = Sequence[str] | Broken


class Header(NamedTuple):
    names: list[str]
    skip: int = 0  # the rows above the first record
    fields: int = 0  # how many of a tweet's fields it names
    is_written: bool = True


def find_header(rows: Sequence[Sequence[str]], options: Options) -> Header:
    """The row that names most fields, below any titles. Without one, columns are numbered."""
    usual = USUAL | {field: [plain(column)] for field, column in options.columns.items()}
    best, filled = Header([]), 0
    for number, row in enumerate(rows, start=1):
        if _holds_data(row):
            if sum(map(bool, row)) > 2 and best.fields > 1:
                break
            continue
        names = {plain(cell) for cell in row if cell and len(cell) < 100}
        fields = sum(not names.isdisjoint(each) for each in usual.values())
        may_be_record = filled and any(is_prose(cell) or COUNT.fullmatch(cell) for cell in row)
        if (fields, len(names)) > (best.fields, filled) and (fields > 1 or not may_be_record):
            best, filled = Header(_unique(row), number, fields), len(names)
    first = next(filter(any, rows), [])
    is_data = _holds_data(first) and len(first) > 1 and sum(map(bool, first)) >= filled
    is_text = any(map(is_prose, first)) and not best.fields and not any(map(_holds_data, rows))
    if best.fields < 2 and (is_data or (is_text and best.skip <= 1)):
        return Header(_unique([""] * len(first)), is_written=False)
    return best


def find_separator(head: str, options: Options) -> tuple[str, Header, int]:
    """The separator under which the first rows have the best header and the steadiest width; that
    header; and the number of lines above the first record."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    attempts = []
    for separator in ",\t;|":
        lines = head.replace("\r", "").split("\n")
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        ends = [(row, reader.line_num) for row in islice(reader, HEADER_SEARCH_ROWS)]
        header = find_header([row for row, _ in ends], options)
        width = len(header.names)
        # Any text is a steady table of one column.
        steady = sum(len(row) == width for row, _ in ends) / len(ends) / (1 if width > 1 else 3)
        above = ends[header.skip - 1][1] if header.skip else 0
        attempts.append(((header.fields, steady, width), (separator, header, above)))
    return max(attempts, key=lambda attempt: attempt[0])[1]


def read_rows(name: str, stream: IO[str], separator: str, width: int) -> Iterator[Row]:
    """A stray quote costs at most its own line, never those after it."""
    returned: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := returned.popleft() if returned else stream.readline(MAX_ROW_CHARACTERS + 1):
            if len(line) > MAX_ROW_CHARACTERS:
                raise HubbubError(
                    f"{name} is not a table of tweets: "
                    f"it has a line of more than {MAX_ROW_CHARACTERS:,} characters."
                )
            taken.append(line)
            yield line

    while True:
        try:
            for row in csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True):
                if any(row[width:]):
                    break
                if row:
                    yield row
                taken.clear()
            else:
                return
        except csv.Error:
            pass
        returned.extendleft(reversed(taken[1:]))
        yield _mend(taken[0].rstrip("\r\n"), separator, width)
        taken.clear()


def _mend(line: str, separator: str, width: int) -> Row:
    """Read a line whose quotes are not doubled, or are not meant as quoting at all: a quoted cell
    ends at the first quote before a separator."""
    end = re.escape(separator)
    cell = rf' *"((?:[^"\\]++|\\.|""|"(?! *{end}))*+)" *{end}|([^{end}]*){end}'
    cells = [
        match[2].strip() if match[1] is None else re.sub(r'["\\]"', '"', match[1])
        for match in islice(re.finditer(cell, line + separator), width + 1)
    ]
    if len(cells) == width or width == 1:
        return cells if len(cells) == width else [line]
    return Broken(line, f"the row does not split into the table's {width} columns")


def _holds_data(row: Sequence[str]) -> bool:
    return any(LONG_ID.fullmatch(cell) or DATE.match(cell) for cell in row)


def _unique(row: Sequence[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(row, start=1):
        name = cell.strip().strip("\ufeff") or f"column{number}"
        names[f"{name}_{number}" if name in names else name] = None
    return list(names)
