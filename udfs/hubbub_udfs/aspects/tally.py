"""Counting how each phrase is used. All but its tweets count once for a group of near-copies."""

from typing import NamedTuple

import numpy as np

from hubbub_udfs.aspects.marks import (
    ADJECTIVE,
    GENERIC,
    HASHTAG,
    JOINED,
    LINK,
    NAME,
    NOUN,
    NUMBER,
    OPINION,
    PARTICIPLE,
    PROPER,
)
from hubbub_udfs.aspects.spans import Spans
from hubbub_udfs.compiled import Ints, kernel, step
from hubbub_udfs.text.ragged import offsets_of, ranges

COUNTS = (
    "voices",  # groups, of which one author's 1st, 2nd, 4th, 8th... count
    "as_noun",  # it ends in a noun
    "as_participle",  # or else in an -ed form
    "as_proper_noun",
    "with_name",  # it holds the entity's name, or part of it
    "well_opened",  # it starts with a noun, adjective or participle
    "noun_opened",
    "complete",  # no modifier comes before it, and no noun after
    "as_hashtag",
    "with_link",
    "near_adjective",
    "near_opinion",
)
(
    VOICES,
    AS_NOUN,
    AS_PARTICIPLE,
    AS_PROPER_NOUN,
    WITH_NAME,
    WELL_OPENED,
    NOUN_OPENED,
    COMPLETE,
    AS_HASHTAG,
    WITH_LINK,
    NEAR_ADJECTIVE,
    NEAR_OPINION,
) = range(len(COUNTS))

NEAR_WORDS = 4  # the paper's "short proximity"
MAX_SPELLINGS = 6
_READ_AHEAD = 256
_MIXER = 0x5851F42D4C957F2D


class Lists(NamedTuple):
    """List i is `items[offsets[i]:offsets[i + 1]]`."""

    offsets: Ints
    items: Ints

    def row(self, i: int) -> Ints:
        return self.items[self.offsets[i] : self.offsets[i + 1]]

    @property
    def sizes(self) -> Ints:
        return np.diff(self.offsets)

    def take(self, rows: Ints) -> "Lists":
        starts, ends = self.offsets[rows], self.offsets[rows + 1]
        return Lists(offsets_of(ends - starts), self.items[ranges(starts, ends)])


class Tally(NamedTuple):
    counts: Ints  # [phrases, COUNTS]
    tweets: Lists  # ascending
    groups: Lists
    spellings: Ints  # [phrases, MAX_SPELLINGS], a span with each spelling, or -1
    votes: Ints  # [phrases, MAX_SPELLINGS], how fit each is to show


def tally(
    spans: Spans, offsets: Ints, words: Ints, marks: Ints, groups: Ints, authors: Ints
) -> Tally:
    """`groups` and `authors` number each tweet's from 0; an unknown author is -1."""
    tweet_of = np.repeat(np.arange(len(groups), dtype=np.int32), np.diff(offsets))
    has_link = np.zeros(len(groups), np.int32)
    has_link[tweet_of[marks & LINK != 0]] = 1
    about = np.column_stack([groups, authors, has_link, offsets[:-1], offsets[1:]]).astype(np.int32)
    bounds = offsets_of(np.bincount(spans.phrase, minlength=spans.size))
    order = np.empty(len(spans.phrase), np.int32)
    _order_by_phrase(spans.phrase.astype(np.int32, copy=False), bounds[:-1].copy(), order)

    result = Tally(
        np.zeros((spans.size, len(COUNTS)), np.int32),
        Lists(np.zeros_like(bounds), np.empty_like(order)),
        Lists(np.zeros_like(bounds), np.empty_like(order)),
        np.full((spans.size, MAX_SPELLINGS), -1, np.int32),
        np.zeros((spans.size, MAX_SPELLINGS), np.int32),
    )
    # Each holds the last phrase that met it, so nothing is cleared between phrases.
    met_groups = np.full(len(groups), -1, np.int32)
    met_authors = np.full((authors.max(initial=0) + 1, 2), -1, np.int32)
    _tally(
        *(bounds, order, spans.first, spans.last, tweet_of, about, words, marks),
        *(
            met_groups,
            met_authors,
            np.zeros(MAX_SPELLINGS, np.int64),
            np.empty(_READ_AHEAD, np.int64),
        ),
        *(result.counts, *result.tweets, *result.groups, result.spellings, result.votes),
    )
    return result


