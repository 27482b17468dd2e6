"""Articles as LDA topic vectors (Ren et al., eq. 4), by collapsed variational updates (CVB0)."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from hubbub_udfs.compiled import Floats
from hubbub_udfs.summaries.terms import is_content
from hubbub_udfs.text.corpus import Corpus

TOPICS = 50
TOPIC_PRIOR = 1 / TOPICS
STEM_PRIOR = 0.05
MAX_STEMS = 20_000
PASSES = 60
UPDATES = 20  # of an article's topics under the fitted model
LEAST_LIFT = 2  # over an even share, for a topic to count in an article


@dataclass(frozen=True)
class TopicModel:
    stems: dict[str, int]
    weights: Floats
    """Shape (stems, TOPICS): p(stem | topic)."""

    @classmethod
    def fit(cls, articles: Corpus, after_pass: Callable[[], None]) -> "TopicModel":
        vocabulary = articles.vocabulary
        uses = Counter(vocabulary.stems[articles.words[is_content(articles)]].tolist())
        commonest = (vocabulary.stem_words[stem] for stem, _ in uses.most_common(MAX_STEMS))
        stems = {stem: column for column, stem in enumerate(commonest)}
        counts = count_stems(articles, stems)
        cells = counts.tocoo()
        entries = np.arange(cells.nnz)
        uses_of = cells.data.astype(np.float32)
        by_article = sparse.csr_array((uses_of, (cells.row, entries)), (len(articles), cells.nnz))
        by_stem = sparse.csr_array((uses_of, (cells.col, entries)), (len(stems), cells.nnz))
        # A fixed start, so that the same dumps give the same vectors.
        beliefs = np.random.default_rng(0).random((cells.nnz, TOPICS), np.float32)
        for _ in range(PASSES):
            beliefs /= beliefs.sum(axis=1, keepdims=True)
            of_stems = by_stem @ beliefs + STEM_PRIOR
            of_articles = by_article @ beliefs + TOPIC_PRIOR
            # Each word sees the counts without itself.
            beliefs = (of_stems[cells.col] - beliefs) * (of_articles[cells.row] - beliefs)
            beliefs /= of_stems.sum(axis=0)
            after_pass()
        return cls(stems, of_stems / of_stems.sum(axis=0))

    def vectors(self, articles: Corpus) -> Floats:
        """Shape (articles, TOPICS): each article's expected words in each of its topics."""
        counts = count_stems(articles, self.stems)
        rows = np.repeat(np.arange(len(articles)), np.diff(counts.indptr))
        weights = self.weights[counts.indices]
        words = np.zeros((len(articles), TOPICS), np.float32)
        for _ in range(UPDATES):
            mixtures = words + TOPIC_PRIOR
            ratios = counts.copy()
            ratios.data /= np.einsum("ik,ik->i", mixtures[rows], weights)
            words = mixtures * (ratios @ self.weights)
        # An article that shares no words with others is spread evenly, which is no likeness.
        return np.asarray(words * (words > LEAST_LIFT * words.mean(axis=1, keepdims=True)))


def count_stems(articles: Corpus, stems: dict[str, int]) -> sparse.csr_array:
    """How often each article uses each of the stems, which map to columns."""
    vocabulary = articles.vocabulary
    listed = np.array([stems.get(stem, -1) for stem in vocabulary.stem_words], np.int64)
    columns = listed[vocabulary.stems[articles.words]]
    kept = is_content(articles) & (columns >= 0)
    cells = (articles.owners[kept], columns[kept])
    return sparse.csr_array(
        (np.ones(kept.sum(), np.float32), cells), shape=(len(articles), len(stems))
    )
