"""Which tweets may stand in a summary, and how well each would read there."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pyarrow.compute as pc

from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.summaries.terms import has, is_content, owners
from hubbub_udfs.text.corpus import Flag
from hubbub_udfs.viewpoints.day import Day

MIN_CONTENT_WORDS = 5
MAX_CASHTAGS = 2
MAX_MENTIONS = 3
MAX_HASHTAGS = 4

# Parts of a thread, and ends that lead on to a next tweet.
_MID_THREAD = (
    r"^(@\w+\s+)*([(\[]?[1-9]\s?(/|of)\s?[2-9]\b[)\]]?[^/\d]|[1-9]\d?[/)]\s|\.\.|…|\(?cont\b)"
    r"|[\s(\[.]([1-9]\s?(/|of)\s?[2-9]|[1-9]/|cont'?d?\.?)[)\]]?\s*$"
)


class Grade(IntEnum):
    SPAM = 0
    FRAGMENT = 1
    WHOLE = 2


@dataclass(frozen=True)
class Candidates:
    """The tweets that take part in the walk, as rows of the period's `Day`."""

    rows: Ints
    grades: Ints
    merits: Floats
    """A positive weight on each one's score."""


def every_tweet(day: Day) -> Candidates:
    tweets = len(day.corpus)
    return Candidates(np.arange(tweets), np.full(tweets, Grade.WHOLE), np.ones(tweets))


def readable_tweets(day: Day) -> Candidates:
    """The most readable tweet of each group of near-duplicates, graded."""
    corpus = day.corpus
    owner = owners(corpus)

    def count(tokens: Bools) -> Ints:
        return np.bincount(owner[tokens], minlength=len(corpus))

    hashtags = has(corpus, Flag.HASHTAG) & ~has(corpus, Flag.HAN)
    content = count(is_content(corpus) & ~has(corpus, Flag.NUMBER | Flag.CASHTAG) & ~hashtags)
    is_spam = (
        (count(has(corpus, Flag.CASHTAG)) > MAX_CASHTAGS)
        | (count(has(corpus, Flag.MENTION)) > MAX_MENTIONS)
        | (count(hashtags) > MAX_HASHTAGS)
    )
    is_fragment = (content < MIN_CONTENT_WORDS) | (
        count(has(corpus, Flag.CUT_OFF) & ~has(corpus, Flag.LINK)) > 0
    )
    is_fragment |= pc.match_substring_regex(day.tweets["text"], _MID_THREAD).to_numpy()
    grades = np.where(is_spam, Grade.SPAM, np.where(is_fragment, Grade.FRAGMENT, Grade.WHOLE))
    order = np.lexsort((count(has(corpus, Flag.BOILERPLATE)), -grades, day.leaders))
    rows = np.sort(order[np.diff(day.leaders[order], prepend=-1) != 0])
    copies = np.bincount(day.leaders)[day.leaders[rows]]
    return Candidates(rows, grades[rows], 1 + np.log(copies))
