"""Compiled folding: Arrow's UTF-8 buffers to cells, for the tokenizer and the matcher."""

import inspect
import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa

from hubbub_udfs.compiled import Bools, Ints, kernel, step
from hubbub_udfs.text.characters import (
    ALPHANUMERIC,
    CODE,
    DROPPED,
    END_CELL,
    HAN,
    TABLE_SIZE,
    Characters,
    characters,
    to_text,
    unsimplified,
)
from hubbub_udfs.text.ragged import pick, ranges

# Only this much of a text is read. The longest posts that X allows have 25,000 characters.
MAX_TEXT_BYTES = 100_000
# Texts are folded a slice at a time, so that memory stays flat and cells stay in the CPU's cache.
SLICE_BYTES = 1 << 19

AMPERSAND, HASH, SEMICOLON, ZERO, NINE, LOWER_A, LOWER_F, LOWER_X, LOWER_Z = b"&#;09afxz"
ASCII_LOWER = 0x20
AMP = int.from_bytes(b"amp")
BLANK, DOT, HYPHEN, SLASH = b" .-/"
# What stands before the first slash of the links that scrapers glue to a word.
LINK_HEADS = np.array(list(b" http: https: pic.twitter.com"))
SHORTEST_LINK = len("http:/")

Texts: TypeAlias = pa.Array | pa.ChunkedArray


class Folded(NamedTuple):
    """Text i is `cells[offsets[i]:offsets[i + 1] - 1]`. An END cell lies on both its sides, so a
    scan that stops at END never reads out of bounds."""

    cells: Ints
    offsets: Ints
    has_han: Bools
    source: tuple[Ints, Ints]
    """The texts' bytes, and where each starts."""


def fold_slices(texts: Texts, slice_bytes: int = SLICE_BYTES) -> Iterator[Folded]:
    """Fold texts in at least one slice, each of about `slice_bytes`. NULL reads as empty."""
    texts = texts.cast(pa.large_string())
    if texts.null_count:
        texts = texts.fill_null("")
    chunks = texts.chunks if isinstance(texts, pa.ChunkedArray) else [texts]
    for chunk in [chunk for chunk in chunks if len(chunk)] or [pa.array([], pa.large_string())]:
        _, offset_buffer, data_buffer = chunk.buffers()
        bounds = np.frombuffer(offset_buffer, np.int64, len(chunk) + 1, 8 * chunk.offset).copy()
        data = np.frombuffer(data_buffer or b"", np.uint8)
        data.flags.writeable = False  # or numba would compile once for each kind of buffer
        cuts = np.searchsorted(bounds, np.arange(bounds[0], bounds[-1], slice_bytes)[1:])
        rows = [0, *sorted(set(cuts.tolist()) - {len(chunk)}), len(chunk)]
        for first, last in itertools.pairwise(rows):
            yield _fold_slice(data, bounds[first : last + 1], characters(), _fold)


def fold(texts: pa.Array) -> Folded:
    """Fold a modest amount of text in one slice."""
    (folded,) = fold_slices(texts, slice_bytes=1 << 62)
    return folded


def fold_name(name: str, *, simplified: bool = True) -> str:
    """Fold a name as tweets are folded, with single spaces.

    The routine runs as plain Python, so that looking up an entity does not load the compiler.
    """
    data = np.frombuffer(name.encode(errors="ignore"), np.uint8).astype(np.int64)
    table = characters() if simplified else unsimplified()
    folded = _fold_slice(data, np.array([0, len(data)]), table, inspect.unwrap(_fold))
    return " ".join(to_text(folded.cells).split())


def restore_han(folded: Folded, rows: Ints) -> None:
    """Give some texts their Han characters back as they were typed."""
    data, bounds = folded.source
    offsets, picked = pick(bounds - bounds[0], rows)
    own = data[bounds[0] : bounds[-1]][picked]
    own.flags.writeable = False
    cells = _fold_slice(own, offsets, unsimplified(), _fold).cells
    folded.cells[ranges(folded.offsets[rows], folded.offsets[rows + 1])] = cells[1:]


