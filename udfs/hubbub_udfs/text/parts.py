"""Reading a word that a table lacks as the longest listed words that start and end it."""

from typing import NamedTuple

import numpy as np

from hubbub_udfs.compiled import Ints
from hubbub_udfs.text.hashing import hash_spans
from hubbub_udfs.text.lexicons import search, table_keys
from hubbub_udfs.text.ragged import ranges
from hubbub_udfs.text.vocabulary import Vocabulary

NO_PART = -1
LONGEST_PART = 12


class Parts(NamedTuple):
    """[words, 2]: of each word's start, and of its end."""

    rows: Ints
    """In the table, or NO_PART."""
    lengths: Ints


def find_parts(vocabulary: Vocabulary, words: Ints, keys: Ints, shortest: int) -> Parts:
    """`keys` are the table's sorted `table_keys`. The two parts do not overlap."""
    offsets, letters = vocabulary.letters
    starts, ends = offsets[words], offsets[words + 1]
    parts = Parts(np.full((len(words), 2), NO_PART), np.zeros((len(words), 2), np.int64))
    for side in range(2):
        room = np.minimum(ends - starts - parts.lengths[:, 0], LONGEST_PART)
        counts = np.maximum(room + 1 - shortest, 0)
        sizes = ranges(np.full(len(words), shortest), shortest + counts)
        owners = np.repeat(np.arange(len(words)), counts)
        begins = ends[owners] - sizes if side else starts[owners]
        found, fits = search(keys, table_keys(hash_spans(letters, begins, begins + sizes)))
        best = np.flatnonzero(fits)[np.diff(owners[fits], append=-1) != 0]
        parts.rows[owners[best], side], parts.lengths[owners[best], side] = found[best], sizes[best]
    return parts
