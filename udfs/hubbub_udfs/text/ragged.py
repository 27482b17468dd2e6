"""Ragged arrays: rows of different lengths, laid end to end and delimited by offsets."""

from collections.abc import Sequence

import numpy as np

from hubbub_udfs.compiled import Bools, Ints, kernel

# A mask over all items costs more than indices, once it picks fewer than one row in this many.
MASK_SPARSITY = 8


def offsets_of(lengths: Ints) -> Ints:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def has_any(bits: Ints, wanted: int) -> Bools:
    """Which items have any of the bits. It makes no array of their own width on the way."""
    found = np.empty(len(bits), np.bool_)
    return np.asarray(np.bitwise_and(bits, int(wanted), out=found, casting="unsafe"))


def join_offsets(parts: Sequence[Ints]) -> Ints:
    """The offsets of several ragged arrays laid end to end."""
    return offsets_of(np.concatenate([part[1:] - part[:-1] for part in parts]))


def ranges(starts: Ints, ends: Ints) -> Ints:
    """The indices `starts[0]:ends[0]`, `starts[1]:ends[1]` and so on, end to end."""
    starts, ends = (np.array(bounds, np.int64) for bounds in (starts, ends))
    indices = np.empty(np.maximum(ends - starts, 0).sum(), np.int64)
    _fill_ranges(starts, ends, indices)
    return indices


@kernel
def _fill_ranges(starts: Ints, ends: Ints, indices: Ints) -> None:
    size = 0
    for row in range(len(starts)):
        for index in range(starts[row], ends[row]):
            indices[np.uint64(size)] = index
            size += 1


def pick(offsets: Ints, rows: Ints) -> tuple[Ints, Ints | Bools | slice]:
    """The offsets of some rows, and the cheapest index to their items: a slice copies nothing, and
    a mask copies whole runs.
    """
    starts, ends = offsets[:-1][rows], offsets[1:][rows]
    picked = offsets_of(ends - starts)
    ascends = len(rows) and rows[0] >= 0 and (rows[1:] > rows[:-1]).all()
    if ascends and rows[-1] - rows[0] == len(rows) - 1:
        return picked, slice(starts[0], ends[-1])
    if not ascends or picked[-1] * MASK_SPARSITY < offsets[-1]:
        return picked, ranges(starts, ends)
    is_taken = np.zeros(len(offsets) - 1, np.bool_)
    is_taken[rows] = True
    return picked, np.repeat(is_taken, np.diff(offsets))


def gather(offsets: Ints, columns: Sequence[Ints], rows: Ints) -> tuple[Ints, list[Ints]]:
    """The offsets and items of some rows. Rows that follow each other are copied as one, and if all
    do, not at all.
    """
    starts, ends = offsets[:-1][rows], offsets[1:][rows]
    picked = offsets_of(ends - starts)
    firsts = np.flatnonzero(starts != np.append(-1, ends[:-1]))
    if len(firsts) == 1:
        return picked, [column[starts[0] : ends[-1]] for column in columns]
    runs = starts[firsts], ends[np.roll(firsts, -1) - 1]
    gathered = [np.empty(picked[-1], column.dtype) for column in columns]
    for column, target in zip(columns, gathered, strict=True):
        _copy(column, *runs, target, picked[firsts])
    return picked, gathered


def splice(
    offsets: Ints, columns: Sequence[Ints], rows: Ints, new_offsets: Ints, new: Sequence[Ints]
) -> tuple[Ints, list[Ints]]:
    """The offsets and columns, with other items in some of the rows, which ascend."""
    if len(rows) == len(offsets) - 1:
        return new_offsets, list(new)
    sizes = np.diff(offsets)
    sizes[rows] = np.diff(new_offsets)
    joined = offsets_of(sizes)
    spliced = [np.empty(joined[-1], column.dtype) for column in columns]
    kept = np.append(0, offsets[rows + 1]), np.append(offsets[rows], offsets[-1])
    for column, old, own in zip(spliced, columns, new, strict=True):
        _copy(old, *kept, column, np.append(0, joined[rows + 1]))
        _copy(own.astype(column.dtype), new_offsets[:-1], new_offsets[1:], column, joined[rows])
    return joined, spliced


def _copy(source: Ints, starts: Ints, ends: Ints, target: Ints, places: Ints) -> None:
    """Each range to its place. As bytes, so that one compiled kernel serves every type."""
    bounds = np.column_stack([starts, ends, places]).astype(np.int64) * source.itemsize
    _copy_bytes(np.require(source, None, ["C", "W"]).view(np.uint8), bounds, target.view(np.uint8))


@kernel
def _copy_bytes(source: Ints, bounds: Ints, target: Ints) -> None:
    for row in range(len(bounds)):
        own, place = source[bounds[row, 0] : bounds[row, 1]], target[bounds[row, 2] :]
        for at in range(len(own)):
            place[at] = own[at]
