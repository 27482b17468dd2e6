"""Which tweets may stand in a summary, and how well each would read there."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.summaries.terms import has, is_content
from hubbub_udfs.text.corpus import Corpus, Flag
from hubbub_udfs.text.spam import is_ticker_list
from hubbub_udfs.viewpoints.day import Day
from hubbub_udfs.viewpoints.posts import distinct, owners_of

MIN_CONTENT_WORDS = 5
MAX_CASHTAGS = 2
MAX_MENTIONS = 3
MAX_HASHTAGS = 4

# A tweet's merit grows with its authors and its content. These were tuned on the streams that
# `benchmarks.quality.summaries --tuning` measures.
AUTHORS_POWER = 0.7
NUMBER_FACTOR = 2.0
LINK_FACTOR = 1.5
REPLY_FACTOR = 0.2

_ADDRESSEES = r"^(rt )?(\.?@\w+\W+?)*"
# Numbered parts of a thread, and openings or ends that lead on from or to another text.
_MID_THREAD = (
    rf"{_ADDRESSEES}([(\[]?[1-9] ?(/|of) ?[2-9][)\]]?[\s:.]|[1-9]\d?[/)]\s|\.\.|…|\(?cont'?d?\b)"
    r"|[\s(\[.]([1-9] ?(/|of) ?[2-9]|[1-9]/|cont'?d?\.?)[)\]]?\s*$"
    r"|\w(…|\.\.\.)[\"”]? ?https?:|\w ?…$"
)
# Openings that answer something which the reader has not seen.
_REPLY = (
    rf"{_ADDRESSEES}\W*(yes|yeah?|yep|yup|no[,.!-]|nope|ok|okay|sure|well|and|but|also|then|or"
    r"|plus|in addition|because|which|exactly|agreed|same|done|i did|i was,|that['’]?s|it was"
    r"|thanks|thank you|thx|thnx)(\b|\s)"
)
# Sales talk and bait for shares.
_PROMOTION = (
    r"\b(for every (rt|retweet)|(rt|retweet|like) (if|to win|(and|&|&amp;|\+) follow)"
    r"|follow (me|us|back)|f4f|click (here|the link)|(promo|coupon|discount) code:|use code"
    r"|enter to win|chance to win|(buy|shop|order|join|subscribe|vote) now|link in (my )?bio"
    r"|free (trial|shipping|report|alerts?|research|newsletter)|sign up (now|today|here))\b"
    r"|^i['’]m at .*http"
    r"|券后|领券|包邮|转发抽|转发.{0,6}抽奖|关注.{0,2}转发|加微信|加[v薇]|私信下单|打卡.{0,6}第.{1,4}天"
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
    """How strongly the walk is drawn back to each."""


def every_tweet(day: Day) -> Candidates:
    tweets = len(day.corpus)
    grades = _grade(_says_nothing(day.corpus), np.zeros(tweets, np.bool_))
    return Candidates(np.arange(tweets), grades, np.ones(tweets))


def readable_tweets(day: Day) -> Candidates:
    """The most readable tweet of each group of near-duplicates, graded."""
    corpus = day.corpus
    owner = owners_of(corpus)

    def count(tokens: Bools) -> Ints:
        return np.bincount(owner[tokens], minlength=len(corpus))

    # A Weibo topic is a phrase that people read, not a tag.
    hashtags = count(has(corpus, Flag.HASHTAG) & ~has(corpus, Flag.HAN))
    mentions = count(has(corpus, Flag.MENTION))
    content = count(is_content(corpus) & ~has(corpus, Flag.NUMBER | Flag.CASHTAG | Flag.HASHTAG))
    is_cut_off = count(has(corpus, Flag.CUT_OFF) & ~has(corpus, Flag.LINK)) > 0
    is_stuffed = (mentions > MAX_MENTIONS) | (hashtags > MAX_HASHTAGS)
    is_stuffed |= is_ticker_list(corpus, MAX_CASHTAGS)
    grades = _grade(is_stuffed | _says_nothing(corpus), is_cut_off | (content < MIN_CONTENT_WORDS))

    order = np.lexsort((count(has(corpus, Flag.BOILERPLATE | Flag.CUT_OFF)), -grades, day.leaders))
    rows = np.sort(order[np.diff(day.leaders[order], prepend=-1) != 0])
    texts = day.tweets["text"].take(rows)
    by_wording = _grade(_matches(texts, _PROMOTION), _matches(texts, _MID_THREAD))
    merits = (
        _authors(day)[day.leaders[rows]] ** AUTHORS_POWER
        * np.sqrt(1 + content[rows])
        * np.where(count(has(corpus, Flag.NUMBER))[rows] > 0, NUMBER_FACTOR, 1.0)
        * np.where(count(has(corpus, Flag.LINK))[rows] > 0, LINK_FACTOR, 1.0)
        * np.where(_matches(texts, _REPLY), REPLY_FACTOR, 1.0)
    )
    return Candidates(rows, np.minimum(grades[rows], by_wording), merits)


def _says_nothing(corpus: Corpus) -> Bools:
    return np.asarray(
        np.bincount(owners_of(corpus)[is_content(corpus)], minlength=len(corpus)) == 0
    )


def _grade(is_spam: Bools, is_fragment: Bools) -> Ints:
    return np.where(is_spam, Grade.SPAM, np.where(is_fragment, Grade.FRAGMENT, Grade.WHOLE))


def _matches(texts: pa.ChunkedArray, pattern: str) -> Bools:
    return np.asarray(pc.match_substring_regex(texts, pattern, ignore_case=True).to_numpy())


def _authors(day: Day) -> Floats:
    """By leader, how many accounts posted the tweet; an unknown author counts as a new one."""
    tweets = len(day.leaders)
    numbered = day.tweets["author"].combine_chunks().dictionary_encode().indices
    known = numbered.fill_null(-1).to_numpy().astype(np.int64)
    authors = np.where(known < 0, tweets + np.arange(tweets), known)
    posts = distinct(authors * tweets + day.leaders)
    # An account that posts many different tweets, as a bot does, lends each one less weight.
    authors, leaders = np.divmod(posts, tweets)
    weights = 1 / np.sqrt(np.bincount(authors)[authors])
    return np.bincount(leaders, weights, tweets).astype(np.float64)
