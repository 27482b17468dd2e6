"""What a day's call costs after a year of stored days, beside its cost after ten.

The posts are real, and are dealt out over generated days.
"""

import statistics
import time
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

import hubbub
from benchmarks.common import data_parser, hide_notes, print_table

FIRST_DAY = date(2021, 1, 1)
DAILY_TWEETS = 400
STORED_DAYS = (10, 365)
NEW_DAYS = 7


def prepare(path: Path, posts: Path, days: int) -> duckdb.DuckDBPyConnection:
    """The new days, which come last, hold the same posts however many days are stored."""
    con = hubbub.connect(path)
    con.execute(
        """CREATE TABLE tweets AS
        SELECT id, CAST($last - CAST(place // $daily AS INTEGER) AS TIMESTAMP) AS created_at, text
        FROM (SELECT id, text, row_number() OVER (ORDER BY md5(text), id) - 1 AS place
              FROM read_parquet($posts) WHERE lang = 'en')
        WHERE place < $daily * $days ORDER BY created_at""",
        {
            "posts": str(posts),
            "last": FIRST_DAY + timedelta(NEW_DAYS - 1),
            "daily": DAILY_TWEETS,
            "days": days + NEW_DAYS,
        },
    )
    stored = f"{FIRST_DAY - timedelta(days)}..{FIRST_DAY - timedelta(1)}"
    con.execute("CALL summarize_viewpoints('*', ?)", [stored]).fetchall()
    con.execute("CHECKPOINT")
    return con


def timed(con: duckdb.DuckDBPyConnection, day: date) -> float:
    start = time.perf_counter()
    con.execute("CALL summarize_viewpoints('*', ?)", [str(day)]).fetchall()
    return time.perf_counter() - start


def measure(connections: list[duckdb.DuckDBPyConnection]) -> None:
    """The databases take turns, so that a busy moment costs both."""
    days = [FIRST_DAY + timedelta(number) for number in range(NEW_DAYS)]
    rows = []
    for name in ("a new day", "the same call again"):
        turns = [[timed(con, day) for con in connections] for day in days]
        short, long = (statistics.median(seconds) for seconds in zip(*turns, strict=True))
        rows.append([name, f"{1000 * short:.0f}", f"{1000 * long:.0f}", f"{long / short:.2f} ×"])
    print_table(["", *(f"ms after {days} days" for days in STORED_DAYS), "ratio"], rows)


if __name__ == "__main__":
    hide_notes()
    source = data_parser(__doc__).parse_args().data / "posts" / "covid.parquet"
    with TemporaryDirectory() as folder:
        measure([prepare(Path(folder, f"{days}.duckdb"), source, days) for days in STORED_DAYS])
