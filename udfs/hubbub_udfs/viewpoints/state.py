"""All that a chain keeps of a period, and its storage as plain Arrow data."""

from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
import pyarrow as pa

from hubbub_udfs.compiled import Floats
from hubbub_udfs.text.languages import LANGUAGES
from hubbub_udfs.viewpoints.memory import Memory

# The languages whose Wikipedias can be imported. Eq. 3 adds up their similarity over the periods.
LINKED = (0, 1)


@dataclass(frozen=True, eq=False)
class State:
    """As constructed with no arguments, the state before a chain's first period."""

    memories: tuple[Memory, ...] = (Memory.empty(),) * len(LANGUAGES)
    next_id: int = 1
    pairs: list[tuple[int, int, float]] = field(default_factory=list)
    similarity: Floats = field(default_factory=lambda: np.zeros((0, 0)))  # between LINKED
    new: list[int] = field(default_factory=list)  # born here, in a language that had a past

    def to_bytes(self) -> bytes:
        """A compressed Arrow stream of one row."""
        values: dict[str, Any] = {"next_id": self.next_id, "new": np.array(self.new, np.int64)}
        values["pairs"] = np.array(self.pairs, np.float64).ravel()
        values["similarity"] = self.similarity.ravel()
        for lang, memory in enumerate(self.memories):
            if len(memory.ids):
                values |= {f"{name}_{lang}": value for name, value in vars(memory).items()}
        row = pa.record_batch({name: _pack(value) for name, value in values.items()})
        sink = pa.BufferOutputStream()
        options = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
        with pa.ipc.new_stream(sink, row.schema, options=options) as writer:
            writer.write_batch(row)
        return bytes(sink.getvalue())

    @staticmethod
    def from_bytes(stored: bytes) -> "State":
        row = pa.ipc.open_stream(stored).read_next_batch()
        values = {name: _unpack(row[name][0]) for name in row.schema.names}
        memories = tuple(
            Memory(*(values[f"{part.name}_{lang}"] for part in fields(Memory)))
            if f"ids_{lang}" in values
            else Memory.empty()
            for lang in range(len(LANGUAGES))
        )
        pairs = [(int(a), int(b), alike) for a, b, alike in values["pairs"].reshape(-1, 3).tolist()]
        similarity = values["similarity"].reshape([len(memories[lang].ids) for lang in LINKED])
        return State(
            memories, values["next_id"], pairs, similarity, [*map(int, values.get("new", ()))]
        )


def _pack(value: Any) -> pa.Array:
    if isinstance(value, np.ndarray):
        return pa.ListArray.from_arrays(np.array([0, len(value)], np.int32), value)
    return pa.array([value])


def _unpack(value: pa.Scalar) -> Any:
    item = getattr(value.type, "value_type", pa.null())
    is_numbers = pa.types.is_integer(item) or pa.types.is_floating(item)
    return value.values.to_numpy() if is_numbers else value.as_py()
