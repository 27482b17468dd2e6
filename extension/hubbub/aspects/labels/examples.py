"""The labels of an entity's candidates, where each came from, and how much each counts."""

import numpy as np
import pyarrow as pa

from hubbub.aspects.candidates import Candidates
from hubbub.tweets.entities import Entity
from hubbub_udfs.compiled import Bools, Floats, Ints

VOTE, CORRECTION = "vote", "correction"
# Beside up to FEW_LABELS better labels, all the votes together count as at most VOTES_WORTH of
# them, and beside more, as proportionally fewer. Were each vote worth one, a few corrections among
# thousands of phrases would move nothing else.
FEW_LABELS = 20
VOTES_WORTH = 300


class Examples:
    """Starts with the analyst's corrections and the vote. Other sources replace only votes."""

    def __init__(self, found: Candidates) -> None:
        self.found = found
        self.is_aspect: Bools = np.array(found.columns["label"], np.bool_)
        self.is_known: Bools = np.ones(len(found), np.bool_)
        self.sources = np.where(found.table["correction"].is_valid(), CORRECTION, VOTE).astype(
            object
        )

    @property
    def entity(self) -> Entity:
        return self.found.subject.entity

    @property
    def open_rows(self) -> Ints:
        return np.flatnonzero(self.sources == VOTE)

    def phrases(self, rows: Ints) -> list[str]:
        return list(self.found.columns["phrase"][rows])

    def give(self, source: str, rows: Ints, labels: list[bool | None]) -> None:
        """A label of None is unknown, and leaves the phrase out of the fit."""
        self.sources[rows] = source
        self.is_aspect[rows] = [bool(label) for label in labels]
        self.is_known[rows] = [label is not None for label in labels]

    def weights(self) -> Floats:
        """They average 1 over the labels that count, so the penalty and BIC keep their meaning."""
        is_vote = self.sources == VOTE
        if self.found.subject.preset.prior:
            # It knows more than the votes do, and a correction moves its like by meaning.
            return np.asarray(self.is_known & ~is_vote & (self.sources != CORRECTION), float)
        if is_vote.all():
            return np.ones(len(is_vote))
        worth = VOTES_WORTH * FEW_LABELS / max((self.is_known & ~is_vote).sum(), FEW_LABELS)
        weights = np.where(is_vote, worth / max(is_vote.sum(), worth), self.is_known)
        return np.asarray(weights * (self.is_known.sum() / weights.sum()))

    def as_table(self) -> pa.Table:
        table = self.found.table.select(["phrase", "lang"])
        return pa.table(
            dict(zip(table.column_names, table.columns, strict=True))
            | {
                "method": pa.repeat(self.found.subject.preset.name, len(table)),
                "is_aspect": pa.array(self.is_aspect, mask=~self.is_known),
                "source": pa.array(self.sources, pa.string()),
                "weight": self.weights(),
            }
        )
