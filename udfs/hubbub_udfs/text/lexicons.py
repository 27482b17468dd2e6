"""Word lists, general frequencies and opinion values, each loaded when first needed.

wordfreq's and VADER's data are read in place: importing wordfreq alone takes longer than a small
call does.
"""

import gzip
import importlib.util
import itertools
from functools import cache
from pathlib import Path

import msgpack
import numpy as np

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.text.characters import DATA

# wordfreq lists words in bins: bin i holds those of frequency 10 ** (-i / 100).
FREQUENCY_BINS = 701
# The sum of the counts in jieba's dictionary.
JIEBA_TOTAL_COUNT = 60_101_967
FIRST_HAN, AFTER_HAN = "\u3400", "\ua000"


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
    wanted = table_keys(hashes)
    order = np.argsort(wanted)  # searching in order is several times faster
    rows = np.empty(len(wanted), np.intp)
    rows[order] = np.searchsorted(keys, wanted[order]) % len(keys)
    is_listed = keys[rows] == wanted
    return classes[rows] * is_listed, evidence[rows] * is_listed


def table_keys(hashes: Ints) -> Ints:
    return hashes.astype(np.uint32)


@cache
def _word_table() -> tuple[Ints, Ints, Ints]:
    with np.load(DATA / "words.npz") as stored:
        return stored["keys"], stored["classes"], stored["evidence"]


def frequencies(words: list[str]) -> Floats:
    frequency = _look_up(_english_frequencies(), words)
    chinese = [index for index, word in enumerate(words) if FIRST_HAN <= word < AFTER_HAN]
    if chinese:
        frequency[chinese] = _chinese_frequencies([words[index] for index in chinese])
    return frequency


def valences(words: list[str]) -> Floats:
    return _look_up(_valences(), words)


def _look_up(values: dict[str, float], words: list[str]) -> Floats:
    return np.fromiter(map(values.get, words, itertools.repeat(0.0)), np.float64, len(words))


@cache
def _english_frequencies() -> dict[str, float]:
    with gzip.open(package_file("wordfreq", "data/large_en.msgpack.gz")) as file:
        bins = msgpack.Unpacker(file, read_size=1 << 16)
        bins.read_array_header()
        bins.skip()  # the format's name and version
        frequency: dict[str, float] = {}
        for index, words in enumerate(itertools.islice(bins, FREQUENCY_BINS)):
            frequency.update(zip(words, itertools.repeat(10 ** (-index / 100))))
    return frequency


def _chinese_frequencies(words: list[str]) -> Floats:
    """jieba suggests a word's count in its dictionary, or what its parts imply if that is more."""
    import rjieba

    return np.fromiter(map(rjieba.suggest_freq, words), np.float64) / JIEBA_TOTAL_COUNT


def read_valences(path: Path) -> dict[str, float]:
    """Read lines of a word, a tab and its valence."""
    entries = (line.split("\t", 2) for line in path.read_text("utf-8").splitlines())
    return {word.lower(): float(value) for word, value, *_ in entries}


@cache
def _valences() -> dict[str, float]:
    english = read_valences(package_file("vaderSentiment", "vader_lexicon.txt"))
    return english | read_valences(DATA / "valences.txt")
