"""Counting the tweets that hold each of many phrases, without tagging them.

This is the scan over all of a period's tweets, so it needs only the tokenizer's hashes. The index
can be far larger than the CPU's cache. So the kernels work in passes that do not branch on what
they load, which keeps many loads under way at once.
"""

from typing import NamedTuple, TypeVar

import numpy as np

from hubbub_udfs.compiled import Ints, kernel, step
from hubbub_udfs.text.characters import HAN
from hubbub_udfs.text.corpus import Flag
from hubbub_udfs.text.folding import Texts, fold_slices
from hubbub_udfs.text.hashing import intern
from hubbub_udfs.text.languages import Language
from hubbub_udfs.text.ragged import offsets_of
from hubbub_udfs.text.signatures import scramble
from hubbub_udfs.text.tokenizer import find_spans, hash_tokens, tokenize

Keys = TypeVar("Keys", int, Ints)

_HAN = int(Flag.HAN)
_MIXER = 0x5851F42D4C957F2D
# A Bloom filter with this many bits for each key, two of them set, lets 2% of others through.
_BLOOM_BITS = 16
WHOLE, BEGINNING = range(2)
KEY, PHRASE = range(2)
# The columns of a phrase's record: the last tweet that held it, then a count for each script.
LAST_TWEET, COUNTS = range(2)


class Index(NamedTuple):
    """Spellings by the hash of their words, behind Bloom filters that most other runs fail."""

    blooms: Ints  # int64[words, 2], for WHOLE spellings and for each BEGINNING of one
    buckets: Ints  # int32[buckets + 1], the first of each bucket's entries
    entries: Ints  # int64[spellings, 2], KEY and PHRASE
    longest: int
    counted_as: Ints  # for each phrase, its record, which those with the same spellings share

    @property
    def size(self) -> int:
        return len(self.counted_as)


def index(spellings: Texts, phrases: Ints, count: int) -> Index:
    """Index spellings, each of one of `count` phrases. Phrases may share a spelling."""
    offsets, hashes, _ = tokenize(spellings)
    lengths = np.diff(offsets)
    keys, longest = np.zeros(len(lengths), np.int64), int(lengths.max(initial=1))
    blooms = np.zeros((1 << (len(keys) * _BLOOM_BITS // 64).bit_length(), 2), np.int64)
    for length in range(1, longest + 1):
        rows = np.flatnonzero(lengths >= length)
        keys[rows] = own = _extend(keys[rows], hashes[offsets[rows] + length - 1].view(np.int64))
        kinds = np.where(lengths[rows] == length, WHOLE, BEGINNING)
        np.bitwise_or.at(blooms.ravel(), 2 * _place(own, len(blooms)) + kinds, _bits(own))

    # Several entities have most of their common phrases in common.
    sets = np.zeros(count, np.uint64)
    np.add.at(sets, phrases, scramble(keys.view(np.uint64)))
    counted_as, firsts = intern(sets)
    entries = np.column_stack([keys, counted_as[phrases]])[firsts[counted_as[phrases]] == phrases]
    slots = 4 << len(entries).bit_length()
    places = _place(entries[:, KEY], slots)
    buckets = offsets_of(np.bincount(places, minlength=slots)).astype(np.int32)
    # A last, spare entry can be read ahead for an empty bucket.
    entries = np.append(entries[np.argsort(places)], [[0, 0]], axis=0)
    return Index(blooms, buckets, entries, longest, counted_as)


def script_of(language: Language) -> int:
    """The row of `count_tweets` that the language's tweets are in."""
    return int(language.script == HAN)


def count_tweets(built: Index, texts: Texts) -> Ints:
    """int32[2, phrases + 1]: among texts without Han characters and among those with, how many
    hold each phrase. The last column counts the texts themselves.
    """
    records = np.zeros((built.counted_as.max(initial=0) + 2, COUNTS + 2), np.int32)
    for folded in fold_slices(texts):
        spans = find_spans(folded)
        words = hash_tokens(folded.cells, spans).view(np.int64)
        most = int(np.diff(spans.offsets).max(initial=0)) + 1
        runs, found = np.empty((2, most), np.int64), np.empty((4, most * built.longest), np.int64)
        _count(spans.offsets, words, spans.flags, *built[:4], runs, found, records)
    return records[:, COUNTS:].T.take(np.append(built.counted_as, -1), axis=1)


@step
def _extend(key: Keys, word: Keys) -> Keys:
    return (key ^ key >> 29 ^ word) * _MIXER


@step
def _place(key: Keys, size: int) -> Keys:
    return key >> 32 & size - 1


@step
def _bits(key: Keys) -> Keys:
    return 1 << (key >> 26 & 63) | 1 << (key >> 20 & 63)


@kernel
def _count(
    offsets: Ints,
    words: Ints,
    flags: Ints,
    blooms: Ints,
    buckets: Ints,
    entries: Ints,
    longest: int,
    runs: Ints,
    found: Ints,
    records: Ints,
) -> None:
    keys, firsts = runs[0], runs[1]
    wholes, starts, stops, read_ahead = found[0], found[1], found[2], found[3]
    for tweet in range(len(offsets) - 1):
        start, end, seen = offsets[tweet], offsets[tweet + 1], 0
        for token in range(start, end):
            seen |= flags[np.uint64(token)]
            keys[np.uint64(token - start)], firsts[np.uint64(token - start)] = 0, token
        column = np.uint64(COUNTS + (seen & _HAN != 0))
        records[-1, column] += 1
        number = records[-1, COUNTS] + records[-1, COUNTS + 1]

        # Every run of tokens that begins a spelling grows by a token, until none is left.
        growing, passed = end - start, 0
        for ahead in range(longest):
            kept = 0
            for run in range(growing):
                first = firsts[np.uint64(run)]
                key = _extend(keys[np.uint64(run)], words[np.uint64(first + ahead)])
                place, bits = np.uint64(_place(key, len(blooms))), _bits(key)
                wholes[np.uint64(passed)] = keys[np.uint64(kept)] = key
                firsts[np.uint64(kept)] = first
                passed += blooms[place, WHOLE] & bits == bits
                kept += (blooms[place, BEGINNING] & bits == bits) & (first + ahead + 1 < end)
            growing = kept
            if not growing:
                break

        for run in range(passed):
            place = np.uint64(_place(wholes[run], len(buckets) - 1))
            starts[run], stops[run] = buckets[place], buckets[place + np.uint64(1)]
        for run in range(passed):
            read_ahead[run] = records[
                np.uint64(entries[np.uint64(starts[run]), PHRASE]), LAST_TWEET
            ]
        for run in range(passed):
            for entry in range(starts[run], stops[run]):
                is_same = entries[np.uint64(entry), KEY] == wholes[run]
                phrase = np.uint64(entries[np.uint64(entry), PHRASE])
                last = records[phrase, LAST_TWEET]
                records[phrase, column] += is_same & (last != number)
                records[phrase, LAST_TWEET] = number if is_same else last
