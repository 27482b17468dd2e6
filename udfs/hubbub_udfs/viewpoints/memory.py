"""What one language's viewpoints carry from a period to the next."""

from dataclasses import dataclass

import numpy as np

from hubbub_udfs.compiled import Floats, Ints

MOST_COUNTS = 20_000  # bounds what a period stores, however long the chain and large the day
LEAST_COUNT = 0.5  # in a busy stream, a word used once is forgotten after two periods


@dataclass(frozen=True, eq=False)
class Memory:
    """A viewpoint's position in `ids` is its slot. Word counts are a sparse array."""

    ids: Ints  # int64[k]
    tweets: Floats  # float32[k]: each viewpoint's weight, in distinct tweets
    stems: list[str]  # the terms
    words: list[str]  # a spelling of each
    frequency: Floats  # float32[terms], in general text
    width: int  # cells for each term and slot: topics * 3, or 1 if they are pooled
    places: Ints  # int32, flat indices into [terms, k, width]
    counts: Floats  # float32, one for each place

    @staticmethod
    def empty() -> "Memory":
        nothing = np.zeros(0, np.float32)
        return Memory(np.zeros(0, np.int64), nothing, [], [], nothing, 1, np.zeros(0, int), nothing)

    def word_counts(self) -> Floats:
        """float32[terms, k, width]."""
        dense = np.zeros((len(self.stems), len(self.ids), self.width), np.float32)
        dense.ravel()[self.places] = self.counts
        return dense


def remember(
    ids: Ints, tweets: Floats, counts: Floats, stems: list[str], words: list[str], frequency: Floats
) -> Memory:
    """Keep the largest of `counts`, float[terms, k, width], and only the terms that they name."""
    places = np.flatnonzero(counts.ravel() >= LEAST_COUNT)
    if len(places) > MOST_COUNTS:
        largest = np.argsort(-counts.ravel()[places], kind="stable")[:MOST_COUNTS]
        places = places[np.sort(largest)]
    _, size, width = counts.shape
    terms, within = np.divmod(places, size * width)
    kept, renumbered = np.unique(terms, return_inverse=True)
    return Memory(
        ids,
        tweets.astype(np.float32),
        [stems[term] for term in kept.tolist()],
        [words[term] for term in kept.tolist()],
        frequency[kept].astype(np.float32),
        width,
        (renumbered * size * width + within).astype(np.int32),
        counts.ravel()[places].astype(np.float32),
    )
