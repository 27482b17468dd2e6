"""Time `hubbub sql` printing generated tweets, beside DuckDB's own `COPY` of the same rows.

python -m benchmarks.speed.cli
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import hubbub
from benchmarks.common import print_table, seconds
from hubbub.db.executor import literal
from hubbub.demo.database import fill

ROWS = "SELECT tweets.* FROM tweets, range(80)"  # About a million.
REPEATS = 3


def run_time(database: Path, *arguments: str) -> float:
    """The best wall-clock time of the whole command, with its output going to a file."""
    command = [sys.executable, "-m", "hubbub", "sql", str(database), *arguments]

    def run() -> None:
        with database.with_name("printed").open("wb") as output:
            subprocess.run(command, stdout=output, check=True)

    return seconds(run, REPEATS)


def main() -> None:
    with TemporaryDirectory() as folder:
        database = Path(folder, "demo.duckdb")
        with hubbub.connect(database) as con:
            fill(con)
        rows = [["start-up", run_time(database, "SELECT 1")]]
        for name in ("csv", "json"):
            target = literal(str(Path(folder, f"copied.{name}")))
            copy = run_time(database, f"COPY ({ROWS}) TO {target}")
            ours = run_time(database, ROWS, "--format", name)
            rows.append([name, ours, copy, f"{ours / copy:.1f} ×"])
    print_table(["hubbub sql", "seconds", "COPY's", "ratio"], rows)


if __name__ == "__main__":
    main()
