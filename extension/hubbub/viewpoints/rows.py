"""The rows of the viewpoint tables, for one sampled period."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from hubbub.results.store import Kind
from hubbub_udfs.text.glosses import Usage, gloss
from hubbub_udfs.text.languages import PIVOT
from hubbub_udfs.text.sentiment import LABELS, labels, shares
from hubbub_udfs.viewpoints.day import Day
from hubbub_udfs.viewpoints.discovery import Discovery, Sample
from hubbub_udfs.viewpoints.fit import TOPICS
from hubbub_udfs.viewpoints.state import LINKED
from hubbub_udfs.viewpoints.wording import NO_WORDS, OTHER_LABEL, listed, topic_keywords

Row = dict[str, Any]
Glosser = Callable[[list[str]], str | None]
"""Lists those of some phrases whose English is sure."""

STATES = "hubbub_internal.viewpoint_states"
VIEWPOINTS = Kind(
    "viewpoints",
    (
        "main.viewpoints",
        "main.viewpoint_topics",
        "main.tweet_viewpoints",
        "main.viewpoint_alignments",
    ),
    order="lang, viewpoint_id < 0, tweets DESC, viewpoint_id",
    unsealed=(STATES,),
    evidence="main.tweet_viewpoints",
)


def of(found: Discovery) -> dict[str, pa.Table]:
    day, samples = found
    pair = ("viewpoint_en", "viewpoint_zh", "similarity")
    linked = [each for each in day.pairs if (day.langs[each[0]], day.langs[each[1]]) == LINKED]
    sides = [(each, _glosser(each)) for each in samples]
    tables = (
        pa.Table.from_pylist([row for each in sides for row in _viewpoints(day, *each)]),
        pa.Table.from_pylist([row for each in sides for row in _topics(*each)]),
        pa.table(
            {
                "tweet_id": day.tweets["id"],
                "viewpoint_id": day.viewpoints,
                "created_at": day.tweets["created_at"],
                "sentiment": pa.array(LABELS).take(labels(day.sentiments())),
                "tweet_text": day.tweets["text"],
            }
        ),
        pa.Table.from_pylist([dict(zip(pair, each, strict=True)) for each in linked]),
    )
    state = pa.table({"state": [day.state.to_bytes()], "next_id": [day.state.next_id]})
    return dict(zip(VIEWPOINTS.tables, tables, strict=True)) | {STATES: state}


def _glosser(sample: Sample) -> Glosser:
    if sample.language is PIVOT:
        return listed
    usage = Usage.of(sample.posts.corpus)

    def in_english(phrases: list[str]) -> str | None:
        if phrases in ([OTHER_LABEL], [NO_WORDS]):
            return phrases[0]
        found = (gloss(phrase, sample.language, usage) for phrase in phrases)
        return ", ".join(dict.fromkeys(filter(None, found))) or None

    return in_english


def _viewpoints(day: Day, sample: Sample, in_english: Glosser) -> Iterator[Row]:
    """Here retweets count, but not towards the moods."""
    tweets = np.bincount(sample.slots).tolist()
    moods, leaders = labels(day.sentiments()[sample.rows]), day.leaders[sample.rows]
    for slot in np.flatnonzero(tweets).tolist():
        wording, own = sample.fit.wordings[slot], sample.slots == slot
        yield {
            "viewpoint_id": int(sample.ids[slot]),
            "lang": sample.language.code,
            "label": listed(wording.label),
            "keywords": listed(wording.keywords),
            "focus": wording.focus and listed([wording.focus]),
            "tweets": tweets[slot],
            "share": tweets[slot] / len(sample.rows),
            "wordings": len(np.unique(leaders[own])),
            **_sentiment_shares(shares(moods[own], leaders[own]).tolist()),
            "is_new": bool(sample.is_new[slot]),
            "label_en": in_english(wording.label),
            "keywords_en": in_english(wording.keywords),
            "subject_id": day.subjects[int(sample.ids[slot])],
        }


def _topics(sample: Sample, in_english: Glosser) -> Iterator[Row]:
    ids, topics = sample.ids, sample.fit.topics
    cells = topics.counts.reshape(len(topics.slots), TOPICS * len(LABELS)).T
    moods = np.column_stack([np.bincount(topics.slots, column, len(ids)) for column in cells])
    keywords = topic_keywords(sample.posts, topics)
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
                "keywords_en": in_english(keywords[slot, topic]),
            }


def _sentiment_shares(amounts: Sequence[float]) -> dict[str, float]:
    return {label: amount / sum(amounts) for label, amount in zip(LABELS, amounts, strict=True)}
