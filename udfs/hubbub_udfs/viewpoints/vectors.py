"""Word vectors: shipped for English stems, and reached through the dictionary for Chinese."""

import re
import struct
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import Stemmer

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.text.glosses import glosses_by_part
from hubbub_udfs.text.hashing import MIXER, hash_words
from hubbub_udfs.text.lexicons import word_list
from hubbub_udfs.viewpoints.spherical import combine

SHIPPED = Path(__file__).with_name("word_vectors.npz")
DIMENSIONS = 128
SENSES = 3  # of a Chinese word; later ones are rare
CACHED_WORDS = 1 << 17
LETTERS = re.compile("[a-z]+")
STEM = struct.Struct("<Qd")  # a hash and a weight


class Translation(NamedTuple):
    """The English stems in Chinese words' senses. A translated word's weights add up to 1."""

    rows: Ints  # the Chinese word
    hashes: Ints  # of the stem
    weights: Floats


def word_vectors(stems: list[str]) -> Floats:
    """float32[stems, DIMENSIONS]. A telling word is about 1 long, and a common one shorter.

    An unknown word gets a direction from its hash, and so resembles only itself.
    """
    hashes = hash_words(stems)
    listed, values, scales = _shipped()
    rows, meanings, weights = translate(stems)
    plain = np.flatnonzero(np.bincount(rows, minlength=len(stems)) == 0)
    rows, meanings = np.append(rows, plain), np.append(meanings, hashes[plain])
    places = np.minimum(np.searchsorted(listed, meanings), len(listed) - 1)
    known = listed[places] == meanings
    rows, places, weights = (
        rows[known],
        places[known],
        np.append(weights, np.ones(len(plain)))[known],
    )
    # Averaging shortens a vector, and this makes up for it.
    weights = weights / np.sqrt(np.bincount(rows, weights**2))[rows]
    vectors = combine(rows, places, weights * scales[places], values, len(stems))
    unknown = np.flatnonzero(np.bincount(rows, minlength=len(stems)) == 0)
    vectors[unknown] = _hashed_vectors(hashes[unknown])
    return vectors


def translate(words: list[str]) -> Translation:
    packed = [b"" if word.isascii() else _packed_stems(word) for word in words]
    lengths = np.fromiter(map(len, packed), int, len(words)) // STEM.size
    entries = np.frombuffer(b"".join(packed), "<u8,<f8")
    return Translation(np.repeat(np.arange(len(words)), lengths), entries["f0"], entries["f1"])


@lru_cache(maxsize=CACHED_WORDS)
def _packed_stems(word: str) -> bytes:
    """A word's stems and weights as bytes, which are much quicker to join than lists."""
    weighted: list[tuple[int, float]] = []
    for senses in glosses_by_part(word):
        for rank, sense in enumerate(senses[:SENSES], 1):
            stems = list(filter(None, map(_stem_hash, LETTERS.findall(sense.lower()))))
            weighted += [(stem, 1 / (rank * len(stems))) for stem in stems]
    total = sum(weight for _, weight in weighted)
    return b"".join(STEM.pack(stem, weight / total) for stem, weight in weighted)


@cache
def _stem_hash(word: str) -> int:
    """0 for a stop word."""
    if word in word_list("stop_words"):
        return 0
    return int(hash_words([Stemmer.Stemmer("english", 0).stemWord(word)])[0])


def _hashed_vectors(hashes: Ints) -> Floats:
    halves = np.stack([hashes, hashes.byteswap() * MIXER], axis=1).astype("<u8")
    bits = np.unpackbits(halves.view(np.uint8), axis=1)
    return (bits - np.float32(0.5)) * np.float32(2 / DIMENSIONS**0.5)


@cache
def _shipped() -> tuple[Ints, Floats, Floats]:
    with np.load(SHIPPED) as arrays:
        return arrays["hashes"], arrays["values"].astype(np.float32), arrays["scales"]
