"""The compiled tweet tokenizer.

A hashtag's word has no #; mentions and cashtags keep their sign. Every link is the word `http`.
Clitics are split off ('s, 'll), but negations stay whole (don't). Each Han character or kana is
a token of its own, until its language's `segment` joins them into words.
"""

from typing import NamedTuple

import numpy as np

from hubbub_udfs.compiled import Ints, kernel, step
from hubbub_udfs.text import characters, scanning
from hubbub_udfs.text.characters import ALPHANUMERIC, CAPITAL, DIGIT, END, LETTER, SPACE
from hubbub_udfs.text.folding import Folded, Texts, fold_slices
from hubbub_udfs.text.hashing import hash_spans, hash_words
from hubbub_udfs.text.kinds import UNTAGGED, Flag
from hubbub_udfs.text.ragged import gather, join_offsets, splice
from hubbub_udfs.text.scanning import code_at, is_kind

LINK_WORD = "http"
CAPITALISED, UPPER, HASHTAG, MENTION, CASHTAG, LINK, NUMBER, EMOJI, PUNCTUATION, HAN, CUT_OFF = (
    int(flag) for flag in Flag if flag <= Flag.CUT_OFF
)
SPACE_BEFORE, NEW_LINE = int(Flag.SPACE_BEFORE), int(Flag.NEW_LINE)
REGIONAL_A, REGIONAL_Z = ord("🇦"), ord("🇿")
# Three dots end many a whole thought, so they mark a cut only in a text near the old limit of 140.
MIN_TRUNCATED_LENGTH = 125


class Tokens(NamedTuple):
    """Text i has the tokens `offsets[i]:offsets[i + 1]`, each a word's hash and its `Flag`s."""

    offsets: Ints
    hashes: Ints
    flags: Ints


class Spans(NamedTuple):
    """Tokens as ranges of cells."""

    offsets: Ints
    starts: Ints
    ends: Ints
    flags: Ints
    tags: Ints
    """UNTAGGED, unless a segmenter has told."""

    def take(self, rows: Ints) -> "Spans":
        offsets, columns = gather(self.offsets, self[1:], rows)
        return Spans(offsets, *columns)

    def replaced(self, rows: Ints, new: "Spans") -> "Spans":
        """With other tokens in some of the texts."""
        offsets, columns = splice(self.offsets, self[1:], rows, new.offsets, new[1:])
        return Spans(offsets, *columns)


def tokenize(texts: Texts) -> Tokens:
    """Split texts into hashed words, with no tagging and no Chinese segmentation."""
    offsets, hashes, flags = [], [], []
    for folded in fold_slices(texts):
        spans = find_spans(folded)
        offsets.append(spans.offsets)
        hashes.append(hash_tokens(folded.cells, spans))
        flags.append(spans.flags)
    return Tokens(join_offsets(offsets), np.concatenate(hashes), np.concatenate(flags))


def find_spans(folded: Folded) -> Spans:
    offsets = np.zeros(len(folded.offsets), np.int64)
    starts = np.empty(len(folded.cells), np.int32)
    ends = np.empty(len(folded.cells), np.int32)
    flags = np.empty(len(folded.cells), np.uint16)
    _find_spans(folded.cells, folded.offsets, offsets, starts, ends, flags)
    size = offsets[-1]
    tags = np.full(size, UNTAGGED, np.uint8)
    return Spans(offsets, starts[:size], ends[:size], flags[:size].copy(), tags)


def hash_tokens(cells: Ints, spans: Spans) -> Ints:
    links = np.flatnonzero(spans.flags & LINK != 0)
    ends = spans.ends.copy()
    ends[links] = 0
    hashes = hash_spans(cells, spans.starts, ends)
    hashes[links] = hash_words([LINK_WORD])
    return hashes


@kernel
def _find_spans(
    cells: Ints, bounds: Ints, offsets: Ints, starts: Ints, ends: Ints, flags: Ints
) -> None:
    size = 0
    for row in range(len(bounds) - 1):
        at = bounds[row]
        while True:
            spacing = 0
            while is_kind(cells, at, SPACE):
                spacing |= SPACE_BEFORE | NEW_LINE * is_kind(cells, at, characters.LINE_BREAK)
                at += 1
            if is_kind(cells, at, END):
                break
            if is_kind(cells, at, ALPHANUMERIC):
                end, flag = _read_word(cells, at)
            elif is_kind(cells, at, characters.HAN):
                end, flag = at + 1, HAN
            else:
                end, flag = _read_symbol(cells, at)
            token = np.uint64(size)
            starts[token] = at + 1 if flag & HASHTAG else at
            ends[token] = end
            flags[token] = flag | spacing
            size += 1
            at = end
        offsets[row + 1] = size
        _flag_cut_off(cells, starts, ends, flags, offsets[row], size, at - bounds[row])


