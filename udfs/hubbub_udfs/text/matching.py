"""The compiled keyword classifier, which finds an entity's keywords in folded text."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from hubbub_udfs.compiled import Bools, Ints, kernel, step
from hubbub_udfs.text import scanning
from hubbub_udfs.text.characters import (
    ALPHANUMERIC,
    CAPITAL,
    CODE,
    DIGIT,
    END,
    END_CELL,
    HAN,
    LETTER,
    MARK,
    SPACE,
    characters,
)
from hubbub_udfs.text.folding import Folded, Texts, fold_name, fold_slices
from hubbub_udfs.text.scanning import ASCII_END, code_at, is_kind

FIRST_ACCENT, LAST_ACCENT = 0x300, 0x36F
LATIN_END = 0x250
LOWER_N, LOWER_T = b"nt"
# People write such a hyphen as a space too. Not after one letter: s-class is not "it's class".
INNER_HYPHEN = re.compile(r"(?<=\w\w)-(?=\w)")
# No hashtag is longer than the old limit on a whole tweet.
MAX_TAG_LENGTH = 140
# A keyword is tried only where the low bits of two cells are those of its first two.
PAIR_BITS = 6
PAIR_MASK = (1 << PAIR_BITS) - 1


class Keywords(NamedTuple):
    """Keyword i starts at `cells[starts[i]]` and runs to an END cell."""

    cells: Ints
    starts: Ints
    is_prefix: Bools
    may_start: Bools
    openings: Ints
    """Two sets of 64 bits: the low bits that a first cell may have, and a second."""


def match(texts: Texts, keywords: Sequence[str], exclude: Sequence[str] = ()) -> Bools:
    """Whether each text holds one of `keywords` and none of `exclude`. NULL holds nothing."""
    matched = []
    for folded in fold_slices(texts):
        holds = np.zeros(len(folded.has_han), np.bool_)
        for words, verdict in ((keywords, True), (exclude, False)):
            starts, _ = find_keywords(folded, words)
            holds[np.searchsorted(folded.offsets, starts, "right") - 1] = verdict
        matched.append(holds)
    return np.concatenate(matched)


def find_keywords(folded: Folded, keywords: Sequence[str]) -> tuple[Ints, Ints]:
    """The start and end cells of each match, in order. The longest wins, and none overlap."""
    if not len(keywords):
        return np.empty(0, np.int32), np.empty(0, np.int32)
    prepared = prepare(tuple(keywords))
    firsts, seconds = prepared.openings
    is_likely = np.zeros(len(folded.cells), np.bool_)
    _mark_likely_starts(folded.cells, firsts, seconds, is_likely)
    places = np.flatnonzero(is_likely)
    starts, ends = np.empty((2, len(places)), np.int32)
    found = _find(folded.cells, places, *prepared[:4], _unaccented(), starts, ends)
    return starts[:found], ends[:found]


@lru_cache(maxsize=256)
def prepare(keywords: tuple[str, ...]) -> Keywords:
    """Fold keywords for matching, or raise ValueError if one is empty. Compiles nothing."""
    plain = _unaccented()
    cells: list[int] = []
    starts, is_prefix = [], []
    may_start = np.zeros((PAIR_MASK + 1, PAIR_MASK + 1), np.bool_)
    for keyword in keywords:
        name = INNER_HYPHEN.sub(" ", fold_name(keyword))
        codes = [ord(character) for character in name.rstrip("* ")]
        codes = [int(plain[code]) if code < LATIN_END else code for code in codes]
        codes = [code for code in codes if not FIRST_ACCENT <= code <= LAST_ACCENT]
        if not codes:
            raise ValueError(f"The keyword {keyword!r} is empty. Give a word, such as 'apple'.")
        starts.append(len(cells))
        is_prefix.append(name.endswith("*"))
        cells += [*characters().cells[codes].tolist(), END_CELL]
        first, second = (_spellings(cell) for cell in cells[starts[-1] : starts[-1] + 2])
        may_start[np.ix_(first, second)] = True
    openings = np.packbits([may_start.any(axis=1), may_start.any(axis=0)], bitorder="little")
    return Keywords(
        np.array(cells, np.int32),
        np.array(starts),
        np.array(is_prefix),
        may_start.ravel(),
        openings.view("<i8"),
    )


def _spellings(cell: int) -> Ints:
    """The low bits of the cells that may stand for this cell of a keyword.

    An ASCII letter's accented forms are left out, because the kernel tries every pair that has one.
    """
    if cell & (SPACE | MARK | END):
        return np.arange(PAIR_MASK + 1)
    return np.array([cell & PAIR_MASK])


@cache
def _unaccented() -> Ints:
    """Each Latin code point without its accents."""
    return np.array([ord(unicodedata.normalize("NFD", chr(code))[0]) for code in range(LATIN_END)])


@kernel
def _mark_likely_starts(cells: Ints, firsts: int, seconds: int, is_likely: Bools) -> None:
    """Rule out nearly every cell. With no branch or table, this compiles to vector instructions."""
    for before in range(len(cells) - 2):
        previous, first, second = cells[before], cells[before + 1], cells[before + 2]
        fits = (firsts >> (first & PAIR_MASK)) & (seconds >> (second & PAIR_MASK)) & 1 != 0
        continues_word = (previous & LETTER != 0) & (first & (LETTER | CAPITAL) == LETTER)
        is_likely[before + 1] = (fits | _has_accent(first, second)) & (not continues_word)


@step
def _has_accent(first: int, second: int) -> bool:
    first, second = first & CODE, second & CODE
    return (first > ASCII_END) & (first <= LAST_ACCENT) | (second > ASCII_END) & (
        second <= LAST_ACCENT
    )


@kernel
def _find(
    cells: Ints,
    places: Ints,
    keyword_cells: Ints,
    keyword_starts: Ints,
    is_prefix: Bools,
    may_start: Bools,
    plain: Ints,
    starts: Ints,
    ends: Ints,
) -> int:
    found = 0
    resume = 0
    word_start = word_end = 0
    is_link = False
    for place in range(len(places)):
        at = places[place]
        first, second = code_at(cells, at), code_at(cells, at + 1)
        pair = (first & PAIR_MASK) << PAIR_BITS | second & PAIR_MASK
        if not (may_start[np.uint64(pair)] | _has_accent(first, second)) or at < resume:
            continue
        in_tag = _is_in_tag(cells, at)
        is_inside_word = is_kind(cells, at, ALPHANUMERIC) and is_kind(cells, at - 1, ALPHANUMERIC)
        if is_inside_word and not (in_tag and _is_break(cells, at)):
            continue
        end = at
        for keyword in range(len(keyword_starts)):
            start = keyword_starts[keyword]
            stop = _spelling_end(cells, at, keyword_cells, start, plain, in_tag)
            if stop > at:
                end = max(end, _word_end(cells, at, stop, is_prefix[keyword], in_tag))
        if end == at:
            continue
        if at >= word_end:
            word_start, word_end, is_link = _find_link(cells, word_end, at)
        if not is_link or (at == word_start and end >= word_end):
            starts[found] = at
            ends[found] = end
            found += 1
            resume = end
        else:
            resume = word_end
    return found


@step
def _is_in_tag(cells: Ints, at: int) -> bool:
    """Whether the cell lies in the body of a hashtag or mention."""
    sign = at - 1
    while at - sign < MAX_TAG_LENGTH and scanning.is_tag_character(cells, sign):
        sign -= 1
    return code_at(cells, sign) in (scanning.HASH, scanning.AT)


@step
def _is_break(cells: Ints, at: int) -> bool:
    """Whether run-together words part just before `at`: Apple|Watch, US|Airways, Apple|2013."""
    if is_kind(cells, at, DIGIT) != is_kind(cells, at - 1, DIGIT):
        return True
    if not is_kind(cells, at, CAPITAL):
        return False
    is_small_next = is_kind(cells, at + 1, LETTER) and not is_kind(cells, at + 1, CAPITAL)
    return is_small_next or not is_kind(cells, at - 1, CAPITAL)


@step
def _spelling_end(
    cells: Ints, at: int, keyword: Ints, index: int, plain: Ints, in_tag: bool
) -> int:
    """Where the keyword at `keyword[index]` ends if it is spelt at `at`; otherwise 0."""
    first = index
    while not is_kind(keyword, index, END):
        code = code_at(cells, at)
        if is_kind(keyword, index, SPACE):
            gap_end = at + (code in (scanning.HYPHEN, scanning.UNDERSCORE))
            while is_kind(cells, gap_end, SPACE):
                gap_end += 1
            beside_han = is_kind(cells, at - 1, HAN) or is_kind(cells, at, HAN)
            is_parted = is_kind(cells, at, DIGIT) != is_kind(cells, at - 1, DIGIT)
            is_parted |= is_kind(cells, at, CAPITAL)
            if gap_end == at and not (in_tag or beside_han or is_parted):
                return 0
            is_tagged = code_at(cells, gap_end) == scanning.HASH != code_at(keyword, index + 1)
            at = gap_end + is_tagged
        elif (plain[code] if code < LATIN_END else code) == code_at(keyword, index):
            at += 1
            while FIRST_ACCENT <= code_at(cells, at) <= LAST_ACCENT:
                at += 1
        elif not (in_tag and index > first and _is_joiner(keyword, index)):
            return 0
        index += 1
    return at


@step
def _is_joiner(keyword: Ints, index: int) -> bool:
    """Whether this is a mark that a hashtag must leave out, as in #OReilly or #CocaCola."""
    is_between = is_kind(keyword, index - 1, ALPHANUMERIC) and is_kind(
        keyword, index + 1, ALPHANUMERIC
    )
    return is_between and is_kind(keyword, index, MARK)


