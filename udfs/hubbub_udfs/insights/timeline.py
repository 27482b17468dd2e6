"""An entity's tweets along a row of hours, days or longer units."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hubbub_udfs.compiled import Bools, Ints
from hubbub_udfs.lazy import lazy
from hubbub_udfs.mapping import Mapper
from hubbub_udfs.text import sentiment
from hubbub_udfs.text.corpus import Corpus
from hubbub_udfs.text.languages import OTHER
from hubbub_udfs.text.ragged import offsets_of


class Clock(NamedTuple):
    """Where each unit falls in the rhythms of the day and the week; 0 where it is too long to."""

    hours: list[int]
    weekdays: list[int]
    hours_each: float
    lookback: int
    """How many units back a moment is compared with."""

    @property
    def warm_up(self) -> int:
        """The units that must pass before one can be judged."""
        return 24 if self.hours_each == 1 else 3


@dataclass(frozen=True, eq=False)
class Timeline:
    """The arrays have an item for each tweet, in order of time."""

    corpus: Corpus
    units: Ints
    size: int
    """The number of units."""
    groups: Ints
    """The first of its near-copies."""
    authors: Ints
    """A number, or -1 if unknown."""
    each: Mapper = map

    @lazy
    def _distinct(self) -> tuple[Ints, Ints]:
        keys = self.units * np.int64(len(self.units)) + self.groups
        _, firsts, copies = np.unique(keys, return_index=True, return_counts=True)
        order = np.argsort(firsts)
        return firsts[order], copies[order]

    @property
    def wordings(self) -> Ints:
        """The tweets that repeat no earlier one of their unit."""
        return self._distinct[0]

    @property
    def copies(self) -> Ints:
        """How many of its unit's tweets each of those stands for."""
        return self._distinct[1]

    def most_copied(self, is_counted: Bools, width: int) -> tuple[Ints, Ints]:
        """For each unit, the most copies that one of its texts has in the last `width` units, and
        the first of those. Only some units count.
        """
        is_kept = is_counted[self.units[self.wordings]]
        rows = self.wordings[is_kept]
        keys = self.groups[rows].astype(np.int64) * (self.size + width) + self.units[rows]
        order = np.argsort(keys)
        rows, keys, sums = rows[order], keys[order], offsets_of(self.copies[is_kept][order])
        starts = np.searchsorted(keys, keys - width, "right")
        best = np.zeros(self.size, np.int64)
        np.maximum.at(best, self.units[rows], (sums[1:] - sums[starts]) << 32 | rows[starts])
        return best >> 32, best & 0xFFFFFFFF

    def count(self, rows: Ints | slice = slice(None)) -> Ints:
        return np.bincount(self.units[rows], minlength=self.size)

    def within(self, rows: Ints, first: int, stop: int) -> Ints:
        """Those of some ascending rows that lie from one unit up to another."""
        return rows[slice(*np.searchsorted(rows, np.searchsorted(self.units, [first, stop])))]

    def moods(self, most: int) -> tuple[Ints, Ints]:
        """An even sample of each unit's wordings, and their moods towards the entity."""
        rows = self.wordings[self.corpus.lang[self.wordings] != OTHER]
        counts, units = self.count(rows), self.units[rows]
        places, sizes = np.arange(len(rows)) - offsets_of(counts)[units], counts[units]
        rows = rows[places * most % sizes < most]
        return rows, sentiment.labels(sentiment.probabilities(self.corpus.take(rows), self.each))
