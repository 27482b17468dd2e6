"""Time `import_tweets` beside DuckDB's plain read of the same generated file into a table.

    python -m benchmarks.speed.importing [--rows N]
    python -m benchmarks.speed.importing --memory [--rows N]

`--memory` imports files of ten times as many rows under a memory limit, and reports peak memory.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

import hubbub
from benchmarks.common import in_new_process, peak_megabytes, print_table
from hubbub import demo

REPEATS = 3
QUIET = "SET enable_progress_bar = false"
MEMORY_LIMIT_MB = 1000
PLAIN = "id, created_at, text, author, lang"
WIDE = """
    id AS tweet_id, strftime(created_at, '%Y-%m-%d %H:%M:%S -0800') AS tweet_created, text,
    author AS name, n % 50 AS likes, n % 7 AS replies, 'web' AS source, lang || n % 90 AS place
"""
DATED = "id, strftime(created_at, '{}') AS created_at, text, author, lang"
FILES = {
    "plain.csv": PLAIN,
    "wide.csv": WIDE,
    "plain.jsonl": PLAIN,
    "us_dates.csv": DATED.format("%-m/%-d/%Y %-H:%M"),
    "day_first.csv": DATED.format("%d/%m/%Y %H:%M"),
    "no_ids.csv": PLAIN.removeprefix("id, "),
    "malformed.csv": PLAIN,
}
# As the last row it costs most: DuckDB has read all the others by the time it gives up.
MALFORMED = "1,2013-01-01 10:00:00,a comma, unquoted,someone,en\n"


def write(path: Path, columns: str, rows: int) -> None:
    """The demo's generated tweets, repeated under new ids."""
    with duckdb.connect() as con:
        con.execute(QUIET)
        con.register("generated", generated := demo.generate())
        con.execute("CREATE TABLE seed AS SELECT row_number() OVER () - 1 AS r, * FROM generated")
        con.sql(f"""
            SELECT {columns} FROM (
                SELECT * REPLACE (1234567890123456789 + n * 1000003 AS id, text || ' ' || n AS text)
                FROM range({rows}) AS numbers(n) JOIN seed ON r = n % {len(generated)}
            )
        """).create_view("export")
        con.execute(f"COPY export TO '{path}'")


def seconds(
    connect: Callable[[str], duckdb.DuckDBPyConnection], database: str, query: str, path: Path
) -> tuple[float, float]:
    """Wall-clock and CPU time, including the checkpoint on closing."""
    con = connect(database).execute(QUIET)
    wall, cpu = time.perf_counter(), time.process_time()
    con.execute(query, [str(path)]).fetchall()
    con.close()
    elapsed = time.perf_counter() - wall, time.process_time() - cpu
    if database != ":memory:":
        Path(database).unlink()
    return elapsed


def compare(folder: Path, rows: int) -> Iterator[list[object]]:
    for name, columns in FILES.items():
        write(path := folder / name, columns, rows)
        plain = f"CREATE TABLE t AS FROM read_{'csv' if name.endswith('csv') else 'json'}(?)"
        if name == "malformed.csv":
            with path.open("a") as file:
                file.write(MALFORMED)
            plain = plain.replace("?", "?, ignore_errors = true")
        for kind, database in (("file", str(folder / "a.duckdb")), ("memory", ":memory:")):
            runs = [
                seconds(duckdb.connect, database, plain, path)
                + seconds(hubbub.connect, database, "CALL import_tweets(?)", path)
                for _ in range(REPEATS)
            ]
            read, read_cpu, imported, imported_cpu = map(min, zip(*runs, strict=True))
            ratios = imported / read, imported_cpu / read_cpu
            yield [name, kind, read, imported, *(f"{ratio:.1f} ×" for ratio in ratios)]
        path.unlink()


def limited_read(path: Path) -> str:
    with duckdb.connect(path.with_name(f"{path.name}.plain.duckdb")) as con:
        con.execute(f"SET memory_limit = '{MEMORY_LIMIT_MB}MB'")
        con.execute(QUIET)
        before = peak_megabytes()
        con.execute(f"CREATE TABLE t AS FROM '{path}'")
    return f"process peak {peak_megabytes():,.0f} MB, {before:.0f} MB before"


def limited_import(path: Path) -> str:
    with hubbub.connect(
        path.with_name(f"{path.name}.duckdb"), memory_limit=f"{MEMORY_LIMIT_MB}MB"
    ) as con:
        con.execute(QUIET)
        before = peak_megabytes()
        first, second = (con.execute("CALL import_tweets(?)", [str(path)]).fetchall() for _ in "12")
    peak = f"process peak {peak_megabytes():,.0f} MB, {before:.0f} MB before"
    return f"{first[0]}, again {second[0]}; {peak}"


def measure_memory(folder: Path, rows: int) -> None:
    print(f"{rows:,} rows, memory_limit = {MEMORY_LIMIT_MB:,} MB")
    for name in ("plain.csv", "plain.jsonl"):
        path = folder / name
        # A process of its own for each step, so that the peak is the import's.
        in_new_process(write, path, PLAIN, rows)
        outcome = in_new_process(limited_import, path)
        print(f"{name} ({path.stat().st_size // 1_000_000:,} MB): {outcome}")
        print(f"  plain read: {in_new_process(limited_read, path)}")
        path.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_folder", nargs="?", help="not needed: the files are generated")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--memory", action="store_true")
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        if arguments.memory:
            measure_memory(Path(folder), 10 * arguments.rows)
        else:
            header = [f"{arguments.rows:,} rows", "database", "plain s", "import s", "ratio"]
            print_table([*header, "by CPU time"], compare(Path(folder), arguments.rows))


if __name__ == "__main__":
    main()
