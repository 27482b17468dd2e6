"""The table that tells the languages in Latin letters apart, from wordfreq's frequencies."""

from collections import defaultdict

import numpy as np
import wordfreq

from hubbub_udfs.text.characters import unaccented
from hubbub_udfs.text.hashing import hash_words
from hubbub_udfs.text.languages import BY_CODE, LANGUAGES, OTHER, Language
from hubbub_udfs.text.languages.detection import COLUMNS, PER_NAT, TABLE
from hubbub_udfs.text.lexicons import table_keys
from training.language.words import is_word, spellings

# The languages that are left out, by family. A family uses a word as often as any member does.
FAMILIES = ("ca", "ro", "fil", "tr", "vi", "da is nb sv", "cs pl sh sk sl", "fi hu lt lv")
# Rarer words add more to the table's size than to its evidence.
LEAST_ANALYSED, LEAST_LEFT_OUT = 2e-6, 2e-5
UNLISTED = 1e-6
# Any text may borrow a word, at this share of its frequency elsewhere. So none decides alone.
BORROWED = 2e-3
WITHOUT_ACCENTS = 0.3
ELIDED_BEFORE = 1500


def frequencies(code: str) -> dict[str, float]:
    """Of words as the tokenizer finds them in a text of unknown language."""
    found = {w: f for w, f in wordfreq.get_frequency_dict(code, "small").items() if is_word(w)}
    spelled = defaultdict(float, found)
    for word, frequency in found.items():
        others = spellings(word, BY_CODE[code]) if code in BY_CODE else [unaccented(word)]
        for spelling in set(others) - {word}:
            spelled[spelling] += WITHOUT_ACCENTS * frequency
    return spelled | (_elided(BY_CODE[code], found) if code in BY_CODE else {})


def _elided(language: Language, found: dict[str, float]) -> dict[str, float]:
    after = [word for word in found if unaccented(word)[0] in "aeiouhy"][:ELIDED_BEFORE]
    total = sum(found[word] for word in after)
    return {
        f"{first}'{word}": found.get(first, 0) * found[word] / total
        for first in language.elisions
        for word in after
    }


def save() -> None:
    columns = [(each.number, [each.code]) for each in LANGUAGES if each.is_spaced]
    families = [[code for code in each.split() if code not in BY_CODE] for each in FAMILIES]
    families = [family for family in families if family]
    while len(columns) + len(families) > COLUMNS:
        families.append(families.pop() + families.pop())
    columns += [(OTHER, family) for family in families]
    found = {code: frequencies(code) for _, codes in columns for code in codes}
    words = sorted(
        {
            word
            for code, own in found.items()
            for word, frequency in own.items()
            if frequency >= (LEAST_ANALYSED if code in BY_CODE else LEAST_LEFT_OUT)
        }
    )
    rates = np.column_stack(
        [
            np.max([[found[c].get(w, 0) for w in words] for c in codes], axis=0)
            for _, codes in columns
        ]
    )
    floor = UNLISTED + BORROWED * rates.max(axis=1, keepdims=True)
    scores = np.rint(PER_NAT * np.log1p(rates / floor)).astype(np.uint8)
    keys, firsts = np.unique(table_keys(hash_words(words)), return_index=True)
    languages = np.array([number for number, _ in columns], np.uint8)
    np.savez(TABLE, keys=keys, scores=scores[firsts], languages=languages)
