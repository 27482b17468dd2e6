"""Which tweets tell the same story as another, in whatever words."""

import numpy as np

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.meaning import Meaning
from hubbub_udfs.meaning.algebra import weighted_sums
from hubbub_udfs.text.corpus import Corpus
from hubbub_udfs.text.languages import LANGUAGES
from hubbub_udfs.viewpoints.spherical import cosines, directions

# A mean is taken as if over this many more tweets, like no others. A few tweets may be alike
# because they all tell one story.
UNRELATED_TWEETS = 10


class Retellings:
    """Among some `rows` of a corpus: those with a cosine of at least `least` to a tweet.

    All tweets about an earthquake are alike, so each language's mean vector is taken out first.
    """

    def __init__(self, corpus: Corpus, rows: Ints, meaning: Meaning, least: float) -> None:
        self._rows, self._least = rows, least
        self._meanings, langs = meaning.of_tweets(corpus.take(rows)), corpus.lang[rows]
        weights = 1 / (np.bincount(langs)[langs] + UNRELATED_TWEETS)
        self._means = weighted_sums(
            langs, np.arange(len(rows)), weights, self._meanings, len(LANGUAGES)
        )
        self._vectors = self._centred(self._meanings, langs)

    def meaning(self, row: int) -> Floats:
        return np.array(self._meanings[self._rows.searchsorted(row)])

    def of(self, meanings: Floats, langs: Ints) -> Ints:
        """The rows that retell any of some other tweets."""
        return self._near(self._centred(meanings, langs))

    def of_row(self, row: int) -> Ints:
        return self._near(self._vectors[self._rows == row])

    def _centred(self, vectors: Floats, langs: Ints) -> Ints:
        return directions(vectors - self._means[langs] * vectors.any(axis=1, keepdims=True))

    def _near(self, told: Ints) -> Ints:
        return np.asarray(self._rows[cosines(self._vectors, told).max(axis=1) >= self._least])
