"""The default alignment of viewpoints when their entities have articles."""

import numpy as np

from hubbub_udfs.compiled import Floats
from hubbub_udfs.viewpoints.alignment import Side, dictionary_similarity
from hubbub_udfs.viewpoints.clva import ArticleSimilarity, entity_similarity


def words_and_articles(
    compare: ArticleSimilarity, english: Side, chinese: Side, before: Floats
) -> Floats:
    """The dictionary's similarity, moved towards 1 by this period's eq. 3 (Ren et al.).

    Only what eq. 3 gives a pair beyond its viewpoints' other pairs counts, since an entity that
    everyone names tells no viewpoint from another.
    """
    by_words = dictionary_similarity(english, chinese, before)
    by_articles = entity_similarity(compare, english, chinese, np.zeros_like(before))
    usual = np.maximum(by_articles.mean(axis=0), by_articles.mean(axis=1, keepdims=True))
    return np.asarray(by_words + (1 - by_words) * np.maximum(0, by_articles - usual))