def _fold_slice(
    data: Ints, bounds: Ints, table: Characters, routine: Callable[..., None]
) -> Folded:
    size = np.minimum(bounds[1:] - bounds[:-1], MAX_TEXT_BYTES).sum() + len(bounds)
    cells = np.empty(size + size // SHORTEST_LINK, np.int32)
    offsets = np.empty(len(bounds), np.int64)
    han = np.empty(len(bounds) - 1, np.bool_)
    routine(data, bounds, *table, cells, offsets, han)
    return Folded(cells[: offsets[-1]], offsets, han, (data, bounds))


@kernel
def _fold(
    data: Ints,
    bounds: Ints,
    table: Ints,
    entity_names: Ints,
    entity_codes: Ints,
    cells: Ints,
    offsets: Ints,
    han: Bools,
) -> None:
    cells[0] = END_CELL
    size = 1
    offsets[0] = size
    for row in range(len(han)):
        at = bounds[row]
        end = min(bounds[row + 1], at + MAX_TEXT_BYTES)
        kinds = 0
        while at < end:
            # Unsigned indices spare the test for a negative index, in the hottest loop there is.
            code = data[np.uint64(at)] & 0xFF
            at += 1
            if code < 0x80 and code != AMPERSAND and code != SLASH:
                cells[np.uint64(size)] = table[np.uint64(code)]
                size += 1
                continue
            if code == AMPERSAND:
                code, at = _read_entity(data, at, end, entity_names, entity_codes)
            elif code != SLASH:
                code, at = _read_multibyte(data, at, end, code)
            if code < TABLE_SIZE and table[code] != DROPPED:
                if table[code] & CODE == SLASH:
                    size = _detach_link(cells, size, table[BLANK])
                cells[size] = table[code]
                kinds |= table[code]
                size += 1
        cells[size] = END_CELL
        size += 1
        offsets[row + 1] = size
        han[row] = kinds & HAN != 0


@step
def _detach_link(cells: Ints, size: int, space: int) -> int:
    """If the cells end like `wordhttps:`, put a space before the link. Returns their new number."""
    start, fits = size, True
    for index in range(len(LINK_HEADS) - 1, -1, -1):
        before = cells[start - 1]
        if LINK_HEADS[index] != BLANK:
            fits = fits and before & CODE == LINK_HEADS[index]
            start -= fits
        elif fits and (before & ALPHANUMERIC != 0 or before & CODE in (DOT, HYPHEN)):
            for at in range(size, start, -1):
                cells[at] = cells[at - 1]
            cells[start] = space
            return size + 1
        else:
            start, fits = size, True
    return size


@step
def _read_multibyte(data: Ints, at: int, end: int, first_byte: int) -> tuple[int, int]:
    """Decode the rest of a UTF-8 sequence, to its code point and its end."""
    more = 1 if first_byte < 0xE0 else 2 if first_byte < 0xF0 else 3
    if at + more > end:
        return TABLE_SIZE, end
    code = first_byte & (0x3F >> more)
    for position in range(at, at + more):
        code = code << 6 | data[position] & 0x3F
    return code, at + more


@step
def _read_entity(data: Ints, at: int, end: int, names: Ints, codes: Ints) -> tuple[int, int]:
    """Decode what follows an ampersand, to a code point and its end.

    Exports are often escaped more than once: &amp;quot;
    """
    while True:
        if at + 2 < end and data[at] == HASH:
            return _read_numbered_entity(data, at, end)
        name = 0
        stop = at
        while stop < end and stop < at + 7 and LOWER_A <= data[stop] | ASCII_LOWER <= LOWER_Z:
            name = name << 8 | data[stop]
            stop += 1
        if stop == end or data[stop] != SEMICOLON:
            return AMPERSAND, at
        found = 0
        while found < len(names) and names[found] != name:
            found += 1
        if found == len(names):
            return AMPERSAND, at
        at = stop + 1
        if name != AMP:
            return codes[found] & CODE, at


@step
def _read_numbered_entity(data: Ints, at: int, end: int) -> tuple[int, int]:
    is_hex = data[at + 1] | ASCII_LOWER == LOWER_X
    first = at + 2 if is_hex else at + 1
    stop = first
    code = 0
    while stop < end and stop < at + 8:
        if ZERO <= data[stop] <= NINE:
            code = code * (16 if is_hex else 10) + data[stop] - ZERO
        elif is_hex and LOWER_A <= data[stop] | ASCII_LOWER <= LOWER_F:
            code = code * 16 + (data[stop] | ASCII_LOWER) - LOWER_A + 10
        else:
            break
        stop += 1
    if stop in (first, end) or data[stop] != SEMICOLON:
        return AMPERSAND, at
    return code, stop + 1
