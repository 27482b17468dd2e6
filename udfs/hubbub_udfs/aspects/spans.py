"""Finding the spans of tokens that may be phrases (Das and Kannan, section 2.1)."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hubbub_udfs.aspects.marks import (
    BREAK,
    DIVIDER,
    HAN,
    HASHTAG,
    JOINED,
    NOUN,
    NUMBER,
    PARTICIPLE,
    STOP,
)
from hubbub_udfs.compiled import Ints
from hubbub_udfs.text.hashing import intern
from hubbub_udfs.text.signatures import scramble

MAX_WORDS = 4
# Counting takes some 50 bytes a use, so it is done in pieces.
PIECE_USES = (100_000, 500_000)
SHARED_PIECES = 4
PIECE_TOKENS = 1 << 18


class Spans(NamedTuple):
    """Uses of `size` phrases, each the tokens `first` to `last`. They are in text order."""

    phrase: Ints
    first: Ints
    last: Ints
    size: int


def frequent(words: Ints, terms: Ints, marks: Ints, least: int) -> Iterator[Spans]:
    """Each run of up to MAX_WORDS terms that occurs `least` times and can end in a noun, a
    length and a piece at a time.

    Runs grow leftwards a word at a time, and only frequent ones grow, so the rare majority is never
    stored. A number may end one, as in "windows 8". `words` and `marks` are each token's, and
    `terms` each word's.
    """
    last = _possible_ends(words, terms, marks)
    run = terms[words[last]]
    for length in range(1, MAX_WORDS + 1):
        last, run, uses = _keep_frequent(last, run, least)
        opening = marks[last - (length - 1)]
        can_start = opening & (STOP | NUMBER) == 0
        for lowest, stop in _pieces(uses):
            own = np.flatnonzero(can_start & (run >= lowest) & (run < stop))
            ends = last[own]
            yield Spans(run[own] - lowest, ends - (length - 1), ends, stop - lowest)
        if length < MAX_WORDS:
            grows = (opening & JOINED != 0) & (marks[last - length] & DIVIDER == 0)
            last, run = last[grows], run[grows]
            run = _number_pairs(run, terms[words[last - length]])


def _keep_frequent(last: Ints, run: Ints, least: int) -> tuple[Ints, Ints, Ints]:
    """The uses of runs that occur `least` times, those runs numbered anew, and each one's uses."""
    uses = np.bincount(run)
    is_frequent = uses >= least
    kept = is_frequent[run]
    return last[kept], (np.cumsum(is_frequent, dtype=np.int32) - 1)[run[kept]], uses[is_frequent]


def _pieces(uses: Ints) -> Iterator[tuple[int, int]]:
    """Ranges of runs with about equal uses in each: a few for threads to share, or small enough."""
    size = np.clip(uses.sum() // SHARED_PIECES + 1, *PIECE_USES)
    cuts = np.searchsorted(np.cumsum(uses), np.arange(size, uses.sum(), size))
    return itertools.pairwise(np.unique([0, *cuts, len(uses)]).tolist())


def _possible_ends(words: Ints, terms: Ints, marks: Ints) -> Ints:
    is_noun, pieces = np.zeros(len(terms), np.bool_), range(0, len(words), PIECE_TOKENS)
    for start in pieces:
        own = marks[start : start + PIECE_TOKENS]
        as_noun = (own & NOUN != 0) | (own & (HAN | PARTICIPLE) == HAN | PARTICIPLE)
        is_noun[words[start : start + PIECE_TOKENS].compress(as_noun)] = True
    is_noun = np.bincount(terms, is_noun)[terms] > 0
    ends = [np.zeros(0, np.int32)]
    for start in pieces:
        own = marks[start : start + PIECE_TOKENS]
        can_end = is_noun.take(words[start : start + PIECE_TOKENS]) | (own & NUMBER != 0)
        ends.append(np.flatnonzero(can_end & (own & (BREAK | STOP) == 0)).astype(np.int32) + start)
    return np.concatenate(ends)


def _number_pairs(firsts: Ints, seconds: Ints) -> Ints:
    pairs = scramble(np.column_stack([seconds, firsts]).view(np.uint64).ravel())
    return intern(pairs)[0]


def requested(
    words: Ints, terms: Ints, marks: Ints, phrases: Sequence[Sequence[tuple[int, ...]]]
) -> Spans:
    """The uses of given phrases, whatever their words. Each phrase has one or more spellings."""
    starts = [spelling[0] for spellings in phrases for spelling in spellings]
    places = np.flatnonzero(np.isin(terms, starts)[words] if starts else [])
    places = places[marks[places] & (BREAK | HASHTAG) != BREAK]
    places = places[np.argsort(terms[words[places]], kind="stable")]
    openings = terms[words[places]]
    found = [np.empty((3, 0), np.int64)]
    for number, spellings in enumerate(phrases):
        for spelling in spellings:
            near = slice(*np.searchsorted(openings, [spelling[0], spelling[0] + 1]))
            first = places[near][places[near] + len(spelling) <= len(words)]
            for ahead, term in enumerate(spelling[1:], start=1):
                first = first[terms[words[first + ahead]] == term]
                first = first[marks[first + ahead] & JOINED != 0]
            found.append(np.stack([np.full(len(first), number), first, first + len(spelling) - 1]))
    uses = np.concatenate(found, axis=1).astype(np.int32)
    phrase, first, last = np.ascontiguousarray(uses[:, np.argsort(uses[1], kind="stable")])
    return Spans(phrase, first, last, len(phrases))
