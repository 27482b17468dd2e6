"""Whether a tweet is English, Chinese or clearly something else. A doubtful one stays English."""

import re

import numpy as np
import pyarrow as pa

from hubbub_udfs.compiled import Bools, Ints, kernel
from hubbub_udfs.text.characters import CODE
from hubbub_udfs.text.kinds import Flag
from hubbub_udfs.text.languages import LANGUAGES, OTHER
from hubbub_udfs.text.languages.chinese import CHINESE
from hubbub_udfs.text.languages.english import ENGLISH
from hubbub_udfs.text.tokenizer import Spans

UNDECIDED = 255
CODES = {
    **{code: each.number for each in LANGUAGES for code in (each.code, *each.aliases)},
    # ISO 639's codes for no one language, and what exports write for a missing value.
    **dict.fromkeys(["und", "mul", "mis", "zxx", "art", "un", "xx", "na", "nan"], UNDECIDED),
}
# ISO 639 reserves qaa to qtz for private use; X gives them to tweets of only tags or media.
LANGUAGE_CODE = re.compile(r"(?!q[a-t][a-z])[a-z]{2,3}")

# Evidence is in quarters of a nat. No one word reaches this much.
FOREIGN_BELOW = -24
# Each word is compared with whichever language uses it most, which understates English.
ENGLISH_ADVANTAGE = 2
# Letters from Greek onwards are not Latin, but for the block of Vietnamese.
FIRST_NON_LATIN, VIETNAMESE_BLOCK = 0x370, 0x1E
FIRST_KANA, LAST_KANA = 0x3041, 0x30FF
FIRST_HANGUL, LAST_HANGUL = 0xAC00, 0xD7A3
NOT_PROSE = int(
    Flag.MENTION
    | Flag.CASHTAG
    | Flag.LINK
    | Flag.NUMBER
    | Flag.EMOJI
    | Flag.PUNCTUATION
    | Flag.BOILERPLATE
)
CAPITALISED, HASHTAG, HAN = int(Flag.CAPITALISED), int(Flag.HASHTAG), int(Flag.HAN)
EN, ZH = ENGLISH.number, CHINESE.number


def declared(langs: pa.Array | pa.ChunkedArray) -> Ints:
    """Read codes such as en, en-US and zh-cn as language numbers; UNDECIDED for NULL and und."""
    if isinstance(langs, pa.ChunkedArray):
        langs = langs.combine_chunks()
    encoded = langs.cast(pa.string()).dictionary_encode(null_encoding="encode")
    meanings = [_meaning(code or "") for code in encoded.dictionary.to_pylist()]
    indices = encoded.indices
    numbers = np.frombuffer(indices.buffers()[1] or b"", np.int32, len(indices))
    return np.array(meanings, np.uint8)[numbers]


def detect(cells: Ints, has_han: Bools, spans: Spans, words: Ints, evidence: Ints) -> Ints:
    """Each text's language, from its scripts and each distinct word's `evidence` for English."""
    lang = np.empty(len(has_han), np.uint8)
    _detect(cells, has_han, *spans, words, evidence, lang)
    return lang


def _meaning(code: str) -> int:
    primary = re.split("[-_]", code.strip().lower())[0]
    return CODES.get(primary, OTHER if LANGUAGE_CODE.fullmatch(primary) else UNDECIDED)


@kernel
def _detect(
    cells: Ints,
    has_han: Bools,
    offsets: Ints,
    starts: Ints,
    ends: Ints,
    flags: Ints,
    words: Ints,
    evidence: Ints,
    lang: Ints,
) -> None:
    for text in range(len(lang)):
        english = latin_words = han_letters = kana_letters = other_letters = 0
        for at in range(offsets[text], offsets[text + 1]):
            if flags[at] & NOT_PROSE or flags[at] & (HASHTAG | HAN) == HASHTAG:
                continue
            length = ends[at] - starts[at]
            code = cells[starts[at]] & CODE
            if flags[at] & HAN:
                han_letters += length
            elif FIRST_KANA <= code <= LAST_KANA:
                kana_letters += length
            elif code >= FIRST_NON_LATIN and code >> 8 != VIETNAMESE_BLOCK:
                # A stray letter or two draws a face, as in (ʘдʘ), but Korean words are that short.
                other_letters += length if length > 2 or FIRST_HANGUL <= code <= LAST_HANGUL else 0
            else:
                latin_words += 1
                # Names are foreign in any language, so a capitalised word counts half.
                weight = evidence[words[at]] >> (flags[at] & CAPITALISED)
                english += weight * ENGLISH_ADVANTAGE if weight > 0 else weight
        foreign_letters = kana_letters + other_letters
        # Japanese mixes kana with Han characters, and Chinese borrows the odd の.
        outweighs_han = 4 * kana_letters + other_letters > han_letters
        if (
            foreign_letters > 2
            and outweighs_han
            and foreign_letters + han_letters > 3 * latin_words
        ):
            lang[text] = OTHER
        elif has_han[text] and han_letters >= latin_words:
            lang[text] = ZH
        else:
            lang[text] = OTHER if english < FOREIGN_BELOW else EN
