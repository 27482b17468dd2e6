"""Noun phrases: runs of adjectives and nouns that end in a noun."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hubbub_udfs.compiled import Bools, Ints
from hubbub_udfs.text.corpus import Corpus, Flag, Tag
from hubbub_udfs.text.ragged import offsets_of, ranges

NOT_PROSE = int(
    Flag.PUNCTUATION
    | Flag.LINK
    | Flag.MENTION
    | Flag.CASHTAG
    | Flag.EMOJI
    | Flag.CUT_OFF
    | Flag.BOILERPLATE
)
SPACED_HAN = int(Flag.HAN | Flag.SPACE_BEFORE)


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


def joins_previous(corpus: Corpus) -> Bools:
    """Whether a phrase may run from the token before into each token."""
    flags = corpus.flags
    is_prose = flags & NOT_PROSE == 0
    is_hashtag = _is_hashtag(flags)
    joins = np.zeros(len(flags) + 1, np.bool_)
    # Neighbouring hashtags are a list, and a space between Han characters is punctuation.
    joins[1:-1] = is_prose[:-1] & is_prose[1:] & ~(is_hashtag[:-1] & is_hashtag[1:])
    joins[corpus.offsets] = False
    joins[:-1] &= (flags & SPACED_HAN != SPACED_HAN) & (flags & Flag.NEW_LINE.value == 0)
    return joins[:-1]


def _is_hashtag(flags: Ints) -> Bools:
    """A whole hashtag, rather than one word of a Weibo #topic#."""
    return np.asarray(flags & (Flag.HASHTAG | Flag.HAN).value == Flag.HASHTAG.value)


def continues_phrase(corpus: Corpus) -> Bools:
    """Whether each token carries on the noun phrase of the token before."""
    is_noun, is_adjective = _usable(corpus, Tag.NOUN, Tag.PROPN), _usable(corpus, Tag.ADJ)
    continues = joins_previous(corpus)
    continues[1:] &= np.where(
        is_noun[1:], (is_adjective | is_noun)[:-1], is_adjective[:-1] & is_adjective[1:]
    )
    # The first of a list of hashtags does not end the sentence before it.
    is_hashtag = _is_hashtag(corpus.flags)
    second_tags = np.flatnonzero(is_hashtag[:-1] & is_hashtag[1:]) + 1
    continues[np.setdiff1d(second_tags, corpus.offsets) - 1] = False
    return continues


def _usable(corpus: Corpus, *tags: Tag) -> Bools:
    has_tag = np.logical_or.reduce([corpus.tags == tag.value for tag in tags])
    return np.asarray(has_tag & ~corpus.has(NOT_PROSE) & ~corpus.vocabulary.is_stop[corpus.words])


def _find_phrases(corpus: Corpus) -> tuple[Ints, Ints]:
    edges = np.flatnonzero(~np.append(continues_phrase(corpus), False))
    ends_in_noun = _usable(corpus, Tag.NOUN, Tag.PROPN)[edges[1:] - 1]
    return edges[:-1][ends_in_noun], edges[1:][ends_in_noun]
