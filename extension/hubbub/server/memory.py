"""A limit on the whole process. DuckDB's own misses large values, such as `range(1000000000)`."""

import os
import sys
from pathlib import Path

import duckdb

from hubbub.db.executor import Executor

# The kernel counts address space, of which these are reserved and then barely touched.
STACK_BYTES = 8 * 2**20
WORKER_BYTES_PER_CORE = 128 * 2**20


def default_gigabytes() -> float:
    """Half of the machine's memory."""
    with duckdb.connect() as connection:
        return float(Executor(connection).value("server/machine_memory")) / 2e9


def limit_process(gigabytes: float, connections: int) -> None:
    """Make allocations beyond the limit fail, which ends the statement and not the server."""
    if sys.platform != "linux":
        return
    import resource

    _, resident, shared, _, _, data, _ = map(int, Path("/proc/self/statm").read_text().split())
    untouched = (data - (resident - shared)) * resource.getpagesize()
    threads = connections * STACK_BYTES + len(os.sched_getaffinity(0)) * WORKER_BYTES_PER_CORE
    wanted = int(gigabytes * 1e9) + untouched + threads
    current, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
    if current == resource.RLIM_INFINITY or wanted < current:
        resource.setrlimit(resource.RLIMIT_DATA, (wanted, ceiling))
