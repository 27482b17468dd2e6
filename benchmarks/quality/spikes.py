"""Spikes: false alarms on real tweets given a steady rhythm, and planted stories found in time.

The times are generated: eight weeks with a daily and a weekly rhythm, of which the last four are
judged. A story is 30 differently worded real tweets of another stream that share a word.
"""

from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa

import hubbub
from benchmarks.common import data_parser, hide_notes, print_table

START, HOURS = datetime(2021, 3, 1), 8 * 168
JUDGED = "2021-03-29..2021-04-25"
STREAMS = {
    "airlines": "FROM '{posts}/airlines.parquet'",
    "covid, English": "FROM '{posts}/covid.parquet' WHERE lang = 'en' AND hash(id) % 3 = 0",
    "covid, Chinese": "FROM '{posts}/covid.parquet' WHERE lang <> 'en'",
    "stocks": "FROM '{posts}/stocks.parquet' WHERE hash(id) % 3 = 0",
    "crises' background": "FROM '{posts}/crises.parquet' WHERE NOT on_topic",
}
STORIES = (
    "earthquake",
    "tsunami",
    "typhoon",
    "meteor",
    "marathon",
    "derailment",
    "explosion",
    "calgary",
    "refinery",
    "nightclub",
)
STORY_TWEETS, STORY_HOURS, SEEDS = 30, 2, 3


def steady(texts: list[str], random: np.random.Generator) -> pa.Table:
    hours = np.arange(HOURS)
    rates = (1.15 + np.sin(2 * np.pi * hours / 24)) * np.where(hours // 24 % 7 < 5, 1, 0.6)
    drawn = random.choice(hours, len(texts), p=rates / rates.sum()) + random.random(len(texts))
    return pa.table({"created_at": [START + timedelta(hours=h) for h in drawn], "text": texts})


def spikes(tweets: pa.Table) -> list[tuple[datetime, str]]:
    with hubbub.connect() as con:
        con.from_arrow(tweets).select("uuid() AS id, *").create("tweets")
        return con.execute(
            f"SELECT starts_at, drivers FROM detect_spikes('*', '{JUDGED}')"
        ).fetchall()


def stories(posts: Path, random: np.random.Generator) -> Iterator[tuple[str, datetime, pa.Table]]:
    for number, word in enumerate(STORIES):
        texts = _texts(
            f"""FROM '{posts}/crises_typed.parquet'
            WHERE regexp_matches(lower(text), '\\b{word}\\b') AND text NOT LIKE '%RT %'
            QUALIFY row_number() OVER (PARTITION BY lower(left(text, 25)) ORDER BY id) = 1"""
        )[:STORY_TWEETS]
        start = START + timedelta(hours=HOURS / 2 + 64 * number + 24 * random.random())
        times = [start + timedelta(hours=h) for h in STORY_HOURS * random.random(len(texts))]
        yield word, start, pa.table({"created_at": times, "text": texts})


def _texts(source: str) -> list[str]:
    query = f"SELECT text FROM ({source}) ORDER BY md5(text)"
    return [text for (text,) in duckdb.connect().execute(query).fetchall()]


def measure(posts: Path, name: str) -> list[object]:
    texts, alarms, found, named = _texts(STREAMS[name].format(posts=posts)), 0, [], []
    for seed in range(SEEDS):
        random = np.random.default_rng(seed)
        tweets, planted = steady(texts, random), list(stories(posts, random))
        alarms += len(spikes(tweets))
        raised = spikes(pa.concat_tables([tweets, *(rows for *_, rows in planted)]))
        for word, start, _ in planted:
            # The hour that is flagged begins no more than an hour after the story.
            own = [text or "" for at, text in raised if abs(at - start) <= timedelta(hours=1)]
            found.append(bool(own))
            named.append(any(word in text for text in own))
    return [name, round(len(texts) / HOURS), alarms / SEEDS, np.mean(found), np.mean(named)]


if __name__ == "__main__":
    hide_notes()
    folder = data_parser(__doc__).parse_args().data / "posts"
    header = ["stream", "tweets an hour", "false alarms in 4 weeks", "found", "with its word"]
    print_table(header, [measure(folder, name) for name in STREAMS])
