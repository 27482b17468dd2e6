"""The headline speeds, with the shipped defaults: python -m benchmarks.speed.headline DATA

Hubbub and the quick peers get the same 200,000 real tweets, and a slow peer an even sample of them.
Each of Hubbub's figures is the median of three new processes.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import pyarrow.parquet as pq

import hubbub
from benchmarks import common
from benchmarks.common import NOT_INSTALLED, if_installed, in_new_process, print_table, seconds
from benchmarks.speed import startup
from benchmarks.speed.peers import (
    ASPECTS,
    BERTOPIC,
    JIEBA,
    SUMMARY,
    VIEWPOINTS,
    YAKE,
    Job,
    Peer,
    own_paces,
    peer_pace,
    tweets_of,
)
from benchmarks.speed.samples import HUGE, LANGUAGES, sample
from hubbub_udfs.viewpoints.fit import USUAL_VIEWPOINTS

TWEETS = 200_000
ONE_PERIOD = "CALL discover_viewpoints('*', 'all', grain := NULL)"
BARE_COUNT = r"""
    SELECT word, count(*)
    FROM (SELECT unnest(regexp_extract_all(lower(text), '\w+')) AS word FROM tweets)
    GROUP BY word ORDER BY count(*) DESC LIMIT 20
"""


def k_means() -> Job:
    from sklearn.cluster import MiniBatchKMeans
    from sklearn.feature_extraction.text import TfidfVectorizer

    words = TfidfVectorizer(stop_words="english", min_df=2)
    clusters = MiniBatchKMeans(USUAL_VIEWPOINTS, random_state=0)
    return lambda texts: clusters.fit_predict(words.fit_transform(texts))


K_MEANS = Peer("scikit-learn's TF-IDF and MiniBatchKMeans", TWEETS, k_means)


def bare_count(file: Path) -> float:
    with duckdb.connect() as con:
        con.read_parquet(str(file)).create("tweets")
        return seconds(lambda: con.execute(BARE_COUNT).fetchall(), repeats=3)


def peak_gigabytes(file: Path, sql: str) -> float:
    """Meant for a process of its own."""
    common.hide_notes()
    with hubbub.connect(file.with_name(f"{file.stem}.duckdb")) as con:
        con.execute("SET enable_progress_bar_print = false")
        con.execute("CALL import_tweets(?)", [str(file)]).fetchall()
        con.execute(sql).fetchall()
    return common.peak_megabytes() / 1000


def measure(data: Path, folder: Path) -> Iterator[list[object]]:
    def beside(name: str, taken: float, peer: Peer, lang: str = "en") -> list[object]:
        other = if_installed(partial(peer_pace, data, lang, peer, TWEETS))
        ratio = f"{TWEETS / taken / other.wall:,.1f} × as fast" if other else NOT_INSTALLED
        rate = f", {other.wall:,.0f} a second" if other else ""
        return [name, f"{taken:.2f} s", f"{peer.name}{rate}", ratio]

    def warm(sql: str, lang: str = "en") -> float:
        return TWEETS / own_paces(data, lang, sql, TWEETS)[0].wall

    pq.write_table(tweets_of(data, "en", TWEETS), file := folder / "tweets.parquet")
    aspects, count = warm(ASPECTS), bare_count(file)
    cold = startup.python("-c", startup.CALL, file, "discover_aspects")
    yield beside("`discover_aspects` in a new process, start-up included", cold, YAKE)
    yield beside("the same, warm", aspects, YAKE)
    floor = f"DuckDB's bare count of words, {count:.2f} s"
    yield ["the same", f"{aspects:.2f} s", floor, f"{aspects / count:.1f} × its time"]
    yield beside("`discover_viewpoints`, as one period", warm(ONE_PERIOD), K_MEANS)
    yield beside("the same, for each of 90 days", warm(VIEWPOINTS), K_MEANS)
    yield beside("`summarize_viewpoints`, for each of 90 days", warm(SUMMARY), BERTOPIC)
    yield beside("`discover_aspects` on generated Chinese", warm(ASPECTS, "zh"), JIEBA, "zh")
    for lang in ("en", "zh"):
        pq.write_table(sample(data, lang, HUGE), file := folder / f"{lang}.parquet")
        peak = in_new_process(peak_gigabytes, file, ASPECTS)
        name = (
            f"peak memory: importing {HUGE:,} generated {LANGUAGES[lang]} posts, and their aspects"
        )
        yield [name, f"{peak:.2f} GB"]
    imports, demo = startup.imports(), startup.demo(folder, "demo")
    floor = f"importing duckdb, pyarrow and numba, {imports:.2f} s"
    yield ["the first-ever demo", f"{demo:.1f} s", floor, f"{demo / imports:.0f} × its time"]


def main(data: Path) -> None:
    common.hide_notes()
    with TemporaryDirectory() as folder:
        print_table(
            [f"{TWEETS:,} tweets", "Hubbub", "beside", "ratio"], measure(data, Path(folder))
        )


if __name__ == "__main__":
    main(common.data_parser(__doc__).parse_args().data)
