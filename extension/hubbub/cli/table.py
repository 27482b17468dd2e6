"""Lays rows out as a text table, with Chinese and emoji aligned.

Rich's own tables hold every row in memory and take about a millisecond for each, so only its
measure of a string's width is used here.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from rich.cells import cell_len, chop_cells

_GAP = "  "
_NARROWEST_WRAP = 24
_WIDEST = 300  # Or one enormous cell would pad every other row to its size.
# What a result table repeats in every row. On a narrow screen, it is said once above the table.
_RUN_COLUMNS = (
    "entity",
    "period",
    "grain",
    "period_start",
    "period_end",
    "run_id",
    "starts_at",
    "ends_at",
)
# Left out first when the screen is still too narrow, in this order. Then the rightmost go.
_DETAIL_COLUMNS = (
    *("run_id", "period_end", "period_start", "grain", "probability", "burstiness", "uniqueness"),
    *("diversity", "coverage", "novelty", "score", "peak_at", "tweet_id", "keywords_en", "focus"),
    *("neutral", "positive", "negative"),
)
# A line may break after a space, or beside a Chinese character that no punctuation mark follows.
_UNBREAKABLE = re.compile(r"(?:[\u3400-\u9fff]|[^ \u3400-\u9fff]+)[，。！？、：；）】”]* *| +")


@dataclass
class Column:
    name: str
    is_number: bool
    cells: list[str]
    width: int

    @classmethod
    def of(cls, name: str, is_number: bool, cells: list[str]) -> "Column":
        return cls(name, is_number, cells, min(max(map(_width, [name, *cells])), _WIDEST))

    @property
    def least_width(self) -> int:
        if self.is_number:
            return self.width
        return min(self.width, max(_NARROWEST_WRAP, _width(self.name)))

    def pad(self, cell: str) -> str:
        padding = " " * (self.width - _width(cell))
        return padding + cell if self.is_number else cell + padding


def header(columns: Sequence[Column]) -> Iterator[str]:
    yield _line(columns, [column.name for column in columns])
    yield _line(columns, ["─" * column.width for column in columns])


def body(columns: Sequence[Column], cells: Sequence[Sequence[str]]) -> Iterator[str]:
    """One line for each row, however long. ``cells`` holds one list for each column."""
    return (_line(columns, row) for row in zip(*cells, strict=True))


def fitted(columns: list[Column], screen_width: int) -> Iterator[str]:
    """The whole table within ``screen_width``: long text wraps, and columns left out are named."""
    if not _fits(columns, screen_width):
        constant = [c for c in columns if c.name in _RUN_COLUMNS and len(set(c.cells)) == 1]
        if 0 < len(constant) < len(columns):
            caption = ", ".join(f"{column.name}: {column.cells[0]}" for column in constant)
            yield from wrap(caption, screen_width)
            columns = [column for column in columns if column not in constant]

    shown = _choose(columns, screen_width)
    _shrink(shown, screen_width)
    yield from header(shown)
    for row in zip(*(column.cells for column in shown), strict=True):
        wrapped = [wrap(cell, column.width) for column, cell in zip(shown, row, strict=True)]
        yield from (_line(shown, cells) for cells in zip_longest(*wrapped, fillvalue=""))
    if hidden := [column.name for column in columns if column not in shown]:
        yield from wrap(f"No room for {', '.join(hidden)}: select them by name.", screen_width)


def wrap(text: str, width: int) -> list[str]:
    if _width(text) <= width:
        return [text]
    lines = [""]
    for piece in _UNBREAKABLE.findall(text):
        if _width(lines[-1] + piece.rstrip()) <= width:
            lines[-1] += piece
        else:
            lines += chop_cells(piece.rstrip(), width)
            lines[-1] += " " * piece.endswith(" ")
    return [line.rstrip() for line in lines if line]


def _choose(columns: list[Column], screen_width: int) -> list[Column]:
    details = [column for name in _DETAIL_COLUMNS for column in columns if column.name == name]
    shown = list(columns)
    while len(shown) > 1 and not _fits(shown, screen_width):
        shown.remove(details.pop(0) if details else shown[-1])
    return shown


def _shrink(columns: list[Column], screen_width: int) -> None:
    """Cap the widths of text columns at the largest value that lets the table fit."""
    for cap in range(screen_width, 0, -1):
        widths = [max(column.least_width, min(column.width, cap)) for column in columns]
        if _total(widths) <= screen_width:
            break
    for column, width in zip(columns, widths, strict=True):
        column.width = width


def _fits(columns: list[Column], screen_width: int) -> bool:
    return _total([column.least_width for column in columns]) <= screen_width


def _total(widths: list[int]) -> int:
    return sum(widths) + len(_GAP) * (len(widths) - 1)


def _line(columns: Sequence[Column], cells: Sequence[str]) -> str:
    return _GAP.join(map(Column.pad, columns, cells)).rstrip()


def _width(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)
