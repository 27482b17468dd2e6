"""Noun phrases: runs of adjectives and nouns that end in a noun."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hubbub_udfs.compiled import Bools, Ints
from hubbub_udfs.text.corpus import Corpus, Flag, Tag
from hubbub_udfs.text.ragged import offsets_of, ranges

NEVER_IN_PHRASE = int(Flag.MENTION | Flag.CASHTAG | Flag.CUT_OFF | Flag.BOILERPLATE)


def noun_phrases(corpus: Corpus, is_null: Bools) -> pa.Array:
    """A list of each tweet's longest noun phrases, in order and in folded spelling."""
    starts, ends = _find_phrases(corpus)
    tokens = ranges(starts, ends)
    phrase_offsets = offsets_of(ends - starts)
    is_spaced = corpus.flags[tokens] & Flag.SPACE_BEFORE.value != 0
    is_spaced[phrase_offsets[:-1]] = False

    words = corpus.vocabulary.words
    spellings = pa.array([*words, *(" " + word for word in words)], pa.string())
    pieces = spellings.take(corpus.words[tokens] + len(words) * is_spaced)
    phrases = pc.binary_join(pa.ListArray.from_arrays(phrase_offsets, pieces), "")
    tweet_offsets = np.searchsorted(starts, corpus.offsets)
    return pa.ListArray.from_arrays(tweet_offsets, phrases, mask=pa.array(is_null))


def _find_phrases(corpus: Corpus) -> tuple[Ints, Ints]:
    is_usable = (corpus.flags & NEVER_IN_PHRASE == 0) & ~corpus.vocabulary.is_stop[corpus.words]
    is_noun = is_usable & ((corpus.tags == Tag.NOUN.value) | (corpus.tags == Tag.PROPN.value))
    is_adjective = is_usable & (corpus.tags == Tag.ADJ.value)
    is_hashtag = corpus.flags & (Flag.HASHTAG | Flag.HAN).value == Flag.HASHTAG.value

    # A phrase goes on after an adjective, or from noun to noun; a chain of hashtags is no phrase.
    continues = np.zeros(len(is_noun) + 1, np.bool_)
    continues[1:-1] = (is_adjective[:-1] & is_adjective[1:]) | (is_adjective | is_noun)[
        :-1
    ] & is_noun[1:]
    continues[:-1] &= corpus.flags & Flag.NEW_LINE.value == 0
    continues[corpus.offsets] = False
    links = np.setdiff1d(np.flatnonzero(is_hashtag[:-1] & is_hashtag[1:]) + 1, corpus.offsets)
    continues[links - 1] = continues[links] = continues[links + 1] = False
    edges = np.flatnonzero(~continues)
    ends_in_noun = is_noun[edges[1:] - 1]
    return edges[:-1][ends_in_noun], edges[1:][ends_in_noun]
