"""What is shown beside an aspect: its peak, a typical tweet, and its trend."""

import math

import numpy as np

from hubbub_udfs.aspects import marks as mark
from hubbub_udfs.aspects.phrases import Stream
from hubbub_udfs.compiled import Bools, Ints
from hubbub_udfs.groups import firsts_of
from hubbub_udfs.significance import DISCOVERY_RATE, discoveries, ratio_interval, share_differs
from hubbub_udfs.text.corpus import Flag
from hubbub_udfs.text.ragged import ranges

HOUR = 3_600_000_000
EXAMPLE_SAMPLE = 200
# Tweets shorter than this many content words are scored as if padded to it.
EXAMPLE_WORDS = 8
# A trend needs a change of this ratio, besides more than chance would make.
TREND_RATIO = 1.25


def peak(times: Ints, days: Ints) -> int:
    """The index of the first tweet in the busiest hour of the busiest day."""
    on_day = np.flatnonzero(days == _commonest(days))
    hours = times[on_day] // HOUR
    return int(on_day[np.argmax(hours == _commonest(hours))])


def example(stream: Stream, tweets: Ints, is_typical_mood: Bools, shown: list[int]) -> int:
    """A whole tweet, first of its group, whose words the aspect's other tweets share most.

    The groups of the tweets `shown` already come last.
    """
    firsts = firsts_of(stream.groups[tweets])
    firsts = firsts[:: math.ceil(len(firsts) / EXAMPLE_SAMPLE)]
    rows, offsets = tweets[firsts], stream.corpus.offsets
    tokens = ranges(offsets[rows], offsets[rows + 1])
    owner = np.repeat(np.arange(len(rows)), offsets[rows + 1] - offsets[rows])
    marks, flags = stream.marks[tokens], stream.corpus.flags[tokens]

    is_content = marks & (mark.BREAK | mark.STOP | mark.NAME | mark.NUMBER) == 0
    terms = stream.terms.of_word[stream.corpus.words[tokens[is_content]]]
    places, terms = np.divmod(np.unique(owner[is_content] << 32 | terms), 1 << 32)
    _, term, tweets_with = np.unique(terms, return_inverse=True, return_counts=True)
    shared = np.bincount(places, np.log(tweets_with)[term], len(rows))
    lengths = np.bincount(owner[marks & (mark.STOP | mark.NAME) == 0], minlength=len(rows))
    typicality = shared / np.maximum(lengths, EXAMPLE_WORDS) ** 0.75
    is_cut = np.bincount(owner[flags & Flag.CUT_OFF.value != 0], minlength=len(rows)) > 0
    is_shown = np.isin(stream.groups[rows], stream.groups[shown])
    order = np.lexsort((-typicality.round(9), ~is_typical_mood[firsts], is_cut, is_shown))
    return int(rows[order[0]])


def trends(now: Ints, total: int, before: Ints, total_before: int) -> list[str]:
    """Of each aspect, from its wordings and all the entity's, now and before."""
    ratio, _, _ = ratio_interval(now, total, before, total_before)
    is_clear = discoveries(share_differs(now, total, before, total_before), DISCOVERY_RATE)
    is_clear &= np.maximum(ratio, 1 / ratio) >= TREND_RATIO
    return list(np.where(is_clear, np.where(ratio > 1, "rising", "falling"), "steady").tolist())


def _commonest(values: Ints) -> int:
    distinct, counts = np.unique(values, return_counts=True)
    return int(distinct[counts.argmax()])
