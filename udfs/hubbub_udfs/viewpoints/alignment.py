"""Finding the same viewpoint in two languages (Ren et al., section 4.3), by dictionary."""

from typing import NamedTuple

import numpy as np

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.meaning import Meaning
from hubbub_udfs.meaning.algebra import unit_rows, weighted_sums
from hubbub_udfs.text.dictionary import translate
from hubbub_udfs.text.hashing import intern
from hubbub_udfs.viewpoints.entities import MOST_FREQUENT
from hubbub_udfs.viewpoints.fit import LEAST_TWEETS, usual_rates
from hubbub_udfs.viewpoints.memory import Memory
from hubbub_udfs.viewpoints.spherical import cosines, directions

TOP_WORDS = 40
LEAST_SIMILARITY = 0.45  # unrelated streams reached 0.42


class Side(NamedTuple):
    """One language's viewpoints after a period, slot by slot."""

    memory: Memory
    entities: list[str]  # each viewpoint's commonest entity, or ''
    entity_shares: Floats  # the paper's θ for that entity


class _Telling(NamedTuple):
    """The terms that most set some viewpoint apart."""

    stems: Ints
    words: list[str]
    weights: Floats  # [terms, k]


def dictionary_similarity(meaning: Meaning, left: Side, right: Side, _before: Floats) -> Floats:
    """[left slots, right slots]: how far their telling words translate each other.

    It is the mean of two cosines: of the very words, which few pairs share by chance, and of their
    vectors, which lets synonyms count. The memories already pool the periods so far.
    """
    first, second = _telling_words(left.memory), _telling_words(right.memory)
    meanings = cosines(_directions(meaning, first), _directions(meaning, second))
    return (_literal_cosines(first, second) + meanings) / 2


def mutual_best(similarity: Floats) -> list[tuple[int, int]]:
    """The pairs of rows and columns that are each other's best, and alike enough."""
    best_rows = similarity.argmax(axis=0)
    return [
        (row, column)
        for row, column in enumerate(similarity.argmax(axis=1).tolist())
        if best_rows[column] == row and similarity[row, column] >= LEAST_SIMILARITY
    ]


def _telling_words(memory: Memory) -> _Telling:
    """Each viewpoint's top terms by p·log(p / p_corpus)."""
    counts = np.ascontiguousarray(memory.word_counts().sum(axis=2).T)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    usual = usual_rates(counts.sum(axis=0) / max(counts.sum(), 1), memory.frequency, len(counts))
    weights = shares * np.log(np.maximum(shares / usual, 1))
    weights[memory.tweets < LEAST_TWEETS] = 0
    weights[:, memory.frequency > MOST_FREQUENT] = 0  # Small talk is alike in any two streams.
    if len(memory.stems) > TOP_WORDS:
        weights *= weights >= np.sort(weights)[:, -TOP_WORDS, None]
    telling = np.flatnonzero(weights.any(axis=0))
    words = [memory.words[term] for term in telling.tolist()]
    return _Telling(memory.stems[telling], words, weights[:, telling].T)


def _literal_cosines(left: _Telling, right: _Telling) -> Floats:
    """`left` is in the language that the dictionary translates into."""
    translation = translate(right.words, right.stems)
    # Words in Latin letters, such as 'n95', need no translation.
    latin = np.flatnonzero([word.isascii() for word in right.words])
    terms, firsts = intern(np.concatenate([left.stems, right.stems[latin], translation.stems]))
    translated = weighted_sums(
        terms[len(left.stems) :],
        np.append(latin, translation.rows),
        np.append(np.ones(len(latin)), translation.weights),
        right.weights,
        len(firsts),
    )
    first, second = unit_rows(np.sqrt(left.weights.T)), unit_rows(np.sqrt(translated.T))
    products: Floats = np.einsum("et,ct->ec", first, second[:, : len(left.stems)])
    return products


def _directions(meaning: Meaning, telling: _Telling) -> Ints:
    stems, words, weights = telling
    terms, slots = np.nonzero(weights)
    vectors = meaning.of_words(stems, words)
    return directions(weighted_sums(slots, terms, weights[terms, slots], vectors, weights.shape[1]))
