"""What the sentiment model sees of a tweet. Training and scoring share this code."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hubbub_udfs.compiled import Bools, Floats, Ints, kernel, step
from hubbub_udfs.text.corpus import Corpus, Flag

BUCKET_BITS = 19
# A bucket's number modulo KINDS tells the kind of its features.
WORD, PAIR, NEGATED, PIECE = range(KINDS := 4)
# The total and the strongest valence of negative and of positive words, plain and negated; the
# valence of the last opinion word, by sign; and the counts of negations and of words in capitals.
TOTALS, STRONGEST, LAST, NEGATIONS, SHOUTS, MEASURES = 0, 4, 8, 10, 11, 12
# A negation reaches this many words ahead, or up to punctuation.
NEGATION_REACH = 4
# In a tweet with about this many features each has the value 1; with fewer, each counts for more.
USUAL_FEATURES = 100
_SLICE_TWEETS = 1024
_STAMPS = 255

# Who or how much is spoken of carries no opinion, even if the entity is called Best Buy.
_SOMEONE = int(Flag.MENTION | Flag.CASHTAG | Flag.NAME)
_NUMBER, _PUNCTUATION = int(Flag.NUMBER), int(Flag.PUNCTUATION)
_HAN, _UPPER = int(Flag.HAN), int(Flag.UPPER)
_UNSPELLED = _PUNCTUATION | int(Flag.EMOJI | Flag.LINK)
_EDGE_KEY, _SOMEONE_KEY, _NUMBER_KEY = 1, 2, 3
_MIXER = 0x2545F4914F6CDD1D


class Features(NamedTuple):
    """Tweet i has the distinct hashed features `buckets[offsets[i]:offsets[i + 1]]`."""

    offsets: Ints
    buckets: Ints
    values: Floats  # [tweets], the value of each of a tweet's hashed features
    measures: Floats  # [tweets, MEASURES]


def features(corpus: Corpus) -> Iterator[Features]:
    """Words, word pairs, negated words, pieces of words and lexicon measures, slice by slice.

    The pieces are 4 letters long, or 1 and 2 Chinese characters.
    """
    most_features = 3 + 2 * corpus.vocabulary.lengths
    lexicon = (
        corpus.vocabulary.hashes.view(np.int64),
        corpus.vocabulary.valence,
        corpus.vocabulary.is_negation,
        *corpus.vocabulary.letters,
    )
    last_seen = np.empty(1 << BUCKET_BITS, np.uint8)
    for start in range(0, len(corpus), _SLICE_TWEETS):
        bounds = corpus.offsets[start : start + _SLICE_TWEETS + 1]
        room = most_features.take(corpus.words[bounds[0] : bounds[-1]]).sum() + len(bounds)
        offsets, buckets = np.zeros(len(bounds), np.int64), np.empty(room, np.int32)
        measures = np.zeros((len(bounds) - 1, MEASURES))
        _extract(bounds, corpus.words, corpus.flags, *lexicon, offsets, buckets, measures)
        _drop_repeats(offsets, buckets, last_seen)
        # Square roots keep a long text from counting as many times more heartfelt.
        for damped in (measures[:, TOTALS:STRONGEST], measures[:, NEGATIONS:]):
            np.sqrt(damped, out=damped)
        values = np.sqrt(USUAL_FEATURES / (np.diff(offsets) + USUAL_FEATURES / 10))
        yield Features(offsets, buckets[: offsets[-1]], values, measures)


@step
def _bucket(kind: int, key: int) -> int:
    mixed = (key ^ key >> 29) * _MIXER
    return int((mixed >> (64 - BUCKET_BITS)) & ((1 << BUCKET_BITS) - KINDS) | kind)


@step
def _measure(measures: Floats, tweet: int, valence: float, negated: bool) -> None:
    column = (valence > 0) + 2 * negated
    strength = valence if valence > 0 else -valence
    measures[tweet, TOTALS + column] += strength
    if strength > measures[tweet, STRONGEST + column]:
        measures[tweet, STRONGEST + column] = strength
    is_praise = (valence > 0) != negated
    measures[tweet, LAST + is_praise] = strength / 2 if negated else strength
    measures[tweet, LAST + 1 - is_praise] = 0


@kernel
def _extract(
    bounds: Ints,
    words: Ints,
    flags: Ints,
    keys: Ints,
    valences: Floats,
    is_negation: Bools,
    spellings: Ints,
    letters: Ints,
    offsets: Ints,
    buckets: Ints,
    measures: Floats,
) -> None:
    size = 0
    for tweet in range(len(bounds) - 1):
        previous, character, reach = _EDGE_KEY, 0, 0
        for token in range(bounds[tweet], bounds[tweet + 1]):
            word, flag = words[token], flags[token]
            key = _SOMEONE_KEY if flag & _SOMEONE else _NUMBER_KEY if flag & _NUMBER else keys[word]
            buckets[np.uint64(size)] = _bucket(WORD, key)
            buckets[np.uint64(size + 1)] = _bucket(PAIR, previous * _MIXER + key)
            size, previous = size + 2, key
            if not flag & _HAN or flag & _SOMEONE:
                character = 0
            if flag & _PUNCTUATION:
                reach = 0
            negated, reach = reach > 0, reach - 1
            if flag & (_SOMEONE | _NUMBER):
                continue
            if negated:
                buckets[np.uint64(size)] = _bucket(NEGATED, key)
                size += 1
            if is_negation[word]:
                reach = NEGATION_REACH
                measures[tweet, NEGATIONS] += 1
            if valences[word] != 0:
                _measure(measures, tweet, valences[word], negated)
            if flag & _UPPER:
                measures[tweet, SHOUTS] += 1
            if flag & _UNSPELLED:
                continue
            first, end = spellings[word], spellings[word + 1]
            if flag & _HAN:
                for at in range(first, end):
                    buckets[np.uint64(size)] = _bucket(PIECE, letters[np.uint64(at)])
                    character = (character << 21 | letters[np.uint64(at)]) & (
                        (1 << 42) - 1
                    ) | 1 << 42
                    buckets[np.uint64(size + 1)] = _bucket(PIECE, character)
                    size += 2
                continue
            # The window holds the last four letters, with 0 for either edge of the word.
            window = 0
            for at in range(first, end + 1):
                window = window << 16 | (letters[np.uint64(at)] & 0xFFFF if at < end else 0)
                if at - first >= 2:
                    buckets[np.uint64(size)] = _bucket(PIECE, window)
                    size += 1
        buckets[np.uint64(size)] = _bucket(PAIR, previous * _MIXER + _EDGE_KEY)
        size += 1
        offsets[tweet + 1] = size


@kernel
def _drop_repeats(offsets: Ints, buckets: Ints, last_seen: Ints) -> None:
    """A bucket is stamped with the last tweet that had it. One-byte stamps fit in the cache."""
    size, start = np.uint64(0), 0
    for tweet in range(len(offsets) - 1):
        stamp = tweet % _STAMPS + 1
        if stamp == 1:
            for bucket in range(len(last_seen)):
                last_seen[bucket] = 0
        for at in range(start, offsets[tweet + 1]):
            own = np.uint32(buckets[np.uint64(at)])
            buckets[size] = own
            size += np.uint64(last_seen[own] != stamp)
            last_seen[own] = stamp
        start, offsets[tweet + 1] = offsets[tweet + 1], size
