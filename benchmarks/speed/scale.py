"""Aspects at scale: python -m benchmarks.speed.scale DATA_FOLDER WORK_FOLDER [--sizes N ...]

For each size, six entities are trained on January and ranked in March of a generated archive, which
is kept in WORK_FOLDER. Then come inputs that could make a stage quadratic, and a cluster's traffic.
Each measurement has a process of its own, so that its peak memory is its own.
"""

import argparse
import json
import logging
import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import pyarrow.parquet as pq

import hubbub
from benchmarks import firehose

ENTITIES = list(firehose.ENTITIES)
CALLS = (
    f"train_aspect_model({ENTITIES}, '2013-01')",
    f"discover_aspects({ENTITIES}, '2013-03')",
)
EVERYTHING = ("discover_aspects('*', '2013-Q1')",)
# Each is an expression for the text of the first tweets of an archive.
SHAPES = {
    "as generated": "text",
    "one phrase in half": "CASE WHEN id % 2 = 0 THEN 'the battery life ' || text ELSE text END",
    "copies of one tweet": "CASE WHEN id < 3000 THEN text ELSE 'Win a new phone today!' END",
}
SPACY_SAMPLE = 3_000


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float
    analysed: int
    returned_bytes: int
    stages: dict[str, float]

    def __str__(self) -> str:
        return f"{self.seconds:8.1f} {self.cpu_seconds:6.1f} {self.peak_mb:8,.0f}"


def measure(query: str, calls: Sequence[str], scheduler: str | None = None) -> Cost:
    """Time calls on the tweets of a query, after a small one has loaded the kernels."""
    logging.getLogger("hubbub").setLevel(logging.ERROR)
    traffic = BufferingHandler(capacity=1_000)
    logging.getLogger("hubbub.cluster").setLevel(logging.DEBUG)
    logging.getLogger("hubbub.cluster").addHandler(traffic)
    with hubbub.connect() as con:
        con.execute("SET enable_progress_bar_print = false")
        con.execute(f"CREATE TABLE tweets AS FROM ({query}) LIMIT 3000")
        con.execute("CALL discover_aspects(['*', 'the'], 'all')").fetchall()

    con = hubbub.connect()
    con.execute("SET enable_progress_bar_print = false")
    con.execute(f"CREATE VIEW tweets AS {query}")
    con.execute("SET VARIABLE hubbub_scheduler = ?", [scheduler])
    start, cpu_start = time.perf_counter(), time.process_time()
    for call in calls:
        con.execute(f"CALL {call}").fetchall()
    seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    runs = con.sql("SELECT tweets_used, timings FROM hubbub_runs ORDER BY run_id").fetchall()
    return Cost(
        seconds,
        cpu_seconds,
        peak * (1 if sys.platform == "darwin" else 1024) / 1e6,
        sum(tweets for tweets, _ in runs),
        sum(record.__dict__["returned_bytes"] for record in traffic.buffer),
        json.loads(runs[-1][1]),
    )


def apart(function: Callable[..., Any], *arguments: object) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def archive(data: Path, work: Path, size: int) -> str:
    folder = work / str(size)
    if len(list(folder.glob("*/*.parquet"))) < firehose.DAYS:
        apart(firehose.write, data, folder, size)
    return f"FROM read_parquet('{folder}/*/*.parquet')"


def spacy_rate(work: Path, size: int) -> float | None:
    """Tweets a second through spaCy's noun chunks in one process, if it is installed."""
    try:
        import spacy

        nlp = spacy.load("en_core_web_sm", disable=["ner", "lemmatizer"])
    except (ImportError, OSError):
        return None
    files = sorted((work / str(size)).glob("*/*.parquet"))
    texts = pq.read_table(files[0])["text"][:SPACY_SAMPLE].to_pylist()
    start = time.perf_counter()
    for doc in nlp.pipe(texts):
        list(doc.noun_chunks)
    return len(texts) / (time.perf_counter() - start)


def report_sizes(data: Path, work: Path, sizes: Sequence[int], peer_rate: float | None) -> None:
    queries = [archive(data, work, size) for size in sizes]
    peer_rate = peer_rate or apart(spacy_rate, work, sizes[0])
    print(f"spaCy: {peer_rate:,.0f} tweets a second" if peer_rate else "spaCy is not installed.")
    print("\n    tweets  of entities  in Jan+Mar  seconds  CPU s  peak MB  a second  x spaCy")
    for size, query in zip(sizes, queries, strict=True):
        cost = apart(measure, query, CALLS)
        names = "|".join(name.title() for name in ENTITIES)
        counting = f"SELECT count(*) {query} WHERE regexp_matches(text, '{names}')"
        ((named,),) = duckdb.execute(f"SET enable_progress_bar = false; {counting}").fetchall()
        rate = named / cost.seconds
        ratio = f"{rate / peer_rate:8.0f}" if peer_rate else ""
        print(f"{size:10,} {named:12,} {cost.analysed:11,} {cost} {rate:9,.0f} {ratio}")
    print(
        "The last call's seconds:",
        ", ".join(f"{n} {s:.1f}" for n, s in cost.stages.items() if s >= 0.05),
    )


def report_shapes(data: Path, work: Path) -> None:
    print("\n'*' in one period        tweets  seconds  CPU s  peak MB")
    for name, text in SHAPES.items():
        for size in (100_000, 1_000_000):
            query = f"SELECT * REPLACE ({text} AS text) {archive(data, work, size)}"
            cost = apart(measure, query, EVERYTHING)
            print(f"{name:20} {size:10,} {cost}")


def report_cluster(query: str, size: int) -> None:
    from benchmarks.loopback import LoopbackCluster

    with tempfile.TemporaryDirectory() as folder, LoopbackCluster(Path(folder)) as cluster:
        cluster.add_workers(2)
        cost = apart(measure, query, CALLS, cluster.address)
    millions = size / 1e6
    print(
        f"\nTwo workers on {size:,} tweets: {cost.seconds:.1f} s. For each million tweets, "
        f"{cost.returned_bytes / 1e6 / millions:.0f} MB came back, and the driver took "
        f"{cost.cpu_seconds / millions:.2f} CPU s. Its peak was {cost.peak_mb:,.0f} MB."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[300_000, 3_000_000])
    parser.add_argument("--parts", nargs="+", default=["sizes", "shapes", "cluster"])
    parser.add_argument("--spacy-rate", type=float, help="if measured in another environment")
    given = parser.parse_args()
    data, work, sizes = given.data, given.work.absolute(), given.sizes
    if "sizes" in given.parts:
        report_sizes(data, work, sizes, given.spacy_rate)
    if "shapes" in given.parts:
        report_shapes(data, work)
    if "cluster" in given.parts:
        report_cluster(archive(data, work, sizes[-1]), sizes[-1])


if __name__ == "__main__":
    main()
