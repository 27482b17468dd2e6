"""Locality-sensitive signatures of each tweet's set of words: a simhash and MinHash bands.

A signature depends on its own tweet alone, so batches can be signed on any thread or machine.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hubbub_udfs.compiled import Ints, kernel, step
from hubbub_udfs.text.corpus import Corpus, Flag

# Sets of Jaccard similarity 0.63 (28 bits apart, on average) share a band 99.9% of the time.
BANDS = 24
BAND_SIZE = 3
_MINIMA = BANDS * BAND_SIZE

# What a retweet or a template changes does not count as a word.
_DECORATION = int(Flag.BOILERPLATE | Flag.MENTION | Flag.PUNCTUATION)
NOT_WORDS = _DECORATION | int(Flag.LINK | Flag.CASHTAG | Flag.CUT_OFF | Flag.EMOJI)
_NUMBER = int(Flag.NUMBER)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class Signatures(NamedTuple):
    simhashes: Ints  # uint64[n, 2]
    bands: Ints  # uint32[BANDS, n]

    def take(self, rows: Ints) -> "Signatures":
        return Signatures(self.simhashes.take(rows, axis=0), self.bands.take(rows, axis=1))

    @staticmethod
    def concatenate(parts: Sequence["Signatures"]) -> "Signatures":
        return Signatures(
            np.concatenate([part.simhashes for part in parts]),
            np.concatenate([part.bands for part in parts], axis=1),
        )


def signatures(corpus: Corpus, bands: int = BANDS) -> Signatures:
    """Sign each tweet's words, with all numbers alike. One without words falls back on its emoji,
    cashtags and links; one without those has the simhash 0.
    """
    count = len(corpus.offsets) - 1
    # The extra, last word stands for every number.
    seeds = np.append(corpus.vocabulary.hashes, np.uint64(0))
    word_hashes = np.column_stack((scramble(seeds), scramble(seeds + _GOLDEN)))
    multipliers = scramble(np.arange(_MINIMA, dtype=np.uint64)).astype(np.uint32) | 1
    result = Signatures(np.zeros((count, 2), np.uint64), np.empty((bands, count), np.uint32))
    last_seen = np.full(len(seeds), -1)
    scratch = np.zeros((2, 64), np.int64), np.empty_like(multipliers)
    tokens = corpus.offsets, corpus.words, corpus.flags
    _sign(*tokens, word_hashes, multipliers, last_seen, *scratch, *result)
    return result


def scramble(values: Ints) -> Ints:
    """SplitMix64's output function: every bit of each uint64 depends on every input bit."""
    values = values + _GOLDEN
    values ^= values >> 30
    values *= np.uint64(0xBF58476D1CE4E5B9)
    values ^= values >> 27
    values *= np.uint64(0x94D049BB133111EB)
    values ^= values >> 31
    return values


@step
def _lower_minima(word_hash: np.uint32, multipliers: Ints, minima: Ints) -> None:
    for k in range(_MINIMA):
        value = np.uint32(word_hash * multipliers[k])
        minima[k] = value if value < minima[k] else minima[k]


@kernel
def _sign(
    offsets: Ints,
    words: Ints,
    flags: Ints,
    word_hashes: Ints,
    multipliers: Ints,
    last_seen: Ints,
    votes: Ints,
    minima: Ints,
    simhashes: Ints,
    bands: Ints,
) -> None:
    """Each bit of a simhash is the majority vote of the words' hashes (Charikar 2002).

    A hash of the whole set breaks ties. Were they all 0, short tweets would lie too close together.
    """
    for tweet in range(len(offsets) - 1):
        skip = _DECORATION
        for token in range(offsets[tweet], offsets[tweet + 1]):
            if not flags[token] & NOT_WORDS:
                skip = NOT_WORDS
                break
        for k in range(_MINIMA):
            minima[k] = 0xFFFFFFFF
        voters, whole = 0, np.uint64(0)
        for token in range(offsets[tweet], offsets[tweet + 1]):
            word = len(last_seen) - 1 if flags[token] & _NUMBER else words[token]
            if flags[token] & skip or last_seen[word] == tweet:
                continue
            last_seen[word] = tweet
            voters += 1
            whole += word_hashes[word, 1]
            if len(bands):
                _lower_minima(np.uint32(word_hashes[word, 0]), multipliers, minima)
            for half in range(2):
                bits = np.int64(word_hashes[word, half])
                for bit in range(64):
                    votes[half, bit] += (bits >> bit) & 1
        for half in range(2):
            whole = (whole ^ whole >> np.uint64(32)) * _GOLDEN
            bits, casting = np.int64(0), np.int64(whole)
            for bit in range(64):
                bits |= np.int64(2 * votes[half, bit] + (casting >> bit & 1) > voters) << bit
                votes[half, bit] = 0
            simhashes[tweet, half] = bits
        for band in range(len(bands)):
            key = np.uint64(0)
            for k in range(band * BAND_SIZE, (band + 1) * BAND_SIZE):
                key = (key + minima[k]) * _GOLDEN
            bands[band, tweet] = key >> np.uint64(32)
