"""The distinct words of a corpus, and what is known about each."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import Stemmer

from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.lazy import lazy
from hubbub_udfs.text import lexicons
from hubbub_udfs.text.hashing import hash_words, intern


class Inflectable(NamedTuple):
    """The words that can have an English ending, which a handle or a Chinese word cannot."""

    indices: Ints
    words: list[str]
    stems: list[str]


@dataclass(eq=False)
class Vocabulary:
    """Words in order of first use. Each property is worked out once, when first read."""

    words: list[str]
    hashes: Ints

    def __len__(self) -> int:
        return len(self.words)

    def __reduce__(self) -> tuple[type, tuple[list[str], Ints]]:
        """Pickle none of what can be worked out again."""
        return Vocabulary, (self.words, self.hashes)

    def take(self, indices: Ints) -> "Vocabulary":
        return Vocabulary([self.words[index] for index in indices.tolist()], self.hashes[indices])

    def is_among(self, words: Iterable[str]) -> Bools:
        return _flags(pc.is_in(self.array, pa.array(list(words), pa.large_string())))

    def ends_with(self, ending: str) -> Bools:
        return _flags(pc.ends_with(self.array, ending))

    @lazy
    def array(self) -> pa.Array:
        return pa.array(self.words, pa.large_string())

    @lazy
    def lengths(self) -> Ints:
        return np.fromiter(map(len, self.words), np.int64, len(self))

    @lazy
    def inflectable(self) -> Inflectable:
        indices = np.flatnonzero(_flags(pc.match_substring_regex(self.array, "^[^@].*[a-z]$")))
        words = [self.words[index] for index in indices.tolist()]
        return Inflectable(indices, words, Stemmer.Stemmer("english", 0).stemWords(words))

    @property
    def stems(self) -> Ints:
        """Each word's Snowball stem, as an index into `stem_words`."""
        return self._stemmed[0]

    @lazy
    def stem_words(self) -> list[str]:
        spelled = np.array(self.words, object)
        spelled[self.inflectable.indices] = self.inflectable.stems
        return list(spelled[self._stemmed[1]])

    @lazy
    def is_stop(self) -> Bools:
        """Function words and interjections."""
        return lexicons.is_listed("stop_words", self.hashes)

    @lazy
    def is_generic(self) -> Bools:
        """Nouns that say nothing about a subject on their own: time, people, 视频."""
        return lexicons.is_listed("generic_nouns", self.hashes)

    @lazy
    def is_negation(self) -> Bools:
        return lexicons.is_listed("negations", self.hashes)

    @lazy
    def frequency(self) -> Floats:
        """Each word's share of general text in its language; at or near 0 below 1e-7."""
        return lexicons.frequencies(self.words, self.hashes)

    @lazy
    def valence(self) -> Floats:
        """Opinion from -4 to 4, on VADER's scale; 0 for most words."""
        return lexicons.valences(self.hashes)

    @lazy
    def _stemmed(self) -> tuple[Ints, Ints]:
        hashes = self.hashes.copy()
        hashes[self.inflectable.indices] = hash_words(self.inflectable.stems)
        return intern(hashes)


def _flags(values: pa.Array) -> Bools:
    return np.asarray(values.to_numpy(zero_copy_only=False))
