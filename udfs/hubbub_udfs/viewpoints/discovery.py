"""One step along a chain: sample each language's viewpoints, describe them, and align them."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.text.corpus import Lang
from hubbub_udfs.text.dictionary import in_english
from hubbub_udfs.text.sentiment import LABELS, labels
from hubbub_udfs.viewpoints.alignment import Side
from hubbub_udfs.viewpoints.day import Day, Reading
from hubbub_udfs.viewpoints.fit import NEWBORN, TOPICS, Fit
from hubbub_udfs.viewpoints.memory import Memory, remember
from hubbub_udfs.viewpoints.pooled import tally
from hubbub_udfs.viewpoints.posts import Posts, read_posts
from hubbub_udfs.viewpoints.presets import Preset
from hubbub_udfs.viewpoints.state import State
from hubbub_udfs.viewpoints.wording import listed, topic_keywords, word_viewpoints

Row = dict[str, Any]


class Discovery(NamedTuple):
    day: Day
    viewpoints: list[Row]
    topics: list[Row]


def discover(
    reading: Reading,
    before: State,
    preset: Preset,
    viewpoints: int,
    seed: Sequence[int],
    check: Callable[[], None] = lambda: None,
) -> Discovery:
    """Find up to `viewpoints` in each language. A language without tweets keeps its memory."""
    memories, next_id = list(before.memories), before.next_id
    tweet_ids = np.zeros(len(reading.corpus), np.int64)
    sides: list[Side] = []
    viewpoint_rows: list[Row] = []
    topic_rows: list[Row] = []
    for lang in (Lang.EN, Lang.ZH):
        rows = np.flatnonzero(reading.corpus.lang == lang)
        if not len(rows):
            continue
        distinct = rows[reading.leaders[rows] == rows]
        posts = _read(reading, distinct, memories[lang])
        fit = preset.fit(
            posts, memories[lang], viewpoints, np.random.default_rng([*seed, lang]), check
        )
        slots = fit.slots[np.searchsorted(distinct, reading.leaders[rows])]
        ids = _name_newborns(fit.ids, np.bincount(slots, minlength=len(fit.ids)), next_id)
        next_id += int((fit.ids == NEWBORN).sum())
        tweet_ids[rows] = ids[slots]
        memories[lang] = remember(
            ids, fit.tweets, fit.counts, posts.stems, posts.words, posts.frequency
        )
        sides.append(_side(posts, fit, memories[lang]))
        viewpoint_rows += _viewpoint_rows(reading, rows, slots, posts, fit, ids)
        topic_rows += _topic_rows(posts, fit, ids)
    similarity, pairs = _carry_similarity(before, memories), []
    if len(sides) == 2:
        similarity = preset.similarity(sides[0], sides[1], similarity)
        pairs = _present_pairs(preset.pair(similarity), similarity, memories, tweet_ids)
    day = Day.of(reading, State(tuple(memories), next_id, tweet_ids, pairs, similarity))
    return Discovery(day, viewpoint_rows, topic_rows)


def _read(reading: Reading, rows: Ints, memory: Memory) -> Posts:
    entities = [reading.entity_names[row] for row in rows.tolist()]
    copies, moods = np.bincount(reading.leaders)[rows], labels(reading.sentiments[rows])
    return read_posts(reading.corpus.take(rows), copies, moods, entities, memory)


def _name_newborns(ids: Ints, tweets: Ints, next_id: int) -> Ints:
    """Number the new viewpoints, largest first."""
    newborns = np.flatnonzero(ids == NEWBORN)
    named = ids.astype(np.int64)
    named[newborns[np.argsort(-tweets[newborns], kind="stable")]] = next_id + np.arange(
        len(newborns)
    )
    return named


def _side(posts: Posts, fit: Fit, memory: Memory) -> Side:
    counts = tally(fit.slots, posts.entities, (len(fit.ids), len(posts.entity_names)))
    tweets = np.maximum(counts.sum(axis=1), 1)
    counts[:, 0] = 0
    names = [posts.entity_names[entity] for entity in counts.argmax(axis=1).tolist()]
    return Side(memory, names, counts.max(axis=1) / tweets)


def _carry_similarity(before: State, memories: list[Memory]) -> Floats:
    """The last period's similarities in the new slots, with 0 for the newborn."""
    padded = np.pad(before.similarity, (0, 1))
    slots = []
    for old, new in zip(before.memories, memories, strict=True):
        slot_of = {viewpoint: slot for slot, viewpoint in enumerate(old.ids.tolist())}
        slots.append(np.array([slot_of.get(viewpoint, -1) for viewpoint in new.ids.tolist()], int))
    return padded.take(slots[0], axis=0).take(slots[1], axis=1)


def _present_pairs(
    slots: list[tuple[int, int]], similarity: Floats, memories: list[Memory], present: Ints
) -> list[tuple[int, int, float]]:
    """The aligned viewpoints that both have tweets in this period."""
    english, chinese = (memory.ids.tolist() for memory in memories)
    return sorted(
        (english[row], chinese[column], round(float(similarity[row, column]), 4))
        for row, column in slots
        if english[row] in present and chinese[column] in present
    )


def _viewpoint_rows(
    reading: Reading, rows: Ints, slots: Ints, posts: Posts, fit: Fit, ids: Ints
) -> Iterator[Row]:
    """Here retweets count, as do their sentiments."""
    tweets = np.bincount(slots).tolist()
    moods = tally(slots, labels(reading.sentiments[rows]), (len(ids), len(LABELS)))
    for slot, wording in word_viewpoints(posts, fit).items():
        yield {
            "viewpoint_id": int(ids[slot]),
            "lang": Lang(posts.corpus.lang[0]).name.lower(),
            "label": listed(wording.label),
            "keywords": listed(wording.keywords),
            "focus": wording.focus and listed([wording.focus]),
            "tweets": tweets[slot],
            "share": tweets[slot] / len(rows),
            **_sentiment_shares(moods[slot].tolist()),
            "is_new": bool(fit.ids[slot] == NEWBORN),
            "label_en": listed(in_english(wording.label)),
            "keywords_en": listed(in_english(wording.keywords)),
        }


def _topic_rows(posts: Posts, fit: Fit, ids: Ints) -> Iterator[Row]:
    slots, counts = fit.topics.slots, fit.topics.counts
    cells = counts.reshape(len(slots), TOPICS * len(LABELS)).T
    moods = np.column_stack([np.bincount(slots, column, len(ids)) for column in cells])
    keywords = topic_keywords(posts, fit.topics)
    for slot, own in enumerate(moods.reshape(len(ids), TOPICS, len(LABELS)).tolist()):
        found = [topic for topic in range(TOPICS) if (slot, topic) in keywords]
        total = sum(sum(own[topic]) for topic in found)
        for number, topic in enumerate(sorted(found, key=lambda topic: -sum(own[topic])), 1):
            yield {
                "viewpoint_id": int(ids[slot]),
                "topic": number,
                "keywords": listed(keywords[slot, topic]),
                "weight": sum(own[topic]) / total,
                **_sentiment_shares(own[topic]),
                "keywords_en": listed(in_english(keywords[slot, topic])),
            }


def _sentiment_shares(amounts: Sequence[float]) -> dict[str, float]:
    return {label: amount / sum(amounts) for label, amount in zip(LABELS, amounts, strict=True)}
