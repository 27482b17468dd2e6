"""What the benchmarks share: reading the data folder, timing, and printing Markdown tables."""

import argparse
import logging
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

import pyarrow as pa
import pyarrow.parquet as pq

NOT_INSTALLED = "not installed"

T = TypeVar("T")

_NOT_WORDS = re.compile(r"https?:\S*|^RT\b|@\w+:?|&\w+;|#")


def posts(folder: Path, name: str, **options: object) -> pa.Table:
    """One data set. The options are those of `pyarrow.parquet.read_table`."""
    return pq.read_table(folder / "posts" / f"{name}.parquet", **options)


def cleaned(text: str) -> str:
    """A tweet as one prepares it for a general tool: without links, mentions, RT and #."""
    return " ".join(_NOT_WORDS.sub(" ", text).split())


def hide_notes() -> None:
    logging.getLogger("hubbub").setLevel(logging.ERROR)


def if_installed(work: Callable[[], T]) -> T | None:
    """None if the work imports a peer that is missing. The caller prints `NOT_INSTALLED`."""
    try:
        return work()
    except ModuleNotFoundError as error:
        print(f"{error.name} is {NOT_INSTALLED}.", file=sys.stderr)
        return None


def seconds(
    work: Callable[[], object], repeats: int = 1, clock: Callable[[], float] = time.perf_counter
) -> float:
    """The shortest of so many runs."""
    times = []
    for _ in range(repeats):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def peak_megabytes() -> float:
    """This process's peak resident memory, on Linux. Unlike getrusage's, it omits the parent's."""
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return int(kilobytes) * 1024 / 1e6


def in_new_process(function: Callable[..., T], *arguments: object) -> T:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, each row as soon as it is known. A short row is filled with empty cells."""
    print(f"\n| {' | '.join(header)} |\n|" + "---|" * len(header))
    for row in rows:
        cells = [*map(_cell, row), *[""] * (len(header) - len(row))]
        print(f"| {' | '.join(cells)} |", flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return f"{value:,}" if isinstance(value, int) else str(value)


def data_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=_data_folder, help="the folder with posts/ and labels/")
    return parser


def _data_folder(text: str) -> Path:
    if not Path(text, "posts").is_dir():
        raise argparse.ArgumentTypeError(f"{text} has no folder posts/; see docs/benchmarks.md")
    return Path(text)


def run_parts(package: str, usual: Sequence[str], others: Sequence[str] = ()) -> None:
    """Run the modules of a package that the command line names, each in a process of its own."""
    known = [*usual, *others]
    parser = data_parser(f"Runs the named parts, or else: {' '.join(usual)}")
    parser.prog = f"python -m {package}"
    parser.add_argument("parts", nargs="*", help=f"all, or some of: {' '.join(known)}")
    arguments = parser.parse_args()
    parts = known if arguments.parts == ["all"] else arguments.parts or usual
    if unknown := [part for part in parts if part not in known]:
        parser.error(f"no such part: {unknown[0]}. Choose from: {' '.join(known)}")
    # An installed package has bytecode. Without any, start-up would mostly time Python's compiler.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    failed = []
    for part in parts:
        print(f"\n## {part}", flush=True)
        start = time.perf_counter()
        command = [sys.executable, "-m", f"{package}.{part}", str(arguments.data)]
        if subprocess.run(command, check=False).returncode:
            failed.append(part)
        print(f"{part} took {time.perf_counter() - start:.0f} s.", file=sys.stderr)
    if failed:
        sys.exit(f"These parts failed: {' '.join(failed)}")
