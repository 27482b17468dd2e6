"""Read a delimited file a block at a time, so that an untidy row slows down only its own block.

Arrow splits the blocks in which it would find the very cells that `delimited.read_rows` does.
"""

import codecs
import io
from collections.abc import Iterator
from typing import IO

import numpy as np
import pyarrow as pa
from pyarrow import csv

from hubbub.importing.delimited import Header, bounded_lines, read_rows
from hubbub.importing.files import ExportFile, is_utf8
from hubbub.importing.limits import MAX_ROW_CHARACTERS
from hubbub.importing.records import SURROGATE, row_tables

BLOCK_BYTES = 1 << 19
# How far a block grows to close a quoted cell. A stray quote may never be closed.
MORE_LINES = 100
LINE_BYTES = 4 * (MAX_ROW_CHARACTERS + 1)
QUOTE, SPACE, RETURN, NEWLINE = b'" \r\n'


class Recoded:
    """A text as UTF-8. What was not in its own encoding is not in that one either."""

    def __init__(self, text: IO[str]) -> None:
        self.text = text

    def read(self, size: int) -> bytes:
        return self._encode(self.text.read(size // 2))

    def readline(self, size: int) -> bytes:
        return self._encode(self.text.readline(size))

    @staticmethod
    def _encode(text: str) -> bytes:
        try:
            return text.encode()
        except UnicodeEncodeError:
            return SURROGATE.sub("\udcff", text).encode(errors="surrogateescape")


def read_tables(
    file: ExportFile, encoding: str, separator: str, header: Header
) -> Iterator[pa.Table]:
    """The rows below the header, in order, of a file whose lines end in a line feed."""
    if is_utf8(encoding):
        with file.open() as stream:
            if file.head(len(codecs.BOM_UTF8)) == codecs.BOM_UTF8:
                stream.read(len(codecs.BOM_UTF8))
            yield from _tables(file.name, stream, separator, header)
    else:
        with file.open_text(encoding, newline="\n") as text:
            yield from _tables(file.name, Recoded(text), separator, header)


def _tables(
    name: str, stream: IO[bytes] | Recoded, separator: str, header: Header
) -> Iterator[pa.Table]:
    width = len(header.names)
    later = bounded_lines(name, lambda _: _decode(stream.readline(LINE_BYTES)))
    for _ in range(header.skip):
        next(later)
    while block := _next_block(stream):
        if (table := _split(block, separator, width)) is not None:
            yield table
        else:
            lines = bounded_lines(name, io.StringIO(_decode(block), newline="\n").readline)
            yield from row_tables(read_rows(lines, separator, width, later), width)


def _decode(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def _next_block(stream: IO[bytes] | Recoded) -> bytes:
    """Whole lines, which end outside quotes if the file is tidy here."""
    block = stream.read(BLOCK_BYTES) + stream.readline(LINE_BYTES)
    quotes = int(np.count_nonzero(np.frombuffer(block, np.uint8) == QUOTE))
    for _ in range(MORE_LINES):
        if quotes % 2 == 0 or len(block) > MAX_ROW_CHARACTERS:
            break
        line = stream.readline(LINE_BYTES)
        block, quotes = block + line, quotes + line.count(QUOTE)
    return block


def _split(block: bytes, separator: str, width: int) -> pa.Table | None:
    """The block's rows, unless one is untidy, of another width, or not UTF-8."""
    if not _is_tidy(block, ord(separator)):
        return None
    names = [f"c{index}" for index in range(width)]
    try:
        table = csv.read_csv(
            pa.BufferReader(block),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=len(block) + 1),
            csv.ParseOptions(delimiter=separator, newlines_in_values=True),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    nothing = pa.nulls(len(table), pa.string())
    return table.append_column("raw", nothing).append_column("fault", nothing)


def _is_tidy(block: bytes, separator: int) -> bool:
    """Whether quotes enclose whole cells, and outside them no cell starts with a space and no
    carriage return stands alone. Arrow would let all of these pass, and read other cells."""
    if len(block) > MAX_ROW_CHARACTERS or block.startswith(codecs.BOM_UTF8) or b"\0" in block:
        return False
    data = np.frombuffer(b"".join((b"\n", block, b"\n")), np.uint8)
    quotes = np.flatnonzero(data == QUOTE)
    is_edge = np.zeros(256, np.bool_)
    is_edge[[separator, QUOTE, RETURN, NEWLINE]] = True
    beside = np.concatenate((quotes[::2] - 1, quotes[1::2] + 1))
    if len(quotes) % 2 or not is_edge[data[beside]].all():
        return False
    this, following = data[:-1], data[1:]
    needs_quotes = ((this == separator) | (this == NEWLINE)) & (following == SPACE)
    if RETURN in block:
        needs_quotes |= (this == RETURN) & (following != NEWLINE)
    return bool((np.searchsorted(quotes, np.flatnonzero(needs_quotes)) % 2).all())
