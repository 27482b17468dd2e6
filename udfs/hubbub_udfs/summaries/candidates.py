"""Which tweets may stand in a summary, and for how many people each speaks."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.summaries.figures import agreeing
from hubbub_udfs.summaries.terms import is_content, is_first, lengths
from hubbub_udfs.text.corpus import Corpus, Flag
from hubbub_udfs.text.spam import is_advert, is_flood, is_ticker_list
from hubbub_udfs.viewpoints.day import Day

EMPTY, SPAM, FRAGMENT, WHOLE = range(4)
"""How well a tweet reads on its own."""

LEAST_CONTENT_WORDS = 3
MOST_TAGS = 4  # mentions, or hashtags
MOST_CASHTAGS = 2
# A viewpoint's wordings beyond this many are sampled, so that a large period costs little more.
MOST_WORDINGS = 300
_GOLDEN_RATIO = (1 + 5**0.5) / 2

_ADDRESSEES = r"^(RT )?(\.?@\w+\W+?)*"
# Numbered parts of a thread, and openings or ends that lead on from or to another text.
_MID_THREAD = (
    rf"{_ADDRESSEES}([(\[]?[1-9] ?(/|of) ?[2-9][)\]]?[\s:.]|[1-9]\d?[/)]\s|\.\.|…)"
    r"|[\s(\[.]([1-9] ?(/|of) ?[2-9]|[1-9]/)[)\]]?\s*$"
    r"|\w(…|\.\.\.)[\"”]? ?https?:|\w ?…$"
)


@dataclass(frozen=True)
class Candidates:
    """One tweet of each group of near-duplicates, which is called a wording."""

    rows: Ints
    """In the period's `Day`."""
    corpus: Corpus
    viewpoints: Ints
    lengths: Ints
    grades: Ints
    copies: Ints
    voices: Floats
    """The accounts that posted it, or a wording that was left out of the sample for it."""
    accounts: Ints
    """Who wrote it, as a number. For a retweet, that is who was retweeted."""


def candidates(day: Day) -> Candidates:
    leaders = np.flatnonzero(day.leaders == np.arange(len(day.leaders)))
    voices = np.bincount(day.leaders, voice_of_each(day)).astype(float)[leaders]
    copies = np.bincount(day.leaders)[leaders]
    kept, voices = _sample(day.viewpoints[leaders], voices, copies)
    rows = _most_whole(day, leaders[kept])
    order = np.argsort(rows)
    rows = rows[order]
    corpus, texts = day.corpus.take(rows), day.tweets["text"].take(rows).fill_null("")
    retweeted = pc.struct_field(pc.extract_regex(texts, r"^RT @(?P<handle>\w+)"), 0)
    authors = pc.utf8_ltrim(day.tweets["author"].take(rows), "@")
    return Candidates(
        rows,
        corpus,
        day.viewpoints[rows],
        lengths(corpus),
        _grades(corpus, texts),
        copies[kept][order],
        voices[order],
        _numbered(pc.utf8_lower(pc.coalesce(retweeted, authors))),
    )


def places_within(groups: Ints, scores: Floats) -> Ints:
    """Each item's place in its group, from 0 for the highest score."""
    order = np.lexsort((-scores, groups))
    places = np.empty(len(groups), np.int64)
    places[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return places


def _numbered(names: pa.ChunkedArray) -> Ints:
    """An unknown account counts as a new one."""
    known = names.combine_chunks().dictionary_encode().indices.fill_null(-1).to_numpy()
    return np.where(known < 0, len(known) + np.arange(len(known)), known)


def voice_of_each(day: Day) -> Floats:
    """Each account has one voice, shared among its posts, so a bot's count little."""
    authors = _numbered(day.tweets["author"])
    return np.asarray(1 / np.bincount(authors)[authors])


def _sample(viewpoints: Ints, voices: Floats, copies: Ints) -> tuple[Ints, Floats]:
    """Priority sampling in each viewpoint: the wordings kept, and voices that stay unbiased."""
    if len(voices) <= MOST_WORDINGS:
        return np.arange(len(voices)), voices
    # Multiples of the golden ratio fall evenly over the period, and need no seed.
    priorities = voices / (np.arange(1, len(voices) + 1) * _GOLDEN_RATIO % 1)
    places = places_within(viewpoints, priorities)
    parts = np.unique(viewpoints, return_inverse=True)[1]
    least = np.bincount(parts, priorities * (places == MOST_WORDINGS))[parts]
    is_sampled = places < MOST_WORDINGS
    kept = np.flatnonzero(is_sampled | is_flood(copies, copies.sum()))
    return kept, np.maximum(voices, least * is_sampled)[kept]


def _most_whole(day: Day, leaders: Ints) -> Ints:
    """For each of these ascending leaders, its first copy that is neither cut off nor a retweet,
    and has the figures that most of them give.
    """
    rows = np.flatnonzero(np.bincount(leaders, minlength=len(day.leaders))[day.leaders])
    corpus = day.corpus
    flaws = [corpus.count(corpus.has(flag))[rows] for flag in (Flag.BOILERPLATE, Flag.CUT_OFF)]
    rows = rows[
        np.lexsort((flaws[0], -agreeing(corpus, day.leaders)[rows], flaws[1], day.leaders[rows]))
    ]
    return np.asarray(rows[is_first(day.leaders[rows])])


def _grades(corpus: Corpus, texts: pa.ChunkedArray) -> Ints:
    count, has, content = corpus.count, corpus.has, is_content(corpus)
    # A topic in an unspaced script is a phrase that people read, not a tag.
    tags = np.maximum(count(has(Flag.HASHTAG) & ~has(Flag.HAN)), count(has(Flag.MENTION)))
    is_spam = (tags > MOST_TAGS) | is_ticker_list(corpus, MOST_CASHTAGS)
    is_spam |= is_advert(texts, dict(corpus.by_language()))
    plain = count(content & ~has(Flag.NUMBER | Flag.CASHTAG | Flag.HASHTAG))
    is_fragment = (plain < LEAST_CONTENT_WORDS) | (count(has(Flag.CUT_OFF) & ~has(Flag.LINK)) > 0)
    is_fragment |= pc.match_substring_regex(texts, _MID_THREAD).to_numpy()
    return np.select([count(content) == 0, is_spam, is_fragment], [EMPTY, SPAM, FRAGMENT], WHOLE)
