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


def imports() -> float:
    return python("-c", "import duckdb, pyarrow, numba", repeats=2 * REPEATS)


def demo(folder: Path, name: str) -> float:
    """The first in a folder compiles the kernels."""
    database, cache = folder / f"{name}.duckdb", folder / "cache"
    return python("-m", "hubbub", "demo", database, repeats=1, NUMBA_CACHE_DIR=str(cache))


def measure(data: Path, folder: Path) -> Iterator[list[object]]:
    base = imports()

    def row(name: str, taken: float) -> list[object]:
        return [name, f"{taken:.2f}", f"{taken / base:.1f} ×"]

    yield row("import duckdb, pyarrow and numba", base)
    yield row("import Hubbub and connect", python("-c", "import hubbub; hubbub.connect()"))
    for lang, language in LANGUAGES.items():
        pq.write_table(sample(data, lang, SMALL), file := folder / f"{lang}.parquet")
        for procedure in ("discover_aspects", "summarize_viewpoints"):
            name = f"the same, and `{procedure}` on {SMALL:,} {language} posts"
            yield row(name, python("-c", CALL, file, procedure))
    yield row("the first-ever `hubbub demo`, compiling", demo(folder, "first"))
    yield row("the next demo, in a new database", demo(folder, "next"))


def main(data: Path) -> None:
    with TemporaryDirectory() as folder:
        print_table(["a new process", "seconds", "ratio"], measure(data, Path(folder)))


if __name__ == "__main__":
    main(data_parser(__doc__).parse_args().data)
