"""Terms: the words that count as one when phrases are compared."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import compress, pairwise
from operator import attrgetter

import numpy as np
import pyarrow as pa

from hubbub_udfs.compiled import Ints
from hubbub_udfs.text import lexicons
from hubbub_udfs.text.characters import unaccented
from hubbub_udfs.text.corpus import Flag, Vocabulary, analyse
from hubbub_udfs.text.hashing import hash_words, intern
from hubbub_udfs.text.languages import Language
from hubbub_udfs.text.lexicons import search
from hubbub_udfs.text.ragged import offsets_of

Pooling = Callable[[Language], Callable[[str, str], str] | None]
"""Which of a language's ways to get from a word and its stem to a term."""
singular: Pooling = attrgetter("singular")
inflected: Pooling = attrgetter("uninflected")
"""This also pools a word with and without its accents."""

_ACCENTED = range(ord("À"), ord("\u0370"))  # Latin letters, and then the accents themselves


@dataclass(frozen=True)
class Terms:
    """The terms of a vocabulary."""

    of_word: Ints
    hashes: Ints
    """Of each term."""
    pooling: Pooling
    names: Sequence[str]
    _ideas: dict[Language, Ints] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.hashes)

    @staticmethod
    def of(vocabulary: Vocabulary, pooling: Pooling, names: Sequence[str]) -> "Terms":
        pooled = _pool(vocabulary, pooling, names)
        of_word, firsts = intern(pooled)
        return Terms(of_word, pooled[firsts], pooling, names)

    def ideas(self, language: Language) -> Ints:
        """A number for each term, which its synonyms in the language's thesaurus share."""
        if language not in self._ideas:
            self._ideas[language] = intern(_first_synonyms(self.hashes, language))[0]
        return self._ideas[language].copy()

    def spell(self, phrases: Sequence[str], language: Language) -> list[tuple[int, ...]]:
        """The terms of phrases that someone typed; -1 for a word that the vocabulary lacks."""
        if not phrases:
            return []
        corpus = analyse(pa.array(phrases, pa.string()), (), language, tagged=False)
        pooled = _pool(corpus.vocabulary, self.pooling, self.names)
        numbers = intern(np.concatenate([self.hashes, pooled]))[0][len(self) :]
        terms = np.where(numbers < len(self), numbers, -1)[corpus.words]
        is_word = corpus.flags & Flag.PUNCTUATION.value == 0
        spans = map(slice, corpus.offsets[:-1], corpus.offsets[1:])
        return [tuple(terms[span][is_word[span]].tolist()) for span in spans]


@cache
def _synonyms(language: Language) -> tuple[Ints, Ints]:
    """The sorted hashes of the terms in its thesaurus, and that of each one's first synonym."""
    lines = [line.split() for line in language.lines("synonyms")]
    hashes = _pool(
        Vocabulary.of([word for line in lines for word in line], language), inflected, ()
    )
    sizes = np.array([len(line) for line in lines], np.int64)
    listed, firsts = np.unique(hashes, return_index=True)
    return listed, np.repeat(hashes[offsets_of(sizes)[:-1]], sizes)[firsts]


def keys(
    phrases: Sequence[str], langs: Ints | None = None
) -> list[tuple[frozenset[int], frozenset[int]]]:
    """For each phrase, what its inflections share, and what its synonyms share too. Unlike terms,
    these hold from one vocabulary to the next.
    """
    corpus = analyse(pa.array(phrases, pa.string()), (), langs, tagged=False)
    terms = _pool(corpus.vocabulary, inflected, ())
    ideas = terms.copy()
    for language, own in corpus.vocabulary.by_language():
        ideas[own] = _first_synonyms(terms[own], language)
    words = (corpus.words[start:stop] for start, stop in pairwise(corpus.offsets.tolist()))
    return [(frozenset(terms[own].tolist()), frozenset(ideas[own].tolist())) for own in words]


def _first_synonyms(hashes: Ints, language: Language) -> Ints:
    listed, firsts = _synonyms(language)
    rows, is_listed = search(listed, hashes)
    return np.where(is_listed, firsts[rows], hashes)


def _pool(vocabulary: Vocabulary, pooling: Pooling, names: Sequence[str]) -> Ints:
    """The hash of each word's term.

    Function words and the entity's names stay apart: cans are not can, nor units United.
    """
    hashes = _pool_inflections(vocabulary, pooling)
    if pooling is inflected:
        offsets, codes = vocabulary.letters
        letters = np.flatnonzero((codes >= _ACCENTED.start) & (codes < _ACCENTED.stop))
        if accented := np.unique(np.searchsorted(offsets, letters, "right") - 1).tolist():
            bare = [unaccented(vocabulary.words[word]) for word in accented]
            same = Vocabulary(bare, hash_words(bare), vocabulary.lang[accented])
            hashes[accented] = _pool_inflections(same, pooling)
    is_name = np.isin(vocabulary.hashes, hash_words([name.strip("@$#*") for name in names]))
    return np.where(vocabulary.is_stop | is_name, ~vocabulary.hashes, hashes)


def _pool_inflections(vocabulary: Vocabulary, pooling: Pooling) -> Ints:
    hashes = vocabulary.hashes.copy()
    for language, own in vocabulary.by_language():
        if pool := pooling(language):
            indices, words, stems = vocabulary.inflectable
            is_own = vocabulary.lang[indices] == language.number
            pairs = (compress(each, is_own.tolist()) for each in (words, stems))
            hashes[indices[is_own]] = hash_words(list(map(pool, *pairs)))
        elif language.inflections or language.base_form:
            hashes[own] = lexicons.bases(language.code, hashes[own])
    return hashes