@step
def _read_word(cells: Ints, start: int) -> tuple[int, int]:
    """The end and flags of the word, number or link at `start`."""
    end = start
    seen = 0
    small_letters = 0
    while True:
        while is_kind(cells, end, ALPHANUMERIC):
            cell = cells[np.uint64(end)]
            seen |= cell
            small_letters |= cell & ~(cell << 1)  # LETTER is the bit above CAPITAL
            end += 1
        if is_kind(cells, end, SPACE | END):
            break
        if not is_kind(cells, end + 1, SPACE | END) and end - start < scanning.MAX_HOST_LENGTH:
            link_end = scanning.link_end(cells, start)
            if link_end > start:
                return link_end, LINK
        if not scanning.joins_word(cells, start, end):
            end = scanning.suffix_end(cells, start, end)
            break
        end += 1
    flag = CAPITALISED if is_kind(cells, start, CAPITAL) else 0
    if not seen & LETTER:
        flag = NUMBER
    elif not small_letters & LETTER and end - start > 1:
        flag |= UPPER
    return end, flag


@step
def _read_symbol(cells: Ints, start: int) -> tuple[int, int]:
    """The end and flags of a token that starts with neither a letter nor a digit."""
    code = code_at(cells, start)
    end = start + 1
    if is_kind(cells, start, characters.EMOJI):
        is_flag = (
            REGIONAL_A <= code <= REGIONAL_Z and REGIONAL_A <= code_at(cells, end) <= REGIONAL_Z
        )
        return end + is_flag, EMOJI
    if code in (scanning.HASH, scanning.AT, scanning.DOLLAR):
        end, flag = _read_tag(cells, start)
    elif code == scanning.APOSTROPHE:
        end, flag = scanning.clitic_end(cells, start), 0
    else:
        end, flag = scanning.emoticon_end(cells, start), EMOJI
    if end > start:
        return end, flag
    end = start + 1
    while code_at(cells, end) == code and code not in (scanning.HASH, scanning.AT, scanning.DOLLAR):
        end += 1
    return end, PUNCTUATION


@step
def _read_tag(cells: Ints, start: int) -> tuple[int, int]:
    """The end and flags of the hashtag, mention or cashtag at `start`; `start` if it is none."""
    sign = code_at(cells, start)
    body = start + 1
    if sign == scanning.DOLLAR and not is_kind(cells, body, LETTER):
        return start, 0
    end = scanning.tag_end(cells, body)
    if sign == scanning.AT:
        if not is_kind(cells, end, SPACE):
            end = max(end, scanning.chinese_name_end(cells, body))
        return (end if end > body else start), MENTION
    if sign == scanning.DOLLAR:
        return (end if end - body <= scanning.MAX_TICKER_LENGTH else start), CASHTAG
    while body < end and is_kind(cells, body, DIGIT):
        body += 1
    flag = HASHTAG | CAPITALISED if is_kind(cells, start + 1, CAPITAL) else HASHTAG
    return (end if body < end else start), flag


@step
def _flag_cut_off(
    cells: Ints, starts: Ints, ends: Ints, flags: Ints, first: int, stop: int, length: int
) -> None:
    """Flag the token before an ellipsis that ends the text, or that only links follow."""
    last = stop - 1
    while last > first and flags[last] & LINK:
        last -= 1
    if last <= first:
        return
    code = code_at(cells, starts[last])
    is_dots = code == scanning.DOT and ends[last] - starts[last] == 3
    if code == scanning.ELLIPSIS:
        is_cut = ends[last] - starts[last] == 1 and (
            last < stop - 1 or length >= MIN_TRUNCATED_LENGTH
        )
    else:
        is_cut = is_dots and length >= MIN_TRUNCATED_LENGTH
    if is_cut:
        flags[last - 1] |= CUT_OFF
