"""Which language a text is in: by its scripts, and then by naive Bayes over its words.

The answer is a row of *doubts*: for each language and for OTHER, how much less likely it is than
the likeliest, in quarters of a nat. `training/language/detection.py` builds the table.
"""

import re
from functools import cache

import numpy as np
import pyarrow as pa

from hubbub_udfs.compiled import Bools, Ints, kernel, step
from hubbub_udfs.text import characters
from hubbub_udfs.text.characters import CODE, DATA, FIRST_IDEOGRAPH
from hubbub_udfs.text.folding import Folded
from hubbub_udfs.text.kinds import Flag
from hubbub_udfs.text.languages import LANGUAGES, OTHER
from hubbub_udfs.text.languages.chinese import CHINESE
from hubbub_udfs.text.languages.english import ENGLISH
from hubbub_udfs.text.languages.japanese import JAPANESE
from hubbub_udfs.text.lexicons import search, table_keys
from hubbub_udfs.text.ragged import ranges
from hubbub_udfs.text.tokenizer import Spans

TABLE = DATA / "detection.npz"
UNDECIDED = RULED_OUT = 255
CODES = {
    **{code: each.number for each in LANGUAGES for code in (each.code, *each.aliases)},
    # ISO 639's codes for no one language, and what exports write for a missing value.
    **dict.fromkeys(["und", "mul", "mis", "zxx", "art", "un", "xx", "na", "nan"], UNDECIDED),
}
# ISO 639 reserves qaa to qtz for private use; X gives them to tweets of only tags or media.
LANGUAGE_CODE = re.compile(r"(?!q[a-t][a-z])[a-z]{2,3}")

PER_NAT = 4
COLUMNS = 16  # of the table: languages, English first, and families of those left out
# With nothing else to go by, a text is about twenty times as likely to be English as any other.
ENGLISH_ADVANTAGE = 3 * PER_NAT
# Half of the characters in Japanese are kana, so each Han character without them speaks against it.
DOUBT_PER_HAN = 3
# Letters from Greek onwards are not Latin, but for the block of Vietnamese.
FIRST_NON_LATIN, VIETNAMESE_BLOCK = 0x370, 0x1E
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
CAPITALISED, HASHTAG = int(Flag.CAPITALISED), int(Flag.HASHTAG)
HAN, NAME = int(Flag.HAN), int(Flag.NAME)
EN, ZH, JA = ENGLISH.number, CHINESE.number, JAPANESE.number


def declared(langs: pa.Array | pa.ChunkedArray) -> Ints:
    """Read codes such as en, en-US and zh-cn as language numbers; UNDECIDED for NULL and und."""
    if langs.null_count == len(langs):
        return np.full(len(langs), UNDECIDED, np.uint8)
    if isinstance(langs, pa.ChunkedArray):
        langs = langs.combine_chunks()
    encoded = langs.cast(pa.string()).dictionary_encode(null_encoding="encode")
    meanings = [_meaning(code or "") for code in encoded.dictionary.to_pylist()]
    indices = encoded.indices
    numbers = np.frombuffer(indices.buffers()[1] or b"", np.int32, len(indices))
    return np.array(meanings, np.uint8)[numbers]


def segmenters(folded: Folded, given: Ints) -> Ints:
    """For each text, the language whose segmenter is to read it, or UNDECIDED if it needs none.

    Japanese mixes kana with Han characters. Chinese borrows the odd の, and faces the odd ツ.
    """
    chosen = np.full(len(given), UNDECIDED, np.uint8)
    if len(rows := np.flatnonzero(folded.has_han)):
        starts, ends = folded.offsets[rows], folded.offsets[rows + 1]
        cells = folded.cells[ranges(starts, ends)]
        is_unspaced, is_ideograph = cells & characters.HAN != 0, cells & CODE >= FIRST_IDEOGRAPH
        kana, han = (
            np.add.reduceat(is_so, np.cumsum(ends - starts) - (ends - starts), dtype=np.int64)
            for is_so in (is_unspaced & ~is_ideograph, is_unspaced & is_ideograph)
        )
        is_japanese = (kana > 1) & (4 * kana > han) & (given[rows] != ZH)
        chosen[rows] = np.select([is_japanese | (given[rows] == JA), han > 0], [JA, ZH], UNDECIDED)
    return chosen


