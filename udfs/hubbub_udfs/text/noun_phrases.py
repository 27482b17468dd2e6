"""Noun phrases: runs of adjectives and nouns that end in a noun, or in what describes it."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hubbub_udfs.compiled import Bools, Ints
from hubbub_udfs.text.corpus import Corpus, Flag, Tag
from hubbub_udfs.text.languages import LANGUAGES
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
    goes_on = np.where(
        is_noun[1:], (is_adjective | is_noun)[:-1], is_adjective[:-1] & is_adjective[1:]
    )
    if (is_head_first := _is_head_first(corpus)).any():
        is_part = is_adjective | is_noun
        goes_on |= is_head_first[1:] & is_adjective[1:] & is_part[:-1]
        # A linking word joins two nouns, unless the second is the entity: tarjeta de Acme.
        is_linking = corpus.vocabulary.is_in_own(lambda each: each.linking_words)[corpus.words]
        links = (is_linking & is_head_first & continues)[1:-1] & is_part[:-2]
        links &= (is_noun & continues & ~corpus.has(Flag.NAME))[2:]
        goes_on[:-1] |= links
        goes_on[1:] |= links
    continues[1:] &= goes_on
    # The first of a list of hashtags does not end the sentence before it.
    is_hashtag = _is_hashtag(corpus.flags)
    second_tags = np.flatnonzero(is_hashtag[:-1] & is_hashtag[1:]) + 1
    is_first = corpus.offsets[np.searchsorted(corpus.offsets, second_tags)] == second_tags
    continues[second_tags[~is_first] - 1] = False
    return continues


def trailing_adjectives(corpus: Corpus, continues: Bools) -> Ints:
    """The tokens of adjectives that come after a noun of their phrase: banco central."""
    if not (is_head_first := _is_head_first(corpus)).any():
        return np.zeros(0, np.int64)
    adjectives = np.flatnonzero(is_head_first & continues & (corpus.tags == Tag.ADJ))
    nouns = np.cumsum(_usable(corpus, Tag.NOUN, Tag.PROPN))
    starts = np.flatnonzero(~continues)
    before = starts[np.searchsorted(starts, adjectives) - 1] - 1
    return adjectives[nouns[adjectives] > np.where(before < 0, 0, nouns[before])]


def _is_head_first(corpus: Corpus) -> Bools:
    """For each token; or for none, if no tweet is in such a language."""
    of_tweet = np.array([*(each.is_head_first for each in LANGUAGES), False])[corpus.lang]
    return np.repeat(of_tweet, np.diff(corpus.offsets)) if of_tweet.any() else of_tweet[:0]


def _usable(corpus: Corpus, *tags: Tag) -> Bools:
    has_tag = np.logical_or.reduce([corpus.tags == tag.value for tag in tags])
    return np.asarray(has_tag & ~corpus.has(NOT_PROSE) & ~corpus.vocabulary.is_stop[corpus.words])


def _find_phrases(corpus: Corpus) -> tuple[Ints, Ints]:
    continues = continues_phrase(corpus)
    edges = np.flatnonzero(~np.append(continues, False))
    can_end = _usable(corpus, Tag.NOUN, Tag.PROPN)
    can_end[trailing_adjectives(corpus, continues)] = True
    is_phrase = can_end[edges[1:] - 1]
    return edges[:-1][is_phrase], edges[1:][is_phrase]
