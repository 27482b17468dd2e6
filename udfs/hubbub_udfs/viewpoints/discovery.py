"""One step along a chain: sample each language's viewpoints, describe them, and align them."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from hubbub_udfs.compiled import Ints
from hubbub_udfs.text.corpus import Lang
from hubbub_udfs.text.sentiment import LABELS
from hubbub_udfs.viewpoints.alignment import Side
from hubbub_udfs.viewpoints.day import Day, Reading
from hubbub_udfs.viewpoints.fit import NEWBORN, Fit
from hubbub_udfs.viewpoints.memory import Memory, remember
from hubbub_udfs.viewpoints.pooled import tally
from hubbub_udfs.viewpoints.posts import Posts, read_posts
from hubbub_udfs.viewpoints.presets import Preset
from hubbub_udfs.viewpoints.spherical import combine
from hubbub_udfs.viewpoints.state import State
from hubbub_udfs.viewpoints.wording import in_english, listed, topic_keywords, word_viewpoints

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
    pairs = _align(preset, sides[0], sides[1], tweet_ids) if len(sides) == 2 else []
    day = Day.of(reading, State(tuple(memories), next_id, tweet_ids, pairs))
    return Discovery(day, viewpoint_rows, topic_rows)


def _read(reading: Reading, rows: Ints, memory: Memory) -> Posts:
    entities = [reading.entity_names[row] for row in rows.tolist()]
    return read_posts(reading.corpus.take(rows), reading.sentiments[rows], entities, memory)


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


def _align(
    preset: Preset, english: Side, chinese: Side, present: Ints
) -> list[tuple[int, int, float]]:
    """Aligned viewpoints that both have tweets in this period."""
    similarity = preset.similarity(english, chinese)
    pairs = [
        (
            int(english.memory.ids[row]),
            int(chinese.memory.ids[column]),
            float(similarity[row, column]),
        )
        for row, column in preset.pair(similarity)
    ]
    return sorted(
        (en, zh, round(alike, 4)) for en, zh, alike in pairs if en in present and zh in present
    )


def _viewpoint_rows(
    reading: Reading, rows: Ints, slots: Ints, posts: Posts, fit: Fit, ids: Ints
) -> Iterator[Row]:
    """Here retweets count, as do their sentiments."""
    tweets = np.bincount(slots).tolist()
    moods = combine(slots, rows, np.ones(len(rows)), reading.sentiments, len(ids))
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
    for slot, topics in fit.topics.items():
        moods = topics.counts.sum(axis=0).tolist()
        found = [pair for pair in zip(moods, topic_keywords(posts, topics), strict=True) if pair[1]]
        total = sum(sum(mood) for mood, _ in found)
        for number, (mood, keywords) in enumerate(sorted(found, key=lambda pair: -sum(pair[0])), 1):
            yield {
                "viewpoint_id": int(ids[slot]),
                "topic": number,
                "keywords": listed(keywords),
                "weight": sum(mood) / total,
                **_sentiment_shares(mood),
                "keywords_en": listed(in_english(keywords)),
            }


def _sentiment_shares(amounts: list[float]) -> dict[str, float]:
    return {label: amount / sum(amounts) for label, amount in zip(LABELS, amounts, strict=True)}
