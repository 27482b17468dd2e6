"""What one language's viewpoints carry from a period to the next."""

from dataclasses import dataclass

import numpy as np

from hubbub_udfs.compiled import Bools, Floats, Ints

# These bound what a period stores, however long the chain and large the day.
MOST_TERMS = 4_000
MOST_COUNTS = 20_000
LEAST_COUNT = 0.5  # in a busy stream, a word used once is forgotten after two periods


@dataclass(frozen=True, eq=False)
class Memory:
    """A viewpoint's position in `ids` is its slot. Word counts are a sparse array."""

    ids: Ints  # int64[k]
    tweets: Floats  # float32[k]: each viewpoint's weight, in distinct tweets
    stems: Ints  # uint64, a hash of each term
    words: list[str]  # a spelling of each
    frequency: Floats  # float32[terms], in general text
    width: int  # cells for each term and slot: topics * 3, or 1 if they are pooled
    places: Ints  # int32, flat indices into [terms, k, width]
    counts: Floats  # float32, one for each place

    @staticmethod
    def empty() -> "Memory":
        ids, stems, nothing = np.zeros(0, np.int64), np.zeros(0, np.uint64), np.zeros(0, np.float32)
        return Memory(ids, nothing, stems, [], nothing, 1, ids.astype(np.int32), nothing)

    def slots_of(self, ids: Ints) -> Ints:
        """-1 for an id that is not remembered."""
        slot_of = {viewpoint: slot for slot, viewpoint in enumerate(self.ids.tolist())}
        return np.array([slot_of.get(viewpoint, -1) for viewpoint in ids.tolist()], np.int64)

    def word_counts(self) -> Floats:
        """float32[terms, k, width]."""
        dense = np.zeros((len(self.stems), len(self.ids), self.width), np.float32)
        dense.ravel()[self.places] = self.counts
        return dense


def remember(
    ids: Ints, tweets: Floats, counts: Floats, stems: Ints, words: list[str], frequency: Floats
) -> Memory:
    """Keep the largest of `counts`, float[terms, k, width], and only the terms that they name."""
    _, size, width = counts.shape
    places = np.flatnonzero(counts.ravel() >= LEAST_COUNT)
    if len(stems) > MOST_TERMS:
        uses = np.bincount(places // (size * width), counts.ravel()[places], len(stems))
        places = places[_is_among_largest(uses, MOST_TERMS)[places // (size * width)]]
    places = places[_is_among_largest(counts.ravel()[places], MOST_COUNTS)]
    terms, within = np.divmod(places, size * width)
    is_first = np.diff(terms, prepend=-1) != 0
    kept, renumbered = terms[is_first], np.cumsum(is_first) - 1
    return Memory(
        ids,
        tweets.astype(np.float32),
        stems[kept],
        [words[term] for term in kept.tolist()],
        frequency[kept].astype(np.float32),
        width,
        (renumbered * size * width + within).astype(np.int32),
        counts.ravel()[places].astype(np.float32),
    )


def _is_among_largest(values: Floats | Ints, count: int) -> Bools:
    """Ties go to the earlier."""
    if len(values) <= count:
        return np.ones(len(values), np.bool_)
    least = np.sort(values)[-count]
    chosen: Bools = values > least
    chosen[np.flatnonzero(values == least)[: count - chosen.sum()]] = True
    return chosen
