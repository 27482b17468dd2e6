"""Counting among more tweets than fit in memory, with a row that is listed twice as one."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pyarrow as pa

from hubbub.errors import HubbubError
from hubbub.tweets.entities import Entity
from hubbub.tweets.periods import Period
from hubbub.tweets.scanner import Scanner
from hubbub.tweets.survey import Survey
from hubbub_udfs.compiled import Floats, Ints

Counter = Callable[[pa.Array], Ints]
"""From some texts to counts that add up over them. A cluster needs it to be picklable."""

# As in `fetching.repeats`, a row without an id repeats no other. It gets the key 0.
_COLUMNS = ("text", "if(id IS NULL, 0, hash(id, created_at, text)) AS key")


def count(
    survey: Survey, description: str, counter: Counter, among: Entity, period: Period
) -> Ints:
    """The counts over an entity's distinct tweets. It takes a second scan if some repeat."""
    scanner, rows = survey.scanner, survey.fingerprint(period).tweets
    total, keys = counter(pa.array([], pa.string())), np.zeros(rows, np.uint64)
    scanned = kept = 0
    for read, counts, own in scanner.scan(
        description, partial(_count, counter, among, period), rows
    ):
        if (scanned := scanned + read) <= rows:
            total += counts
            keys[kept : (kept := kept + len(own))] = own
    if scanned != rows:
        raise HubbubError("The tweets' files changed during the call. Call again.")
    keys = keys[:kept]
    keys.sort()
    surplus = keys[1:][(keys[1:] == keys[:-1]) & (keys[1:] > 0)]
    if not len(surplus):
        return total
    job = partial(_count_surplus, counter, among, period, *np.unique(surplus, return_counts=True))
    return np.asarray(np.rint(total - sum(scanner.scan(description, job, rows))), np.int64)


def _count(
    counter: Counter, among: Entity, period: Period, scanner: Scanner
) -> tuple[int, Ints, Ints]:
    def read(batch: pa.RecordBatch) -> tuple[int, Ints, Ints]:
        rows = among.rows_of(batch)
        return len(batch), counter(rows["text"]), rows["key"].to_numpy().copy()

    scanned, total = 0, counter(pa.array([], pa.string()))
    keys: list[Ints] = [np.zeros(0, np.uint64)]
    for size, counts, own in scanner.workers.map(read, scanner.batches(_COLUMNS, period, [among])):
        scanned += size
        total += counts
        keys.append(own)
        scanner.progress.advance(size)
    # Small numbers are less for a worker to send.
    return scanned, total.astype(np.min_scalar_type(-total.max() - 1)), np.concatenate(keys)


def _count_surplus(
    counter: Counter, among: Entity, period: Period, keys: Ints, extras: Ints, scanner: Scanner
) -> Floats:
    """Of a tweet's n rows, each was counted (n - 1) / n too often, whichever files they are in."""
    total = counter(pa.array([], pa.string())).astype(np.float64)
    for batch in map(among.rows_of, scanner.batches(_COLUMNS, period, [among])):
        own = batch["key"].to_numpy()
        places = np.minimum(np.searchsorted(keys, own), len(keys) - 1)
        extra = np.where(keys[places] == own, extras[places], 0)
        for n in np.unique(extra[extra > 0]) + 1:
            total += counter(batch["text"].filter(extra == n - 1)) * ((n - 1) / n)
        scanner.progress.advance(len(batch))
    return total
