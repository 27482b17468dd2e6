"""Running a call's kernels on several threads. None of them may run SQL."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from hubbub_udfs.mapping import Mapper

Item = TypeVar("Item")
Result = TypeVar("Result")

ITEMS_AHEAD = 2


@dataclass(frozen=True)
class Workers:
    threads: int
    check_cancelled: Callable[[], None]

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Apply a function on all the threads, in order, with few items in flight."""
        is_single = isinstance(items, Sized) and len(items) == 1
        return self._map(function, items, self.threads, ahead=0 if is_single else self.threads)

    def run_ahead(
        self, function: Callable[[Item], Result], items: Iterable[Item]
    ) -> Iterator[Result]:
        """Apply a function to one item after another, beside whatever uses the results."""
        return self._map(function, items, 1, ahead=ITEMS_AHEAD)

    def side_by_side(self, tasks: Sequence[Callable[[], Result]]) -> list[Result]:
        """List the longest first."""

        def run(task: Callable[[], Result]) -> Result:
            self.check_cancelled()
            return task()

        return list(self._map(run, tasks, self.threads, ahead=len(tasks)))

    def start(self, task: Callable[[Mapper], Result]) -> Callable[[], Result]:
        """Give a task the threads but the caller's. Calling the answer waits for its result."""
        pool = ThreadPoolExecutor(1, thread_name_prefix="hubbub")
        future = pool.submit(task, Workers(max(1, self.threads - 1), self.check_cancelled).map)
        pool.shutdown(wait=self.threads == 1)
        return future.result

    def nested(self, count: int) -> tuple[Mapper, Mapper]:
        """How to go through so many items, and through each one's pieces. One has the threads."""
        return (self.map, map) if count > 1 else (map, self.map)

    def _map(
        self, function: Callable[[Item], Result], items: Iterable[Item], threads: int, ahead: int
    ) -> Iterator[Result]:
        if self.threads == 1 or not ahead:
            for item in items:
                self.check_cancelled()
                yield function(item)
            return
        pending: deque[Future[Result]] = deque()
        pool = ThreadPoolExecutor(threads, thread_name_prefix="hubbub")
        try:
            for item in items:
                self.check_cancelled()
                pending.append(pool.submit(function, item))
                if len(pending) > ahead:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)
