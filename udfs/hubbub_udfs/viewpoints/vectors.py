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
STEM = struct.Struct("<Qif")  # a hash, a place and a weight


class Translation(NamedTuple):
    """The English stems in Chinese words' senses. A translated word's weights add up to 1."""

    rows: Ints  # the Chinese word
    stems: Ints  # hashes
    places: Ints  # among the shipped vectors, or -1
    weights: Floats


def word_vectors(stems: Ints, words: list[str]) -> Floats:
    """float32[terms, DIMENSIONS], given each term's stem, as a hash, and a spelling.

    A telling word is about 1 long, and a common one shorter. An unknown word gets a direction from
    its hash, and so resembles only itself.
    """
    _, values, scales = _shipped()
    translation = translate(words)
    plain = np.flatnonzero(np.bincount(translation.rows, minlength=len(stems)) == 0)
    places = np.append(translation.places, _places(stems[plain]))
    known = places >= 0
    rows, places = np.append(translation.rows, plain)[known], places[known]
    weights = np.append(translation.weights, np.ones(len(plain)))[known]
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]  # Averaging would shorten the vector.
    vectors = combine(rows, places, weights * scales[places], values, len(stems))
    unknown = np.flatnonzero(np.bincount(rows, minlength=len(stems)) == 0)
    vectors[unknown] = _hashed_vectors(stems[unknown])
    return vectors


def translate(words: list[str]) -> Translation:
    packed = [b"" if word.isascii() else _packed_stems(word) for word in words]
    lengths = np.fromiter(map(len, packed), int, len(words)) // STEM.size
    entries = np.frombuffer(b"".join(packed), "<u8,<i4,<f4")
    rows = np.repeat(np.arange(len(words)), lengths)
    return Translation(rows, entries["f0"], entries["f1"], entries["f2"])


@lru_cache(maxsize=CACHED_WORDS)
def _packed_stems(word: str) -> bytes:
    """A word's stems and weights as bytes, which are much quicker to join than lists."""
    weighted: list[tuple[tuple[int, int], float]] = []
    for senses in glosses_by_part(word):
        for rank, sense in enumerate(senses[:SENSES], 1):
            stems = list(filter(None, map(_stem, LETTERS.findall(sense.lower()))))
            weighted += [(stem, 1 / (rank * len(stems))) for stem in stems]
    total = sum(weight for _, weight in weighted)
    return b"".join(STEM.pack(*stem, weight / total) for stem, weight in weighted)


@cache
def _stem(word: str) -> tuple[int, int] | None:
    """The hash and place of an English word's stem, unless it is a stop word."""
    if word in word_list("stop_words"):
        return None
    hashes = hash_words([Stemmer.Stemmer("english", 0).stemWord(word)])
    return int(hashes[0]), int(_places(hashes)[0])


def _places(stems: Ints) -> Ints:
    """Each stem's row among the shipped vectors, or -1."""
    listed = _shipped()[0]
    places = np.minimum(listed.searchsorted(stems), len(listed) - 1)
    return np.where(listed[places] == stems, places, -1)


def _hashed_vectors(hashes: Ints) -> Floats:
    halves = np.stack([hashes, hashes.byteswap() * MIXER], axis=1).astype("<u8")
    bits = np.unpackbits(halves.view(np.uint8), axis=1)
    return (bits - np.float32(0.5)) * np.float32(2 / DIMENSIONS**0.5)


@cache
def _shipped() -> tuple[Ints, Floats, Floats]:
    with np.load(SHIPPED) as arrays:
        return arrays["hashes"], arrays["values"].astype(np.float32), arrays["scales"]
