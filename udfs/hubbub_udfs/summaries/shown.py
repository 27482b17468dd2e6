"""What the reader has been shown in earlier periods."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from hubbub_udfs.compiled import Ints
from hubbub_udfs.summaries.terms import StemSets, stem_sets
from hubbub_udfs.text.corpus import Corpus


@dataclass(frozen=True)
class Shown:
    """One period's summary: its tweets with their viewpoints and entities."""

    first_day: date
    corpus: Corpus
    viewpoints: Ints
    entities: Ints
    shares: Mapping[int, float]
    """π of every viewpoint of that period."""

    @cached_property
    def stems(self) -> StemSets:
        return stem_sets(self.corpus)


def latest(history: Sequence[Shown], tweets: int) -> list[Shown]:
    """The last summaries, as many as it takes to hold this many tweets."""
    kept: list[Shown] = []
    for shown in reversed(history):
        if tweets <= 0:
            break
        if len(shown.corpus):
            kept.append(shown)
            tweets -= len(shown.corpus)
    return kept[::-1]
