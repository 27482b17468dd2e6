"""Where each kind of token ends. Every step starts on a cell of a text and stops at its END."""

import string

import numpy as np

from hubbub_udfs.compiled import Ints, step
from hubbub_udfs.text.characters import ALPHANUMERIC, CODE, DIGIT, END, HAN, LETTER, RESTYLED

AMPERSAND, APOSTROPHE, AT, COLON, COMMA, DOLLAR, DOT, HASH = b"&'@:,$.#"
HYPHEN, LESS, PERCENT, PLUS, SLASH, STAR, THREE, UNDERSCORE = b"-<%+/*3_"
ELLIPSIS = ord("…")
ASCII_END = 0x7F
# Weibo allows names of 15 Chinese or 30 Latin characters.
MAX_NAME_WIDTH = 30
MAX_TICKER_LENGTH = 6
# DNS allows 63 characters in a label; few whole host names are longer.
MAX_HOST_LENGTH = 64


def _packed(words: str) -> tuple[int, ...]:
    return tuple(int.from_bytes(word.encode()) for word in words.split())


def _bits(characters: str) -> tuple[int, int]:
    """A set of printable ASCII characters, as two 48-bit masks."""
    mask = sum(1 << ord(character) - 32 for character in set(characters))
    return mask & (1 << 48) - 1, mask >> 48


HTTP, HTTPS, WWW = _packed("http https www")
# Any other ending counts only before a slash: "late.no bags" is no link.
DOMAINS = np.array(_packed("com org net gov edu"))
CLITICS = np.array(_packed("s m d re ve ll"))
IN_LINK = _bits(string.ascii_lowercase + string.digits + "-._~:/?#@!$&'()*+,;=%")
NOT_LAST_IN_LINK = _bits(".,;:!?')(")
EYES = _bits(":;=")
NOSES = _bits("-'")
MOUTHS = _bits(")(][dpo/\\|*")


@step
def code_at(cells: Ints, at: int) -> int:
    return int(cells[np.uint64(at)] & CODE)


@step
def is_kind(cells: Ints, at: int, kinds: int) -> bool:
    return bool(cells[np.uint64(at)] & kinds)


@step
def _is_among(code: int, bits: tuple[int, int]) -> bool:
    return (
        32 <= code < 128 and (bits[0] >> code - 32 if code < 80 else bits[1] >> code - 80) & 1 != 0
    )


@step
def _holds(values: Ints, value: int) -> bool:
    found = False
    for index in range(len(values)):
        found |= values[index] == value
    return found


@step
def _short_word(cells: Ints, at: int) -> tuple[int, int]:
    """The word at `at` packed into an integer (0 if it is long or not ASCII), and its end."""
    packed = 0
    end = at
    while is_kind(cells, end, ALPHANUMERIC):
        if end - at == 7 or code_at(cells, end) > ASCII_END:
            return 0, end
        packed = packed << 8 | code_at(cells, end)
        end += 1
    return packed, end


@step
def link_end(cells: Ints, start: int) -> int:
    """The end of the link or e-mail address at `start`, or `start` if there is none."""
    first, end = _short_word(cells, start)
    if first == HTTP or first == HTTPS:  # noqa: SIM109 (numba compiles `in` slowly)
        is_link = code_at(cells, end) == COLON
    else:
        is_link = False
        while end - start < MAX_HOST_LENGTH and not is_link:
            code = code_at(cells, end)
            if code == DOT and is_kind(cells, end + 1, ALPHANUMERIC):
                label, stop = _short_word(cells, end + 1)
                is_path = code_at(cells, stop) == SLASH and 2 <= stop - end - 1 <= 4
                is_path = is_path and is_kind(cells, end + 1, LETTER)
                is_link = first == WWW or is_path or _holds(DOMAINS, label)
                end = stop
            elif is_kind(cells, end, ALPHANUMERIC) or code in (HYPHEN, UNDERSCORE, AT):
                end += 1
            else:
                break
    if not is_link:
        return start
    if code_at(cells, end) in (COLON, SLASH, DOT):
        while _is_among(code_at(cells, end), IN_LINK) and not is_kind(cells, end, RESTYLED):
            end += 1
    while _is_among(code_at(cells, end - 1), NOT_LAST_IN_LINK):
        end -= 1
    return end


