"""Chinese words in English: a short gloss of each, and the stems of its usual senses.

`training/dictionary.py` builds the table from CC-CEDICT, which takes too long to read in a call.
"""

import itertools
import re
from collections.abc import Container, Iterable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.text.characters import DATA
from hubbub_udfs.text.hashing import hash_words
from hubbub_udfs.text.lexicons import search
from hubbub_udfs.text.ragged import offsets_of, ranges
from hubbub_udfs.text.vocabulary import stem

LONGEST_PART = 6
CACHED_WORDS = 1 << 17
# "novel coronavirus virus", where one part's gloss already holds the next one's.
_ECHO = re.compile(r"\b(\w*(\w{4,})) \2\b")


class Translation(NamedTuple):
    """The English stems in Chinese words' senses. A translated word's weights add up to 1."""

    rows: Ints  # the Chinese word
    stems: Ints  # hashes
    weights: Floats


class _Table(NamedTuple):
    entries: dict[str, int]
    keys: Ints  # the entries' hashes, which ascend
    glosses: bytes
    gloss_ends: Ints
    offsets: Ints  # each entry's place in `stems` and `weights`
    stems: Ints
    weights: Floats
    readings: dict[str, str]  # of each character, in pinyin
    surnames: dict[str, str]


def translate(words: list[str], hashes: Ints) -> Translation:
    """A word that the dictionary lacks is read as a person's name, or as the words in it."""
    if all(map(str.isascii, words)):
        return Translation(np.zeros(0, np.int64), np.zeros(0, np.uint64), np.zeros(0))
    table = _table()
    entries, is_listed = search(table.keys, hashes)
    lacking = np.flatnonzero(~is_listed).tolist()
    read = {row: _read(words[row]) for row in lacking if not words[row].isascii()}
    parts = [(row, entry) for row, own in read.items() for entry in own.entries]
    listed = np.flatnonzero(is_listed), entries[is_listed]
    rows, entries = np.hstack([listed, np.array(parts, np.int64).reshape(-1, 2).T])
    starts, ends = table.offsets[entries], table.offsets[entries + 1]
    places = ranges(starts, ends)

    names = {row: own.name.lower().split() for row, own in read.items() if own.name}
    stemmed = stem(list(itertools.chain(*names.values())))
    rows = np.append(np.repeat(rows, ends - starts), np.repeat(list(names), 2)).astype(int)
    weights = np.append(table.weights[places], np.ones(len(stemmed)))
    stems = np.append(table.stems[places], hash_words(stemmed))
    return Translation(rows, stems, weights / np.bincount(rows, weights)[rows])


def in_english(phrases: Iterable[str]) -> list[str]:
    """Phrases word for word, each once. What the dictionary lacks is left as it is."""
    return list(dict.fromkeys(p if p.isascii() else _phrase_in_english(p) for p in phrases))


def sure_gloss(phrase: str) -> str | None:
    """The gloss of a phrase that the dictionary lists whole. Its parts' glosses may mislead."""
    if phrase.isascii():
        return phrase
    return _gloss(phrase) if phrase in _table().entries else None


@lru_cache(maxsize=CACHED_WORDS)
def _phrase_in_english(phrase: str) -> str:
    return _ECHO.sub(r"\1", " ".join(map(_gloss, phrase.split())))


def _gloss(word: str) -> str:
    if word.isascii():
        return word
    table, (entries, name) = _table(), _read(word)
    spans = (table.gloss_ends[entry : entry + 2].tolist() for entry in dict.fromkeys(entries))
    return name or " ".join(table.glosses[start + 1 : end].decode() for start, end in spans) or word


class _Reading(NamedTuple):
    entries: list[int]
    name: str | None


@lru_cache(maxsize=CACHED_WORDS)
def _read(word: str) -> _Reading:
    """The entries that make up a word, and its pinyin if it is a person's name."""
    table = _table()
    entries = [table.entries[part] for part in _split(word, table.entries) if part in table.entries]
    is_name = len(word) == 3 and word not in table.entries and word[0] in table.surnames
    given = [table.readings.get(character, "") for character in word[1:]]
    if is_name and all(given) and may_be_name(word):
        return _Reading([], f"{table.surnames[word[0]]} {''.join(given).capitalize()}")
    return _Reading(entries, None)


def _split(word: str, listed: Container[str]) -> list[str]:
    """The longest listed words that make up a word, from the left, and the characters between."""
    parts, start = [], 0
    while start < len(word):
        end = len(word) if word in listed else min(len(word), start + LONGEST_PART)
        while end > start + 1 and word[start:end] not in listed:
            end -= 1
        parts.append(word[start:end])
        start = end
    return parts


def may_be_name(word: str) -> bool:
    """Whether jieba takes the word, or all that it can tell apart in it, for names."""
    import rjieba

    labels = [label for part, label in rjieba.tag(word, False) if len(part) > 1]
    return all(label.startswith(("nr", "ns")) for label in labels)


@cache
def _table() -> _Table:
    with np.load(DATA / "dictionary.npz") as stored:
        words, readings, surnames = (
            stored[name].tobytes().decode().split() for name in ("words", "readings", "surnames")
        )
        glosses = stored["glosses"]
        return _Table(
            dict(zip(words, itertools.count())),
            stored["keys"],
            glosses.tobytes(),
            np.append(-1, np.flatnonzero(glosses == ord("\n"))),
            offsets_of(stored["counts"]),
            stored["hashes"][stored["stems"]],
            1 / stored["divisors"].astype(np.float32),
            *({pair[0]: pair[1:] for pair in pairs} for pairs in (readings, surnames)),
        )
