"""The languages that Hubbub analyses. Code elsewhere loops over them and asks each record."""

import re

import numpy as np

from hubbub_udfs.compiled import Ints
from hubbub_udfs.text.characters import TABLE_SIZE, characters
from hubbub_udfs.text.languages.chinese import CHINESE
from hubbub_udfs.text.languages.english import ENGLISH
from hubbub_udfs.text.languages.record import Language

__all__ = ["BY_CODE", "LANGUAGES", "OTHER", "PIVOT", "Language", "by_script", "join_words"]

LANGUAGES = (ENGLISH, CHINESE)
BY_CODE = {language.code: language for language in LANGUAGES}
OTHER = len(LANGUAGES)
"""The number in `Corpus.lang` of a text in none of them."""
PIVOT = ENGLISH
"""The language that others are glossed in, and that a doubtful text or word is taken to be in."""


def by_script(name: str) -> Language:
    """The language that a word or name is written in, as far as its script tells."""
    numbers = scripts_of(np.array([ord(character) for character in name], np.int32))
    return LANGUAGES[max(numbers.tolist(), default=PIVOT.number)]


def scripts_of(codes: Ints) -> Ints:
    """For each code point, the number of the language whose script it is in, or else PIVOT's."""
    cells = characters().cells[np.minimum(codes, TABLE_SIZE - 1)]
    numbers = np.full(len(codes), PIVOT.number, np.uint8)
    for language in LANGUAGES:
        if language.script != PIVOT.script:
            numbers[cells & language.script != 0] = language.number
    return numbers


def join_words(words: list[str]) -> str:
    """A phrase as it is written: with a space only between two words of spaced languages."""
    if all(map(str.isascii, words)):
        return " ".join(words)
    marked = (word if by_script(word).is_spaced else f"\0{word}\0" for word in words)
    return re.sub(" ?\0 ?", "", " ".join(marked))
