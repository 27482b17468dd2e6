"""The words that carry a tweet's content, and how many words it takes to read."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.text.corpus import Corpus, Flag, Lang
from hubbub_udfs.text.hashing import intern
from hubbub_udfs.text.ragged import offsets_of
from hubbub_udfs.viewpoints.posts import distinct, owners_of

NOT_A_WORD = int(Flag.LINK | Flag.EMOJI | Flag.PUNCTUATION)
NOT_CONTENT = NOT_A_WORD | int(Flag.MENTION | Flag.BOILERPLATE | Flag.CUT_OFF | Flag.NAME)


def has(corpus: Corpus, flags: int) -> Bools:
    """For each token, whether it has one of the flags."""
    return np.asarray(corpus.flags & int(flags) != 0)


def is_content(corpus: Corpus) -> Bools:
    """For each token, whether it says something about the entity."""
    return np.asarray(~has(corpus, NOT_CONTENT) & ~corpus.vocabulary.is_stop[corpus.words])


def lengths(corpus: Corpus) -> Ints:
    """What each tweet costs of the word budget.

    That is the pieces between its spaces, and in Chinese its segmented words.
    """
    owner = owners_of(corpus)
    starts = has(corpus, Flag.SPACE_BEFORE) | (np.diff(owner, prepend=-1) != 0)
    is_chinese = has(corpus, Flag.HAN) | (corpus.lang[owner] == Lang.ZH.value)
    counted = starts | is_chinese & ~has(corpus, Flag.PUNCTUATION)
    return np.bincount(owner[counted], minlength=len(corpus))


class StemSets(NamedTuple):
    """Each tweet's distinct content stems, end to end."""

    counts: Ints
    hashes: Ints


def stem_sets(corpus: Corpus) -> StemSets:
    hashes, ranks = np.unique(corpus.vocabulary.stem_hashes, return_inverse=True)
    content, width = is_content(corpus), max(1, len(hashes))
    cells = distinct(owners_of(corpus)[content] * width + ranks[corpus.words[content]])
    rows, stems = np.divmod(cells, width)
    return StemSets(np.bincount(rows, minlength=len(corpus)), hashes[stems])


def tf_idf(parts: Sequence[StemSets], counted: Ints) -> csr_array:
    """A unit vector for each tweet of all the parts. Rarity is among the `counted` rows."""
    counts, hashes = map(np.concatenate, zip(*parts, strict=True))
    columns, firsts = intern(hashes)
    is_counted = np.bincount(counted, minlength=len(counts)) > 0
    tweets = np.bincount(columns[np.repeat(is_counted, counts)], minlength=len(firsts))
    rarity = 1 + np.log((1 + len(counted)) / (1 + tweets))
    return unit_vectors(counts, columns, rarity[columns], len(firsts))


def unit_vectors(counts: Ints, columns: Ints, values: Floats, width: int) -> csr_array:
    """Rows of length 1, the i-th made of the next `counts[i]` columns and values."""
    owners = np.repeat(np.arange(len(counts)), counts)
    lengths = np.sqrt(np.bincount(owners, values**2, len(counts)))
    values = values / np.where(lengths > 0, lengths, 1.0)[owners]
    return csr_array((values, columns, offsets_of(counts)), (len(counts), width))


def products(left: csr_array, right: csr_array) -> Floats:
    """Inner products of all pairs of rows. `right` is made dense, so it must be a short list."""
    return np.asarray(left @ right.toarray().T)
