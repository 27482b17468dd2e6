"""The text layer's speed on one core: python -m benchmarks.speed.text DATA_FOLDER

Each step is timed on the same posts as a peer, and reported as a multiple of it.
"""

import logging
import re
import time
from collections.abc import Callable
from pathlib import Path

import jieba.posseg
import pyarrow as pa

import hubbub
from benchmarks import common
from benchmarks.common import data_parser, print_table, seconds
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
    return len(texts) / seconds(lambda: job(texts), 3, time.process_time)


def each(function: Callable[[str], object]) -> Job:
    return lambda texts: [function(text) for text in texts.to_pylist()]


def in_sql(expression: str) -> Job:
    con = hubbub.connect(config={"threads": 1})
    return lambda texts: con.from_arrow(pa.table({"text": texts})).sum(expression).fetchall()


def compare(texts: pa.Array, peer_name: str, peer: Job, jobs: dict[str, Job]) -> None:
    peer_rate = rate(peer, texts[:: len(texts) // PEER_SAMPLE])
    rates = {name: rate(job, texts) for name, job in jobs.items()}
    rows = [[name, round(own), f"{own / peer_rate:.1f} ×"] for name, own in rates.items()]
    print_table(["step", "posts a second", "ratio"], [[peer_name, round(peer_rate)], *rows])


def main(data: Path) -> None:
    def posts(name: str, **options: object) -> pa.Array:
        return common.posts(data, name, **options)["text"].combine_chunks()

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
    main(data_parser(__doc__).parse_args().data)
