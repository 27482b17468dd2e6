"""Terms: the words that count as one when phrases are compared."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter, call

import numpy as np
import pyarrow as pa

from hubbub_udfs.compiled import Ints
from hubbub_udfs.text.corpus import Flag, Vocabulary, analyse
from hubbub_udfs.text.hashing import hash_words, intern
from hubbub_udfs.text.languages import LANGUAGES, Language

Pooling = Callable[[Language], Callable[[str, str], str]]
"""Which of a language's ways to get from a word and its stem to a term."""
singular: Pooling = attrgetter("singular")
inflected: Pooling = attrgetter("uninflected")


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
    rules = np.array([pooling(language) for language in LANGUAGES])[vocabulary.lang[indices]]
    hashes[indices] = hash_words(list(map(call, rules, words, stems)))
    is_name = np.isin(vocabulary.hashes, hash_words([name.strip("@$#*") for name in names]))
    return np.where(vocabulary.is_stop | is_name, ~vocabulary.hashes, hashes)
