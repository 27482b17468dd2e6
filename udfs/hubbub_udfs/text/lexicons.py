"""Tables of facts about words, found by the words' hashes. Each is loaded when first needed."""

from functools import cache
from typing import NamedTuple

import numpy as np

from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.text.characters import DATA
from hubbub_udfs.text.hashing import hash_words, intern


class Table(NamedTuple):
    """A value for each of some words, by their sorted hashes. Unlike a dict, it frees the GIL."""

    keys: Ints
    values: Floats

    @staticmethod
    def of(values: dict[str, float]) -> "Table":
        return Table.sorted(list(values), np.array(list(values.values())))

    @staticmethod
    def sorted(words: list[str], values: Floats) -> "Table":
        keys, firsts = np.unique(hash_words(words), return_index=True)
        return Table(keys, values[firsts])

    def look_up(self, hashes: Ints) -> Floats:
        """0 for a word that it lacks."""
        rows, is_found = search(self.keys, hashes)
        return np.where(is_found, self.values[rows], 0.0)


def search(keys: Ints, wanted: Ints) -> tuple[Ints, Bools]:
    """A row of the sorted, distinct keys for each wanted one, and whether it is there."""
    if len(keys) < len(wanted):  # Then a hash table of the keys is quicker to make than to sort.
        rows = intern(np.append(keys, wanted).astype(np.uint64))[0][len(keys) :] % len(keys)
    else:
        order = np.argsort(wanted)  # searching in order is several times faster
        rows = np.empty(len(wanted), np.int32)
        rows[order] = np.searchsorted(keys, wanted[order]) % len(keys)
    return rows, keys[rows] == wanted


def word_classes(code: str, hashes: Ints) -> Ints:
    """Each word's class for a language's tagger; 0 if it is unlisted."""
    keys, classes = keyed(code, "classes")
    rows, is_found = search(keys, table_keys(hashes))
    return np.asarray(classes[rows] * is_found)


def bases(code: str, hashes: Ints) -> Ints:
    """The hash of the word that each is an inflection of, or else its own."""
    keys, values = keyed(code, "inflections")
    rows, is_found = search(keys, table_keys(hashes))
    return np.where(is_found, values[rows], hashes)


def table_keys(hashes: Ints) -> Ints:
    return hashes.astype(np.uint32)


@cache
def keyed(code: str, name: str) -> tuple[Ints, Ints]:
    """One of a language's tables: ascending `table_keys`, and a value for each."""
    with np.load(DATA / code / f"{name}.npz") as stored:
        return stored["keys"], stored["values"]


@cache
def frequencies(code: str) -> Table:
    """Each word's share of general text in a language, from wordfreq."""
    with np.load(DATA / code / "frequencies.npz") as stored:
        values = np.array([10 ** (-number / 100) for number in range(stored["bins"].max() + 1)])
        return Table(stored["keys"], values[stored["bins"]])


def translated_valences(code: str, hashes: Ints) -> Floats:
    """Those of each word's translations, which are stored in tenths."""
    keys, tenths = keyed(code, "valences")
    rows, is_found = search(keys, table_keys(hashes))
    return np.asarray(tenths[rows] * is_found / 10)


@cache
def valences() -> Table:
    """VADER's opinion words, and our own for Chinese and emoji."""
    return Table.of(vader_valences() | own_valences())


def vader_valences() -> dict[str, float]:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return {word.lower(): value for word, value in SentimentIntensityAnalyzer().lexicon.items()}


def own_valences() -> dict[str, float]:
    lines = (DATA / "valences.txt").read_text("utf-8").splitlines()
    return {word: float(value) for word, value in (line.split("\t") for line in lines)}
