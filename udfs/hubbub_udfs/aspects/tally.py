"""Counting how each phrase is used. All but its tweets count once for a group of near-copies."""

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from hubbub_udfs.aspects.marks import (
    ADJECTIVE,
    CONTINUES,
    GENERIC,
    HAN,
    HASHTAG,
    JOINED,
    LOCATIVE,
    NAME,
    NOUN,
    NUMBER,
    OPINION,
    PARTICIPLE,
    PROPER,
)
from hubbub_udfs.aspects.spans import Spans
from hubbub_udfs.compiled import Ints, kernel, step
from hubbub_udfs.text.corpus import Corpus, Flag
from hubbub_udfs.text.ragged import gather, join_offsets, offsets_of

COUNTS = (
    "uses",  # one for each group
    "voices",  # groups, of which one author's 1st, 2nd, 4th, 8th... count
    "as_noun",  # it ends in a noun
    "as_participle",  # or else in an -ed or -ing form
    "as_proper_noun",
    "with_name",  # it holds the entity's name, or part of it
    "after_name",  # it is a proper noun that follows the name, as a product does: Acme Watch
    "before_name",  # it is part of a fuller name: Hurricane Ada, 医用口罩
    "well_opened",  # it starts with a noun, adjective or participle
    "noun_opened",
    "complete",  # it is a whole noun phrase, but for an opinion, a generic word or the name
    "as_hashtag",
    "after_locative",
    "with_link",
    "near_adjective",
    "near_opinion",
)
(
    USES,
    VOICES,
    AS_NOUN,
    AS_PARTICIPLE,
    AS_PROPER_NOUN,
    WITH_NAME,
    AFTER_NAME,
    BEFORE_NAME,
    WELL_OPENED,
    NOUN_OPENED,
    COMPLETE,
    AS_HASHTAG,
    AFTER_LOCATIVE,
    WITH_LINK,
    NEAR_ADJECTIVE,
    NEAR_OPINION,
) = range(len(COUNTS))

NEAR_WORDS = 4  # the paper's "short proximity"
MAX_SPELLINGS = 6
PIECE_ITEMS = 1 << 17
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
        offsets, (items,) = gather(self.offsets, [self.items], rows)
        return Lists(offsets, items)

    def matrix(self, columns: int) -> sparse.csr_array:
        """A row for each list, true at its items."""
        entries = np.ones(len(self.items), np.bool_), self.items, self.offsets
        return sparse.csr_array(entries, (len(self.offsets) - 1, columns))

    def unions(self, members: "Lists") -> "Lists":
        """For each list of members, the items in any of those lists, ascending."""
        joined = members.matrix(len(self.sizes)) @ self.matrix(self.items.max(initial=0) + 1)
        joined.sort_indices()
        return Lists(joined.indptr.astype(np.int64), joined.indices.astype(np.int32))

    def pieces(self) -> Iterator["Lists"]:
        """The lists, in at least one piece of about PIECE_ITEMS, to keep work on them small."""
        cuts = np.searchsorted(self.offsets, np.arange(PIECE_ITEMS, len(self.items), PIECE_ITEMS))
        for first, stop in itertools.pairwise([0, *np.unique(cuts), len(self.offsets) - 1]):
            yield self.take(np.arange(first, stop))


class Tally(NamedTuple):
    counts: Ints  # [phrases, COUNTS]
    tweets: Lists  # ascending
    groups: Lists
    spellings: Ints  # [phrases, MAX_SPELLINGS, 2], the first and last token of a use, or -1
    votes: Ints  # [phrases, MAX_SPELLINGS, 2], each one's other uses, and its uses as a noun

    def take(self, rows: Ints) -> "Tally":
        counts, tweets, groups, spellings, votes = self
        return Tally(
            counts[rows], tweets.take(rows), groups.take(rows), spellings[rows], votes[rows]
        )

    def without_lists(self) -> "Tally":
        """They are nearly all of its memory."""
        empty = Lists(np.zeros_like(self.tweets.offsets), np.zeros(0, np.int32))
        return self._replace(tweets=empty, groups=empty)

    @staticmethod
    def concatenate(parts: Iterable["Tally"]) -> "Tally":
        """The long lists are copied as they come, so that they are never in memory twice."""
        small, buffers = [], (bytearray(), bytearray())
        for counts, tweets, groups, spellings, votes in parts:
            small.append((counts, spellings, votes, tweets.offsets, groups.offsets))
            for buffer, lists in zip(buffers, (tweets, groups), strict=True):
                buffer.extend(lists.items.data)
        columns = list(zip(*small, strict=True))
        counts, spellings, votes = map(np.concatenate, columns[:3])
        tweets, groups = (
            Lists(join_offsets(offsets), np.frombuffer(buffer, np.int32))
            for offsets, buffer in zip(columns[3:], buffers, strict=True)
        )
        return Tally(counts, tweets, groups, spellings, votes)


