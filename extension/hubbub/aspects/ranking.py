"""The top k of an entity's candidates, across its languages."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from hubbub.aspects.candidates import Candidates, Part
from hubbub.aspects.presets import Preset
from hubbub_udfs.aspects.scoring import Model, probability

# A language with fewer groups than this gets a place only on its scores.
MIN_GROUPS_FOR_QUOTA = 100


class Aspect(NamedTuple):
    part: Part
    phrase: int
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
    groups = np.array([part.phrases.stream.is_leader.sum() for part in found.parts])
    sizes = np.sqrt(groups) * (groups >= MIN_GROUPS_FOR_QUOTA)
    claims = []
    for part, quota in zip(found.parts, k * sizes // max(sizes.sum(), 1), strict=True):
        best = islice(_best(found.subject.preset, part, model), 2 * k)
        claims += [(not a.is_confirmed, i >= quota, -a.score, a) for i, a in enumerate(best)]
    named: dict[str, Aspect] = {}
    for *_, aspect in sorted(claims, key=lambda claim: claim[:3]):
        named.setdefault(aspect.name, aspect)
    return sorted(islice(named.values(), k), key=lambda aspect: (-aspect.score, aspect.name))


def _best(preset: Preset, part: Part, model: Model) -> Iterator[Aspect]:
    log_odds = model.log_odds(part.features)
    chances = probability(log_odds)
    columns = {name: part.table[name].to_numpy() for name in part.table.column_names}
    scores = preset.score(preset.merit(part.phrases, columns), log_odds)
    ranked = np.lexsort((np.array(part.names), -scores))
    labels = {phrase: request.correction.is_aspect for phrase, request in enumerate(part.requests)}
    confirmed = [phrase for phrase in ranked[ranked < len(labels)].tolist() if labels[phrase]]

    def aspect(phrase: int, score: float) -> Aspect:
        return Aspect(part, phrase, float(score), chances[phrase], phrase in confirmed)

    yield from (aspect(phrase, scores[phrase]) for phrase in confirmed)
    # A rejected phrase goes through selection, which keeps its fragments out as well.
    for pick in preset.select(part.phrases, ranked, scores, confirmed):
        if labels.get(pick.phrase) is not False:
            yield aspect(*pick)
