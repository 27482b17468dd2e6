"""Finding the tweets of any number of entities in one scan, within the memory allowed."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hubbub.core.session import Session
from hubbub.entities import Entity
from hubbub.periods import Period
from hubbub.tweets import memory
from hubbub_udfs.compiled import Bools, Ints
from hubbub_udfs.text.matching import match

BATCH_TWEETS = 16_384
# A scan does little for each tweet, and as much for each batch as for thousands.
SCAN_TWEETS = 65_536

_TEXT = pa.large_string()  # An entity's texts may exceed 2 GB.
SCHEMA = pa.schema(
    {"id": pa.string(), "created_at": pa.timestamp("us"), "text": _TEXT}
    | dict.fromkeys(("author", "lang", "retweet_of"), pa.string())
)


def find(entities: Sequence[Entity], period: Period, session: Session) -> list[pa.Table]:
    """Each entity's rows of `entity_tweets`, in order. This is a job for `Session.scan`."""
    allowance = memory.Allowance(session, entities, period)
    found: list[list[pa.RecordBatch]] = [[] for _ in entities]
    batches = session.batches("source/tweets", SCAN_TWEETS, **period.bounds)
    for scanned, matches in session.workers.map(partial(_divide, entities), batches):
        session.advance(scanned)
        for own, batch in zip(found, matches, strict=True):
            allowance.spend(batch)
            own += [batch] * bool(len(batch))
    tables = []
    for own in found:
        table = pa.Table.from_batches(own, SCHEMA).combine_chunks()
        own.clear()
        tables.append(table := in_order(table))
    memory.release(sum(map(len, tables)))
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


def repeats(table: pa.Table) -> Bools:
    """Which rows have the id, time and text of the one before, in a table that is in order."""
    times = table["created_at"].to_numpy()
    rows = np.flatnonzero(times[1:] == times[:-1]) + 1
    for name in ("id", "text"):
        is_same = pc.equal(table[name].take(rows), table[name].take(rows - 1))
        rows = rows[is_same.fill_null(False).to_numpy()]
    return np.isin(np.arange(len(table)), rows)


def _divide(entities: Sequence[Entity], batch: pa.RecordBatch) -> tuple[int, list[pa.RecordBatch]]:
    def about(entity: Entity, rows: pa.RecordBatch) -> pa.RecordBatch:
        return rows.filter(match(rows["text"], entity.keywords, entity.exclude))

    batch = likely = batch.cast(SCHEMA)
    named = [entity for entity in entities if not entity.is_everything]
    if len(named) > 1:  # Most tweets name none of them, and are read only once.
        keywords = tuple(keyword for entity in named for keyword in entity.keywords)
        likely = about(Entity("any", keywords), batch)
    return len(batch), [batch if each.is_everything else about(each, likely) for each in entities]
