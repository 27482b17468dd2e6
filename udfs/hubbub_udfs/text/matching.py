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
LOWER_N, LOWER_S, LOWER_T = b"nst"
# People write such a hyphen as a space too. Not after one letter: s-class is not "it's class".
INNER_HYPHEN = re.compile(r"(?<=\w\w)-(?=\w)")
# No hashtag is longer than the old limit on a whole tweet.
MAX_TAG_LENGTH = 140
# A keyword is tried only where the low bits of two cells are those of some keyword's first two.
PAIR_MASK = 63
HASH_FACTOR = 1_000_003
# Far more spaces and marks than anyone puts between the words of a name.
MAX_GAP = 250

# People glue a model's name to its brand. A shorter keyword begins too many other words.
SHORTEST_BRAND = 3
# Letters before a model's number, as in "mate40", and digits in it: more would be a year.
MODEL_LETTERS, MODEL_DIGITS = 6, 3
# What makers of all kinds call their lines, for where neither a capital nor a digit shows the seam.
MODEL_WORDS = (
    "pro",
    "max",
    "plus",
    "mini",
    "ultra",
    "lite",
    "watch",
    "phone",
    "pad",
    "buds",
    "pay",
)


class Keywords(NamedTuple):
    """Keyword i starts at `cells[starts[i]]` and runs to an END cell. `MODEL_WORDS` follow.

    A *skeleton* is a first cell and the letters, digits and Han characters after it. However a
    keyword is spelt, its skeleton is the same, so the skeleton's hash finds the few to try.
    """

    cells: Ints
    starts: Ints
    is_prefix: Bools
    goes_on: Bools
    """By hash: whether a skeleton begins so."""
    first: Ints
    """By hash: a keyword with this whole skeleton, or -1."""
    following: Ints
    """By keyword: another with the same hash, or -1."""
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
    found = _find(folded.cells, places, *prepared[:-1], _unaccented(), starts, ends)
    return starts[:found], ends[:found]


@lru_cache(maxsize=256)
def prepare(keywords: tuple[str, ...]) -> Keywords:
    """Fold keywords for matching, or raise ValueError if one is empty. Compiles nothing."""
    spelt = [_cells_of(keyword) for keyword in (*keywords, *MODEL_WORDS)]
    mask = (16 << sum(map(len, spelt)).bit_length()) - 1
    goes_on, first = np.zeros(mask + 1, np.bool_), np.full(mask + 1, -1, np.int32)
    following, openings = np.empty(len(keywords), np.int32), [0, 0]
    for keyword, cells in enumerate(spelt[: len(keywords)]):
        key = 0
        for cell in [cells[0], *(cell for cell in cells[1:] if cell & (ALPHANUMERIC | HAN))]:
            key = (key * HASH_FACTOR + (cell & CODE)) & mask
            goes_on[key] = True
        following[keyword], first[key] = first[key], keyword
        # Accented forms are left out, because the kernel tries every pair that has one.
        for place, cell in enumerate(cells[:2]):
            openings[place] |= -1 if cell & (SPACE | MARK | END) else 1 << (cell & PAIR_MASK)
    return Keywords(
        np.array([cell for cells in spelt for cell in cells], np.int32),
        np.cumsum([0, *map(len, spelt[:-1])]),
        np.array([keyword.rstrip().endswith(("*", "＊")) for keyword in keywords]),
        goes_on,
        first,
        following,
        np.array([bits % 2**64 for bits in openings], np.uint64).view(np.int64),
    )


