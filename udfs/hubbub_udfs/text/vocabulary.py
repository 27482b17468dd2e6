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
from hubbub_udfs.text.characters import unaccented
from hubbub_udfs.text.hashing import MIXER, hash_words, intern
from hubbub_udfs.text.languages import LANGUAGES, PIVOT, Language, is_unspaced, word_languages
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


def word_keys(hashes: Ints, langs: Ints) -> Ints:
    """What tells words apart. Spanish son is not English son."""
    return np.asarray(hashes + langs * MIXER)


@cache
def _listed(language: Language, name: str) -> Ints:
    """People often leave out accents, so a list holds its words without them too."""
    words = language.word_list(name)
    return np.unique(hash_words([*words, *(map(unaccented, words) if language.is_spaced else ())]))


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
    """Of the spelling alone."""
    lang: Ints
    """uint8, the number of each word's language."""
    taken_from: tuple["Vocabulary", Ints] | None = None

    @staticmethod
    def of(words: list[str], language: Language = PIVOT) -> "Vocabulary":
        """As in a text of that language. The words must be folded already."""
        starts = np.array(words, "U1").view(np.int32)
        lang = word_languages(is_unspaced(starts), np.full(len(words), language.number))
        return Vocabulary(words, hash_words(words), lang)

    def __len__(self) -> int:
        return len(self.words)

    def __reduce__(self) -> tuple[type, tuple[list[str], Ints, Ints]]:
        """Pickle none of what can be worked out again."""
        return Vocabulary, (self.words, self.hashes, self.lang)

    def take(self, indices: Ints) -> "Vocabulary":
        words = self._objects[indices].tolist()
        return Vocabulary(words, self.hashes[indices], self.lang[indices], (self, indices))

    def extended(self, other: "Vocabulary") -> tuple["Vocabulary", Ints]:
        """With the words that it lacks after its own, and where each of the other's is then."""
        numbers, firsts = intern(np.append(self.keys, other.keys))
        new = other.take(firsts[len(self) :] - len(self))
        hashes, lang = np.append(self.hashes, new.hashes), np.append(self.lang, new.lang)
        return Vocabulary(self.words + new.words, hashes, lang), numbers[len(self) :]

    def is_among(self, words: Iterable[str]) -> Bools:
        return np.isin(self.hashes, hash_words(list(words)))

    def is_in_own(self, words_of: Callable[[Language], Iterable[str]]) -> Bools:
        """Whether each word is among those of its own language."""
        is_listed = np.zeros(len(self), np.bool_)
        for language, own in self.by_language():
            is_listed[own] = np.isin(self.hashes[own], hash_words(list(words_of(language))))
        return is_listed

    def by_language(self) -> Iterator[tuple[Language, Ints]]:
        """Each language that has words here, and those words."""
        for lang in np.flatnonzero(np.bincount(self.lang)).tolist():
            yield LANGUAGES[lang], np.flatnonzero(self.lang == lang)

    def ends_with(self, ending: str) -> Bools:
        offsets, codes = self.letters
        words = np.flatnonzero(self.lengths >= len(ending))
        for back, letter in enumerate(reversed(ending), 1):
            words = words[codes[offsets[words + 1] - back] == ord(letter)]
        return np.bincount(words, minlength=len(self)) > 0

    @lazy
    def keys(self) -> Ints:
        return word_keys(self.hashes, self.lang)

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
        is_accented = (last >= ord("ß")) & (last <= ord("ÿ")) & (self.lang[long] != PIVOT.number)
        indices = long[
            (first != ord("@")) & ((last >= ord("a")) & (last <= ord("z")) | is_accented)
        ]
        indices = indices[np.argsort(self.lang[indices], kind="stable")]
        words = self._objects[indices].tolist()
        stems: list[str] = []
        for language, size in zip(
            LANGUAGES, np.bincount(self.lang[indices]).tolist(), strict=False
        ):
            stems += stem(words[len(stems) : len(stems) + size], language) if size else []
        return Inflectable(indices, words, stems)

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
        valence = lexicons.valences().look_up(self.hashes)
        for language, own in self.by_language():
            if not language.own_valences:
                valence[own] = lexicons.translated_valences(language.code, self.hashes[own])
        return valence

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
