"""Time `hubbub sql` printing generated tweets, beside DuckDB's own `COPY` of the same rows.

python -m benchmarks.speed.cli
"""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import hubbub
from hubbub.demo.database import fill
from hubbub.executor import literal

ROWS = "SELECT tweets.* FROM tweets, range(80)"  # About a million.
REPEATS = 3


def seconds(database: Path, *arguments: str) -> float:
    """The best wall-clock time of the whole command, with its output going to a file."""
    command = [sys.executable, "-m", "hubbub", "sql", str(database), *arguments]
    times = []
    for _ in range(REPEATS):
        with database.with_name("printed").open("wb") as output:
            started = time.perf_counter()
            subprocess.run(command, stdout=output, check=True)
            times.append(time.perf_counter() - started)
    return min(times)


def main() -> None:
    with TemporaryDirectory() as folder:
        database = Path(folder, "demo.duckdb")
        with hubbub.connect(database) as con:
            fill(con)
        print(f"start-up  {seconds(database, 'SELECT 1'):.2f} s")
        for name in ("csv", "json"):
            target = literal(str(Path(folder, f"copied.{name}")))
            copy = seconds(database, f"COPY ({ROWS}) TO {target}")
            ours = seconds(database, ROWS, "--format", name)
            print(f"{name:8}  {ours:.2f} s, {ours / copy:.1f} times COPY's {copy:.2f} s")


if __name__ == "__main__":
    main()
