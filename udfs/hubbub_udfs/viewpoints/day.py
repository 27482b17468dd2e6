"""One period of a chain, called a day whatever the grain: its tweets and what was found in them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.meaning.algebra import weighted_sums
from hubbub_udfs.text.corpus import Corpus
from hubbub_udfs.text.duplicates import group_copies
from hubbub_udfs.text.hashing import hash_words, intern
from hubbub_udfs.text.languages import OTHER
from hubbub_udfs.text.signatures import Signatures
from hubbub_udfs.viewpoints.alignment import Pair, subjects
from hubbub_udfs.viewpoints.paper import word_distributions
from hubbub_udfs.viewpoints.posts import is_content
from hubbub_udfs.viewpoints.presets import Preset
from hubbub_udfs.viewpoints.state import State


@dataclass(frozen=True, eq=False)
class Reading:
    """A period's tweets in Hubbub's languages. The arrays are parallel, in time order."""

    tweets: pa.Table
    corpus: Corpus
    leaders: Ints  # the row of the first tweet that each repeats, or its own
    sentiments: Callable[[], Floats]  # float32[n, 3], which may still be in the making
    entity_names: list[str]
    rows: Ints  # among the tweets that it was read from


def read(
    tweets: pa.Table,
    corpus: Corpus,
    signed: Signatures,
    rows: Ints,
    preset: Preset,
    judge: Callable[[Corpus, Ints], Callable[[], Floats]],
) -> Reading:
    """One period, which is these `rows` of some analysed tweets. No other row affects it.

    `judge` starts on the sentiments of a corpus, which is some of those rows.
    """
    kept = rows[corpus.lang[rows] != OTHER]
    own = corpus.take(kept).renumbered()
    sentiments, leaders = judge(own, kept), group_copies(corpus, signed, kept)
    distinct = np.flatnonzero(leaders == np.arange(len(kept)))
    entities = preset.entities(own.take(distinct))
    names = [entities[row] for row in np.searchsorted(distinct, leaders).tolist()]
    return Reading(tweets.take(kept), own, leaders, sentiments, names, kept)


@dataclass(frozen=True, eq=False)
class Day(Reading):
    """A reading with its viewpoints."""

    viewpoints: Ints  # each tweet's id
    state: State

    @staticmethod
    def of(reading: Reading, viewpoints: Ints, state: State) -> "Day":
        return Day(**vars(reading), viewpoints=viewpoints, state=state)

    @cached_property
    def langs(self) -> dict[int, int]:
        """Each viewpoint's language."""
        ids, firsts = np.unique(self.viewpoints, return_index=True)
        return dict(zip(ids.tolist(), self.corpus.lang[firsts].tolist(), strict=True))

    @cached_property
    def subjects(self) -> dict[int, int]:
        """For each viewpoint that has tweets, what it shares with those aligned with it."""
        present = (pair for pair in self.state.pairs if self.langs.keys() >= set(pair[:2]))
        return subjects(present, self.langs)

    @property
    def pairs(self) -> list[Pair]:
        """The aligned viewpoints of each subject."""
        of = self.subjects
        return [pair for pair in self.state.pairs if of.get(pair[0]) == of.get(pair[1], 0)]

    @property
    def new(self) -> frozenset[int]:
        """The viewpoints that were born in this period, unless it is their language's first."""
        return frozenset(self.state.new)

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
        owners = corpus.owners[tokens]
        return weighted_sums(owners, terms, 1 / np.bincount(owners)[owners], phi, len(corpus))
