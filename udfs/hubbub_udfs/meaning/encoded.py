"""Meaning from a sentence encoder, which reads a sample of a large stream and teaches the rest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.lazy import lazy
from hubbub_udfs.meaning.algebra import unit_rows
from hubbub_udfs.meaning.ridge import ridge
from hubbub_udfs.meaning.shipped import SHIPPED
from hubbub_udfs.text.corpus import Corpus, Flag
from hubbub_udfs.text.languages import Language

MOST_READ = 3_000  # tweets of one period
NOT_READ = int(Flag.MENTION | Flag.LINK | Flag.BOILERPLATE | Flag.NAME)
# An encoder puts all texts in a narrow cone: under e5, no two have a cosine below 0.7. The mean of
# these unrelated ones stands for its axis.
UNRELATED = """
    river, tax, violin, surgery, football, bread, engine, wedding, software, winter, prison, cotton,
    we painted the fence, prices rose again, she missed the bus, the film was dull, is it raining,
    he studies chemistry, the dog barked all night, they won the election, my phone is broken,
    dinner was lovely, the museum opens at ten, thank you for the flowers
"""


@dataclass(frozen=True, eq=False)
class Encoded:
    """A `Meaning`. `encode` gives a unit vector for each text."""

    name: str
    encode: Callable[[Sequence[str]], Floats]

    def of_words(self, stems: Ints, words: list[str], language: Language) -> Floats:
        return self.of_phrases(words)

    def of_phrases(self, phrases: Sequence[str], language: Language | None = None) -> Floats:
        rows = [row for row, phrase in enumerate(phrases) if phrase.strip()]
        vectors = np.zeros((len(phrases), len(self._axis)), np.float32)
        if rows:
            vectors[rows] = unit_rows(self.encode([phrases[row] for row in rows]) - self._axis)
        return vectors

    def of_tweets(self, corpus: Corpus) -> Floats:
        """Ridge regression predicts the unread: from the shipped vectors, and then from stems."""
        read = np.linspace(0, len(corpus) - 1, min(len(corpus), MOST_READ)).astype(np.int64)
        exact = self.of_phrases(_texts(corpus.take(read)))
        if len(read) == len(corpus):
            return exact
        shipped, stems, mean = SHIPPED.of_tweets(corpus), _stem_matrix(corpus), exact.mean(axis=0)
        vectors = shipped @ ridge(shipped[read], exact - mean) + mean
        vectors += stems @ ridge(stems[read], exact - vectors[read])
        vectors[read] = exact
        vectors[np.diff(stems.indptr) == 0] = 0
        return unit_rows(vectors)

    @lazy
    def _axis(self) -> Floats:
        return np.asarray(self.encode([text.strip() for text in UNRELATED.split(",")]).mean(axis=0))


def _read_tokens(corpus: Corpus) -> tuple[Ints, Ints]:
    """The tokens that an encoder is shown, and each tweet's offset among them."""
    tokens = np.flatnonzero(corpus.flags & NOT_READ == 0)
    return tokens, np.searchsorted(tokens, corpus.offsets)


def _texts(corpus: Corpus) -> list[str]:
    tokens, offsets = _read_tokens(corpus)
    words = corpus.vocabulary.words
    is_spaced = (corpus.flags[tokens] & int(Flag.SPACE_BEFORE) != 0) | (
        np.diff(tokens, prepend=0) > 1
    )
    pieces = [
        " " * spaced + words[word]
        for spaced, word in zip(is_spaced.tolist(), corpus.words[tokens].tolist(), strict=True)
    ]
    return ["".join(pieces[start:end]).strip() for start, end in pairwise(offsets.tolist())]


def _stem_matrix(corpus: Corpus) -> csr_array:
    """[tweets, stems], with rows of length about 1."""
    tokens, offsets = _read_tokens(corpus)
    counts = np.diff(offsets)
    values = np.repeat(np.maximum(counts, 1) ** -0.5, counts).astype(np.float32)
    columns = corpus.vocabulary.stems[corpus.words[tokens]]
    return csr_array((values, columns, offsets), (len(corpus), len(corpus.vocabulary)))
