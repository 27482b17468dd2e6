"""The whole `summarize_viewpoints` call on real streams: its pace, and how much is the summary's.

python -m benchmarks.speed.summaries DATA_FOLDER
"""

import json
import statistics
from functools import partial
from pathlib import Path

import hubbub
from benchmarks.common import data_parser, hide_notes, peak_megabytes, print_table, seconds

COVID = "FROM read_parquet($posts || '/covid.parquet')"
# From small to large, since the peak memory is the process's.
STREAMS = {
    "airlines, 8 days": "FROM read_parquet($posts || '/airlines.parquet')",
    "covid, 21 days": f"{COVID} WHERE created_at BETWEEN '2020-01-20' AND '2020-02-10'",
    "covid, as one day": f"""
        SELECT id, TIMESTAMP '2020-01-01' AS created_at, text, author, lang
        {COVID} ORDER BY hash(id) LIMIT 100000""",
}
# Real tweets, dealt at random over the days up to 5 January 2020.
DEALT = f"""
    SELECT id, DATE '2020-01-05' - (place // 200)::INT AS created_at, text, author, lang
    FROM (SELECT *, row_number() OVER (ORDER BY hash(id)) AS place {COVID})
    ORDER BY created_at"""


def measure(name: str, query: str, folder: Path) -> list[object]:
    with hubbub.connect() as con:
        con.execute("SET enable_progress_bar_print = false")
        con.execute(f"CREATE TABLE tweets AS {query}", {"posts": str(folder / "posts")})
        call = "CALL summarize_viewpoints('*', 'all')"
        first, again = (seconds(lambda: con.execute(call).fetchall()) for _ in range(2))
        [(tweets, timings)] = con.execute("SELECT tweets_used, timings FROM hubbub_runs").fetchall()
    summarising = json.loads(timings)["Summarising"] / first
    pace = round(tweets / first)
    return [name, tweets, pace, f"{summarising:.0%}", again / first, round(peak_megabytes())]


def new_day(stored: int, folder: Path) -> float:
    """The seconds to add a day of 200 tweets, after so many like it: the median of five days."""
    with hubbub.connect() as con:
        con.execute("SET enable_progress_bar_print = false")
        con.execute(f"CREATE TABLE stream AS {DEALT}", {"posts": str(folder / "posts")})
        days = "FROM stream WHERE created_at - DATE '2020-01-01' BETWEEN ? AND ?"
        con.execute(f"CREATE TABLE tweets AS {days}", [-stored, -1])
        con.execute("CALL summarize_viewpoints('*', 'all')").fetchall()
        times = []
        for day in range(5):
            con.execute(f"INSERT INTO tweets {days}", [day, day])
            call = f"CALL summarize_viewpoints('*', '2020-01-0{day + 1}')"
            times.append(seconds(partial(con.execute, call)))
    return statistics.median(times)


def main(folder: Path) -> None:
    hide_notes()
    measure("warming up", f"{COVID} WHERE created_at::DATE = '2020-01-25'", folder)
    print_table(
        ["stream", "tweets", "tweets a second", "summarising", "repeated call", "peak memory, MB"],
        (measure(name, query, folder) for name, query in STREAMS.items()),
    )
    early, late = new_day(10, folder), new_day(365, folder)
    print_table(["a new day after 10, s", "after 365, s", "ratio"], [[early, late, late / early]])


if __name__ == "__main__":
    main(data_parser(__doc__).parse_args().data)
