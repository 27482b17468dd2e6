"""The whole `summarize_viewpoints` call on real streams: its pace, and how much is the summary's.

python -m benchmarks.speed.summaries DATA_FOLDER
"""

import json
import logging
import re
import sys
import time
from pathlib import Path

import hubbub

COVID = "FROM read_parquet($posts || '/covid.parquet')"
# From small to large, since the peak memory is the process's.
STREAMS = {
    "airlines, 8 days": "FROM read_parquet($posts || '/airlines.parquet')",
    "covid, 21 days": f"{COVID} WHERE created_at BETWEEN '2020-01-20' AND '2020-02-10'",
    "covid, as one day": f"""
        SELECT id, TIMESTAMP '2020-01-01' AS created_at, text, author, lang
        {COVID} ORDER BY hash(id) LIMIT 100000""",
}


def measure(name: str, query: str, folder: Path) -> str:
    with hubbub.connect() as con:
        con.execute("SET enable_progress_bar_print = false")
        con.execute(f"CREATE TABLE tweets AS {query}", {"posts": str(folder / "posts")})
        seconds = []
        for _ in range(2):
            start = time.perf_counter()
            con.execute("CALL summarize_viewpoints('*', 'all')").fetchall()
            seconds.append(time.perf_counter() - start)
        [(tweets, timings)] = con.execute("SELECT tweets_used, timings FROM hubbub_runs").fetchall()
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    first, again = seconds
    summarising = json.loads(timings)["Summarising"] / first
    return (
        f"| {name} | {tweets:,} | {tweets / first:,.0f} | {summarising:.0%} "
        f"| {again / first:.3f} | {int(kilobytes) / 1024:,.0f} |"
    )


def main(folder: Path) -> None:
    logging.getLogger("hubbub").setLevel(logging.ERROR)
    measure("warming up", f"{COVID} WHERE created_at::DATE = '2020-01-25'", folder)
    print("| stream | tweets | tweets a second | summarising | repeated call | peak memory, MB |")
    print("|---|---|---|---|---|---|")
    for name, query in STREAMS.items():
        print(measure(name, query, folder))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
