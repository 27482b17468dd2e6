"""A viewpoint's tweets in one language, ranked: the list R_v of Ren et al."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.summaries.coranking import LEAST_DEGREE, corank
from hubbub_udfs.summaries.presets import Preset
from hubbub_udfs.summaries.spaces import Space
from hubbub_udfs.summaries.terms import products
from hubbub_udfs.text.corpus import Lang


class Pick(NamedTuple):
    """A chosen tweet. The mean tweet of its viewpoint has a novelty and a coverage near 1."""

    row: int
    words: int
    novelty: float
    coverage: float
    score: float


@dataclass(frozen=True)
class Ranking:
    """The head of the list, with what it takes to compare it with tweets chosen later."""

    preset: Preset
    space: Space
    viewpoint: int
    rows: Ints
    lengths: Ints
    novelty: Floats
    coverage: Floats
    vectors: csr_array
    repetition: Floats

    @classmethod
    def of(
        cls,
        preset: Preset,
        space: Space,
        viewpoint: int,
        lang: Lang,
        rows: Ints,
        merits: Floats,
        lengths: Ints,
        eligible: Bools,
        depth: int,
    ) -> "Ranking":
        """Co-rank all the `rows`, and keep the `depth` best of the eligible ones."""
        graph = space.graph(viewpoint, rows, merits)
        scale = len(rows) / np.maximum(1, lengths / preset.long_tweets[lang])
        novelty, coverage = (scores * scale for scores in corank(graph))
        order = np.argsort(-preset.saliency(novelty, coverage), kind="stable")
        degrees = graph.degrees + LEAST_DEGREE
        is_typical = degrees >= preset.least_degree * degrees[eligible].mean()
        head = order[(eligible & is_typical)[order]][:depth]
        vectors = graph.new[head]
        columns = (rows[head], lengths[head], novelty[head], coverage[head])
        return cls(preset, space, viewpoint, *columns, vectors, space.repetition(vectors))

    def best(self, chosen: Ints, room: int, threshold: float) -> Pick | None:
        """The best tweet of at most `room` words that repeats nothing shown, if there is one."""
        similarity = self.repetition
        is_open = (similarity < threshold) & (self.lengths <= room)
        if len(chosen) and is_open.any():
            today = products(self.vectors, self.space.vectors(self.viewpoint, chosen))
            similarity = np.maximum(similarity, today.max(axis=1))
            is_open &= (similarity < threshold) & (self.rows[:, None] != chosen).all(axis=1)
        if not is_open.any():
            return None
        novelty = self.novelty * (1 - self.preset.discount * similarity)
        scores = self.preset.saliency(novelty, self.coverage)
        at = np.argmax(np.where(is_open, scores, -np.inf))
        return Pick(
            int(self.rows[at]),
            int(self.lengths[at]),
            float(novelty[at]),
            float(self.coverage[at]),
            float(scores[at]),
        )
