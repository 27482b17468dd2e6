"""One period of a chain, called a day whatever the grain: its tweets and what was found in them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.meaning.algebra import weighted_sums
from hubbub_udfs.text import sentiment
from hubbub_udfs.text.corpus import Corpus, Lang
from hubbub_udfs.text.duplicates import group_signatures
from hubbub_udfs.text.hashing import hash_words, intern
from hubbub_udfs.text.signatures import Signatures
from hubbub_udfs.viewpoints.paper import word_distributions
from hubbub_udfs.viewpoints.posts import is_content, owners_of
from hubbub_udfs.viewpoints.state import State


@dataclass(frozen=True, eq=False)
class Reading:
    """A period's English and Chinese tweets, analysed. The arrays are parallel, in time order."""

    tweets: pa.Table
    corpus: Corpus
    leaders: Ints  # the row of the first tweet that each repeats, or its own
    sentiments: Floats  # float32[n, 3]
    entity_names: list[str]
    left_out: int  # tweets in other languages

    @property
    def counts(self) -> list[int]:
        """The tweets in each `Lang`."""
        return [*np.bincount(self.corpus.lang, minlength=2).tolist(), self.left_out]


def read(
    tweets: pa.Table,
    corpus: Corpus,
    signed: Signatures,
    chances: Floats,
    rows: Ints,
    find_entities: Callable[[Corpus], list[str]],
) -> Reading:
    """One period, which is these `rows` of some analysed tweets. No other row affects it."""
    kept = rows[corpus.lang[rows] != Lang.OTHER]
    left_out = len(rows) - len(kept)
    tweets, corpus, rows = tweets.take(kept), corpus.take(kept).renumbered(), np.arange(len(kept))
    leaders = group_signatures(signed, kept)
    leaders = np.where(corpus.lang[leaders] == corpus.lang, leaders, rows)
    distinct = np.flatnonzero(leaders == rows)
    entities = find_entities(corpus.take(distinct))
    return Reading(
        tweets,
        corpus,
        leaders,
        sentiment.adjust_to_corpus(chances[kept], corpus.lang),
        [entities[row] for row in np.searchsorted(distinct, leaders).tolist()],
        left_out,
    )


@dataclass(frozen=True, eq=False)
class Day(Reading):
    """A reading with its viewpoints."""

    state: State

    @staticmethod
    def of(reading: Reading, state: State) -> "Day":
        return Day(**vars(reading), state=state)

    @property
    def viewpoints(self) -> Ints:
        """Each tweet's viewpoint id."""
        return self.state.viewpoints

    @property
    def pairs(self) -> list[tuple[int, int, float]]:
        """Aligned viewpoints: the English id, the Chinese id and their similarity."""
        return self.state.pairs

    @cached_property
    def entities(self) -> Ints:
        """A hash of each tweet's entity, or 0."""
        named = np.array([bool(name) for name in self.entity_names])
        return np.where(named, hash_words(self.entity_names), np.uint64(0))

    @cached_property
    def shares(self) -> dict[int, float]:
        """The paper's π: each viewpoint's share of its language's tweets."""
        ids, firsts, tweets = np.unique(self.viewpoints, return_index=True, return_counts=True)
        shares = tweets / np.bincount(self.corpus.lang)[self.corpus.lang[firsts]]
        return dict(zip(ids.tolist(), shares.tolist(), strict=True))

    def profiles(self, corpus: Corpus, viewpoint: int) -> Floats:
        """Eq. 7's Φ for any tweets: the mean of this period's φ over each one's content words."""
        memory = next(m for m in self.state.memories if viewpoint in m.ids)
        counts = memory.word_counts()[:, memory.ids.tolist().index(viewpoint)]
        phi = word_distributions(np.append(counts, np.zeros((1, memory.width)), axis=0))
        tokens = np.flatnonzero(is_content(corpus))
        stems = corpus.vocabulary.stem_hashes[corpus.words[tokens]]
        terms = np.minimum(intern(np.append(memory.stems, stems))[0][len(counts) :], len(counts))
        owners = owners_of(corpus)[tokens]
        return weighted_sums(owners, terms, 1 / np.bincount(owners)[owners], phi, len(corpus))
