"""Word vectors: shipped for English stems, and reached through the dictionary for Chinese."""

import re
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import Stemmer

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.text.glosses import glosses_by_part
from hubbub_udfs.text.hashing import MIXER, hash_words
from hubbub_udfs.text.lexicons import word_list
from hubbub_udfs.viewpoints.spherical import combine, unit_rows

SHIPPED = Path(__file__).with_name("word_vectors.npz")
DIMENSIONS = 128
SENSES = 3  # of a Chinese word; later ones are rare


def word_vectors(stems: list[str]) -> Floats:
    """float32[stems, DIMENSIONS]. A telling word is about 1 long, and a common one shorter.

    An unknown word gets a direction from its hash, and so resembles only itself.
    """
    hashes = hash_words(stems)
    vectors, known = _shipped_vectors(hashes)
    unknown = np.flatnonzero(~known)
    vectors[unknown] = _hashed_vectors(hashes[unknown])
    rows, english, weights = translate([stems[row] for row in unknown.tolist()])
    if english:
        meanings = _shipped_vectors(hash_words(english))[0]
        sums = combine(rows, np.arange(len(rows)), weights, meanings, len(unknown))
        translated = sums.any(axis=1)
        vectors[unknown[translated]] = unit_rows(sums[translated])
    return vectors


def translate(words: list[str]) -> tuple[Ints, list[str], Floats]:
    """The English stems in each Chinese word's senses: the word's index, the stem, its weight.

    A translated word's weights add up to 1.
    """
    entries = [
        (row, stem, weight)
        for row, word in enumerate(words)
        if not word.isascii()
        for stem, weight in _english_stems(word)
    ]
    rows, stems, weights = zip(*entries, strict=True) if entries else ((), (), ())
    return np.array(rows, np.int32), list(stems), np.array(weights, np.float32)


@lru_cache(maxsize=1 << 16)
def _english_stems(word: str) -> list[tuple[str, float]]:
    stop_words = word_list("stop_words")
    weighted: list[tuple[str, float]] = []
    for senses in glosses_by_part(word):
        for rank, sense in enumerate(senses[:SENSES], 1):
            parts = [part for part in re.findall("[a-z]+", sense.lower()) if part not in stop_words]
            weighted += [(part, 1 / (rank * len(parts))) for part in parts]
    total = sum(weight for _, weight in weighted)
    stemmer = Stemmer.Stemmer("english", 0)
    return [(stemmer.stemWord(part), weight / total) for part, weight in weighted]


def _shipped_vectors(hashes: Ints) -> tuple[Floats, Ints]:
    """Each stem's vector (zero if there is none), and whether there is one."""
    listed, values, scales = _shipped()
    rows = np.minimum(np.searchsorted(listed, hashes), len(listed) - 1)
    known = listed[rows] == hashes
    return values[rows] * (scales[rows] * known)[:, None], known


def _hashed_vectors(hashes: Ints) -> Floats:
    halves = np.stack([hashes, hashes.byteswap() * MIXER], axis=1).astype("<u8")
    bits = np.unpackbits(halves.view(np.uint8), axis=1)
    return (bits - np.float32(0.5)) * np.float32(2 / DIMENSIONS**0.5)


@cache
def _shipped() -> tuple[Ints, Ints, Floats]:
    with np.load(SHIPPED) as arrays:
        return arrays["hashes"], arrays["values"], arrays["scales"]
