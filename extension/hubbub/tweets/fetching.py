"""Finding the tweets of any number of entities in one scan, within the memory allowed."""

import hashlib
from collections.abc import Sequence
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hubbub.errors import HubbubError
from hubbub.tweets.entities import Entity
from hubbub.tweets.periods import Period
from hubbub.tweets.scanner import Scanner, release_memory
from hubbub_udfs.compiled import Bools, Ints

# The peak memory of an analysis for each byte of the tweets that it fetched, as
# benchmarks/speed/scale.py measures it.
MEMORY_PER_BYTE = 8

_TEXT = pa.large_string()  # An entity's texts may exceed 2 GB.
SCHEMA = pa.schema(
    {"id": pa.string(), "created_at": pa.timestamp("us"), "text": _TEXT}
    | dict.fromkeys(("author", "lang", "retweet_of"), pa.string())
)


class Allowance:
    """Refuses as soon as more tweets have been fetched than can be analysed in `memory_limit`."""

    def __init__(self, scanner: Scanner, entities: Sequence[Entity], period: Period) -> None:
        self._limit, self._entities, self._period = scanner.memory_limit, entities, period
        self._tweets = self._bytes = 0

    def spend(self, tweets: pa.Table | pa.RecordBatch) -> None:
        self._tweets += len(tweets)
        self._bytes += tweets.nbytes
        if self._bytes * MEMORY_PER_BYTE <= self._limit:
            return
        several = len(self._entities) > 1
        about = f"these {len(self._entities)} entities" if several else repr(self._entities[0].name)
        fitting = self._tweets * self._limit // (self._bytes * MEMORY_PER_BYTE)
        raise HubbubError(
            f"The tweets about {about} from {self._period.first_day} to {self._period.last_day} "
            f"do not fit in memory_limit, {self._limit / 2**20:,.0f} MiB, which has room for "
            f"about {fitting:,} at a time. Try {'fewer entities in one call, ' * several}"
            "a shorter period, a finer grain, or SET memory_limit higher."
        )


def find(entities: Sequence[Entity], period: Period, scanner: Scanner) -> list[pa.Table]:
    """Each entity's rows of `entity_tweets`, in order. This is a job for `Scanner.scan`."""
    allowance = Allowance(scanner, entities, period)
    found: list[list[pa.RecordBatch]] = [[] for _ in entities]
    batches = scanner.batches(SCHEMA.names, period, entities)
    for scanned, matches in scanner.workers.map(partial(_divide, entities), batches):
        scanner.progress.advance(scanned)
        for own, batch in zip(found, matches, strict=True):
            allowance.spend(batch)
            own += [batch] * bool(len(batch))
    tables = []
    for own in found:
        table = pa.Table.from_batches(own, SCHEMA).combine_chunks()
        own.clear()
        rows = order(table)
        tables.append(table := table if rows is None else table.take(rows))
    release_memory(sum(map(len, tables)))
    return tables


def order(table: pa.Table) -> Ints | None:
    """The rows by time, with ties broken by all the other columns; None if they are so already."""
    columns = ["created_at", *(name for name in SCHEMA.names if name != "created_at")]
    rows = pc.sort_indices(table, [(name, "ascending") for name in columns]).to_numpy()
    return None if (rows[1:] > rows[:-1]).all() else rows.astype(np.int64)


def repeats(table: pa.Table) -> Bools:
    """Which rows have the id, time and text of the one before, in a table that is in order."""
    times = table["created_at"].to_numpy()
    rows = np.flatnonzero(times[1:] == times[:-1]) + 1
    for name in ("id", "text"):
        is_same = pc.equal(table[name].take(rows), table[name].take(rows - 1))
        rows = rows[is_same.fill_null(False).to_numpy()]
    return np.isin(np.arange(len(table)), rows)


def digest(table: pa.Table) -> str:
    """Of some tweets that are in order. Unlike a survey's, it survives an upgrade of DuckDB."""
    found = hashlib.sha1(table["created_at"].to_numpy().tobytes(), usedforsecurity=False)
    for column in table.drop_columns("created_at").columns:
        texts = pa.concat_arrays([pa.array([""], _TEXT), *column.cast(_TEXT).fill_null("").chunks])
        offsets = np.frombuffer(texts.buffers()[1], np.int64, len(texts) + 1)
        found.update(offsets.data)
        found.update(memoryview(texts.buffers()[2] or b"")[: offsets[-1]])
    return found.hexdigest()


def _divide(entities: Sequence[Entity], batch: pa.RecordBatch) -> tuple[int, list[pa.RecordBatch]]:
    named = [entity.needed_words for entity in entities if entity.needed_words]
    likely = batch
    if len(named) > 1:  # Most tweets name none of them, and are read only once.
        likely = Entity("any", tuple(word for own in named for word in own)).rows_of(batch)
    found = (each.rows_of(likely if each.needed_words else batch) for each in entities)
    return len(batch), [rows.select(SCHEMA.names).cast(SCHEMA) for rows in found]
