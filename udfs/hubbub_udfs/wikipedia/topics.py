"""Articles as LDA topic vectors (Ren et al., eq. 4), by variational Bayes (Blei et al., 2003)."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import digamma

from hubbub_udfs.compiled import Floats
from hubbub_udfs.summaries.terms import is_content, owners
from hubbub_udfs.text.corpus import Corpus

TOPICS = 50
PRIOR = 1 / TOPICS
MAX_STEMS = 20_000
PASSES = 15
UPDATES = 10  # of the articles' topics in each pass


@dataclass(frozen=True)
class TopicModel:
    stems: dict[str, int]
    weights: Floats
    """Shape (stems, TOPICS): exp E[log p(stem | topic)]."""

    @classmethod
    def fit(cls, articles: Corpus, after_pass: Callable[[], None]) -> "TopicModel":
        vocabulary = articles.vocabulary
        uses = Counter(vocabulary.stems[articles.words[is_content(articles)]].tolist())
        commonest = (vocabulary.stem_words[stem] for stem, _ in uses.most_common(MAX_STEMS))
        stems = {stem: column for column, stem in enumerate(commonest)}
        counts = count_stems(articles, stems)
        # A fixed start, so that the same dumps give the same vectors.
        totals = np.random.default_rng(0).gamma(100, 1 / 100, (len(stems), TOPICS))
        for _ in range(PASSES):
            weights = _geometric_means(totals, axis=0)
            mixtures = _geometric_means(_infer(counts, weights), axis=1)
            totals = PRIOR + weights * (_ratios(counts, mixtures, weights).T @ mixtures)
            after_pass()
        return cls(stems, _geometric_means(totals, axis=0))

    def vectors(self, articles: Corpus) -> Floats:
        """Shape (articles, TOPICS): each article's expected words in each topic."""
        return _infer(count_stems(articles, self.stems), self.weights) - PRIOR


def count_stems(articles: Corpus, stems: dict[str, int]) -> sparse.csr_array:
    """How often each article uses each of the stems, which map to columns."""
    vocabulary = articles.vocabulary
    listed = np.array([stems.get(stem, -1) for stem in vocabulary.stem_words], np.int64)
    columns = listed[vocabulary.stems[articles.words]]
    kept = is_content(articles) & (columns >= 0)
    cells = (owners(articles)[kept], columns[kept])
    return sparse.csr_array((np.ones(kept.sum()), cells), shape=(len(articles), len(stems)))


def _infer(counts: sparse.csr_array, weights: Floats) -> Floats:
    """The parameters of each article's Dirichlet over topics."""
    totals = np.ones((counts.shape[0], TOPICS))
    for _ in range(UPDATES):
        mixtures = _geometric_means(totals, axis=1)
        totals = PRIOR + mixtures * (_ratios(counts, mixtures, weights) @ weights)
    return totals


def _ratios(counts: sparse.csr_array, mixtures: Floats, weights: Floats) -> sparse.csr_array:
    """Each count over its stem's probability in that article."""
    rows = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    expected = np.einsum("ik,ik->i", mixtures[rows], weights[counts.indices])
    return sparse.csr_array((counts.data / expected, counts.indices, counts.indptr), counts.shape)


def _geometric_means(dirichlet: Floats, axis: int) -> Floats:
    return np.asarray(np.exp(digamma(dirichlet) - digamma(dirichlet.sum(axis, keepdims=True))))
