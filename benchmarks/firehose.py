"""Generate a large archive: python -m benchmarks.firehose DATA_FOLDER OUT_FOLDER TWEETS

Each generated tweet joins the start, the middle and the end of three real ones from about the same
time, so subjects come and go. Handles and coined hashtags follow a power law, which keeps the
vocabulary growing as a real stream's does. One tweet in ten names one of six invented entities.
"""

import random
import re
import sys
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from hubbub_udfs.compiled import Bools, Ints

ENTITIES = ("zorvia", "quenmar", "talbrix", "ombrela", "vexholt", "yarrowby")
FIRST_DAY, DAYS = date(2013, 1, 1), 90
ENTITY_SHARE = 0.1
RETWEET_SHARE = 0.3
MENTION_SHARE = 0.3
HASHTAG_SHARE = 0.1
ACCOUNTS = 50_000_000
COINED_WORDS = 3_000
# A day's tweets draw on this share of the real ones, and an entity's on a sixth of that.
TOPICAL_SHARE = 0.2
DAY_MICROSECONDS = 86_400_000_000

_CLAUSE = re.compile(r"[^ ，。！？]*[ ，。！？]*")
_RETWEET = re.compile(r"^RT @\w+:? ")


def real_posts(data: Path, lang: str) -> list[str]:
    """The distinct real texts in `en`, `zh` or `es`, by data set and then in order of time."""
    posts = data / "posts"
    tables = [pq.read_table(posts / "covid.parquet", filters=[("lang", "=", lang)])]
    if lang == "en":
        tables += [pq.read_table(posts / f"{n}.parquet") for n in ("airlines", "crises", "stocks")]
    if lang == "es":
        tables += [pq.read_table(posts / "brands.parquet", filters=[("language", "=", lang)])]
    tables = [table.sort_by("created_at") for table in tables]
    if lang == "zh":
        tables += [pq.read_table(path) for path in sorted(data.glob("labels/*_zh.parquet"))]
    texts = (text for table in tables for text in table["text"].to_pylist() if text)
    return list(dict.fromkeys(_RETWEET.sub("", text) for text in texts))


class Generator:
    """The same texts and seed give the same tweets."""

    def __init__(self, texts: Sequence[str], seed: int = 0) -> None:
        self._random = np.random.default_rng(seed)
        cutter = random.Random(seed)
        self._thirds = [
            pa.array(part) for part in zip(*(_cut(text, cutter) for text in texts), strict=True)
        ]
        words = re.findall(r"\b[a-z]{3,8}\b", " ".join(texts[:: len(texts) // 5_000 + 1]))
        self._words = pa.array(list(dict.fromkeys(words))[:COINED_WORDS] or ["tag"])

    def days(self, tweets: int, entity_share: float = ENTITY_SHARE) -> Iterator[pa.Table]:
        """January to March 2013, a day at a time."""
        for day in range(DAYS):
            first, end = (tweets * number // DAYS for number in (day, day + 1))
            yield self._day(day, np.arange(first, end), entity_share)

    def _day(self, day: int, ids: Ints, entity_share: float) -> pa.Table:
        count = len(ids)
        texts, authors = self._texts(day, count, entity_share), self._handles(count)
        # A retweet copies one of the day's earlier originals, and a few of those are copied most.
        is_retweet = self._chance(count, RETWEET_SHARE) & (np.arange(count) > 0)
        originals = np.flatnonzero(~is_retweet)
        earlier = np.cumsum(~is_retweet)
        copied = originals[(earlier * self._random.random(count) ** 3).astype(np.int64)]
        retweets = _join("RT @", authors.take(copied), ": ", texts.take(copied))
        start = np.datetime64(FIRST_DAY + timedelta(day), "us")
        seconds = np.sort(self._random.integers(0, DAY_MICROSECONDS // 10**6, count))
        return pa.table(
            {
                "id": ids,
                "created_at": start + seconds * 10**6,
                "text": pc.if_else(is_retweet, retweets, texts),
                "author": authors,
                "retweet_of": pa.array(ids[copied], mask=~is_retweet),
            }
        )

    def _texts(self, day: int, count: int, entity_share: float) -> pa.Array:
        entity = self._random.integers(0, len(ENTITIES), count)
        is_named = self._chance(count, entity_share)
        start, middle, end = (
            part.take(self._sources(day, entity, is_named)) for part in self._thirds
        )
        names = pa.array([f"{name.title()} " for name in ENTITIES]).take(entity)
        pair = self._power_law(count, len(self._words) ** 2)
        tags = _join(" #", *map(self._words.take, np.divmod(pair, len(self._words))))
        mentions = _join("@", self._handles(count), " ")
        return _join(
            pc.if_else(self._chance(count, MENTION_SHARE), mentions, ""),
            *(start, pc.if_else(is_named, names, ""), middle, end),
            pc.if_else(self._chance(count, HASHTAG_SHARE), tags, ""),
        )

    def _sources(self, day: int, entity: Ints, is_named: Bools) -> Ints:
        """Rows of real texts. Each entity has its own sixth of them, and all drift by the day."""
        spread = self._random.random(len(entity))
        place = day / DAYS * (1 - TOPICAL_SHARE) + spread * TOPICAL_SHARE
        anywhere = self._random.integers(0, len(ENTITIES), len(entity))
        sixth = np.where(is_named, entity, anywhere)
        return np.asarray((sixth + place) / len(ENTITIES) * len(self._thirds[0]), np.int64)

    def _handles(self, count: int) -> pa.Array:
        return _join("user", pa.array(self._power_law(count, ACCOUNTS)).cast(pa.string()))

    def _power_law(self, count: int, size: int) -> Ints:
        """Numbers below `size`, each about as likely as the inverse of its rank."""
        return np.asarray(size ** self._random.random(count), np.int64) - 1

    def _chance(self, count: int, share: float) -> Bools:
        return self._random.random(count) < share


def _cut(text: str, cutter: random.Random) -> tuple[str, str, str]:
    """Three parts of about equal length that end between words."""
    pieces = _CLAUSE.findall(text)
    first, second = (int(len(pieces) * (third + cutter.random()) / 4) for third in (1, 2))
    return "".join(pieces[:first]), "".join(pieces[first:second]), "".join(pieces[second:])


def _join(*parts: pa.Array | str) -> pa.Array:
    return pc.binary_join_element_wise(*parts, "")


def write(data: Path, folder: Path, tweets: int) -> None:
    """Write `month=2013-01/01.parquet` and so on, a file for each day."""
    for day, table in enumerate(Generator(real_posts(data, "en")).days(tweets)):
        path = folder / (FIRST_DAY + timedelta(day)).strftime("month=%Y-%m/%d.parquet")
        path.parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(table, path, row_group_size=122_880, use_dictionary=False)


if __name__ == "__main__":
    write(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