@step
def joins_word(cells: Ints, start: int, at: int) -> bool:
    """Whether the mark at `at` lies inside the word begun at `start`: at&t, wi-fi, 3.5, u.s."""
    code = code_at(cells, at)
    if code <= 32 or not is_kind(cells, at + 1, ALPHANUMERIC):
        return False
    if code in (HYPHEN, UNDERSCORE, STAR):
        return True
    if code == APOSTROPHE:
        return not _holds(CLITICS, _short_word(cells, at + 1)[0])
    if is_kind(cells, at - 1, DIGIT) and is_kind(cells, at + 1, DIGIT):
        return code in (DOT, COMMA, COLON, SLASH)
    if code == AMPERSAND:
        return at - start <= 2
    is_initial = at - start == 1 or code_at(cells, at - 2) == DOT
    return code == DOT and is_initial and not is_kind(cells, at + 2, ALPHANUMERIC)


@step
def suffix_end(cells: Ints, start: int, end: int) -> int:
    """Extend a word over a closing mark that belongs to it: 50%, c++, c#, u.s."""
    code = code_at(cells, end)
    if code == PERCENT and is_kind(cells, end - 1, DIGIT):
        return end + 1
    if code == DOT and end - start > 2 and code_at(cells, end - 2) == DOT:
        return end + 1 if is_kind(cells, end - 1, LETTER) else end
    if code == PLUS and code_at(cells, end + 1) == PLUS:
        return end + 2
    if code == HASH and end - start == 1 and is_kind(cells, start, LETTER):
        return end if is_kind(cells, end + 1, ALPHANUMERIC | HAN) else end + 1
    return end


@step
def clitic_end(cells: Ints, start: int) -> int:
    """The end of the 's, 'll or the like at `start`, or `start`."""
    word, end = _short_word(cells, start + 1)
    is_attached = is_kind(cells, start - 1, ALPHANUMERIC) or is_kind(cells, end, END)
    return end if is_attached and _holds(CLITICS, word) else start


@step
def is_tag_character(cells: Ints, at: int) -> bool:
    return is_kind(cells, at, ALPHANUMERIC) | (code_at(cells, at) == UNDERSCORE)


@step
def tag_end(cells: Ints, at: int) -> int:
    while is_tag_character(cells, at):
        at += 1
    return at


@step
def chinese_name_end(cells: Ints, start: int) -> int:
    """The end of the Weibo user name at `start`, or `start` if it holds no Chinese character."""
    end = start
    han = 0
    while is_kind(cells, end, ALPHANUMERIC | HAN) or code_at(cells, end) in (HYPHEN, UNDERSCORE):
        han += is_kind(cells, end, HAN)
        end += 1
        if end - start + han > MAX_NAME_WIDTH:
            return start
    return end if han else start


@step
def emoticon_end(cells: Ints, start: int) -> int:
    """The end of the emoticon at `start`, such as :-) or <3, or `start`."""
    end = start + 1
    if code_at(cells, start) == LESS and code_at(cells, end) == THREE:
        end += 1
    elif _is_among(code_at(cells, start), EYES):
        end += _is_among(code_at(cells, end), NOSES)
        mouth = code_at(cells, end)
        if not _is_among(mouth, MOUTHS) or (mouth == SLASH and code_at(cells, end + 1) == SLASH):
            return start
        if is_kind(cells, end + 1, HAN):
            return start
        while code_at(cells, end) == mouth:
            end += 1
    else:
        return start
    return start if is_kind(cells, end, ALPHANUMERIC) else end
