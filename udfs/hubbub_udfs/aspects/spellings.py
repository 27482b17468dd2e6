"""Counting the tweets that hold each of many phrases, without tagging them.

This is the scan over all of a period's tweets, so it needs only the tokenizer's hashes.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from hubbub_udfs.compiled import Ints, kernel, step
from hubbub_udfs.text.corpus import Flag
from hubbub_udfs.text.folding import Texts
from hubbub_udfs.text.tokenizer import tokenize

_HAN = int(Flag.HAN)
_MIXER = 0x5851F42D4C957F2D
_NO_PHRASE = -1


class Index(NamedTuple):
    """A trie of spellings in a hash table, keyed by the hash of each beginning of a spelling."""

    keys: Ints  # int64[slots], 0 when free
    newest: Ints  # int32[slots], the last spelling that ends here
    earlier: Ints  # int32[spellings], the one before it that ends in the same slot
    phrases: Ints  # int32[spellings]
    size: int


def index(spellings: Sequence[str], phrases: Ints, count: int) -> Index:
    """Index spellings, each of one of `count` phrases. Phrases may share a spelling."""
    tokens = tokenize(pa.array(spellings, pa.string()))
    slots = 2 << len(tokens.hashes).bit_length()
    built = Index(
        np.zeros(slots, np.int64),
        np.full(slots, _NO_PHRASE, np.int32),
        np.empty(len(spellings), np.int32),
        phrases.astype(np.int32),
        count,
    )
    _insert(tokens.offsets, tokens.hashes.view(np.int64), built.keys, built.newest, built.earlier)
    return built


def count_tweets(built: Index, texts: Texts) -> Ints:
    """int32[2, phrases + 1]: among texts without Chinese characters and among those with, how many
    hold each phrase. The last column counts the texts themselves.
    """
    tokens = tokenize(texts)
    counts = np.zeros((2, built.size + 1), np.int32)
    met = np.full(built.size, -1, np.int32)
    _count(tokens.offsets, tokens.hashes.view(np.int64), tokens.flags, *built[:4], met, counts)
    return counts


@step
def _extend(key: int, word: int) -> int:
    return (key * _MIXER + word) | 1


@step
def _slot(keys: Ints, key: int) -> int:
    """Where the key is, or would go."""
    slot = (key >> 24) & (len(keys) - 1)
    while keys[slot] != key and keys[slot] != 0:
        slot = (slot + 1) & (len(keys) - 1)
    return slot


@kernel
def _insert(offsets: Ints, words: Ints, keys: Ints, newest: Ints, earlier: Ints) -> None:
    for spelling in range(len(earlier)):
        key = 0
        for token in range(offsets[spelling], offsets[spelling + 1]):
            key = _extend(key, words[token])
            slot = _slot(keys, key)
            keys[slot] = key
            if token + 1 == offsets[spelling + 1]:
                earlier[spelling], newest[slot] = newest[slot], spelling


@kernel
def _count(
    offsets: Ints,
    words: Ints,
    flags: Ints,
    keys: Ints,
    newest: Ints,
    earlier: Ints,
    phrases: Ints,
    met: Ints,
    counts: Ints,
) -> None:
    for tweet in range(len(offsets) - 1):
        end, script = offsets[tweet + 1], 0
        for token in range(offsets[tweet], end):
            script |= flags[token] & _HAN != 0
        counts[script, len(met)] += 1
        for first in range(offsets[tweet], end):
            key = 0
            for token in range(first, end):
                key = _extend(key, words[token])
                slot = _slot(keys, key)
                if keys[slot] == 0:
                    break
                spelling = newest[slot]
                while spelling != _NO_PHRASE:
                    counts[script, phrases[spelling]] += met[phrases[spelling]] != tweet
                    met[phrases[spelling]] = tweet
                    spelling = earlier[spelling]