@kernel
def _order_by_phrase(phrases: Ints, next_place: Ints, order: Ints) -> None:
    for span in range(len(phrases)):
        order[next_place[phrases[span]]] = span
        next_place[phrases[span]] += 1


@step
def _hash(words: Ints, first: int, stop: int) -> int:
    state = 0
    for token in range(first, stop):
        state = (state ^ state >> 29 ^ words[token] + 1) * _MIXER
    return state


@step
def _count_grammar(marks: Ints, first: int, last: int, start: int, end: int, counts: Ints) -> bool:
    """Count one use in the tweet of tokens `start` to `end`, and tell if it ends in a noun."""
    head = marks[last - 1] if marks[last] & NUMBER and last > first else marks[last]
    is_noun: bool = head & NOUN != 0
    counts[AS_NOUN] += is_noun
    counts[AS_PARTICIPLE] += marks[last] & (NOUN | PARTICIPLE) == PARTICIPLE
    counts[AS_PROPER_NOUN] += head & PROPER != 0
    counts[AS_HASHTAG] += marks[last] & HASHTAG != 0
    counts[WELL_OPENED] += marks[first] & (NOUN | ADJECTIVE | PARTICIPLE) != 0
    counts[NOUN_OPENED] += marks[first] & NOUN != 0
    before = marks[first - 1] if marks[first] & JOINED else 0
    after = marks[last + 1] if last + 1 < end and marks[last + 1] & JOINED else 0
    is_extended = before & (NOUN | ADJECTIVE) != 0 and before & (NAME | OPINION) == 0
    counts[COMPLETE] += not is_extended and after & (NOUN | NAME | GENERIC) != NOUN
    near = 0
    for token in range(first, last + 1):
        near |= marks[token]
    counts[WITH_NAME] += near & NAME != 0
    for token in range(max(start, first - NEAR_WORDS), min(end, last + 1 + NEAR_WORDS)):
        near |= marks[token]
    counts[NEAR_ADJECTIVE] += near & ADJECTIVE != 0
    counts[NEAR_OPINION] += near & OPINION != 0
    return is_noun


@kernel
def _tally(
    bounds: Ints,
    order: Ints,
    firsts: Ints,
    lasts: Ints,
    tweet_of: Ints,
    about: Ints,
    words: Ints,
    marks: Ints,
    met_groups: Ints,
    met_authors: Ints,
    met_spellings: Ints,
    read_ahead: Ints,
    all_counts: Ints,
    tweet_offsets: Ints,
    tweets: Ints,
    group_offsets: Ints,
    groups: Ints,
    spellings: Ints,
    votes: Ints,
) -> None:
    tweet_count = group_count = 0
    for phrase in range(len(all_counts)):
        counts = all_counts[phrase]
        previous = -1
        for place in range(bounds[phrase], bounds[phrase + 1]):
            if place % _READ_AHEAD == 0:
                # Loads that nothing waits for overlap, and bring the next uses into the cache.
                for ahead in range(min(_READ_AHEAD, len(order) - place)):
                    span = order[place + ahead]
                    last = lasts[span]
                    read_ahead[ahead] = (
                        about[tweet_of[last], 0] + firsts[span] + words[last] + marks[last]
                    )
            span = order[place]
            first, last = firsts[span], lasts[span]
            tweet = tweet_of[last]
            if tweet == previous:
                continue
            tweets[tweet_count] = previous = tweet
            tweet_count += 1
            group, author = about[tweet, 0], about[tweet, 1]
            start, end = about[tweet, 3], about[tweet, 4]
            if met_groups[group] == phrase:
                continue
            met_groups[group] = phrase
            groups[group_count] = group
            group_count += 1

            said = 1
            if author >= 0:
                said += met_authors[author, 1] if met_authors[author, 0] == phrase else 0
                met_authors[author, 0], met_authors[author, 1] = phrase, said
            counts[VOICES] += said & (said - 1) == 0
            counts[WITH_LINK] += about[tweet, 2]
            is_noun = _count_grammar(marks, first, last, start, end, counts)

            spelling = _hash(words, first, last + 1)
            for slot in range(MAX_SPELLINGS):
                if spellings[phrase, slot] < 0:
                    spellings[phrase, slot], met_spellings[slot] = span, spelling
                if met_spellings[slot] == spelling:
                    votes[phrase, slot] += is_noun
                    break
        tweet_offsets[phrase + 1], group_offsets[phrase + 1] = tweet_count, group_count
