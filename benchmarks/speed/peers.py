"""Hubbub on 100,000 tweets beside its peers: python -m benchmarks.speed.peers DATA

A slow peer gets an even sample of the same tweets, already cleaned. Nobody pays for imports, for
loading a model or for compiling, and everybody may use all cores. Hubbub's figure is the median of
three new processes.
"""

import logging
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

import hubbub
from benchmarks import common, peers
from benchmarks.common import (
    NOT_INSTALLED,
    cleaned,
    if_installed,
    in_new_process,
    print_table,
    seconds,
)
from benchmarks.speed.samples import LANGUAGES, LARGE, SHORT, SMALL, sample

ASPECTS = "CALL discover_aspects('*', 'all')"
VIEWPOINTS = "CALL discover_viewpoints('*', 'all')"
SUMMARY = "CALL summarize_viewpoints('*', 'all')"
SIMHASH = "SELECT max(simhash(text)) FROM tweets"
SENTIMENT = "SELECT max(sentiment(text)) FROM tweets"
NOUN_PHRASES = "SELECT sum(len(noun_phrases(text))) FROM tweets"
WARM_UP_TWEETS = 200
PROCESSES = 3
SAMPLES = LANGUAGES | {SHORT: "short English"}

Job = Callable[[list[str]], object]


class Pace(NamedTuple):
    """Tweets a second: by the clock, and for each second of CPU time over all threads."""

    wall: float
    cpu: float


class Peer(NamedTuple):
    name: str
    tweets: int
    load: Callable[[], Job]


def yake() -> Job:
    return partial(peers.yake_phrases, words=3, count=20)


def spacy_noun_chunks() -> Job:
    import en_core_web_sm

    nlp = en_core_web_sm.load(disable=["ner", "lemmatizer"])
    return lambda texts: [list(doc.noun_chunks) for doc in nlp.pipe(texts)]


def bertopic() -> Job:
    encode = peers.minilm().encode
    return lambda texts: peers.bertopic(texts, encode(texts), None, peers.word_counter())


def minilm(name: str = peers.MINILM) -> Job:
    return partial(peers.minilm(name).encode)


def jieba_tagger() -> Job:
    import jieba.posseg

    jieba.setLogLevel(logging.WARNING)
    return lambda texts: [jieba.posseg.lcut(text) for text in texts]


def tomotopy() -> Job:
    return partial(peers.lda, topics=20, seed=0)


def simhash(features: Callable[[str], object]) -> Job:
    from simhash import Simhash

    return lambda texts: [Simhash(features(text), f=128).value for text in texts]


def vader() -> Job:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    score = SentimentIntensityAnalyzer().polarity_scores
    return lambda texts: [score(text) for text in texts]


YAKE = Peer("YAKE", 2_000, yake)
SPACY = Peer("spaCy's noun chunks", 2_000, spacy_noun_chunks)
BERTOPIC = Peer("BERTopic", 2_000, bertopic)
# However well BERTopic's clustering scales, it cannot outrun its first step.
EMBEDDING = Peer("BERTopic's embedding alone", 1_000, minilm)
MULTILINGUAL = Peer(
    "its multilingual embedding alone", 500, partial(minilm, peers.MULTILINGUAL_MINILM)
)
JIEBA = Peer("`jieba.posseg`", 1_000, jieba_tagger)
RACES = [
    ("en", ASPECTS, YAKE),
    ("en", ASPECTS, SPACY),
    ("en", ASPECTS, BERTOPIC),
    ("en", ASPECTS, EMBEDDING),
    (SHORT, ASPECTS, YAKE),
    (SHORT, ASPECTS, SPACY),
    (SHORT, ASPECTS, BERTOPIC),
    ("zh", ASPECTS, JIEBA),
    ("en", SUMMARY, BERTOPIC),
    ("en", SUMMARY, EMBEDDING),
    (SHORT, SUMMARY, BERTOPIC),
    ("zh", SUMMARY, MULTILINGUAL),
    ("en", VIEWPOINTS, Peer("tomotopy's LDA, 500 sweeps", 5_000, tomotopy)),
    ("en", SIMHASH, Peer("`simhash`", 5_000, partial(simhash, str))),
    ("en", SIMHASH, Peer("`simhash` on split words", 5_000, partial(simhash, str.split))),
    ("en", NOUN_PHRASES, SPACY),
    ("zh", NOUN_PHRASES, JIEBA),
    ("en", SENTIMENT, Peer("VADER", 5_000, vader)),
]
NAMES = {
    ASPECTS: "`discover_aspects`",
    VIEWPOINTS: "`discover_viewpoints`",
    SUMMARY: "`summarize_viewpoints`",
    SIMHASH: "`simhash`",
    SENTIMENT: "`sentiment`",
    NOUN_PHRASES: "`noun_phrases`",
}

