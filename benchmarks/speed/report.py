"""The report's size and speed: python -m benchmarks.speed.report DATA_FOLDER [TWEETS]

It needs the report extra, playwright and Chromium. Opening is timed beside an empty page's.
"""

import argparse
import logging
import resource
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import sync_playwright

import hubbub
from benchmarks.speed.samples import HUGE, sample
from hubbub.report import render

PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def make(data: Path, size: int, file: Path) -> None:
    logging.getLogger("hubbub").setLevel(logging.ERROR)
    with hubbub.connect(file.with_suffix(".duckdb")) as con:
        con.register("drawn", sample(data, "en", size))
        con.execute("CREATE TABLE tweets AS FROM drawn")
        con.unregister("drawn")
        start, cpu_start = time.perf_counter(), time.process_time()
        file.write_text(render(con, "*", "all"), encoding="utf-8")
    seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"{size:,} tweets: {seconds:.0f} s to make ({cpu_seconds:.0f} of CPU, {peak:.1f} GB)")
    print(f"the file: {file.stat().st_size / 1e6:.1f} MB")


def visit(file: Path) -> None:
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        steps: dict[str, Callable[[], object]] = {
            "an empty page": lambda: page.goto("data:text/html,"),
            "opening": lambda: page.goto(file.as_uri()),
            "the first list, of all posts": lambda: page.locator(".lead .figure").click(),
            "a search in it": lambda: page.fill("#words", "the"),
        }
        for name, step in steps.items():
            start = time.perf_counter()
            step()
            page.evaluate(PAINTED)
            print(f"{name}: {time.perf_counter() - start:.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("tweets", type=int, nargs="?", default=HUGE)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        make(given.data, given.tweets, Path(folder, "report.html"))
        visit(Path(folder, "report.html"))
