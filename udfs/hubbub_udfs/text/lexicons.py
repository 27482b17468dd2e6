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

from hubbub_udfs.compiled import Floats
from hubbub_udfs.text.characters import DATA

# wordfreq lists words in bins: bin i holds those of frequency 10 ** (-i / 100).
FREQUENCY_BINS = 701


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


def frequencies(words: list[str]) -> Floats:
    return _look_up(_english_frequencies(), words)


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


@cache
def _valences() -> dict[str, float]:
    lines = package_file("vaderSentiment", "vader_lexicon.txt").read_text("utf-8").splitlines()
    entries = (line.split("\t", 2) for line in lines)
    return {word.lower(): float(value) for word, value, _ in entries}
