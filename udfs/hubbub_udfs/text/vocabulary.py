"""The distinct words of a corpus, and what is known about each."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, wraps
from typing import NamedTuple, TypeVar, cast

import numpy as np
import pyarrow as pa
import Stemmer

from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.lazy import lazy
from hubbub_udfs.text import lexicons
from hubbub_udfs.text.hashing import hash_words, intern
from hubbub_udfs.text.languages import LANGUAGES, PIVOT, Language, scripts_of
from hubbub_udfs.text.ragged import offsets_of

Values = TypeVar("Values", bound=np.ndarray)


class Inflectable(NamedTuple):
    """The words that can have an ending, which a handle or a number cannot."""

    indices: Ints
    words: list[str]
    stems: list[str]


def stem(words: list[str], language: Language = PIVOT) -> list[str]:
    """By Snowball. A stemmer serves one thread at a time, and costs nothing to make."""
    if language.stemmer is None:
        return words
    return list(Stemmer.Stemmer(language.stemmer, 0).stemWords(words))


@cache
def _listed(language: Language, name: str) -> Ints:
    return np.unique(hash_words(list(language.word_list(name))))


def _of_each_word(look_up: Callable[["Vocabulary"], Values]) -> lazy[Values]:
    """A fact that is looked up once for a whole vocabulary, however many parts are taken of it."""

    @wraps(look_up)
    def values(vocabulary: "Vocabulary") -> Values:
        if vocabulary.taken_from is None:
            return look_up(vocabulary)
        whole, indices = vocabulary.taken_from
        return cast(Values, getattr(whole, look_up.__name__)[indices])

    return lazy(values)


@dataclass(eq=False)
class Vocabulary:
    """Words in order of first use. Each property is worked out once, when first read."""

    words: list[str]
    hashes: Ints
    taken_from: tuple["Vocabulary", Ints] | None = None

    @staticmethod
    def of(words: list[str]) -> "Vocabulary":
        """The words must be folded already."""
        return Vocabulary(words, hash_words(words))

    def __len__(self) -> int:
        return len(self.words)

    def __reduce__(self) -> tuple[type, tuple[list[str], Ints]]:
        """Pickle none of what can be worked out again."""
        return Vocabulary, (self.words, self.hashes)

    def take(self, indices: Ints) -> "Vocabulary":
        return Vocabulary(self._objects[indices].tolist(), self.hashes[indices], (self, indices))

    def is_among(self, words: Iterable[str]) -> Bools:
        return np.isin(self.hashes, hash_words(list(words)))

    def by_language(self) -> Iterator[tuple[Language, Ints]]:
        """Each language that has words here, and those words."""
        for language in LANGUAGES:
            if len(indices := np.flatnonzero(self.lang == language.number)):
                yield language, indices

    def ends_with(self, ending: str) -> Bools:
        offsets, codes = self.letters
        words = np.flatnonzero(self.lengths >= len(ending))
        for back, letter in enumerate(reversed(ending), 1):
            words = words[codes[offsets[words + 1] - back] == ord(letter)]
        return np.bincount(words, minlength=len(self)) > 0

    @lazy
    def array(self) -> pa.Array:
        return pa.array(self.words, pa.large_string())

    @lazy
    def letters(self) -> tuple[Ints, Ints]:
        """Where each word starts, and the code points of all."""
        codes = np.frombuffer("".join(self.words).encode("utf-32-le"), np.int32)
        return offsets_of(self.lengths), codes

    @lazy
    def inflectable(self) -> Inflectable:
        offsets, codes = self.letters
        long = np.flatnonzero(self.lengths > 1)
        first, last = codes[offsets[long]], codes[offsets[long + 1] - 1]
        indices = long[(first != ord("@")) & (last >= ord("a")) & (last <= ord("z"))]
        words = self._objects[indices].tolist()
        return Inflectable(indices, words, stem(words))

    @property
    def stems(self) -> Ints:
        """Each word's Snowball stem, numbered in order of first use."""
        return self._stemmed[0]

    @lazy
    def stem_words(self) -> list[str]:
        """The spelling of each of the `stems`."""
        spelled = self._objects.copy()
        spelled[self.inflectable.indices] = self.inflectable.stems
        return list(spelled[self._stemmed[1]])

    @_of_each_word
    def stem_hashes(self) -> Ints:
        hashes = self.hashes.copy()
        hashes[self.inflectable.indices] = hash_words(self.inflectable.stems)
        return hashes

    @_of_each_word
    def lengths(self) -> Ints:
        return np.fromiter(map(len, self.words), np.int64, len(self))

    @_of_each_word
    def lang(self) -> Ints:
        """The number of each word's language, by the script that it starts in."""
        offsets, codes = self.letters
        return scripts_of(np.append(codes, 0)[offsets[:-1]])

    @_of_each_word
    def is_stop(self) -> Bools:
        """Function words and interjections."""
        return self._is_listed("stop_words")

    @_of_each_word
    def is_generic(self) -> Bools:
        """Nouns that say nothing about a subject on their own: time, people, 视频."""
        return self._is_listed("generic_nouns")

    @_of_each_word
    def is_negation(self) -> Bools:
        return self._is_listed("negations")

    @_of_each_word
    def frequency(self) -> Floats:
        """Each word's share of general text in its language; at or near 0 below 1e-7."""
        frequency = np.zeros(len(self))
        for language, own in self.by_language():
            frequency[own] = language.frequencies(self._objects[own].tolist(), self.hashes[own])
        return frequency

    @_of_each_word
    def valence(self) -> Floats:
        """Opinion from -4 to 4, on VADER's scale; 0 for most words."""
        return lexicons.valences().look_up(self.hashes)

    def _is_listed(self, name: str) -> Bools:
        is_listed = np.zeros(len(self), np.bool_)
        for language, own in self.by_language():
            is_listed[own] = lexicons.search(_listed(language, name), self.hashes[own])[1]
        return is_listed

    @lazy
    def _objects(self) -> np.ndarray:
        return np.fromiter(self.words, object, len(self))

    @lazy
    def _stemmed(self) -> tuple[Ints, Ints]:
        return intern(self.stem_hashes)
