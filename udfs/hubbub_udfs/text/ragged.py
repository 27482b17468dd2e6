"""Ragged arrays: rows of different lengths, laid end to end and delimited by offsets."""

from collections.abc import Sequence

import numpy as np

from hubbub_udfs.compiled import Ints


def offsets_of(lengths: Ints) -> Ints:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def join_offsets(parts: Sequence[Ints]) -> Ints:
    """The offsets of several ragged arrays laid end to end."""
    return offsets_of(np.concatenate([part[1:] - part[:-1] for part in parts]))


def ranges(starts: Ints, ends: Ints) -> Ints:
    """The indices `starts[0]:ends[0]`, `starts[1]:ends[1]` and so on, end to end."""
    lengths = ends - starts
    indices = np.repeat(ends - np.cumsum(lengths), lengths)
    indices += np.arange(len(indices))
    return indices