@step
def _word_end(cells: Ints, start: int, stop: int, is_prefix: bool, in_tag: bool) -> int:
    """The end of a match spelt in `start:stop`, or 0 if that is only the start of another word."""
    if not is_kind(cells, stop - 1, ALPHANUMERIC):
        return stop
    if is_prefix:
        return scanning.tag_end(cells, stop)
    if code_at(cells, start) in (scanning.HASH, scanning.AT, scanning.DOLLAR):
        return 0 if scanning.is_tag_character(cells, stop) else stop
    if is_kind(cells, stop, ALPHANUMERIC):
        is_numbered = is_kind(cells, stop, DIGIT) and is_kind(cells, stop - 1, LETTER)
        return stop if is_numbered or (in_tag and _is_break(cells, stop)) else 0
    if code_at(cells, stop) == scanning.APOSTROPHE and code_at(cells, stop + 1) == LOWER_T:
        return 0 if code_at(cells, stop - 1) == LOWER_N else stop
    return stop


@step
def _find_link(cells: Ints, checked: int, at: int) -> tuple[int, int, bool]:
    """The link or other run of cells that holds `at`, and whether it is a link.

    It looks back no further than `checked`, so that a text is read only once.
    """
    end = at
    while end > checked and not is_kind(cells, end - 1, SPACE | END | HAN):
        end -= 1
    start, is_link = end, False
    while end <= at:
        start = end
        if is_kind(cells, start, ALPHANUMERIC):
            end = scanning.link_end(cells, start)
        is_link = end > start
        if not is_link:
            has_body = code_at(cells, start) in (scanning.HASH, scanning.AT)
            has_body |= is_kind(cells, start, ALPHANUMERIC)
            end = scanning.tag_end(cells, start + 1) if has_body else start + 1
    return start, end, is_link