tweets_of = cache(sample)


def pace(work: Callable[[], object], tweets: int) -> Pace:
    start = time.process_time()
    wall = seconds(work)
    return Pace(tweets / wall, tweets / (time.process_time() - start))


def first_and_second(tweets: pa.Table, sql: str) -> tuple[Pace, Pace]:
    with hubbub.connect() as con:
        con.execute("SET enable_progress_bar_print = false")
        con.from_arrow(tweets).create("tweets")
        first, second = (pace(lambda: con.execute(sql).fetchall(), len(tweets)) for _ in range(2))
    return first, second


def after_warming_up(warm_up: pa.Table | None, tweets: pa.Table, sql: str) -> tuple[Pace, Pace]:
    common.hide_notes()
    if warm_up:
        first_and_second(warm_up, sql)
    return first_and_second(tweets, sql)


@cache
def own_paces(data: Path, lang: str, sql: str, size: int, warm: bool = True) -> tuple[Pace, Pace]:
    """Of a first call and a second. Unless `warm`, the first also loads code and dictionaries."""
    inputs = tweets_of(data, lang, WARM_UP_TWEETS) if warm else None, tweets_of(data, lang, size)
    runs = sorted(in_new_process(after_warming_up, *inputs, sql) for _ in range(PROCESSES))
    return runs[PROCESSES // 2]


@cache
def peer_pace(data: Path, lang: str, peer: Peer, size: int = LARGE) -> Pace:
    every = tweets_of(data, lang, size)["text"][:: size // peer.tweets].to_pylist()
    texts, job = [cleaned(text) for text in every], peer.load()
    job(texts[:WARM_UP_TWEETS])
    return pace(lambda: job(texts), len(texts))


def race(data: Path, lang: str, sql: str, peer: Peer) -> list[object]:
    own, _ = own_paces(data, lang, sql, LARGE)
    row = [f"{NAMES[sql]}, {SAMPLES[lang]}", round(own.wall), f"{peer.name} ({peer.tweets:,})"]
    if not (other := if_installed(partial(peer_pace, data, lang, peer))):
        return [*row, NOT_INSTALLED]
    ratio = own.wall / other.wall
    return [*row, round(other.wall), f"{ratio:,.0f} ×", f"{own.cpu / other.cpu:,.0f} ×"]


def repeats(data: Path) -> Iterator[list[object]]:
    for lang, sql in (("en", ASPECTS), ("zh", ASPECTS), ("en", VIEWPOINTS), ("en", SUMMARY)):
        paces = [own_paces(data, lang, sql, SMALL, warm=False)]
        paces += (own_paces(data, lang, sql, size) for size in (SMALL, LARGE))
        shares = (first.wall / second.wall for first, second in paces)
        cells = (f"{s:.3f}" for s in shares)
        yield [f"{NAMES[sql]}, {SAMPLES[lang]}", *cells]


def main(data: Path) -> None:
    common.hide_notes()
    header = ["Hubbub", "tweets a second", "peer (its sample)", "tweets a second", "ratio"]
    print_table([*header, "by CPU time"], (race(data, *each) for each in RACES))
    title = "a repeated call over the first"
    print_table(
        [title, f"{SMALL:,} tweets", "the same, warmed up", f"{LARGE:,}, warmed up"], repeats(data)
    )


if __name__ == "__main__":
    main(common.data_parser(__doc__).parse_args().data)
