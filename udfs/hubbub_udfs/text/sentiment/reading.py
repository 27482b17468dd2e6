"""What the sentiment model reads of a tweet: a sequence of steps. Training shares this code."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hubbub_udfs.compiled import Bools, Ints
from hubbub_udfs.text.corpus import Corpus, Flag, Vocabulary
from hubbub_udfs.text.languages import Language
from hubbub_udfs.text.lexicons import search, table_keys
from hubbub_udfs.text.parts import NO_PART, find_parts
from hubbub_udfs.text.ragged import offsets_of

# What a step can be besides a word. Who is spoken of carries no opinion.
UNKNOWN, SOMEONE, NUMBER = range(SPECIAL_STEPS := 3)
NO_STEP = NO_PART
_CASE = int(Flag.CAPITALISED | Flag.UPPER | Flag.HASHTAG)
# Fewer letters spell a word by chance. One Han character is a word.
SHORTEST_SPACED_PART = 3


class Words(NamedTuple):
    """The words that the model knows in one language."""

    keys: Ints  # their `table_keys`, which ascend
    vectors: Ints  # int8[words, width]


class Reading(NamedTuple):
    """Text i is `steps[offsets[i]:offsets[i + 1]]`, and each step is a row of `vectors`."""

    offsets: Ints
    steps: Ints
    vectors: Ints
    """Of the words that are read. Their steps count from SPECIAL_STEPS."""
    token_offsets: Ints
    """Where each token's steps start."""

    def steps_of(self, first: Ints, last: Ints) -> tuple[Ints, Ints]:
        """The start and end of the steps of the tokens `first` to `last`."""
        return self.token_offsets[first], self.token_offsets[last + 1]


def read(corpus: Corpus, words_of: Callable[[Language], Words]) -> Reading:
    """A word is one step. One that the model lacks is the longest known words that start and end
    it: #badservice, 不耐脏. With a capital it is a name, since Marlow is not low. Boilerplate
    is not read.
    """
    is_someone = corpus.has(Flag.MENTION | Flag.CASHTAG | Flag.NAME)
    is_spelled = np.zeros(len(corpus.vocabulary), np.bool_)
    is_spelled[corpus.words[~is_someone]] = True
    parts = np.full((len(corpus.vocabulary), 2), NO_STEP, np.int32)
    is_known = np.zeros(len(corpus.vocabulary), np.bool_)
    vectors, count = [], SPECIAL_STEPS
    for language, own in corpus.vocabulary.by_language():
        words, own = words_of(language), own[is_spelled[own]]
        rows, is_known[own] = _find_parts(corpus.vocabulary, own, words.keys, language)
        is_used = np.bincount(rows[rows >= 0], minlength=len(words.keys)) > 0
        parts[own] = np.where(rows >= 0, count + np.cumsum(is_used)[rows] - 1, NO_STEP)
        vectors.append(words.vectors[is_used])
        count += len(vectors[-1])
    parts[parts[:, 0] == NO_STEP, 0] = UNKNOWN

    steps = parts.take(corpus.words, axis=0)
    unknown = np.flatnonzero(~is_known[corpus.words])
    flags = corpus.flags[unknown]
    steps[unknown[flags & Flag.NUMBER.value != 0]] = NUMBER, NO_STEP
    is_someone[unknown[flags & _CASE == Flag.CAPITALISED.value]] = True
    steps[is_someone] = SOMEONE, NO_STEP
    steps[corpus.has(Flag.BOILERPLATE)] = NO_STEP
    is_step = steps != NO_STEP
    token_offsets = offsets_of(np.add(is_step[:, 0], is_step[:, 1], dtype=np.int8))
    used = np.concatenate(vectors) if vectors else np.zeros((0, 0), np.int8)
    return Reading(token_offsets[corpus.offsets], steps[is_step], used, token_offsets)


def _find_parts(
    vocabulary: Vocabulary, words: Ints, keys: Ints, language: Language
) -> tuple[Ints, Bools]:
    """The rows of `keys` for each word's first and second step, or NO_STEP: [words, 2].

    Also whether each word is known whole.
    """
    rows, is_known = search(keys, table_keys(vocabulary.hashes[words]))
    parts = np.full((len(words), 2), NO_STEP)
    parts[is_known, 0] = rows[is_known]
    shortest = SHORTEST_SPACED_PART if language.is_spaced else 1
    parts[~is_known] = find_parts(vocabulary, words[~is_known], keys, shortest).rows
    return parts, is_known
