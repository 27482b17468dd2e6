"""The whole `summarize_viewpoints` call on real streams: its pace, and how much is the summary's.

python -m benchmarks.speed.summaries DATA_FOLDER
"""

import json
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


def main(folder: Path) -> None:
    hide_notes()
    measure("warming up", f"{COVID} WHERE created_at::DATE = '2020-01-25'", folder)
    print_table(
        ["stream", "tweets", "tweets a second", "summarising", "repeated call", "peak memory, MB"],
        (measure(name, query, folder) for name, query in STREAMS.items()),
    )


if __name__ == "__main__":
    main(data_parser(__doc__).parse_args().data)
