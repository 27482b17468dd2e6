"""The passage that stands for a post which is too long to show."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hubbub_udfs.compiled import Ints
from hubbub_udfs.summaries.cover import Cover
from hubbub_udfs.summaries.terms import lengths
from hubbub_udfs.text.corpus import Corpus

ELLIPSIS = "…"
# What a passage is worth if it stops within a sentence, or lacks the opening that it may refer to.
BROKEN = 0.5

# A full stop after a short capitalised word may be an abbreviation's (Dr., U.S.).
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\b[A-Z][a-z])(?<!\b[A-Z][a-z]{2})[.…][\"'”’)]*\s+(?![a-z])"
    r"|[!?][\"'”’)]*\s+|[。！？；]+[”’」』）]*\s*|\n\s*"
)
# Where a sentence may be cut: after a word of a spaced script, or any character of another.
_UNIT = re.compile(r"[^\s\u2e80-\uffef]+|\S")
_CLAUSE_ENDS = ",;:，、："


class Excerpt(NamedTuple):
    text: str
    words: int
    terms: Ints


def excerpt(text: str, room: int, cover: Cover, read: Callable[[list[str]], Corpus]) -> Excerpt:
    """The run of whole sentences that adds most to the cover, in at most `room` words.

    A sentence that is longer than that takes part with its beginning. `read` analyses texts.
    """
    bounds = sorted({0, *(end.end() for end in _SENTENCE_END.finditer(text)), len(text)})
    sentences = read([text[start:stop] for start, stop in pairwise(bounds)])
    terms, sizes = cover.terms_of(sentences), lengths(sentences)
    ends = np.cumsum(sizes)
    stops = np.searchsorted(ends, ends - sizes + room, side="right")

    def gain(first: int) -> float:
        held = np.unique(np.concatenate(terms[first : max(stops[first], first + 1)]))
        kept = BROKEN * room / sizes[first] if stops[first] == first else 1
        return float(cover.worth[held].sum() * kept * (BROKEN if first else 1))

    first = max(range(len(sizes)), key=gain)
    passage = text[bounds[first] : bounds[max(stops[first], first + 1)]].strip()
    if stops[first] > first:
        held = np.unique(np.concatenate(terms[first : stops[first]]))
        return Excerpt(passage, int(sizes[first : stops[first]].sum()), held)
    return Excerpt(*_beginning(passage, room, read), terms[first])


def _beginning(sentence: str, room: int, read: Callable[[list[str]], Corpus]) -> tuple[str, int]:
    """Up to the end of a clause, unless that would leave half the room unused."""
    # Words of an unspaced script average under two characters.
    cuts = [unit.end() for unit, _ in zip(_UNIT.finditer(sentence), range(2 * room), strict=False)]
    options = [sentence[:cut].rstrip(_CLAUSE_ENDS) + ELLIPSIS for cut in cuts]
    sizes = lengths(read(options))
    ends_clause = np.array([sentence[cut - 1] in _CLAUSE_ENDS for cut in cuts]) & (2 * sizes > room)
    best = int(np.lexsort((ends_clause, sizes <= room))[-1])
    return options[best], int(sizes[best])
