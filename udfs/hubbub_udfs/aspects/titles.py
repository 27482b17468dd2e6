"""Labels from the titles of search results (Das and Kannan, section 2.4)."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from hubbub_udfs.aspects.terms import Pooling, Terms
from hubbub_udfs.compiled import Bools, Ints
from hubbub_udfs.text.corpus import analyse
from hubbub_udfs.text.languages import Language

# A phrase is an aspect when one in ten of its top 50 titles names the entity and holds its words.
TOP_TITLES = 50
ONE_IN = 10


def is_aspect(hits: int, results: int) -> bool:
    return hits > 0 and hits * ONE_IN >= min(results, TOP_TITLES)


class TitleIndex:
    """Which titles hold which words, in any inflection that `pooling` joins."""

    def __init__(self, titles: pa.Array, keywords: Sequence[str], pooling: Pooling) -> None:
        corpus = analyse(titles, keywords, tagged=False)
        self.lang, self.lengths = corpus.lang, np.diff(corpus.offsets)
        self._terms = Terms.of(corpus.vocabulary, pooling, keywords)
        terms = self._terms.of_word[corpus.words].astype(np.int64)
        pairs = np.sort(terms << 32 | np.repeat(np.arange(len(corpus)), self.lengths))
        pairs = pairs[np.diff(pairs, prepend=-1) > 0]
        self._starts = np.searchsorted(pairs, np.arange(len(self._terms) + 1) << 32)
        self._titles: Ints = pairs & 0xFFFFFFFF

    def holding(self, phrases: Sequence[str], language: Language) -> list[Ints]:
        """For each phrase, the titles that hold all its words, in any order."""
        return [self._holding(terms) for terms in self._terms.spell(phrases, language)]

    def _holding(self, terms: Sequence[int]) -> Ints:
        if not terms or min(terms) < 0:
            return self._titles[:0]
        lists = (self._titles[self._starts[term] : self._starts[term + 1]] for term in terms)
        found, *longer = sorted(lists, key=len)
        for other in longer:
            found = found[other.take(np.searchsorted(other, found), mode="clip") == found]
        return found


def search_titles(
    index: TitleIndex, named: Bools, phrases: Sequence[str], language: Language, by_name: bool
) -> Bools:
    """Label phrases as if each had been searched for among the titles, of which `named` name the
    entity. Titles that hold more of the query come first, and then shorter ones.
    """
    labels, all_named = np.zeros(len(phrases), np.bool_), int(named.sum())
    for row, found in enumerate(index.holding(phrases, language)):
        if not by_name:
            found = found[np.argsort(index.lengths[found], kind="stable")[:TOP_TITLES]]
        hits = int(named[found].sum())
        labels[row] = is_aspect(hits, len(found) + by_name * (all_named - hits))
    return labels
