"""The top k of an entity's candidates, across its languages."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from hubbub.aspects.candidates import Candidates, Part
from hubbub_udfs.aspects.scoring import Model, probability, stack
from hubbub_udfs.compiled import Floats

# A language with fewer groups than this gets a place only on its scores.
MIN_GROUPS_FOR_QUOTA = 100


class Aspect(NamedTuple):
    part: Part
    phrase: int
    row: int
    """In the candidates' table."""
    score: float
    probability: float
    is_confirmed: bool

    @property
    def name(self) -> str:
        return self.part.names[self.phrase]


def rank(found: Candidates, model: Model, k: int) -> list[Aspect]:
    """Places go first to what the analyst confirmed, then to each language by the square root of
    its size, so that a smaller one is heard, and then by score. The order is by score.
    """
    log_odds = model.log_odds(stack(found.columns))
    groups = np.array([part.phrases.stream.is_leader.sum() for part in found.parts])
    sizes = np.sqrt(groups) * (groups >= MIN_GROUPS_FOR_QUOTA)
    claims = []
    for part, quota in zip(found.parts, k * sizes // max(sizes.sum(), 1), strict=True):
        best = islice(_best(found, part, log_odds), 2 * k)
        claims += [(not a.is_confirmed, i >= quota, -a.score, a) for i, a in enumerate(best)]
    named: dict[str, Aspect] = {}
    for *_, aspect in sorted(claims, key=lambda claim: claim[:3]):
        named.setdefault(aspect.name, aspect)
    return sorted(islice(named.values(), k), key=lambda aspect: (-aspect.score, aspect.name))


def _best(found: Candidates, part: Part, log_odds: Floats) -> Iterator[Aspect]:
    row_of = found.rows_of(part)
    preset, chances = found.subject.preset, probability(log_odds)
    scores = preset.score(found.merits[row_of], log_odds[row_of])
    ranked = np.lexsort((row_of, -scores))  # Ties go by the alphabet.
    labels = {phrase: request.correction.is_aspect for phrase, request in enumerate(part.requests)}
    confirmed = [phrase for phrase in ranked[ranked < len(labels)].tolist() if labels[phrase]]

    def aspect(phrase: int, score: float) -> Aspect:
        row = int(row_of[phrase])
        return Aspect(part, phrase, row, float(score), chances[row], phrase in confirmed)

    yield from (aspect(phrase, scores[phrase]) for phrase in confirmed)
    # A rejected phrase goes through selection, which keeps its fragments out as well.
    for pick in preset.select(part.phrases, ranked, scores, confirmed):
        if labels.get(pick.phrase) is not False:
            yield aspect(*pick)
