"""One step along a chain: sample each language's viewpoints, number them, and align them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.text.languages import Language
from hubbub_udfs.text.sentiment import LABELS, labels
from hubbub_udfs.viewpoints import identity
from hubbub_udfs.viewpoints.alignment import Pair, Side, dictionary_similarity, mutual_best
from hubbub_udfs.viewpoints.day import Day, Reading
from hubbub_udfs.viewpoints.fit import LEAST_TWEETS, TOPICS, Fit, Topics, Wording
from hubbub_udfs.viewpoints.memory import Memory, remember
from hubbub_udfs.viewpoints.pooled import tally
from hubbub_udfs.viewpoints.posts import Posts, read_posts
from hubbub_udfs.viewpoints.presets import Preset
from hubbub_udfs.viewpoints.state import LINKED, State
from hubbub_udfs.viewpoints.wording import KEYWORDS, OTHER_LABEL

# A language starts no viewpoints with a few tweets that are less than this share of the period's.
STRAY_SHARE = 0.01


class Record(NamedTuple):
    """What is stored of this period, or else of the next, whose ids must keep their subjects."""

    state: State
    viewpoints: Ints | None = None
    """Each tweet's stored id, or 0; None if they are to be sorted afresh."""


class Sample(NamedTuple):
    """One language's viewpoints."""

    language: Language
    rows: Ints  # its tweets in the reading, copies included
    slots: Ints  # of each of those; the last slot is 'other'
    posts: Posts
    fit: Fit
    ids: Ints  # of each slot
    is_new: Bools


class Discovery(NamedTuple):
    day: Day
    samples: list[Sample]


def discover(
    reading: Reading,
    before: State,
    preset: Preset,
    viewpoints: int,
    seed: Sequence[int],
    check: Callable[[], None] = lambda: None,
    record: Record | None = None,
) -> Discovery:
    """Find up to `viewpoints` in each language. A language without tweets keeps its memory."""
    memories, next_id = list(before.memories), before.next_id
    tweet_ids = np.zeros(len(reading.corpus), np.int64)
    samples: list[Sample] = []
    strays: list[Sample] = []
    new: list[int] = []
    for language, rows in reading.corpus.by_language():
        lang = language.number
        distinct, memory = rows[reading.leaders[rows] == rows], memories[lang]
        stored = record.state.memories[lang] if record else Memory.empty()
        guide = None
        if record and record.viewpoints is not None:
            was = record.viewpoints[distinct]
            memory, guide = identity.guided(memory, stored, record.state.next_id, was, viewpoints)
        posts = replace(_read(reading, distinct, memory), stored_slots=guide)
        if len(distinct) < min(LEAST_TWEETS, STRAY_SHARE * len(tweet_ids)) and not len(memory.ids):
            tweet_ids[rows] = other_id(language)
            strays.append(_all_other(language, rows, posts))
            continue
        fit = preset.fit(posts, memory, viewpoints, np.random.default_rng([*seed, lang]), check)
        slots = np.where(fit.is_other, len(fit.ids), fit.slots)
        slots = slots[np.searchsorted(distinct, reading.leaders[rows])]
        after = remember(fit.ids, fit.tweets, fit.counts, posts.stems, posts.words, posts.frequency)
        ids = identity.name(after, stored, np.bincount(slots, minlength=len(fit.ids)), next_id)
        next_id = max(next_id, int(ids.max()) + 1)
        is_new = ~np.isin(ids, memories[lang].ids)
        new += ids[is_new].tolist() if len(memories[lang].ids) else []
        memories[lang] = replace(after, ids=ids)
        ids, is_new = np.append(ids, other_id(language)), np.append(is_new, False)
        tweet_ids[rows] = ids[slots]
        samples.append(Sample(language, rows, slots, posts, fit, ids, is_new))
    similarity, pairs = _align(samples, memories, _carry_similarity(before, memories), preset)
    state = State(tuple(memories), next_id, pairs, similarity, new)
    return Discovery(Day.of(reading, tweet_ids, state), samples + strays)


def other_id(language: Language) -> int:
    """The id of the tweets that fit no viewpoint: negative, and the same in every chain."""
    return -1 - language.number


def _all_other(language: Language, rows: Ints, posts: Posts) -> Sample:
    none, slots = np.zeros(0, np.int64), np.zeros(len(posts), np.int64)
    topics = Topics(none, none, np.zeros((0, TOPICS, len(LABELS))))
    wording = Wording([OTHER_LABEL], posts.words[:KEYWORDS], None)
    fit = Fit(slots, slots == 0, none, np.zeros(0), posts.carried, topics, [wording])
    ids = np.array([other_id(language)])
    return Sample(language, rows, np.zeros_like(rows), posts, fit, ids, ids > 0)


def _read(reading: Reading, rows: Ints, memory: Memory) -> Posts:
    entities = [reading.entity_names[row] for row in rows.tolist()]
    own, copies = reading.corpus.take(rows), np.bincount(reading.leaders)[rows]
    return read_posts(own, copies, lambda: labels(reading.sentiments()[rows]), entities, memory)


def _align(
    samples: list[Sample], memories: list[Memory], linked: Floats, preset: Preset
) -> tuple[Floats, list[Pair]]:
    """The similarity of the LINKED languages, and the aligned pairs of any two."""
    pairs: list[Pair] = []
    sides = [_side(each, memories, preset) for each in samples] if samples[1:] else []
    for left, right in combinations(sides, 2):
        if (left.language.number, right.language.number) == LINKED:
            similarity = linked = preset.similarity(left, right, linked)
            slots = preset.pair(similarity)
        else:
            slots = mutual_best(similarity := dictionary_similarity(left, right))
        first, second = left.memory.ids.tolist(), right.memory.ids.tolist()
        pairs += [
            (first[row], second[column], round(float(similarity[row, column]), 4))
            for row, column in slots
        ]
    return linked, sorted(pairs)


def _side(sample: Sample, memories: list[Memory], preset: Preset) -> Side:
    posts, fit, language = sample.posts, sample.fit, sample.language
    counts = tally(fit.slots, posts.entities, (len(fit.ids), len(posts.entity_names)))
    tweets = np.maximum(counts.sum(axis=1), 1)
    counts[:, 0] = 0
    names = [posts.entity_names[entity] for entity in counts.argmax(axis=1).tolist()]
    memory, copies = memories[language.number], np.bincount(fit.slots, posts.copies, len(fit.ids))
    return Side(language, memory, names, counts.max(axis=1) / tweets, preset.meaning, copies)


def _carry_similarity(before: State, memories: list[Memory]) -> Floats:
    """The last period's similarities in the new slots, with 0 for the newborn."""
    rows, columns = (before.memories[lang].slots_of(memories[lang].ids) for lang in LINKED)
    return np.pad(before.similarity, (0, 1)).take(rows, axis=0).take(columns, axis=1)
