"""Cross-language viewpoint alignment through Wikipedia (Ren et al., section 4.3)."""

from collections.abc import Callable, Sequence

import numpy as np

from hubbub_udfs.compiled import Floats
from hubbub_udfs.viewpoints.alignment import Side

# Eq. 4 is never quite 0, so without this floor every viewpoint would find a counterpart.
LEAST_ARTICLE_SIMILARITY = 0.5
DECAY = 0.85  # the paper's μ
STEPS = 100
COMMON_VIEWPOINTS = 10  # the paper's |V_C|

ArticleSimilarity = Callable[[Sequence[str], Sequence[str]], Floats]


def entity_similarity(
    compare: ArticleSimilarity, left: Side, right: Side, before: Floats
) -> Floats:
    """Eq. 3, summed over the periods so far. `compare` gives eq. 4 for two lists of titles."""
    articles = compare(left.entities, right.entities)
    articles = np.where(articles >= LEAST_ARTICLE_SIMILARITY, articles, 0)
    summed: Floats = before + articles * np.outer(left.entity_shares, right.entity_shares)
    return summed


def walk_pairs(similarity: Floats) -> list[tuple[int, int]]:
    """Each row's best column, ranked by eqs. 5 and 6; a column goes to its best-ranked row.

    As printed, eq. 6 scores all pairs alike except those that resemble no other, so similarity
    breaks its ties.
    """
    rows = np.flatnonzero(similarity.max(axis=1) > 0)
    columns = similarity.argmax(axis=1)[rows]
    crossed = similarity[np.ix_(rows, columns)]
    own = crossed.diagonal()
    transitions = crossed * crossed.T / np.outer(own, own)
    np.fill_diagonal(transitions, 0)
    transitions /= np.maximum(transitions.sum(axis=1, keepdims=True), 1e-300)
    scores = uniform = np.ones(len(rows)) / max(len(rows), 1)
    for _ in range(STEPS):
        scores = DECAY * (transitions * scores).sum(axis=1) + (1 - DECAY) * uniform
    row_of: dict[int, int] = {}
    for pair in np.lexsort((-own, -scores.round(9))):
        row_of.setdefault(int(columns[pair]), int(rows[pair]))
    return [(row, column) for column, row in row_of.items()][:COMMON_VIEWPOINTS]


def words_and_articles(
    by_words: Callable[[Side, Side, Floats], Floats],
    compare: ArticleSimilarity,
    left: Side,
    right: Side,
    before: Floats,
) -> Floats:
    """The dictionary's similarity, moved towards 1 by this period's eq. 3 (Ren et al.).

    Only what eq. 3 gives a pair beyond its viewpoints' other pairs counts, since an entity that
    everyone names tells no viewpoint from another.
    """
    words = by_words(left, right, before)
    by_articles = entity_similarity(compare, left, right, np.zeros_like(before))
    usual = np.maximum(by_articles.mean(axis=0), by_articles.mean(axis=1, keepdims=True))
    return np.asarray(words + (1 - words) * np.maximum(0, by_articles - usual))
