"""What is shown beside an aspect: its peak, a typical tweet, and its trend."""

import math
from collections.abc import Iterable

import numpy as np

from hubbub_udfs.aspects import marks as mark
from hubbub_udfs.aspects.phrases import Stream
from hubbub_udfs.compiled import Bools, Ints
from hubbub_udfs.text.corpus import Flag
from hubbub_udfs.text.ragged import ranges

HOUR = 3_600_000_000
EXAMPLE_SAMPLE = 200
# Tweets shorter than this many content words are scored as if padded to it.
EXAMPLE_WORDS = 8
# A trend needs both a change of this ratio and this many standard errors.
TREND_RATIO = 1.25
TREND_ERRORS = 2.0


def peak(times: Ints, days: Ints) -> int:
    """The index of the first tweet in the busiest hour of the busiest day."""
    on_day = np.flatnonzero(days == _commonest(days))
    hours = times[on_day] // HOUR
    return int(on_day[np.argmax(hours == _commonest(hours))])


def example(stream: Stream, tweets: Ints, is_typical_mood: Bools, shown: list[int]) -> int:
    """A whole tweet, first of its group, whose words the aspect's other tweets share most.

    The groups of the tweets `shown` already come last.
    """
    _, firsts = np.unique(stream.groups[tweets], return_index=True)
    firsts = np.sort(firsts)[:: math.ceil(len(firsts) / EXAMPLE_SAMPLE)]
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


def trend(tweets: int, tweets_before: int, totals: Iterable[tuple[int, int]]) -> str:
    """A change that shows against each of the `totals`, which are pairs of now and before."""
    if tweets_before == 0:
        return "new"
    verdicts = {_change(tweets, now, tweets_before, before) for now, before in totals}
    return verdicts.pop() if len(verdicts) == 1 else "steady"


def _change(tweets: int, total: int, tweets_before: int, total_before: int) -> str:
    """Compare two rates by their ratio, and by a z-test for Poisson counts."""
    rate, before = tweets / total, tweets_before / total_before
    error = math.sqrt((tweets + tweets_before) / (total * total_before))
    is_clear = abs(rate - before) > TREND_ERRORS * error
    if not is_clear or max(rate, before) < TREND_RATIO * min(rate, before):
        return "steady"
    return "rising" if rate > before else "falling"


def _commonest(values: Ints) -> int:
    distinct, counts = np.unique(values, return_counts=True)
    return int(distinct[counts.argmax()])
