"""Stable 64-bit hashes of words, and interning by hash."""

import numpy as np

from hubbub_udfs.compiled import Ints, kernel
from hubbub_udfs.text.characters import CODE

# FNV-1a's constants, and the multiplier of MurmurHash3's finaliser.
FNV_OFFSET = np.uint64(0xCBF29CE484222325)
FNV_PRIME = np.uint64(0x100000001B3)
MIXER = np.uint64(0xFF51AFD7ED558CCD)
HALF = np.uint64(32)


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
    slots = np.zeros(2 << len(hashes).bit_length(), np.int32)
    numbers = np.empty(len(hashes), np.int32)
    firsts = np.empty(len(hashes), np.int64)
    return numbers, firsts[: _intern(hashes, slots, numbers, firsts)]


@kernel
def _hash_spans(cells: Ints, starts: Ints, ends: Ints, hashes: Ints) -> None:
    for span in range(len(hashes)):
        state = FNV_OFFSET
        for at in range(starts[span], ends[span]):
            state = (state ^ np.uint64(cells[np.uint64(at)] & CODE)) * FNV_PRIME
        state = (state ^ state >> HALF) * MIXER
        hashes[span] = state ^ state >> HALF


@kernel
def _intern(hashes: Ints, slots: Ints, numbers: Ints, firsts: Ints) -> int:
    """Linear probing. A slot holds a first use plus one, or 0 when free."""
    mask = len(slots) - 1
    distinct = 0
    for at in range(len(hashes)):
        slot = np.int64(hashes[at]) & mask
        while slots[slot] != 0 and hashes[slots[slot] - 1] != hashes[at]:
            slot = (slot + 1) & mask
        if slots[slot] == 0:
            slots[slot] = at + 1
            numbers[at] = distinct
            firsts[distinct] = at
            distinct += 1
        else:
            numbers[at] = numbers[slots[slot] - 1]
    return distinct
