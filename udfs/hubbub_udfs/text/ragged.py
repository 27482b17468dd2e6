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


def splice(
    offsets: Ints, columns: Sequence[Ints], rows: Ints, new_offsets: Ints, new: Sequence[Ints]
) -> tuple[Ints, list[Ints]]:
    """The offsets and columns, with other items in some of the rows, which ascend."""
    if len(rows) == len(offsets) - 1:
        return new_offsets, list(new)
    sizes, is_changed = np.diff(offsets), np.zeros(len(offsets) - 1, np.bool_)
    is_changed[rows] = True
    is_kept = np.repeat(~is_changed, sizes)
    sizes[rows] = np.diff(new_offsets)
    is_new = np.repeat(is_changed, sizes)
    spliced = [np.empty(len(is_new), column.dtype) for column in columns]
    for column, kept, own in zip(spliced, columns, new, strict=True):
        column[~is_new], column[is_new] = kept[is_kept], own
    return offsets_of(sizes), spliced
