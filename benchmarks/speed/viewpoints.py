"""Viewpoint speed, beside tomotopy's LDA: python -m benchmarks.speed.viewpoints DATA_FOLDER"""

import logging
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import tomotopy

import hubbub
from hubbub_udfs.text.corpus import analyse
from hubbub_udfs.text.ragged import offsets_of
from hubbub_udfs.viewpoints import pooled
from hubbub_udfs.viewpoints.entities import most_specific_names
from hubbub_udfs.viewpoints.memory import Memory
from hubbub_udfs.viewpoints.posts import read_posts

VIEWPOINTS = 20
SWEEPS = 50
REPEATS = 3
STREAMS = {
    "airlines, 8 days": ("airlines", "FROM posts"),
    "1,000 airline tweets, one day": (
        "airlines",
        "FROM posts WHERE created_at::DATE = '2015-02-22' ORDER BY id LIMIT 1000",
    ),
    "covid in both languages, 21 days": (
        "covid",
        "FROM posts WHERE created_at::DATE BETWEEN '2020-01-20' AND '2020-02-09'",
    ),
    "100,000 covid tweets, one day": (
        "covid",
        "SELECT * REPLACE (TIMESTAMP '2020-03-01' AS created_at) FROM posts "
        "ORDER BY hash(id) LIMIT 100000",
    ),
}


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare_samplers(folder: Path) -> None:
    """Both sample the same words of the same tweets, on one core."""
    corpus = analyse(pq.read_table(folder / "posts/airlines.parquet")["text"])
    posts = read_posts(corpus, corpus.lang, most_specific_names(corpus), Memory.empty())
    owners, terms = posts.bags
    offsets = offsets_of(np.bincount(owners, minlength=len(posts)))
    tweets, random = pooled.Tweets(offsets, terms, posts.entities), np.random.default_rng(0)
    slots = random.integers(VIEWPOINTS, size=len(posts), dtype=np.int32)
    counts = pooled.count(tweets, slots, np.zeros((len(posts.stems), VIEWPOINTS), np.float32))
    affinity = np.ones((len(posts), VIEWPOINTS), np.float32)

    def sample() -> None:
        for _ in range(SWEEPS):
            pooled.sweep(tweets, affinity, random.random(len(posts)), slots, counts)

    lda = tomotopy.LDAModel(k=VIEWPOINTS, seed=0)
    for bag in np.split(terms, offsets[1:-1]):
        lda.add_doc([posts.stems[term] for term in bag])
    ours, theirs = (
        SWEEPS * len(terms) / min(seconds(work) for _ in range(REPEATS))
        for work in (sample, partial(lda.train, SWEEPS, workers=1))
    )
    print(f"Token updates a second: {ours:,.0f}, tomotopy {theirs:,.0f}; {ours / theirs:.1f} times")


def time_calls(file: Path, query: str) -> str:
    """A new seed makes each timed call start from nothing. Meant for a process of its own."""
    logging.getLogger("hubbub").setLevel(logging.ERROR)
    with hubbub.connect() as con:
        con.execute("SET enable_progress_bar = false")
        con.read_parquet(str(file)).create_view("posts")
        con.sql(query).create("tweets")
        tweets = len(con.table("tweets"))

        def call(procedure: str, seed: int) -> float:
            return seconds(
                lambda: con.execute(f"CALL {procedure}('*', 'all', seed := {seed})").fetchall()
            )

        call("summarize_viewpoints", 0)
        discovering = min(call("discover_viewpoints", seed) for seed in (1, 2))
        repeating = call("discover_viewpoints", 2)
        summarizing = min(call("summarize_viewpoints", seed) for seed in (3, 4))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10
    return (
        f"discover {tweets / discovering:,.0f} tweets/s, summarize {tweets / summarizing:,.0f}; "
        f"a repeat takes {repeating / discovering:.0%}; peak {peak:,.0f} MB"
    )


def main(folder: Path) -> None:
    for name, (file, query) in STREAMS.items():
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            timed = process.submit(time_calls, folder / f"posts/{file}.parquet", query)
            print(f"{name}: {timed.result()}", flush=True)
    compare_samplers(folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
