"""Tweets as sparse vectors, and their inner products."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hubbub_udfs.compiled import Floats, Ints, kernel
from hubbub_udfs.text.hashing import intern
from hubbub_udfs.text.ragged import offsets_of, ranges
from hubbub_udfs.text.signatures import scramble


@dataclass(frozen=True)
class Vectors:
    """One sparse vector for each tweet: entries `offsets[i]:offsets[i + 1]` belong to tweet i.

    A key names a dimension, such as a stem's hash, and means the same in every period.
    """

    offsets: Ints
    keys: Ints
    values: Floats

    @classmethod
    def unit(cls, counts: Ints, keys: Ints, values: Floats) -> "Vectors":
        """Vectors of length 1, the i-th made of the next `counts[i]` keys and values."""
        owners = np.repeat(np.arange(len(counts)), counts)
        lengths = np.sqrt(np.bincount(owners, values**2, len(counts)))
        return cls(offsets_of(counts), keys, values / np.where(lengths > 0, lengths, 1.0)[owners])

    @classmethod
    def concatenate(cls, parts: Sequence["Vectors"]) -> "Vectors":
        """The vectors of all the parts, in order."""
        none = np.zeros(0, np.int64)
        return cls(
            offsets_of(np.concatenate([none, *(part.counts for part in parts)])),
            np.concatenate([none, *(part.keys for part in parts)]),
            np.concatenate([np.zeros(0), *(part.values for part in parts)]),
        )

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def counts(self) -> Ints:
        """The number of entries of each vector."""
        return self.offsets[1:] - self.offsets[:-1]

    @cached_property
    def owners(self) -> Ints:
        """The vector that each entry belongs to."""
        return np.repeat(np.arange(len(self)), self.counts)

    @cached_property
    def columns(self) -> Ints:
        """Each entry's key, numbered from 0."""
        return intern(scramble(self.keys.view(np.uint64)))[0]

    @cached_property
    def degrees(self) -> Floats:
        """The sum of each vector's inner products with all the others."""
        of_others = np.bincount(self.columns, self.values)[self.columns] - self.values
        return np.bincount(self.owners, self.values * of_others, len(self)).astype(np.float64)

    def take(self, rows: Ints) -> "Vectors":
        """The vectors at `rows`, in that order."""
        entries = ranges(self.offsets[rows], self.offsets[rows + 1])
        return Vectors(offsets_of(self.counts[rows]), self.keys[entries], self.values[entries])

    def products(self, others: "Vectors") -> Floats:
        """Inner products, shape (len(self), len(others)). For a short list of others only."""
        products = np.zeros((len(self), len(others)))
        _add_products(self.offsets, self.keys, self.values, *others._by_key, products)
        return products

    @cached_property
    def _by_key(self) -> tuple[Ints, Ints, Floats]:
        order = np.argsort(self.keys, kind="stable")
        return self.keys[order], self.owners[order], self.values[order]


@kernel
def _add_products(
    offsets: Ints,
    keys: Ints,
    values: Floats,
    sorted_keys: Ints,
    other_rows: Ints,
    other_values: Floats,
    products: Floats,
) -> None:
    for row in range(len(offsets) - 1):
        for entry in range(offsets[row], offsets[row + 1]):
            low, high = 0, len(sorted_keys)
            while low < high:
                middle = (low + high) // 2
                if sorted_keys[middle] < keys[entry]:
                    low = middle + 1
                else:
                    high = middle
            while low < len(sorted_keys) and sorted_keys[low] == keys[entry]:
                products[row, other_rows[low]] += values[entry] * other_values[low]
                low += 1
