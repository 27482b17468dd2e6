"""Each language's words in English: the stems of their usual senses, and a gloss where one is sure.

`training/language/dictionary.py` builds the tables.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.text.characters import DATA
from hubbub_udfs.text.hashing import hash_words
from hubbub_udfs.text.languages import Language
from hubbub_udfs.text.lexicons import search, table_keys
from hubbub_udfs.text.parts import NO_PART, find_parts
from hubbub_udfs.text.ragged import offsets_of, ranges
from hubbub_udfs.text.vocabulary import Vocabulary, stem

# Fewer letters spell a word by chance, and so do parts that leave more of it unread.
SHORTEST_SPACED_PART = 4
MOST_UNREAD = 2


class Translation(NamedTuple):
    """The English stems in some words' senses. A translated word's weights add up to 1."""

    rows: Ints  # the word
    stems: Ints  # hashes
    weights: Floats


class Dictionary(NamedTuple):
    keys: Ints  # of words, and `stem_keys` of stems, ascending
    entries: Ints  # each key's
    glosses: bytes
    gloss_ends: Ints
    offsets: Ints  # each entry's place in `stems` and `weights`
    stems: Ints
    weights: Ints

    def find(self, hashes: Ints) -> tuple[Ints, Bools]:
        rows, is_listed = search(self.keys, table_keys(hashes))
        return self.entries[rows].astype(np.int64), is_listed

    def gloss(self, entry: int) -> str:
        """Empty where none is sure."""
        start, end = self.gloss_ends[entry : entry + 2].tolist()
        return self.glosses[start + 1 : end].decode()


@cache
def dictionary(language: Language) -> Dictionary:
    with np.load(DATA / language.code / "dictionary.npz") as stored:
        glosses = stored["glosses"]
        return Dictionary(
            stored["keys"],
            stored["entries"],
            glosses.tobytes(),
            np.append(-1, np.flatnonzero(glosses == ord("\n"))),
            offsets_of(stored["counts"]),
            stored["hashes"][stored["stems"]],
            stored["weights"],
        )


def stem_keys(stems: Ints) -> Ints:
    """What keeps a stem apart from the word of the same spelling."""
    return ~stems


def translate(vocabulary: Vocabulary, stems: Ints, language: Language) -> Translation:
    """A word that the dictionary lacks is read as the commonest word of its stem, as a name, or as
    the words that it is made of. `stems` are hashes.
    """
    table = dictionary(language)
    entries, is_listed = table.find(vocabulary.hashes)
    lacking = np.flatnonzero(~is_listed)
    entries[lacking], is_listed[lacking] = table.find(stem_keys(stems[lacking]))
    names = _names(vocabulary, np.flatnonzero(~is_listed), language)
    lacking = np.setdiff1d(np.flatnonzero(~is_listed), list(names))
    compounds, parts = _parts(vocabulary, lacking, language)
    rows = np.append(np.flatnonzero(is_listed), compounds)
    entries = np.append(entries[is_listed], parts)

    starts, ends = table.offsets[entries], table.offsets[entries + 1]
    places, spelled = ranges(starts, ends), [word for own in names.values() for word in own]
    named = np.array([row for row, own in names.items() for _ in own], np.int64)
    rows = np.append(np.repeat(rows, ends - starts), named)
    weights = np.append(table.weights[places], np.ones(len(named)))
    english = np.append(table.stems[places], hash_words(stem(spelled)))
    return Translation(rows, english, weights / np.bincount(rows, weights)[rows])


def _names(vocabulary: Vocabulary, words: Ints, language: Language) -> dict[int, list[str]]:
    if language.romanise is None or not language.is_installed:
        return {}
    spelled = ((word, language.romanise(vocabulary.words[word])) for word in words.tolist())
    return {word: name.lower().split() for word, name in spelled if name}


def _parts(vocabulary: Vocabulary, words: Ints, language: Language) -> tuple[Ints, Ints]:
    """Words, each beside the entry of a part of it."""
    table = dictionary(language)
    shortest = SHORTEST_SPACED_PART if language.is_spaced else 1
    rows, lengths = find_parts(vocabulary, words, table.keys, shortest)
    is_read = vocabulary.lengths[words] - lengths.sum(axis=1) <= MOST_UNREAD
    found, sides = np.nonzero((rows != NO_PART) & is_read[:, None])
    return words[found], table.entries[rows[found, sides]]