class Context(NamedTuple):
    """The tokens and tweets that spans lie in."""

    about: Ints  # int32[tweets, 5]: group, author, whether it has a link, first token and end
    words: Ints
    marks: Ints

    @staticmethod
    def of(corpus: Corpus, marks: Ints, groups: Ints, authors: Ints) -> "Context":
        """`groups` and `authors` number each tweet's from 0; an unknown author is -1."""
        offsets, words = corpus.offsets, corpus.words
        has_link = np.diff(np.searchsorted(np.flatnonzero(corpus.has(Flag.LINK)), offsets)) > 0
        about = np.column_stack([groups, authors, has_link, offsets[:-1], offsets[1:]])
        return Context(about.astype(np.int32), words, marks)


def tally(spans: Spans, context: Context) -> Tally:
    bounds = offsets_of(np.bincount(spans.phrase, minlength=spans.size))
    uses = np.empty((len(spans.phrase), 3), np.int32)
    _order_by_phrase(*spans[:3], context.about, bounds[:-1].copy(), uses)

    counts = np.zeros((spans.size, len(COUNTS)), np.int32)
    tweets, groups = (Lists(np.zeros_like(bounds), np.empty(len(uses), np.int32)) for _ in range(2))
    spellings = np.full((spans.size, MAX_SPELLINGS, 2), -1, np.int32)
    votes = np.zeros((spans.size, MAX_SPELLINGS, 2), np.int32)
    # Each holds the last phrase that met it, so nothing is cleared between phrases.
    met_groups = np.full(len(context.about), -1, np.int32)
    met_authors = np.full((context.about[:, 1].max(initial=0) + 1, 2), -1, np.int32)
    scratch = np.zeros(MAX_SPELLINGS, np.int64), np.empty(_READ_AHEAD, np.int64)
    _tally(
        *(bounds, uses, *context, met_groups, met_authors, *scratch),
        *(counts, *tweets, *groups, spellings, votes),
    )
    tweets, groups = (Lists(offsets, items[: offsets[-1]]) for offsets, items in (tweets, groups))
    return Tally(counts, tweets, groups, spellings, votes)


@kernel
def _order_by_phrase(
    phrases: Ints, firsts: Ints, lasts: Ints, about: Ints, next_place: Ints, uses: Ints
) -> None:
    """Fill `uses` with each span's first token, last token and tweet."""
    tweet = 0
    for span in range(len(phrases)):
        while about[tweet, 4] <= firsts[span]:
            tweet += 1
        place = next_place[phrases[span]]
        uses[place, 0], uses[place, 1], uses[place, 2] = firsts[span], lasts[span], tweet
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
    # An adjective that follows its noun ends a phrase only with that noun: banco central.
    is_cut = marks[first] & (NOUN | ADJECTIVE) == NOUN | ADJECTIVE
    is_noun: bool = head & NOUN != 0 and not is_cut
    counts[AS_NOUN] += is_noun
    counts[AS_PARTICIPLE] += marks[last] & (NOUN | PARTICIPLE) == PARTICIPLE
    counts[AS_PROPER_NOUN] += head & PROPER != 0
    counts[AS_HASHTAG] += marks[last] & HASHTAG != 0
    counts[WELL_OPENED] += marks[first] & (NOUN | ADJECTIVE | PARTICIPLE) != 0
    counts[NOUN_OPENED] += marks[first] & (NOUN | ADJECTIVE) == NOUN
    before = marks[first - 1] if marks[first] & JOINED else 0
    after = marks[last + 1] if last + 1 < end and marks[last + 1] & JOINED else 0
    is_modified = marks[first] & CONTINUES != 0 and before & (NAME | OPINION) == 0
    counts[COMPLETE] += not is_modified and after & (CONTINUES | NAME | GENERIC) != CONTINUES
    counts[AFTER_LOCATIVE] += before & LOCATIVE != 0
    counts[AFTER_NAME] += before & (NAME | HASHTAG) == NAME and marks[first] & PROPER != 0
    is_title = head & PROPER != 0 or (head & HAN != 0 and head & (NOUN | ADJECTIVE) != 0)
    counts[BEFORE_NAME] += after & (NAME | HASHTAG) == NAME and is_title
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
    uses: Ints,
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
                for ahead in range(min(_READ_AHEAD, len(uses) - place)):
                    last, tweet = uses[place + ahead, 1], uses[place + ahead, 2]
                    read_ahead[ahead] = met_groups[about[tweet, 0]] + words[last] + marks[last]
            first, last, tweet = uses[place, 0], uses[place, 1], uses[place, 2]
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
            counts[USES] += 1
            counts[VOICES] += said & (said - 1) == 0
            counts[WITH_LINK] += about[tweet, 2]
            is_noun = _count_grammar(marks, first, last, start, end, counts)

            spelling = _hash(words, first, last + 1)
            for slot in range(MAX_SPELLINGS):
                if spellings[phrase, slot, 0] < 0:
                    spellings[phrase, slot, 0], spellings[phrase, slot, 1] = first, last
                    met_spellings[slot] = spelling
                if met_spellings[slot] == spelling:
                    votes[phrase, slot, int(is_noun)] += 1
                    break
        tweet_offsets[phrase + 1], group_offsets[phrase + 1] = tweet_count, group_count
