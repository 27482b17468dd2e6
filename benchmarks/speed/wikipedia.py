"""`import_wikipedia` on generated dumps of two sizes: its peak memory, and its pace beside bzip2's.

python -m benchmarks.speed.wikipedia [PAGES]
"""

import bz2
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import hubbub
from benchmarks.common import in_new_process, peak_megabytes, print_table, seconds
from benchmarks.wikipedia_dumps import Page, redirect, write_language_links, write_pages

LINKS_A_PAGE = 30
MENTIONED = 1_000
PROSE = "is a place where people build boats, grow barley and hold a market in spring."


def title(number: int) -> str:
    return "Zo" + "".join("bcdfghjklm"[int(digit)] + "a" for digit in str(number))


def pages(count: int) -> Iterator[Page]:
    random = np.random.default_rng(0)
    for number in range(count):
        targets = [title(target) for target in random.integers(count, size=LINKS_A_PAGE)]
        if number % 4 == 3:
            yield redirect(title(number), title(number - 1))
        else:
            sentences = [f"[[{target}]] {PROSE}" for target in targets]
            yield Page(
                title(number), "\n== More ==\n".join([" ".join(sentences[:5]), *sentences[5:]])
            )


def measure(folder: str) -> tuple[float, float]:
    """Seconds and peak megabytes of an import, in a process of its own."""
    texts = [f"We went to {title(number)} today" for number in range(MENTIONED)]
    with hubbub.connect(str(Path(folder, "tweets.duckdb"))) as con:
        con.execute(
            "CREATE TABLE tweets AS "
            "SELECT text AS id, DATE '2024-01-01' AS created_at, text FROM unnest(?) AS t (text)",
            [texts],
        )
        con.execute("SET enable_progress_bar_print = false")
        taken = seconds(lambda: con.execute("CALL import_wikipedia(?)", [folder]).fetchall())
    return taken, peak_megabytes()


def main(smaller: int) -> None:
    with TemporaryDirectory() as folder:  # Compiling is no part of an import's cost.
        write_pages(Path(folder), "en", pages(100))
        measure(folder)
    rows = []
    for count in (smaller, 10 * smaller):
        with TemporaryDirectory() as folder:
            dump = write_pages(Path(folder), "en", pages(count))
            links = ((number + 1, "zh", f"地方{number}") for number in range(count))
            write_language_links(Path(folder), "en", links)
            start = time.perf_counter()
            with bz2.open(dump) as file:
                size = sum(map(len, iter(lambda: file.read(1 << 20), b"")))
            unpacking = time.perf_counter() - start
            taken, peak = in_new_process(measure, folder)
        rows.append([count, round(size / 1e6), round(peak), f"{taken / unpacking:.1f}"])
    print_table(["pages", "XML, MB", "peak memory, MB", "time over bzip2's"], rows)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] and sys.argv[1].isdigit() else 10_000)