def detect(
    cells: Ints, spans: Spans, words: Ints, hashes: Ints, unspaced: Ints, given: Ints
) -> Ints:
    """uint8[texts, OTHER + 1]. `words` index `hashes`, and `unspaced` are the `segmenters`."""
    doubts = np.full((len(given), OTHER + 1), RULED_OUT, np.uint8)
    is_open: Bools = given == UNDECIDED
    doubts[~is_open, given[~is_open]] = 0
    if is_open.any():
        keys, scores, languages = _table()
        rows, is_listed = search(keys, table_keys(hashes))
        own = scores.take(rows, axis=0) * is_listed[:, None]
        _detect(np.flatnonzero(is_open), cells, *spans[:4], words, own, languages, unspaced, doubts)
    return doubts


@cache
def _table() -> tuple[Ints, Ints, Ints]:
    """Words' keys, their log-likelihoods [words, COLUMNS], and the language of each column."""
    with np.load(TABLE) as stored:
        return stored["keys"], stored["scores"], stored["languages"]


def _meaning(code: str) -> int:
    primary = re.split("[-_]", code.strip().lower())[0]
    return CODES.get(primary, OTHER if LANGUAGE_CODE.fullmatch(primary) else UNDECIDED)


@kernel
def _detect(
    texts: Ints,
    cells: Ints,
    offsets: Ints,
    starts: Ints,
    ends: Ints,
    flags: Ints,
    words: Ints,
    scores: Ints,
    languages: Ints,
    unspaced: Ints,
    doubts: Ints,
) -> None:
    totals = np.empty(COLUMNS, np.int32)
    for text in texts:
        latin_words = han_letters = other_letters = 0
        for column in range(COLUMNS):
            totals[column] = ENGLISH_ADVANTAGE * (column == EN)
        for at in range(offsets[text], offsets[text + 1]):
            if flags[at] & NOT_PROSE or (flags[at] & (HASHTAG | NAME) and not flags[at] & HAN):
                continue
            length = ends[at] - starts[at]
            code = cells[starts[at]] & CODE
            if flags[at] & HAN:
                han_letters += length
            elif code >= FIRST_NON_LATIN and code >> 8 != VIETNAMESE_BLOCK:
                # A stray letter or two draws a face, as in (ʘдʘ), but Korean words are that short.
                other_letters += length if length > 2 or FIRST_HANGUL <= code <= LAST_HANGUL else 0
            else:
                latin_words += 1
                # Names are foreign in any language, so a capitalised word counts half.
                word, halved = np.uint64(words[at]), np.uint8(flags[at] & CAPITALISED)
                for column in range(COLUMNS):
                    totals[column] += scores[word, column] >> halved
        if other_letters > max(2, han_letters, 3 * latin_words - han_letters):
            doubts[text, OTHER] = 0
        elif unspaced[text] != UNDECIDED and han_letters >= latin_words:
            doubts[text, JA] = min(1 + DOUBT_PER_HAN * han_letters, RULED_OUT)
            doubts[text, unspaced[text]] = 0
        else:
            # One word that English has too is no reason to leave it: met, son, war.
            if latin_words == 1 and totals[EN] > ENGLISH_ADVANTAGE + PER_NAT:
                totals[EN] += ENGLISH_ADVANTAGE
            _compare(totals, languages, doubts[text])
            if latin_words == 0 and unspaced[text] == UNDECIDED:
                doubts[text, ZH] = doubts[text, JA] = ENGLISH_ADVANTAGE


@step
def _compare(totals: Ints, languages: Ints, doubts: Ints) -> None:
    best = 0
    for column in range(COLUMNS):
        best = max(best, totals[column])
    for column in range(COLUMNS):
        doubts[languages[column]] = min(doubts[languages[column]], best - totals[column])
