"""SQL functions beside their peers, on one thread: python -m benchmarks.speed.indicators DATA"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import duckdb
from duckdb.sqltypes import VARCHAR
from simhash import Simhash
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

import hubbub

PEER_TWEETS = 3000


def rate(con: duckdb.DuckDBPyConnection, expression: str, table: str) -> float:
    """Tweets a second, once compiled and loaded."""
    con.sql(f"SELECT {expression} FROM (FROM {table} USING SAMPLE 100)").fetchall()
    started = time.perf_counter()
    [(count, _)] = con.sql(f"SELECT count(*), {expression} FROM {table}").fetchall()
    return float(count / (time.perf_counter() - started))


def main(folder: Path) -> None:
    vader = SentimentIntensityAnalyzer()
    peers: list[tuple[str, str, Callable[[str], str]]] = [
        ("simhash", "simhash", lambda text: str(Simhash(text, f=128).value)),
        ("simhash", "simhash on split words", lambda text: str(Simhash(text.split(), f=128).value)),
        ("sentiment", "VADER", lambda text: str(vader.polarity_scores(text)["compound"])),
    ]
    with hubbub.connect(config={"threads": 1}) as con:
        con.read_parquet(str(folder / "posts" / "covid.parquet")).create("posts")
        con.execute(f"CREATE TABLE few AS FROM posts USING SAMPLE {PEER_TWEETS} (reservoir, 0)")
        for number, (function, name, peer) in enumerate(peers):
            con.create_function(f"peer_{number}", peer, [VARCHAR], VARCHAR)
            ours = rate(con, f"max({function}(text))", "posts")
            theirs = rate(con, f"max(peer_{number}(text))", "few")
            print(
                f"{function:11}{ours:12,.0f}/s  {ours / theirs:.0f} times {name} ({theirs:,.0f}/s)"
            )
        for function, column in (("diversity", "text"), ("burstiness", "created_at")):
            print(f"{function:11}{rate(con, f'{function}(list({column}))', 'posts'):12,.0f}/s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
