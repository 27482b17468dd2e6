"""Dashboard queries during a long CALL, and export speed: python -m benchmarks.speed.server

The tweets are the demo's generated stream. The server is a process of its own, as users run it.
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import pymysql

import hubbub
from benchmarks.common import print_table, seconds
from hubbub import demo

PASSWORD = "benchmark"
DEMO_SCALE = 10.0
# Idle and busy windows alternate, so that other work on the machine weighs on both.
ROUNDS = 3
WINDOW_SECONDS = 1.0
# Clients, and each one's mean pause between queries in seconds.
LOADS = [(1, 0.01), (20, 0.2), (20, 0.0)]
PREPARE = "CALL discover_aspects('hyundai', '2013-Q1', grain := 'month')"
LONG_CALLS = {
    "discover_aspects": "CALL discover_aspects('*', 'all', seed := %s)",
    "summarize_viewpoints": "CALL summarize_viewpoints('*', 'all', seed := %s)",
}
DASHBOARD = [
    "SELECT `aspect`, SUM(`tweets`) FROM `aspects` WHERE `entity` = 'hyundai' "
    "GROUP BY 1 ORDER BY 2 DESC LIMIT 10",
    "SELECT DATE_FORMAT(`day`, '%Y-%m-%d'), SUM(`tweets`) FROM `aspect_timeline` "
    "WHERE `entity` = 'hyundai' GROUP BY 1",
    "SELECT `lang`, COUNT(*) FROM `tweets` WHERE `created_at` >= '2013-03-01' GROUP BY 1",
]
EXPORT = "SELECT id, created_at, text, author FROM tweets"

Connect = Callable[[], Any]


@contextmanager
def server(database: Path) -> Iterator[Connect]:
    command = [sys.executable, "-c", "from hubbub.cli import main; main()", "serve", str(database)]
    with subprocess.Popen(
        [*command, "--port", "0"],
        env=os.environ | {"HUBBUB_PASSWORD": PASSWORD},
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            port = next(line.split()[1] for line in process.stdout or () if "  port " in line)
            yield partial(
                pymysql.connect, host="127.0.0.1", port=int(port), user="hubbub", password=PASSWORD
            )
        finally:
            process.terminate()


def query_seconds(connect: Connect, clients: int, pause: float) -> list[float]:
    """How long each dashboard query of one window took. Any error ends the benchmark."""
    start = threading.Barrier(clients)

    def read(seed: int) -> list[float]:
        chance, latencies = random.Random(seed), []
        with connect() as client, client.cursor() as cursor:
            start.wait()
            end = time.perf_counter() + WINDOW_SECONDS
            while time.perf_counter() < end:
                time.sleep(chance.uniform(0, 2 * pause))
                sent = time.perf_counter()
                cursor.execute(chance.choice(DASHBOARD))
                latencies.append(time.perf_counter() - sent)
        return latencies

    with ThreadPoolExecutor(clients) as pool:
        return [each for client in pool.map(read, range(clients)) for each in client]


@contextmanager
def analysing(connect: Connect, call: str, seeds: Iterator[int]) -> Iterator[None]:
    """Keep a CALL running. A new seed makes it start afresh whenever it ends."""
    stopping = threading.Event()

    def repeat(client: Any) -> None:
        while not stopping.is_set():
            try:
                client.cursor().execute(call, [next(seeds)])
            except pymysql.OperationalError:
                if not stopping.is_set():
                    raise

    with connect() as client, connect() as other, ThreadPoolExecutor(1) as pool:
        running = pool.submit(repeat, client)
        try:
            yield
        finally:
            stopping.set()
            while not running.done():
                other.cursor().execute(f"KILL QUERY {client.thread_id()}")
                with suppress(TimeoutError):
                    running.result(0.1)
        running.result()


def compare(
    connect: Connect, clients: int, pause: float, seeds: Iterator[int]
) -> Iterator[list[object]]:
    quiet: list[float] = []
    during: dict[str, list[float]] = {name: [] for name in LONG_CALLS}
    for _ in range(ROUNDS):
        quiet += query_seconds(connect, clients, pause)
        for name, call in LONG_CALLS.items():
            with analysing(connect, call, seeds):
                during[name] += query_seconds(connect, clients, pause)
    for name, latencies in during.items():
        idle, busy = statistics.median(quiet), statistics.median(latencies)
        times = [f"{1000 * idle:.1f}", f"{1000 * busy:.1f}", f"{busy / idle:.2f} ×"]
        yield [clients, f"{pause} s", name, *times, len(latencies)]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        database, tweets = Path(folder, "talk.duckdb"), demo.generate(scale=DEMO_SCALE)
        with hubbub.connect(database) as con:
            con.from_arrow(tweets).create("tweets")
            con.execute("CALL define_entity('hyundai', ['hyundai', '现代汽车'])").fetchall()
            con.execute(PREPARE).fetchall()
            con.execute("CALL summarize_viewpoints('hyundai', '2013-03-05')").fetchall()
            local = seconds(lambda: con.execute(EXPORT).fetchall())
        with server(database) as connect:
            # The first call in a process loads the compiled code.
            with connect() as client:
                for call in LONG_CALLS.values():
                    client.cursor().execute(call.replace("'*', 'all'", "'*', '2013-03-05'"), [0])
            print(f"The median dashboard query, on {len(tweets):,} generated tweets:")
            seeds = count(1)
            print_table(
                ["clients", "pause", "during", "idle ms", "busy ms", "ratio", "queries"],
                (row for load in LOADS for row in compare(connect, *load, seeds)),
            )
            with connect() as client:
                served = seconds(lambda: client.cursor().execute(EXPORT))
    print(
        f"\nExport through PyMySQL: {len(tweets) / served:,.0f} rows/s, "
        f"{served / local:.1f} times as long as DuckDB's own fetchall."
    )


if __name__ == "__main__":
    main()
