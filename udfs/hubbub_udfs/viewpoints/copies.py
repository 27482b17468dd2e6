"""Which near-duplicates say the same thing, and so count once in the model."""

import numpy as np
from scipy.sparse import csr_array

from hubbub_udfs.compiled import Ints
from hubbub_udfs.text.corpus import Corpus
from hubbub_udfs.text.hashing import intern
from hubbub_udfs.viewpoints.posts import is_content

LEAST_SHARED = 2 / 3  # of two tweets' content words together


def in_one_language(corpus: Corpus, leaders: Ints) -> Ints:
    """Each tweet's leader, if they share their language."""
    return np.where(corpus.lang[leaders] == corpus.lang, leaders, np.arange(len(leaders)))


def confirmed(corpus: Corpus, leaders: Ints) -> Ints:
    """Each tweet's leader, if they share their language and their content words.

    Short texts can be near-duplicates by their function words alone: "How do I find my new PIN?"
    and "How do I add my new card?". Such a tweet follows the first of them with the same words.
    """
    leaders = in_one_language(corpus, leaders)
    followers = np.flatnonzero(leaders != np.arange(len(leaders)))
    heads, numbers = np.unique(leaders[followers], return_inverse=True)
    own, theirs = _stem_sets(corpus.take(followers)), _stem_sets(corpus.take(heads))[numbers]
    shared = np.diff(own.multiply(theirs).indptr)
    is_apart = shared < LEAST_SHARED * (np.diff(own.indptr) + np.diff(theirs.indptr) - shared)
    apart, own = followers[is_apart], own[np.flatnonzero(is_apart)]
    keys = corpus.lang[apart].astype(np.uint64)
    hashes = corpus.vocabulary.stem_hashes[np.unique(corpus.vocabulary.stems, return_index=True)[1]]
    np.add.at(keys, np.repeat(np.arange(len(apart)), np.diff(own.indptr)), hashes[own.indices])
    groups, firsts = intern(keys)
    leaders[apart] = apart[firsts[groups]]
    return leaders


def _stem_sets(corpus: Corpus) -> csr_array:
    tokens = np.flatnonzero(is_content(corpus))
    stems, offsets = (
        corpus.vocabulary.stems[corpus.words[tokens]],
        tokens.searchsorted(corpus.offsets),
    )
    shape = len(corpus), len(corpus.vocabulary)
    sets = csr_array((np.ones(len(stems), np.bool_), stems, offsets), shape)
    sets.sum_duplicates()
    return sets
