"""Terms: the words that count as one when phrases are compared."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from hubbub_udfs.compiled import Ints
from hubbub_udfs.text.corpus import Flag, Vocabulary, analyse
from hubbub_udfs.text.hashing import hash_words, intern

Pooling = Callable[[str, str], str]
"""From a word and its Snowball stem to its term."""

# What Snowball strips from an inflection, or from the noun for a verb's action. Its other endings
# join strangers: customs and customers, organs and organic.
_ENDINGS = re.compile(r"(.?(ed|ing)|e|y|ie|ies|d|l?(at)?ion|ate|ated|ating|ment)?s?")
_PLURAL = re.compile(r"(?<=..)ies$|(?<=[sxz])es$|(?<=[cs]h)es$|(?<=..[^sui])s$")


def singular(word: str, stem: str) -> str:
    """The paper's pooling: a plural goes with its singular."""
    if word.endswith("s") and word != stem:
        word = _PLURAL.sub("y" if word.endswith("ies") else "", word)
    return word.removesuffix("e") if word.endswith(("se", "xe", "ze", "he")) else word


def inflected(word: str, stem: str) -> str:
    """Delay, delays and delayed are one term, and so are cancelled and cancellation."""
    if word == stem:
        return word
    shared = len(stem) if word.startswith(stem) else len(stem) - 1
    return stem if _ENDINGS.fullmatch(word, shared) else word.removesuffix("s")


@dataclass(frozen=True)
class Terms:
    """The terms of a vocabulary."""

    of_word: Ints
    hashes: Ints
    """Of each term."""
    pooling: Pooling
    names: Sequence[str]

    def __len__(self) -> int:
        return len(self.hashes)

    @staticmethod
    def of(vocabulary: Vocabulary, pooling: Pooling, names: Sequence[str]) -> "Terms":
        pooled = _pool(vocabulary, pooling, names)
        of_word, firsts = intern(pooled)
        return Terms(of_word, pooled[firsts], pooling, names)

    def spell(self, phrases: Sequence[str]) -> list[tuple[int, ...]]:
        """The terms of phrases that someone typed; -1 for a word that the vocabulary lacks."""
        if not phrases:
            return []
        corpus = analyse(pa.array(phrases, pa.string()))
        pooled = _pool(corpus.vocabulary, self.pooling, self.names)
        numbers = intern(np.concatenate([self.hashes, pooled]))[0][len(self) :]
        terms = np.where(numbers < len(self), numbers, -1)[corpus.words]
        is_word = corpus.flags & Flag.PUNCTUATION.value == 0
        spans = map(slice, corpus.offsets[:-1], corpus.offsets[1:])
        return [tuple(terms[span][is_word[span]].tolist()) for span in spans]


def inflections_of(phrase: str, others: Sequence[str], names: Sequence[str]) -> list[str]:
    """Those of the other phrases that are this one, in any inflection."""
    vocabulary = analyse(pa.array([phrase], pa.string())).vocabulary
    own, *spelled = Terms.of(vocabulary, inflected, names).spell([phrase, *others])
    pairs = zip(others, spelled, strict=True)
    return [other for other, terms in pairs if own and terms == own]


def _pool(vocabulary: Vocabulary, pooling: Pooling, names: Sequence[str]) -> Ints:
    """The hash of each word's term.

    Function words and the entity's names stay apart: cans are not can, nor units United.
    """
    indices, words, stems = vocabulary.inflectable
    hashes = vocabulary.hashes.copy()
    hashes[indices] = hash_words(list(map(pooling, words, stems)))
    is_name = np.isin(vocabulary.hashes, hash_words([name.strip("@$#*") for name in names]))
    return np.where(vocabulary.is_stop | is_name, ~vocabulary.hashes, hashes)
