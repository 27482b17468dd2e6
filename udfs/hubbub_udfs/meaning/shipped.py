"""Word vectors: shipped for one language's stems, which others reach through the dictionary."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.meaning.algebra import unit_rows, weighted_sums
from hubbub_udfs.text.corpus import Corpus, Flag, analyse
from hubbub_udfs.text.dictionary import translate
from hubbub_udfs.text.hashing import MIXER
from hubbub_udfs.text.languages import PIVOT
from hubbub_udfs.text.lexicons import search

TABLE = Path(__file__).parent / "data" / f"{PIVOT.code}.npz"
DIMENSIONS = 128
NOT_WORDS = int(Flag.MENTION | Flag.LINK | Flag.PUNCTUATION | Flag.BOILERPLATE | Flag.NAME)


class Shipped:
    """The default `Meaning`: a text is the sum of its words."""

    name = "shipped"

    def of_phrases(self, phrases: Sequence[str]) -> Floats:
        return self.of_tweets(analyse(pa.array(phrases, pa.string()), tagged=False))

    def of_tweets(self, corpus: Corpus) -> Floats:
        vocabulary = corpus.vocabulary
        tokens = np.flatnonzero((corpus.flags & NOT_WORDS == 0) & ~vocabulary.is_stop[corpus.words])
        used, columns = np.unique(corpus.words[tokens], return_inverse=True)
        vectors = word_vectors(vocabulary.stem_hashes[used], vocabulary.take(used).words)
        owners = np.searchsorted(corpus.offsets, tokens, side="right") - 1
        return unit_rows(weighted_sums(owners, columns, np.ones(len(tokens)), vectors, len(corpus)))


SHIPPED = Shipped()


def word_vectors(stems: Ints, words: list[str]) -> Floats:
    """float32[terms, DIMENSIONS], given each term's stem, as a hash, and a spelling.

    A telling word is about 1 long, and a common one shorter. An unknown word gets a direction from
    its hash, and so resembles only itself.
    """
    listed, values, scales = _shipped()
    translation = translate(words, stems)
    plain = np.flatnonzero(np.bincount(translation.rows, minlength=len(stems)) == 0)
    places, known = search(listed, np.append(translation.stems, stems[plain]))
    rows, places = np.append(translation.rows, plain)[known], places[known]
    weights = np.append(translation.weights, np.ones(len(plain)))[known]
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]  # Averaging would shorten the vector.
    is_used = np.bincount(places, minlength=len(values)) > 0
    columns = (np.cumsum(is_used) - 1)[places]
    vectors = weighted_sums(rows, columns, weights * scales[places], values[is_used], len(stems))
    unknown = np.flatnonzero(np.bincount(rows, minlength=len(stems)) == 0)
    vectors[unknown] = _hashed_vectors(stems[unknown])
    return vectors


def _hashed_vectors(hashes: Ints) -> Floats:
    halves = np.stack([hashes, hashes.byteswap() * MIXER], axis=1).astype("<u8")
    bits = np.unpackbits(halves.view(np.uint8), axis=1)
    return (bits - np.float32(0.5)) * np.float32(2 / DIMENSIONS**0.5)


@cache
def _shipped() -> tuple[Ints, Floats, Floats]:
    with np.load(TABLE) as arrays:
        return arrays["hashes"], arrays["values"], arrays["scales"]
