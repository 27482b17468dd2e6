"""The text layer's speed on one core: python -m benchmarks.speed.text DATA_FOLDER

Each step is timed on the same posts as a peer, and reported as a multiple of it.
"""

import logging
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path

import jieba.posseg
import pyarrow as pa
import pyarrow.parquet as pq

import hubbub
from hubbub_udfs.text.corpus import analyse
from hubbub_udfs.text.matching import match
from hubbub_udfs.text.tokenizer import tokenize

Job = Callable[[pa.Array], object]
# jieba's own tagger needs seconds for this many.
PEER_SAMPLE = 1_000
WORD = re.compile(r"https?://\S+|[@#$]?\w+(?:'\w+)?|\S")
KEYWORDS = re.compile(r"\b(?:apple|tim\s+cook)\b|\$aapl\b", re.IGNORECASE)


def rate(job: Job, texts: pa.Array) -> float:
    """Texts for each CPU second: the best of three runs, so that compiling does not count."""
    seconds = []
    for _ in range(3):
        start = time.process_time()
        job(texts)
        seconds.append(time.process_time() - start)
    return len(texts) / min(seconds)


def each(function: Callable[[str], object]) -> Job:
    return lambda texts: [function(text) for text in texts.to_pylist()]


def in_sql(expression: str) -> Job:
    con = hubbub.connect(config={"threads": 1})
    return lambda texts: con.from_arrow(pa.table({"text": texts})).sum(expression).fetchall()


def compare(texts: pa.Array, peer_name: str, peer: Job, jobs: dict[str, Job]) -> None:
    peer_rate = rate(peer, texts[:: len(texts) // PEER_SAMPLE])
    print(f"\n{peer_name:40}{peer_rate:12,.0f} a second")
    for name, job in jobs.items():
        own_rate = rate(job, texts)
        print(f"  {name:38}{own_rate:12,.0f}{own_rate / peer_rate:9.1f} x")


def main(data: Path) -> None:
    def posts(name: str, **options: object) -> pa.Array:
        return pq.read_table(data / "posts" / f"{name}.parquet", **options)["text"].combine_chunks()

    jieba.setLogLevel(logging.WARNING)
    tweets = pa.concat_arrays([posts(name) for name in ("airlines", "crises", "stocks")])
    weibos = posts("covid", filters=[("lang", "=", "zh")])
    noun_phrases = in_sql("len(noun_phrases(text))")
    compare(
        tweets,
        "English, split by a regular expression",
        each(WORD.findall),
        {
            "tokenize": tokenize,
            "analyse, with tagging": analyse,
            "noun_phrases in SQL": noun_phrases,
            "pos_tags in SQL": in_sql("len(pos_tags(string_split(text, ' ')))"),
        },
    )
    compare(
        tweets,
        "Keywords, by a regular expression",
        each(KEYWORDS.search),
        {"match": lambda texts: match(texts, ["apple", "tim cook", "$aapl"])},
    )
    compare(
        weibos,
        "Chinese, tagged by jieba.posseg",
        each(jieba.posseg.lcut),
        {"analyse, with tagging": analyse, "noun_phrases in SQL": noun_phrases},
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
