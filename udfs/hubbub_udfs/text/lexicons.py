"""Word lists, general frequencies and opinion values, each loaded when first needed.

wordfreq's and VADER's data are read in place: importing wordfreq alone takes longer than a small
call does.
"""

import gzip
import importlib.util
import itertools
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgpack
import numpy as np

from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.text.characters import DATA
from hubbub_udfs.text.hashing import hash_words, intern

# wordfreq lists words in bins: bin i holds those of frequency 10 ** (-i / 100).
FREQUENCY_BINS = 701
# The sum of the counts in jieba's dictionary.
JIEBA_TOTAL_COUNT = 60_101_967
FIRST_HAN, AFTER_HAN = "\u3400", "\ua000"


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


def package_file(package: str, name: str) -> Path:
    """The path of a file in an installed package, without importing the package."""
    spec = importlib.util.find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"{package} is not installed. Run: pip install {package}")
    return Path(spec.origin).parent / name


@cache
def word_list(name: str) -> frozenset[str]:
    """The words of data/NAME.txt."""
    lines = (DATA / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


def word_facts(hashes: Ints) -> tuple[Ints, Ints]:
    """Each word's class for the tagger, and its evidence for English; both 0 if it is unlisted."""
    keys, classes, evidence = _word_table()
    rows, is_found = search(keys, table_keys(hashes))
    return classes[rows] * is_found, evidence[rows] * is_found


def table_keys(hashes: Ints) -> Ints:
    return hashes.astype(np.uint32)


@cache
def _word_table() -> tuple[Ints, Ints, Ints]:
    with np.load(DATA / "words.npz") as stored:
        return stored["keys"], stored["classes"], stored["evidence"]


def is_listed(name: str, hashes: Ints) -> Bools:
    """Whether each word is in data/NAME.txt."""
    return search(_listed(name).keys, hashes)[1]


@cache
def _listed(name: str) -> Table:
    return Table.of(dict.fromkeys(word_list(name), 1.0))


def frequencies(words: list[str], hashes: Ints | None = None) -> Floats:
    frequency = _english_frequencies().look_up(hash_words(words) if hashes is None else hashes)
    foreign = np.flatnonzero(~np.fromiter(map(str.isascii, words), np.bool_, len(words))).tolist()
    if chinese := [index for index in foreign if FIRST_HAN <= words[index] < AFTER_HAN]:
        frequency[chinese] = _chinese_frequencies([words[index] for index in chinese])
    return frequency


def valences(hashes: Ints) -> Floats:
    return _valences().look_up(hashes)


@cache
def _english_frequencies() -> Table:
    with gzip.open(package_file("wordfreq", "data/large_en.msgpack.gz")) as file:
        unpacker = msgpack.Unpacker(file, read_size=1 << 16)
        unpacker.read_array_header()
        unpacker.skip()  # the format's name and version
        bins = list(itertools.islice(unpacker, FREQUENCY_BINS))
    values = [10 ** (-index / 100) for index in range(len(bins))]
    return Table.sorted(list(itertools.chain(*bins)), np.repeat(values, list(map(len, bins))))


def _chinese_frequencies(words: list[str]) -> Floats:
    """jieba suggests a word's count in its dictionary, or what its parts imply if that is more."""
    import rjieba

    return np.fromiter(map(rjieba.suggest_freq, words), np.float64) / JIEBA_TOTAL_COUNT


def read_valences(path: Path) -> dict[str, float]:
    """Read lines of a word, a tab and its valence."""
    entries = (line.split("\t", 2) for line in path.read_text("utf-8").splitlines())
    return {word.lower(): float(value) for word, value, *_ in entries}


@cache
def _valences() -> Table:
    english = read_valences(package_file("vaderSentiment", "vader_lexicon.txt"))
    return Table.of(english | read_valences(DATA / "valences.txt"))
