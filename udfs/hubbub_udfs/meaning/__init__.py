"""Vectors for words and texts: shipped, or from an encoder."""

from collections.abc import Sequence
from typing import Protocol

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.text.corpus import Corpus
from hubbub_udfs.text.languages import Language


class Meaning(Protocol):
    """One space, in which the inner product of two rows is the cosine of their meanings.

    Rows are float32 and of length 1, or 0 for a text that says nothing. Unrelated ones are near 0.
    """

    @property
    def name(self) -> str:
        """Tells one space from another. Vectors of different spaces do not compare."""

    def of_words(self, stems: Ints, words: list[str], language: Language) -> Floats:
        """Analysed words, given their stems' hashes too, to be added up: unlike the other rows,
        that of a word which says little may be shorter."""

    def of_phrases(self, phrases: Sequence[str], language: Language | None = None) -> Floats:
        """Words, phrases or a few texts, each on its own. An encoder reads every one."""

    def of_tweets(self, corpus: Corpus) -> Floats:
        """Any number of analysed tweets, without the entity's names. An encoder reads a bounded
        sample, so a tweet's vector may depend on the others."""
