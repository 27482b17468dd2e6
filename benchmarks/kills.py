"""Kill a process at random moments while it imports and analyses, and inspect what it leaves.

    python -m benchmarks.kills [--kills 50] [--seed 0]

After each kill the database must open, and all of its tables together must be exactly as an
undisturbed run has them just before or just after the call that was cut short.
"""

import argparse
import random
import shutil
import sys
import time
from collections import Counter
from multiprocessing import get_context
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import pyarrow.csv

import hubbub
from hubbub import demo

ANALYSES = (
    "CALL discover_aspects('*', 'all', k := 5)",
    "CALL summarize_viewpoints('*', 'all', grain := 'week')",
)
IMPORT = "CALL import_tweets(getvariable('export'))"
CLOSE = "closing, which writes a checkpoint"
STEPS = (IMPORT, *ANALYSES, "CALL drop_results('*')", CLOSE)
CLOCK_COLUMNS = ["started_at", "seconds", "timings", "imported_at"]

State = dict[str, tuple[int, int]]


def state(database: Path) -> State:
    """Each table's number of rows and checksum."""
    with hubbub.connect(database) as con:
        tables = con.sql("SELECT schema_name || '.' || table_name FROM duckdb_tables()").fetchall()
        kept = f"COLUMNS(lambda name: name NOT IN {CLOCK_COLUMNS})"
        query = "SELECT count(*), sum(hash(t)) FROM (SELECT {} FROM {}) AS t"
        return {name: con.sql(query.format(kept, name)).fetchall()[0] for (name,) in tables}


def take(con: duckdb.DuckDBPyConnection, step: str) -> None:
    if step == CLOSE:
        con.close()
    else:
        con.execute(step).fetchall()


def open_with(database: Path, export: Path) -> duckdb.DuckDBPyConnection:
    con = hubbub.connect(database)
    con.execute("SET enable_progress_bar = false")
    con.execute("SET VARIABLE export = ?", [str(export)])
    return con


def victim(database: Path, export: Path, last: int, pipe: Connection) -> None:
    """Take the steps up to `last`, saying when that one begins and ends; then await the kill."""
    con = open_with(database, export)
    for step in STEPS[:last]:
        take(con, step)
    pipe.send("begun")
    take(con, STEPS[last])
    pipe.send("ended")
    pipe.recv()


def run(folder: Path, last: int, kill_after: float | None) -> tuple[State, float, bool]:
    """The state left behind, how long the last step ran, and whether it was known to have ended."""
    database = folder / "victim.duckdb"
    database.with_suffix(".duckdb.wal").unlink(missing_ok=True)
    shutil.copy(folder / "start.duckdb", database)
    context = get_context("forkserver")
    ours, theirs = context.Pipe()
    process = context.Process(target=victim, args=(database, folder / "new.csv", last, theirs))
    process.start()
    theirs.close()
    ours.recv()
    begun = time.perf_counter()
    ended = ours.poll(kill_after) and ours.recv() == "ended"
    elapsed = time.perf_counter() - begun
    process.kill()
    process.join()
    return state(database), elapsed, ended


def prepare(folder: Path, scale: float) -> None:
    """A database with half of the generated tweets and their results, and a file of all."""
    tweets = demo.generate(scale=scale)
    pyarrow.csv.write_csv(tweets, folder / "new.csv")
    with hubbub.connect(folder / "start.duckdb") as con:
        hubbub.import_frame(con, tweets.take(list(range(0, len(tweets), 2))))
        for step in ANALYSES:
            take(con, step)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--scale", type=float, default=0.3, help="of the demo's tweets")
    parser.add_argument("--steps", type=int, default=len(STEPS), help="take only the first few")
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    outcomes: Counter[tuple[str, str]] = Counter()
    with TemporaryDirectory() as name:
        prepare(folder := Path(name), arguments.scale)
        undisturbed = [run(folder, last, None) for last in range(arguments.steps)]
        states = [state(folder / "start.duckdb"), *(after for after, _, _ in undisturbed)]
        for kill in range(arguments.kills):
            last = kill % arguments.steps
            # The square root favours a step's end, when it writes.
            left, _, ended = run(folder, last, undisturbed[last][1] * rng.random() ** 0.5)
            is_old = left == states[last] and not ended
            outcome = "new" if left == states[last + 1] else "old" if is_old else "MIXED OR LOST"
            outcomes[STEPS[last], outcome + " (had returned)" * ended] += 1
    for (step, outcome), count in sorted(outcomes.items()):
        print(f"{count:3} {outcome:19} {step}")
    sys.exit(any("MIXED" in outcome for _, outcome in outcomes))


if __name__ == "__main__":
    main()
