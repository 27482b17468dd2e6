"""New processes, against importing the dependencies: python -m benchmarks.speed.startup DATA"""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow.parquet as pq

from benchmarks.common import data_parser, print_table, seconds
from benchmarks.speed.samples import LANGUAGES, SMALL, sample

REPEATS = 3
CALL_TARGET, DEMO_TARGET = 4, 60
CALL = """
import sys, hubbub
con = hubbub.connect()
con.read_parquet(sys.argv[1]).create("tweets")
con.execute(f"CALL {sys.argv[2]}('*', 'all')").fetchall()
"""


def python(*arguments: object, repeats: int = REPEATS, **environment: str) -> float:
    command = [sys.executable, *map(str, arguments)]
    options = os.environ | environment
    run = partial(subprocess.run, command, check=True, capture_output=True, env=options)
    return seconds(run, repeats)


def measure(data: Path, folder: Path) -> Iterator[list[object]]:
    base = python("-c", "import duckdb, pyarrow, numba", repeats=2 * REPEATS)

    def row(name: str, taken: float, target: int | None = None) -> list[object]:
        verdict = f"{target} ×: {'met' if taken <= target * base else 'missed'}" if target else ""
        return [name, f"{taken:.2f}", f"{taken / base:.1f} ×", verdict]

    yield row("import duckdb, pyarrow and numba", base)
    yield row("import Hubbub and connect", python("-c", "import hubbub; hubbub.connect()"))
    for lang, language in LANGUAGES.items():
        pq.write_table(sample(data, lang, SMALL), file := folder / f"{lang}.parquet")
        for procedure in ("discover_aspects", "summarize_viewpoints"):
            name = f"the same, and `{procedure}` on {SMALL:,} {language} posts"
            yield row(name, python("-c", CALL, file, procedure), CALL_TARGET)
    demo = partial(python, "-m", "hubbub", "demo", repeats=1, NUMBA_CACHE_DIR=str(folder / "cache"))
    yield row("the first-ever `hubbub demo`, compiling", demo(folder / "1.duckdb"), DEMO_TARGET)
    yield row("the next demo, in a new database", demo(folder / "2.duckdb"))


def main(data: Path) -> None:
    with TemporaryDirectory() as folder:
        print_table(["a new process", "seconds", "ratio", "target"], measure(data, Path(folder)))


if __name__ == "__main__":
    main(data_parser(__doc__).parse_args().data)
