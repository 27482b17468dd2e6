"""The default meaning: a vector for each stem, and a text as the sum of its words.

The table holds English stems. A word of any other language is a mixture of a few of them, which its
dictionary lists, so all languages share one space.
"""

from collections.abc import Sequence
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.meaning.algebra import lengths, unit_rows, weighted_sums
from hubbub_udfs.meaning.compounds import split_compounds
from hubbub_udfs.text.corpus import Corpus, Flag, Vocabulary, analyse
from hubbub_udfs.text.dictionary import Translation, translate
from hubbub_udfs.text.hashing import MIXER, hash_words
from hubbub_udfs.text.languages import PIVOT, Language
from hubbub_udfs.text.lexicons import search
from hubbub_udfs.text.vocabulary import stem

TABLE = Path(__file__).parent / "data" / f"{PIVOT.code}.npz"
DIMENSIONS = 256
NOT_WORDS = int(Flag.MENTION | Flag.LINK | Flag.PUNCTUATION | Flag.BOILERPLATE | Flag.NAME)
MOST_SPLIT = 100_000

_split: dict[str, list[int]] = {}


class Shipped:
    name = "shipped"

    def of_words(self, stems: Ints, words: list[str], language: Language) -> Floats:
        """A telling word is about 1 long, and a common one shorter. An unknown word that is no run
        of known ones gets a direction from its hash, and so resembles only itself."""
        return _of_vocabulary(Vocabulary.of(words, language), stems)

    def of_phrases(self, phrases: Sequence[str], language: Language | None = None) -> Floats:
        return self.of_tweets(analyse(pa.array(phrases, pa.string()), (), language, tagged=False))

    def of_tweets(self, corpus: Corpus) -> Floats:
        is_content = ~corpus.has(NOT_WORDS) & ~corpus.vocabulary.is_stop[corpus.words]
        uses, vectors = self._factors(corpus, is_content | _is_function_word(corpus))
        sums = uses @ vectors
        sums[corpus.count(is_content) == 0] = 0
        return unit_rows(sums)

    def function_words(self, corpus: Corpus) -> tuple[csr_array, Floats]:
        """Each tweet's uses of them, and their vectors. They tell "why this charge" from "is there
        a charge"."""
        return self._factors(corpus, _is_function_word(corpus))

    def _factors(self, corpus: Corpus, is_counted: Bools) -> tuple[csr_array, Floats]:
        tokens, vocabulary = np.flatnonzero(is_counted), corpus.vocabulary
        words = corpus.words[tokens]
        is_used = np.bincount(words, minlength=len(vocabulary)) > 0
        used = vocabulary.take(np.flatnonzero(is_used))
        columns, offsets = (np.cumsum(is_used) - 1)[words], np.searchsorted(tokens, corpus.offsets)
        uses = csr_array(
            (np.ones(len(words), np.float32), columns, offsets), (len(corpus), len(used))
        )
        return uses, _of_vocabulary(used, used.stem_hashes)


SHIPPED = Shipped()


def _is_function_word(corpus: Corpus) -> Bools:
    """Only those that the table holds: a dictionary has no good gloss for a particle."""
    vocabulary = corpus.vocabulary
    stop = np.flatnonzero(vocabulary.is_stop & (vocabulary.lang == PIVOT.number))
    is_listed = np.zeros(len(vocabulary), np.bool_)
    is_listed[stop] = search(_table()[0], vocabulary.stem_hashes[stop])[1]
    return np.asarray(is_listed[corpus.words] & ~corpus.has(NOT_WORDS))


def _of_vocabulary(vocabulary: Vocabulary, stems: Ints) -> Floats:
    """A word without a translation is most likely a name or a loan, and is read as English."""
    is_english = vocabulary.lang == PIVOT.number
    vectors = _of_english(stems, vocabulary.words, is_english)
    for language, own in vocabulary.by_language():
        if language is not PIVOT:
            vectors[own], is_translated = _mixed(
                translate(vocabulary.take(own), stems[own], language), len(own)
            )
            own = own[~is_translated]
            rest = vocabulary.take(own).words
            vectors[own] = _of_english(hash_words(stem(rest)), rest, np.ones(len(own), np.bool_))
    return vectors


def _of_english(stems: Ints, words: list[str], is_wanted: Bools) -> Floats:
    """The rows that are not wanted hold anything."""
    hashes, values, scales = _table()
    places, is_listed = search(hashes, stems)
    vectors = values.take(places, axis=0) * scales[places, None]
    if len(unlisted := np.flatnonzero(is_wanted & ~is_listed)):
        parts = _parts_of([words[row] for row in unlisted.tolist()])
        rows = np.repeat(np.arange(len(parts)), list(map(len, parts)))
        own = np.fromiter(chain.from_iterable(parts), np.uint64)
        vectors[unlisted], is_known = _mixed(Translation(rows, own, np.ones(len(rows))), len(parts))
        vectors[unlisted[~is_known]] = _hashed_vectors(stems[unlisted[~is_known]])
    return vectors


def _parts_of(words: list[str]) -> list[list[int]]:
    """The stems of the words that each runs together. A stream's tags recur, so they are kept."""
    found = {word: _split.get(word) for word in words}
    new: dict[str, list[int]] = {word: [] for word, parts in found.items() if parts is None}
    if new:
        rows, parts = split_compounds(unsplit := list(new), PIVOT)
        for row, each in zip(rows.tolist(), Vocabulary.of(parts).stem_hashes.tolist(), strict=True):
            new[unsplit[row]].append(each)
        if len(_split) > MOST_SPLIT:
            _split.clear()
        _split.update(new)
    return [found[word] or new.get(word, []) for word in words]


def _mixed(mixture: Translation, size: int) -> tuple[Floats, Bools]:
    """Each word as its stems together, and whether the table has any of them."""
    hashes, values, scales = _table()
    places, is_known = search(hashes, mixture.stems)
    rows, places, weights = mixture.rows[is_known], places[is_known], mixture.weights[is_known]
    used, columns = np.unique(places, return_inverse=True)
    known = values[used] * scales[used, None]
    vectors = weighted_sums(rows, columns, weights, known, size)
    # Averaging shortens a vector, so it is given the mean of its stems' lengths.
    totals = np.bincount(rows, weights, size)
    wanted = np.bincount(rows, weights * lengths(known)[columns], size) / np.maximum(totals, 1e-9)
    vectors *= (wanted / np.maximum(lengths(vectors), 1e-9)).astype(np.float32)[:, None]
    return vectors, totals > 0


def _hashed_vectors(hashes: Ints) -> Floats:
    pieces = [hashes]
    while len(pieces) * 64 < DIMENSIONS:
        pieces.append(pieces[-1].byteswap() * MIXER)
    bits = np.unpackbits(np.stack(pieces, axis=1).astype("<u8").view(np.uint8), axis=1)
    return (bits - np.float32(0.5)) * np.float32(2 / DIMENSIONS**0.5)


@cache
def _table() -> tuple[Ints, Floats, Floats]:
    """The stems' sorted hashes, their vectors as int8, and what to multiply each vector by."""
    with np.load(TABLE) as arrays:
        return arrays["hashes"], arrays["values"], arrays["scales"]
