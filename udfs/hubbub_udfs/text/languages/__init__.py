"""The languages that Hubbub analyses. Code elsewhere loops over them and asks each record."""

import re

import numpy as np

from hubbub_udfs.compiled import Bools, Ints
from hubbub_udfs.text.characters import HAN, TABLE_SIZE, characters
from hubbub_udfs.text.languages.chinese import CHINESE
from hubbub_udfs.text.languages.english import ENGLISH
from hubbub_udfs.text.languages.germanic import DUTCH, GERMAN
from hubbub_udfs.text.languages.indonesian import INDONESIAN
from hubbub_udfs.text.languages.japanese import JAPANESE
from hubbub_udfs.text.languages.record import Language
from hubbub_udfs.text.languages.romance import FRENCH, ITALIAN, PORTUGUESE, SPANISH

__all__ = ["BY_CODE", "LANGUAGES", "OTHER", "PIVOT", "Language", "by_script", "join_words"]

# Stored results hold their numbers, so a new one goes at the end.
LANGUAGES = (
    ENGLISH,
    CHINESE,
    SPANISH,
    PORTUGUESE,
    FRENCH,
    GERMAN,
    ITALIAN,
    DUTCH,
    INDONESIAN,
    JAPANESE,
)
BY_CODE = {language.code: language for language in LANGUAGES}
OTHER = len(LANGUAGES)
"""The number in `Corpus.lang` of a text in none of them."""
PIVOT = ENGLISH
"""The language that others are glossed in, and that a doubtful text or word is taken to be in."""
_WORD_LANGUAGES = np.array(
    [
        (PIVOT.number, each.number) if each.script == HAN else (each.number, CHINESE.number)
        for each in (*LANGUAGES, PIVOT)
    ],
    np.uint8,
)


def by_script(name: str) -> Language:
    """The first language that is written in the script of a word or name."""
    codes = np.array([ord(character) for character in name], np.int32)
    return CHINESE if is_unspaced(codes).any() else PIVOT


def word_languages(is_han: Bools, langs: Ints) -> Ints:
    """The language of words that stand in texts of `langs`: the text's, if the script fits."""
    return _WORD_LANGUAGES.take(2 * langs + is_han)


def is_unspaced(codes: Ints) -> Bools:
    """Whether each code point is a Han character or kana."""
    return np.asarray(characters().cells[np.minimum(codes, TABLE_SIZE - 1)] & HAN != 0)


def join_words(words: list[str]) -> str:
    """A phrase as it is written: with a space only between two words of spaced languages, and none
    after an elided one.
    """
    if all(map(str.isascii, words)):
        return " ".join(words).replace("' ", "'")
    marked = (word if by_script(word).is_spaced else f"\0{word}\0" for word in words)
    return re.sub(" ?\0 ?", "", " ".join(marked)).replace("' ", "'")
