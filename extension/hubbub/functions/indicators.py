"""The UDFs behind `simhash`, `diversity`, `burst_levels` and `burstiness`."""

from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hubbub.db.database import Database
from hubbub.errors import HubbubError
from hubbub.functions import Udf
from hubbub.results.call import cancellable

if TYPE_CHECKING:
    from hubbub_udfs.compiled import Ints

# A fraction of a second's work, after which a cancelled statement stops.
TEXTS_AT_ONCE = 50_000


def simhash(texts: pa.ChunkedArray) -> pa.Array:
    hashes = _simhashes(texts).astype(">u8")
    blobs = pa.Array.from_buffers(pa.binary(16), len(texts), [None, pa.py_buffer(hashes)])
    return pc.if_else(texts.is_valid(), blobs.cast(pa.binary()), None)


def diversity(database: Database, lists: pa.ChunkedArray, caller: pa.ChunkedArray) -> pa.Array:
    from hubbub_udfs.text.duplicates import diversities

    with cancellable(database, caller[0].as_py()) as check:
        offsets, texts, _ = _flatten(lists)
        hashes = []
        for start in range(0, len(texts) or 1, TEXTS_AT_ONCE):
            hashes.append(_simhashes(texts[start : start + TEXTS_AT_ONCE]))
            check()
        sizes = diversities(offsets, np.arange(len(texts)), np.concatenate(hashes), check)
    return pc.if_else(lists.is_valid(), pa.array(sizes), None)


def bursts(
    lists: pa.ChunkedArray, is_clock: pa.ChunkedArray, s: pa.ChunkedArray, gamma: pa.ChunkedArray
) -> pa.Array:
    """Each list's bursts, with the positions of their first and last times in it, from 1."""
    from hubbub_udfs.aspects.bursts import clock_resolution, find_bursts

    if any(len(option.unique()) > 1 for option in (s, gamma)):
        rows = (slice(row, row + 1) for row in range(len(lists)))
        return pa.concat_arrays([bursts(lists[r], is_clock[r], s[r], gamma[r]) for r in rows])
    if s.null_count or gamma.null_count:
        raise HubbubError("s and gamma must not be NULL. Leave them out for 2 and 1.")
    offsets, values, positions = _flatten(lists)
    times = values.to_numpy()
    resolution = clock_resolution(offsets, times) if is_clock[0].as_py() else 1.0
    try:
        found = find_bursts(offsets, times, resolution, s[0].as_py(), gamma[0].as_py())
    except ValueError as error:
        raise HubbubError(f"Cannot find bursts: {error}.") from None
    columns = [found.level.astype(np.int32), positions[found.first], positions[found.last]]
    return pa.ListArray.from_arrays(
        found.offsets.astype(np.int32),
        pa.StructArray.from_arrays(columns, names=["level", "first", "last"]),
        mask=lists.is_null().combine_chunks(),
    )


def _simhashes(texts: pa.Array | pa.ChunkedArray) -> "Ints":
    from hubbub_udfs.text.corpus import analyse
    from hubbub_udfs.text.duplicates import simhashes

    return simhashes(analyse(texts, tagged=False))


def _flatten(lists: pa.ChunkedArray) -> tuple["Ints", pa.Array, "Ints"]:
    """Offsets into the lists' values other than NULL, those values, and their places from 1."""
    lengths = pc.list_value_length(lists).fill_null(0).to_numpy()
    starts = np.concatenate(([0], np.cumsum(lengths)))
    values = pc.list_flatten(lists).combine_chunks()
    kept = np.flatnonzero(values.is_valid().to_numpy(zero_copy_only=False))
    positions = kept + 1 - np.repeat(starts[:-1], lengths)[kept]
    return np.searchsorted(kept, starts), values.drop_null(), positions


FUNCTIONS = [
    Udf("hubbub_simhash", simhash, ["VARCHAR"], "BLOB"),
    Udf("hubbub_diversity", diversity, ["VARCHAR[]", "UBIGINT"], "BIGINT", takes_database=True),
    Udf(
        "hubbub_bursts",
        bursts,
        ["DOUBLE[]", "BOOLEAN", "DOUBLE", "DOUBLE"],
        'STRUCT(level INTEGER, "first" BIGINT, "last" BIGINT)[]',
    ),
]
