"""What a tweet adds to a summary's cover of the period's words and word pairs.

Let λ be how often a term would occur in a random summary of this length. Its next use is worth the
chance that such a summary has more uses than ours so far: P(Poisson(λ) > uses). So a term that
many people use is worth repeating, and one that few use is worth little even once.
"""

import numpy as np

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.summaries.terms import incidence, stems_and_pairs
from hubbub_udfs.text.corpus import Corpus
from hubbub_udfs.text.hashing import intern

# Beyond this, exp(-λ) underflows. No summary could tell such terms apart.
MOST_EXPECTED = 700


class Cover:
    def __init__(self, corpus: Corpus, chances: Floats) -> None:
        """`chances` is how often each tweet would occur in a random summary."""
        self.holds, self._hashes = incidence(stems_and_pairs(corpus), len(corpus))
        self._expected = np.minimum(chances @ self.holds, MOST_EXPECTED)
        self._uses = np.zeros(len(self._hashes))
        self._exactly = np.exp(-self._expected)  # P(Poisson(λ) = uses)
        self.worth: Floats = 1 - self._exactly

    def add(self, terms: Ints) -> None:
        """Count one more use of these distinct terms."""
        self._uses[terms] += 1
        self._exactly[terms] *= self._expected[terms] / self._uses[terms]
        self.worth[terms] = np.maximum(0, self.worth[terms] - self._exactly[terms])

    def terms_of_tweet(self, row: int) -> Ints:
        return np.asarray(self.holds.indices[slice(*self.holds.indptr[row : row + 2])])

    def terms_of(self, passages: Corpus) -> list[Ints]:
        """The distinct terms of other texts, as far as the period has them."""
        owners, hashes = stems_and_pairs(passages)
        known = len(self._hashes)
        terms = intern(np.append(self._hashes, hashes))[0][known:]
        each = np.split(terms, np.searchsorted(owners, np.arange(1, len(passages))))
        return [np.unique(own[own < known]) for own in each]
