"""The distinct words of a corpus, and what is known about each."""

from dataclasses import dataclass

import numpy as np
import Stemmer

from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.lazy import lazy
from hubbub_udfs.text import lexicons


@dataclass(eq=False)
class Vocabulary:
    """Words in order of first use. Each property is worked out once, when first read."""

    words: list[str]
    hashes: Ints

    def __len__(self) -> int:
        return len(self.words)

    def take(self, indices: Ints) -> "Vocabulary":
        return Vocabulary([self.words[index] for index in indices.tolist()], self.hashes[indices])

    @property
    def stems(self) -> Ints:
        """Each word's Snowball stem, as an index into `stem_words`."""
        return self._stemmed[0]

    @property
    def stem_words(self) -> list[str]:
        return self._stemmed[1]

    @lazy
    def is_stop(self) -> Bools:
        """Function words and interjections."""
        return self._is_listed("stop_words")

    @lazy
    def is_generic(self) -> Bools:
        """Nouns that say nothing about a subject on their own: time, people, 视频."""
        return self._is_listed("generic_nouns")

    @lazy
    def frequency(self) -> Floats:
        """Each word's share of general text in its language; at or near 0 below 1e-7."""
        return lexicons.frequencies(self.words)

    @lazy
    def valence(self) -> Floats:
        """Opinion from -4 to 4, on VADER's scale; 0 for most words."""
        return lexicons.valences(self.words)

    @lazy
    def _stemmed(self) -> tuple[Ints, list[str]]:
        numbers: dict[str, int] = {}
        stems = Stemmer.Stemmer("english", 0).stemWords(self.words)
        indices = [numbers.setdefault(stem, len(numbers)) for stem in stems]
        return np.array(indices, np.int32), list(numbers)

    def _is_listed(self, name: str) -> Bools:
        return np.fromiter(map(lexicons.word_list(name).__contains__, self.words), np.bool_)
