"""Finding the spans of tokens that may be phrases (Das and Kannan, section 2.1)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hubbub_udfs.aspects.marks import BREAK, DIVIDER, HAN, JOINED, NOUN, NUMBER, PARTICIPLE, STOP
from hubbub_udfs.compiled import Ints
from hubbub_udfs.text.hashing import intern
from hubbub_udfs.text.signatures import scramble

MAX_WORDS = 4


class Spans(NamedTuple):
    """Uses of `size` phrases, each the tokens `first` to `last`. A phrase's are in text order."""

    phrase: Ints
    first: Ints
    last: Ints
    size: int

    @staticmethod
    def concatenate(parts: Sequence["Spans"]) -> "Spans":
        """Number each part's phrases after those of the part before."""
        bases = np.cumsum([0, *(part.size for part in parts)]).tolist()
        return Spans(
            np.concatenate([part.phrase + base for part, base in zip(parts, bases, strict=False)]),
            np.concatenate([part.first for part in parts]),
            np.concatenate([part.last for part in parts]),
            bases[-1],
        )


def frequent(terms: Ints, marks: Ints, least: int) -> Spans:
    """Each run of up to MAX_WORDS terms that occurs `least` times and can end in a noun.

    Runs grow leftwards a word at a time, and only frequent ones grow, so the rare majority is never
    stored. A number may end one, as in "windows 8".
    """
    is_noun = np.zeros(terms.max(initial=0) + 1, np.bool_)
    is_noun[terms[(marks & NOUN != 0) | (marks & (HAN | PARTICIPLE) == HAN | PARTICIPLE)]] = True
    can_end = (is_noun[terms] | (marks & NUMBER != 0)) & (marks & (BREAK | STOP) == 0)
    last = np.flatnonzero(can_end).astype(np.int32)
    run = terms[last]
    levels = []
    for length in range(1, MAX_WORDS + 1):
        is_frequent = np.bincount(run) >= least
        kept = is_frequent[run]
        last, run = last[kept], (np.cumsum(is_frequent, dtype=np.int32) - 1)[run[kept]]
        first = last - (length - 1)
        opening = marks[first]
        can_start = opening & (STOP | NUMBER) == 0
        count = int(is_frequent.sum())
        levels.append(Spans(run[can_start], first[can_start], last[can_start], count))
        if length < MAX_WORDS:
            grows = (opening & JOINED != 0) & (marks[first - 1] & DIVIDER == 0)
            last = last[grows]
            pairs = run[grows].astype(np.uint64) << 32 | terms[last - length].astype(np.uint64)
            run, _ = intern(scramble(pairs))
    return Spans.concatenate(levels)


def requested(terms: Ints, marks: Ints, phrases: Sequence[Sequence[tuple[int, ...]]]) -> Spans:
    """The uses of given phrases, whatever their words. Each phrase has one or more spellings."""
    starts = [spelling[0] for spellings in phrases for spelling in spellings]
    places = np.flatnonzero(np.isin(terms, starts, kind="table") if starts else [])
    places = places[marks[places] & BREAK == 0]
    places = places[np.argsort(terms[places], kind="stable")]
    openings = terms[places]
    found = [np.empty((3, 0), np.int64)]
    for number, spellings in enumerate(phrases):
        for spelling in spellings:
            near = slice(*np.searchsorted(openings, [spelling[0], spelling[0] + 1]))
            first = places[near][places[near] + len(spelling) <= len(terms)]
            for ahead, term in enumerate(spelling[1:], start=1):
                first = first[(terms[first + ahead] == term) & (marks[first + ahead] & JOINED != 0)]
            found.append(np.stack([np.full(len(first), number), first, first + len(spelling) - 1]))
    uses = np.concatenate(found, axis=1).astype(np.int32)
    phrase, first, last = np.ascontiguousarray(uses[:, np.argsort(uses[1], kind="stable")])
    return Spans(phrase, first, last, len(phrases))
