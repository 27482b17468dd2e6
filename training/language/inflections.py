"""Which word each word of a language is counted as: tarjetas as tarjeta, Züge as Zug."""

import re
from collections import defaultdict
from functools import cache

import numpy as np

from hubbub_udfs.text.characters import unaccented
from hubbub_udfs.text.hashing import hash_words
from hubbub_udfs.text.languages import Language
from training.language.senses import senses
from training.language.words import in_all_spellings, listed, save_table, taught

SHORTEST_BASE = 3
# A word is seldom this many times commoner than its base: lunes is no plural of lune.
MOST_SURPLUS = 30
# The teachers put an inflection at least this close to its base. Casi is further from caso.
LEAST_COSINE = 0.5


def _outline(word: str) -> str:
    """An ending may double a letter, or undo that: bus, bussen; baan, banen."""
    return re.sub(r"(.)\1", r"\1", unaccented(word))


@cache
def bases(language: Language) -> dict[str, str]:
    """Of the changes of ending that the record allows, that to the word closest in meaning. For a
    word that the teachers have not read, the first that leads to a commoner word.
    """
    frequency, stop_words = listed(language), language.word_list("stop_words")
    if not language.inflections:
        return {word: (language.base_form or str)(word) for word in frequency}
    vectors = dict(zip(*taught(language)[:2], strict=True))
    by_outline = defaultdict(list)
    for word in frequency:
        by_outline[_outline(word)].append(word)
    changes = [change.split(">") for change in language.inflections]

    @cache
    def meanings(word: str) -> set[str]:
        own = senses(language).get(word, ())
        return {each.lower().removesuffix("s") for each in own if not each.startswith("to ")}

    found = {}
    for word in frequency:
        bare = unaccented(word)
        stems = [bare.removesuffix(old) + new for old, new in changes if bare.endswith(old)]
        options = [
            base
            for stem in stems
            for base in by_outline.get(_outline(stem), [])
            if len(base) >= SHORTEST_BASE and base != word and base not in stop_words
            # A word that has senses of its own is no inflection: Mechaniker, of Mechanik.
            if not meanings(word) or not meanings(word).isdisjoint(meanings(base))
        ]
        options = [base for base in options if meanings(base)] or options
        close = {b: vectors[word] @ vectors[b] for b in options if {word, b} <= vectors.keys()}
        plain = [base for base in options if unaccented(base) in stems]
        if close and max(close.values()) >= LEAST_COSINE:
            found[word] = max(close, key=close.__getitem__)
        elif not close:
            usual = (base for base in plain if frequency[base] * MOST_SURPLUS > frequency[word])
            found[word] = next(usual, word)
    return {word: _last(word, found) for word in frequency}


def _last(word: str, found: dict[str, str]) -> str:
    """Zügen leads to Züge, and that to Zug. Two words that lead to each other take the first."""
    path = [word]
    while (base := found.get(path[-1], path[-1])) not in path:
        path.append(base)
    return min(path[path.index(base) :])


def save(language: Language) -> None:
    spelled = in_all_spellings(bases(language), language)
    plain = {w: unaccented(base) if language.is_spaced else base for w, base in spelled.items()}
    changed = {word: base for word, base in plain.items() if word != base}
    hashes = hash_words(list(changed.values())).tolist()
    save_table(language, "inflections", dict(zip(changed, hashes, strict=True)), np.uint64)
