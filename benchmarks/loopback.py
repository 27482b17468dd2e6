"""A real Dask scheduler and worker processes that only this machine can reach."""

import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Self

from distributed import Client

START_SECONDS = 60
# Dask would otherwise listen on every interface, and serve HTTP there even without a dashboard.
PRIVATE = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class LoopbackCluster:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.workers: list[subprocess.Popen[bytes]] = []

    def __enter__(self) -> Self:
        card = self._folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", str(card))
        deadline = time.monotonic() + START_SECONDS
        while not (card.exists() and card.read_text().endswith("}")):
            if time.monotonic() > deadline:
                self.__exit__()
                raise TimeoutError(f"The scheduler did not start; see {self._folder}/dask.log")
            time.sleep(0.1)
        self.address: str = json.loads(card.read_text())["address"]
        return self

    def __exit__(self, *_: object) -> None:
        for process in (*self.workers, self.scheduler):
            process.kill()
            process.wait()

    def add_workers(self, count: int, *options: str) -> None:
        """Start workers of one thread each, and wait until they have joined."""
        settings = ("--no-nanny", "--nthreads", "1", "--local-directory", str(self._folder))
        self.workers += [
            self._start("worker", self.address, *settings, *options) for _ in range(count)
        ]
        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(len(self.workers), timeout=START_SECONDS)

    def kill_worker(self) -> None:
        worker = self.workers.pop()
        worker.kill()
        worker.wait()

    def _start(self, *arguments: str) -> subprocess.Popen[bytes]:
        with (self._folder / "dask.log").open("ab") as log:
            command = [sys.executable, "-m", "dask", *arguments, *PRIVATE]
            return subprocess.Popen(command, stdout=log, stderr=log)
