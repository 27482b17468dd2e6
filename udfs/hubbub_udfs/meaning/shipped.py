"""The default meaning: a vector for each stem, and a text as the sum of its words.

The table holds one language's stems. Other languages reach them through the dictionary.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.meaning.algebra import unit_rows, weighted_sums
from hubbub_udfs.meaning.compounds import split_compounds
from hubbub_udfs.text.corpus import Corpus, Flag, Vocabulary, analyse
from hubbub_udfs.text.dictionary import translate
from hubbub_udfs.text.hashing import MIXER
from hubbub_udfs.text.languages import PIVOT
from hubbub_udfs.text.lexicons import search

TABLE = Path(__file__).parent / "data" / f"{PIVOT.code}.npz"
DIMENSIONS = 256
NOT_WORDS = int(Flag.MENTION | Flag.LINK | Flag.PUNCTUATION | Flag.BOILERPLATE | Flag.NAME)


class Shipped:
    name = "shipped"

    def of_words(self, stems: Ints, words: list[str]) -> Floats:
        """A telling word is about 1 long, and a common one shorter. An unknown word that is no run
        of known ones gets a direction from its hash, and so resembles only itself."""
        hashes, values, scales = _table()
        places, is_listed = search(hashes, stems)
        vectors, places = np.empty((len(stems), DIMENSIONS), np.float32), places[is_listed]
        vectors[is_listed] = values[places] * scales[places, None]
        if len(unlisted := np.flatnonzero(~is_listed)):
            vectors[unlisted] = _of_unlisted(stems[unlisted], [words[r] for r in unlisted.tolist()])
        return vectors

    def of_phrases(self, phrases: Sequence[str]) -> Floats:
        return self.of_tweets(analyse(pa.array(phrases, pa.string()), tagged=False))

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
        return uses, self.of_words(used.stem_hashes, used.words)


SHIPPED = Shipped()


def _is_function_word(corpus: Corpus) -> Bools:
    """Only those that the table holds: a dictionary has no good gloss for a particle."""
    vocabulary = corpus.vocabulary
    stop = np.flatnonzero(vocabulary.is_stop)
    is_listed = np.zeros(len(vocabulary), np.bool_)
    is_listed[stop] = search(_table()[0], vocabulary.stem_hashes[stop])[1]
    return np.asarray(is_listed[corpus.words] & ~corpus.has(NOT_WORDS))


def _of_unlisted(stems: Ints, words: list[str]) -> Floats:
    """By the stems of their translations, or else of the words that they are a run of."""
    hashes, values, scales = _table()
    translation = translate(words, stems)
    plain = np.flatnonzero(np.bincount(translation.rows, minlength=len(stems)) == 0)
    compounds, parts = split_compounds([words[row] for row in plain.tolist()], PIVOT)
    places, is_known = search(
        hashes, np.append(translation.stems, Vocabulary.of(parts).stem_hashes)
    )
    rows, places = np.append(translation.rows, plain[compounds])[is_known], places[is_known]
    weights = np.append(translation.weights, np.ones(len(parts)))[is_known]
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]  # Averaging would shorten the vector.
    used, columns = np.unique(places, return_inverse=True)
    vectors = weighted_sums(rows, columns, weights * scales[places], values[used], len(stems))
    unknown = np.flatnonzero(np.bincount(rows, minlength=len(stems)) == 0)
    vectors[unknown] = _hashed_vectors(stems[unknown])
    return vectors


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
