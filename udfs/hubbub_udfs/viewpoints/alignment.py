"""Finding the same viewpoint in several languages (Ren et al., section 4.3), by dictionary."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.lazy import lazy
from hubbub_udfs.meaning import Meaning
from hubbub_udfs.meaning.algebra import unit_rows, weighted_sums
from hubbub_udfs.text.dictionary import translate
from hubbub_udfs.text.hashing import hash_words, intern
from hubbub_udfs.text.languages import PIVOT, Language
from hubbub_udfs.text.vocabulary import Vocabulary, stem
from hubbub_udfs.viewpoints.entities import MOST_FREQUENT
from hubbub_udfs.viewpoints.fit import LEAST_TWEETS, usual_rates
from hubbub_udfs.viewpoints.memory import Memory
from hubbub_udfs.viewpoints.spherical import cosines, directions

TOP_WORDS = 100
# These were chosen on SIB-200 and on unrelated brands' posts.
LEAST_SIMILARITY = 0.35
LEAST_LEAD = 0.3
# Two pairs show that the streams share subjects, which lowers the bar. One alone may be chance.
AMONG_OTHERS, ALONE = 0.9, 1.25

Pair = tuple[int, int, float]
"""The ids of two viewpoints, that of the earlier language first, and their similarity."""


class _Telling(NamedTuple):
    """The terms that most set some viewpoint apart."""

    stems: Ints
    words: list[str]
    weights: Floats  # [terms, k]


@dataclass(frozen=True, eq=False)
class Side:
    """One language's viewpoints after a period, slot by slot."""

    language: Language
    memory: Memory
    entities: list[str]  # each viewpoint's commonest entity, or ''
    entity_shares: Floats  # the paper's θ for that entity
    meaning: Meaning
    tweets: Ints | int = 0  # in this period, copies included: a campaign is one wording

    @lazy
    def telling(self) -> _Telling:
        """Each viewpoint's top terms by p·log(p / p_corpus)."""
        memory = self.memory
        counts = np.ascontiguousarray(memory.word_counts().sum(axis=2).T)
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        in_stream = counts.sum(axis=0) / max(counts.sum(), 1)
        usual = usual_rates(in_stream, memory.frequency, len(counts))
        weights = shares * np.log(np.maximum(shares / usual, 1))
        weights[np.maximum(memory.tweets, self.tweets) < LEAST_TWEETS] = 0
        weights[:, memory.frequency > MOST_FREQUENT] = 0  # Small talk is alike in any two streams.
        if len(memory.stems) > TOP_WORDS:
            weights *= weights >= np.sort(weights)[:, -TOP_WORDS, None]
        telling = np.flatnonzero(weights.any(axis=0))
        words = [memory.words[term] for term in telling.tolist()]
        return _Telling(memory.stems[telling], words, weights[:, telling].T)

    @lazy
    def in_english(self) -> tuple[Ints, Floats]:
        """English stems, and each slot's unit vector over them: [k, stems]."""
        stems, words, weights = self.telling
        vocabulary = Vocabulary.of(words, self.language)
        rows, english, shares = np.zeros(0, np.int64), stems[:0], np.zeros(0)
        for language, own in vocabulary.by_language():
            if language is not PIVOT:
                found = translate(vocabulary.take(own), stems[own], language)
                rows, english = np.append(rows, own[found.rows]), np.append(english, found.stems)
                shares = np.append(shares, found.weights)
        # Names, and words such as 'n95', need no translation.
        rest = np.setdiff1d(np.arange(len(words)), rows)
        english = np.append(english, hash_words(stem(vocabulary.take(rest).words)))
        numbers, firsts = intern(english)
        rows, shares = np.append(rows, rest), np.append(shares, np.ones(len(rest)))
        translated = weighted_sums(numbers, rows, shares, weights, len(firsts))
        return english[firsts], unit_rows(np.sqrt(translated.T))

    @lazy
    def directions(self) -> Ints:
        stems, words, weights = self.telling
        terms, slots = np.nonzero(weights)
        vectors = self.meaning.of_words(stems, words, self.language)
        sums = weighted_sums(slots, terms, weights[terms, slots], vectors, weights.shape[1])
        return directions(sums)


def dictionary_similarity(left: Side, right: Side, _before: Floats | None = None) -> Floats:
    """[left slots, right slots]: how far their telling words translate each other.

    It is the mean of two cosines: of the very words, which few pairs share by chance, and of their
    vectors, which lets synonyms count. The memories already pool the periods so far.
    """
    (stems, first), (other_stems, second) = left.in_english, right.in_english
    _, own, others = np.intersect1d(stems, other_stems, assume_unique=True, return_indices=True)
    literal = np.einsum("et,ct->ec", first[:, own], second[:, others])
    return np.asarray((literal + cosines(left.directions, right.directions)) / 2)


def mutual_best(similarity: Floats) -> list[tuple[int, int]]:
    """The pairs of rows and columns that are each other's best, and alike enough.

    In a stream with one theme all viewpoints are alike, so a pair must also lead the mean of the
    other pairs in its row and column.
    """
    rows, columns = np.arange(len(similarity)), similarity.argmax(axis=1)
    best = similarity[rows, columns]
    others = similarity.sum(axis=1) + similarity.sum(axis=0)[columns] - 2 * best
    leads = best - others / max(sum(similarity.shape) - 2, 1)
    is_mutual = similarity.argmax(axis=0)[columns] == rows
    margins = is_mutual * np.minimum(best / LEAST_SIMILARITY, leads / LEAST_LEAD)
    is_kept = margins >= (AMONG_OTHERS if (margins >= 1).sum() > 1 else ALONE)
    return list(zip(rows[is_kept].tolist(), columns[is_kept].tolist(), strict=True))


def subjects(pairs: Iterable[Pair], lang_of: dict[int, int]) -> dict[int, int]:
    """Each viewpoint's subject: the lowest id among those that it is aligned with, and its own.

    The closest pairs are joined first. A subject has one viewpoint in a language, and two subjects
    are joined only if half of the pairs between them are aligned, so none drifts along a chain.
    """
    ordered = sorted(pairs, key=lambda pair: (-pair[2], pair))
    aligned = {frozenset(pair[:2]) for pair in ordered}
    members = {viewpoint: {viewpoint} for viewpoint in lang_of}
    for first, second, _ in ordered:
        own, others = members[first], members[second]
        links = sum(frozenset(pair) in aligned for pair in product(own, others))
        is_apart = len({lang_of[each] for each in own | others}) == len(own) + len(others)
        if is_apart and 2 * links >= len(own) * len(others):
            members |= dict.fromkeys(own | others, own | others)
    return {viewpoint: min(own) for viewpoint, own in members.items()}