@lru_cache(maxsize=8192)
def _cells_of(keyword: str) -> tuple[int, ...]:
    """Without accents, and with a space wherever people may put one."""
    name = INNER_HYPHEN.sub(" ", fold_name(keyword)).rstrip("* ")
    codes = [ord(each) for each in name if not FIRST_ACCENT <= ord(each) <= LAST_ACCENT]
    if not codes:
        raise ValueError(f"The keyword {keyword!r} is empty. Give a word, such as 'apple'.")
    table, plain = characters().cells, _unaccented()
    cells: list[int] = []
    for code in codes:
        cell = int(table[plain[code] if code < LATIN_END else code])
        if cells and (cells[-1] | cell) & HAN and (cells[-1] | cell) & ALPHANUMERIC:
            cells.append(int(table[ord(" ")]))
        cells.append(cell)
    return (*cells, END_CELL)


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
    goes_on: Bools,
    first: Ints,
    following: Ints,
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
        is_inside_word = is_kind(cells, at, ALPHANUMERIC) and is_kind(cells, at - 1, ALPHANUMERIC)
        if at < resume or (is_inside_word and not (_is_break(cells, at) and _sign(cells, at))):
            continue
        end, cell, key = at, at, 0
        while not is_kind(cells, cell, END):
            code = code_at(cells, cell)
            key = (key * HASH_FACTOR + (plain[code] if code < LATIN_END else code)) & (
                len(first) - 1
            )
            if not goes_on[key]:
                break
            keyword = first[key]
            while keyword >= 0:
                sign = _sign(cells, at)
                start = keyword_starts[keyword]
                stop = _spelling_end(cells, at, keyword_cells, start, plain, sign != 0)
                if stop > at:
                    models = keyword_starts[len(following) :]
                    is_glued = _is_glued(cells, at, stop, sign, keyword_cells, models, plain)
                    word_ends = is_glued or (sign != 0 and _is_break(cells, stop))
                    end = max(end, _word_end(cells, at, stop, is_prefix[keyword], word_ends))
                keyword = following[keyword]
            cell = _next_in_skeleton(cells, cell)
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
def _next_in_skeleton(cells: Ints, at: int) -> int:
    for cell in range(at + 1, at + MAX_GAP):
        is_accent = FIRST_ACCENT <= code_at(cells, cell) <= LAST_ACCENT
        if is_kind(cells, cell, ALPHANUMERIC | HAN | END) and not is_accent:
            return cell
    return at + MAX_GAP


@step
def _sign(cells: Ints, at: int) -> int:
    """The # or @ in whose body the cell lies, or 0."""
    sign = at - 1
    while at - sign < MAX_TAG_LENGTH and scanning.is_tag_character(cells, sign):
        sign -= 1
    return code_at(cells, sign) if code_at(cells, sign) in (scanning.HASH, scanning.AT) else 0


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
def _is_glued(
    cells: Ints, start: int, stop: int, sign: int, keywords: Ints, models: Ints, plain: Ints
) -> bool:
    """Whether the letters after `start:stop` are a model's name: Acme|Watch, ACME|X2, acme|pro."""
    is_brand = stop - start >= SHORTEST_BRAND and is_kind(cells, stop - 1, LETTER)
    if not is_brand or not is_kind(cells, stop, LETTER) or sign == scanning.AT:
        return False
    letters = digits = 0
    while letters <= MAX_TAG_LENGTH and is_kind(cells, stop + letters, LETTER):
        letters += 1
    while digits <= MODEL_DIGITS and is_kind(cells, stop + letters + digits, DIGIT):
        digits += 1
    # In WMDs the last capital begins no word.
    is_plural = letters == 2 and code_at(cells, stop + 1) == LOWER_S
    is_plural &= is_kind(cells, stop - 1, CAPITAL)
    if _is_break(cells, stop) and not is_plural:
        return True
    if letters <= MODEL_LETTERS and 0 < digits <= MODEL_DIGITS:
        return True
    # Amid Chinese, Latin letters are nearly always names.
    is_amid_han = is_kind(cells, start - 1, HAN) or is_kind(cells, stop + letters + digits, HAN)
    if is_amid_han and stop - start > SHORTEST_BRAND:
        return True
    for model in models:
        if _spelling_end(cells, stop, keywords, model, plain, False) == stop + letters:
            return True
    return False


@step
def _word_end(cells: Ints, start: int, stop: int, is_prefix: bool, word_ends: bool) -> int:
    """The end of a match spelt in `start:stop`, or 0 if that is only the start of another word."""
    if not is_kind(cells, stop - 1, ALPHANUMERIC):
        return stop
    if is_prefix:
        return scanning.tag_end(cells, stop)
    if code_at(cells, start) in (scanning.HASH, scanning.AT, scanning.DOLLAR):
        return 0 if scanning.is_tag_character(cells, stop) else stop
    if is_kind(cells, stop, ALPHANUMERIC):
        is_numbered = is_kind(cells, stop, DIGIT) and is_kind(cells, stop - 1, LETTER)
        return stop if is_numbered or word_ends else 0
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
