"""Stable 64-bit hashes of words, and interning by hash."""

import numpy as np

from hubbub_udfs.compiled import Ints, kernel
from hubbub_udfs.text.characters import CODE

# FNV-1a's constants, and the multiplier of MurmurHash3's finaliser.
FNV_OFFSET = np.uint64(0xCBF29CE484222325)
FNV_PRIME = np.uint64(0x100000001B3)
MIXER = np.uint64(0xFF51AFD7ED558CCD)
HALF = np.uint64(32)
LIKELY_DISTINCT = (1 << 16) - 1


def hash_spans(cells: Ints, starts: Ints, ends: Ints) -> Ints:
    """Hash each span of cells. Every bit of a hash is usable."""
    hashes = np.empty(len(starts), np.uint64)
    _hash_spans(cells, starts, ends, hashes)
    return hashes


def hash_words(words: list[str]) -> Ints:
    """The hashes that the tokenizer gives these words, which must be folded already."""
    lengths = np.fromiter(map(len, words), np.int32, len(words))
    ends = np.cumsum(lengths, dtype=np.int32)
    codes = np.frombuffer("".join(words).encode("utf-32-le"), np.int32).copy()
    return hash_spans(codes, ends - lengths, ends)


def intern(hashes: Ints) -> tuple[Ints, Ints]:
    """Number distinct hashes in order of first use. Returns the numbers, and each first use."""
    numbers = np.empty(len(hashes), np.int32)
    # Most inputs repeat themselves, and a table that stays in the cache is twice as fast.
    for room in (min(len(hashes), LIKELY_DISTINCT), len(hashes)):
        slots, firsts = np.zeros(2 << room.bit_length(), np.int32), np.empty(room, np.int64)
        keys = np.empty(room, np.uint64)
        if (distinct := _intern(hashes, slots, keys, numbers, firsts)) >= 0:
            break
    return numbers, firsts[:distinct]


@kernel
def _hash_spans(cells: Ints, starts: Ints, ends: Ints, hashes: Ints) -> None:
    for span in range(len(hashes)):
        state = FNV_OFFSET
        for at in range(starts[span], ends[span]):
            state = (state ^ np.uint64(cells[np.uint64(at)] & CODE)) * FNV_PRIME
        state = (state ^ state >> HALF) * MIXER
        hashes[span] = state ^ state >> HALF


@kernel
def _intern(hashes: Ints, slots: Ints, keys: Ints, numbers: Ints, firsts: Ints) -> int:
    """Linear probing. A slot holds a number plus one, or 0 when free. Returns -1 without room."""
    mask = np.uint64(len(slots) - 1)
    distinct = 0
    for at in range(len(hashes)):
        slot = hashes[at] & mask
        while slots[slot] != 0 and keys[np.uint64(slots[slot] - 1)] != hashes[at]:
            slot = (slot + np.uint64(1)) & mask
        if slots[slot] == 0:
            if distinct == len(keys):
                return -1
            keys[distinct], firsts[distinct] = hashes[at], at
            distinct += 1
            slots[slot] = distinct
        numbers[at] = slots[slot] - 1
    return distinct
