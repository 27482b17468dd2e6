"""Finding the tweets of any number of entities in one scan, within the memory allowed."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hubbub.entities import Entity
from hubbub.errors import HubbubError
from hubbub.periods import Period
from hubbub.session import Session
from hubbub_udfs.compiled import Ints
from hubbub_udfs.text.matching import match

BATCH_TWEETS = 16_384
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

    def __init__(self, session: Session, entities: Sequence[Entity], period: Period) -> None:
        self._limit, self._entities, self._period = session.memory_limit, entities, period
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


def find(entities: Sequence[Entity], period: Period, session: Session) -> list[pa.Table]:
    """Each entity's rows of `entity_tweets`, in order. This is a job for `Session.scan`."""
    allowance = Allowance(session, entities, period)
    found: list[list[pa.RecordBatch]] = [[] for _ in entities]
    batches = session.batches("source/tweets", BATCH_TWEETS, **period.bounds)
    for scanned, matches in session.map(partial(_divide, entities), batches):
        session.advance(scanned)
        for own, batch in zip(found, matches, strict=True):
            allowance.spend(batch)
            own += [batch] * bool(len(batch))
    tables = []
    for own in found:
        table = pa.Table.from_batches(own, SCHEMA).combine_chunks()
        own.clear()
        tables.append(table := in_order(table))
    pa.default_memory_pool().release_unused()  # NumPy cannot reuse what Arrow keeps.
    return tables


def in_order(table: pa.Table) -> pa.Table:
    table = table.combine_chunks()
    rows = order(table)
    return table if rows is None else table.take(rows)


def order(table: pa.Table) -> Ints | None:
    """The rows by time, with ties broken by all the other columns; None if they are so already."""
    columns = ["created_at", *(name for name in SCHEMA.names if name != "created_at")]
    rows = pc.sort_indices(table, [(name, "ascending") for name in columns]).to_numpy()
    return None if (rows[1:] > rows[:-1]).all() else rows.astype(np.int64)


def in_batches(table: pa.Table) -> Iterator[pa.Table]:
    return (table.slice(first, BATCH_TWEETS) for first in range(0, len(table), BATCH_TWEETS))


def _divide(entities: Sequence[Entity], batch: pa.RecordBatch) -> tuple[int, list[pa.RecordBatch]]:
    def about(entity: Entity, rows: pa.RecordBatch) -> pa.RecordBatch:
        return rows.filter(match(rows["text"], entity.keywords, entity.exclude))

    batch = likely = batch.cast(SCHEMA)
    named = [entity for entity in entities if not entity.is_everything]
    if len(named) > 1:  # Most tweets name none of them, and are read only once.
        keywords = tuple(keyword for entity in named for keyword in entity.keywords)
        likely = about(Entity("any", keywords), batch)
    return len(batch), [batch if each.is_everything else about(each, likely) for each in entities]
