"""The words that carry a tweet's content, and how many words it takes to read."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.text.corpus import Corpus, Flag
from hubbub_udfs.text.hashing import MIXER, intern
from hubbub_udfs.text.languages import LANGUAGES
from hubbub_udfs.text.ragged import offsets_of

NOT_A_WORD = int(Flag.LINK | Flag.EMOJI | Flag.PUNCTUATION | Flag.BOILERPLATE)
NOT_CONTENT = NOT_A_WORD | int(Flag.MENTION | Flag.CUT_OFF | Flag.NAME)


def is_content(corpus: Corpus) -> Bools:
    """For each token, whether it says something about the entity."""
    return np.asarray(~corpus.has(NOT_CONTENT) & ~corpus.vocabulary.is_stop[corpus.words])


def is_first(owners: Ints) -> Bools:
    """Which items of a sorted list differ from the one before."""
    differs = np.ones(len(owners), np.bool_)
    np.not_equal(owners[1:], owners[:-1], out=differs[1:])
    return differs


def lengths(corpus: Corpus) -> Ints:
    """What each tweet costs of the word budget.

    That is the pieces between its spaces, or its segmented words if its language has no spaces.
    """
    is_segmented = np.array([*(not each.is_spaced for each in LANGUAGES), False])[corpus.lang]
    starts = corpus.has(Flag.SPACE_BEFORE) | is_first(corpus.owners)
    segments = corpus.has(Flag.HAN) | is_segmented[corpus.owners]
    return corpus.count(starts | segments & ~corpus.has(Flag.PUNCTUATION))


class Terms(NamedTuple):
    """Each use of a term, in the order of the tweets."""

    owners: Ints
    hashes: Ints

    def of_tweet(self, row: int) -> Ints:
        return self.hashes[slice(*self.owners.searchsorted([row, row + 1]))].copy()


def content_stems(corpus: Corpus) -> Terms:
    content = is_content(corpus)
    return Terms(corpus.owners[content], corpus.vocabulary.stem_hashes[corpus.words[content]])


def stems_and_pairs(corpus: Corpus) -> Terms:
    """The stem of every word, and each two words in a row of which one is a content word."""
    tokens = np.flatnonzero(~corpus.has(NOT_A_WORD))
    owners, content = corpus.owners[tokens], is_content(corpus)[tokens]
    stems = corpus.vocabulary.stem_hashes[corpus.words[tokens]]
    before = np.arange(-1, len(tokens) - 1)
    is_term, hashes = np.ones((len(tokens), 2), np.bool_), np.empty((len(tokens), 2), np.uint64)
    is_term[:, 1] = ~is_first(owners) & (content | content[before])
    hashes[:, 0], hashes[:, 1] = stems, stems[before] * MIXER + stems
    return Terms(owners.repeat(1 + is_term[:, 1]), hashes[is_term])


def incidence(terms: Terms, tweets: int) -> tuple[csr_array, Ints]:
    """A matrix with 1 where a tweet holds a term, and the hash of each column's term."""
    columns, firsts = intern(terms.hashes)
    offsets = offsets_of(np.bincount(terms.owners, minlength=tweets))
    holds = csr_array((np.ones(len(columns)), columns, offsets), (tweets, len(firsts)))
    holds.sum_duplicates()
    holds.data[:] = 1
    return holds, terms.hashes[firsts]


def tf_idf(new: Terms, size: int, old: Sequence[Ints] = ()) -> csr_array:
    """Unit vectors of `size` new tweets and then of the old. A stem's rarity is among the new."""
    owners = np.repeat(np.arange(size, size + len(old)), [*map(len, old)])
    both = Terms(np.append(new.owners, owners), np.concatenate([new.hashes, *old]))
    holds, stems = incidence(both, size + len(old))
    tweets = np.bincount(holds.indices[: holds.indptr[size]], minlength=len(stems))
    rarity = 1 + np.log((1 + size) / (1 + tweets))
    return unit_vectors(np.diff(holds.indptr), holds.indices, rarity[holds.indices], len(stems))


def unit_vectors(counts: Ints, columns: Ints, values: Floats, width: int) -> csr_array:
    """Rows of length 1, the i-th made of the next `counts[i]` columns and values."""
    owners = np.repeat(np.arange(len(counts)), counts)
    lengths = np.sqrt(np.bincount(owners, values**2, len(counts)))
    values = values / np.where(lengths > 0, lengths, 1.0)[owners]
    return csr_array((values, columns, offsets_of(counts)), (len(counts), width))


def products(vectors: csr_array, first: int) -> Floats:
    """Inner products of each of the `first` rows with each of the rest."""
    return np.asarray((vectors @ vectors[first:].T).toarray()[:first])


def row_of(matrix: csr_array, row: int) -> Floats:
    """One row, dense. SciPy's own indexing costs ten times as much."""
    cells = slice(*matrix.indptr[row : row + 2])
    return np.bincount(matrix.indices[cells], matrix.data[cells], matrix.shape[1]).astype(float)
