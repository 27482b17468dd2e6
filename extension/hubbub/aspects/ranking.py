"""The top k of an entity's candidates, across its languages."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hubbub.aspects.candidates import Candidates, Part
from hubbub.aspects.subjects import Subject
from hubbub_udfs.aspects import kinds, scoring
from hubbub_udfs.aspects.scoring import Model
from hubbub_udfs.text.glosses import gloss
from hubbub_udfs.text.languages import PIVOT

# A language with fewer groups than this gets a place only on its scores.
MIN_GROUPS_FOR_QUOTA = 100
# So does one with less than this share, unless its script shows that it is another platform's.
MIN_SHARE_FOR_QUOTA = 0.1


class Aspect(NamedTuple):
    part: Part
    phrase: int
    name: str
    kind: str
    score: float
    probability: float
    is_confirmed: bool
    id: int = 0

    @property
    def english(self) -> str | None:
        language = self.part.language
        name = self.name.removesuffix(f" ({language.code})")
        if language is PIVOT or (self.kind == kinds.TAG and language.is_spaced):
            return name
        return gloss(name, language, self.part.usage._replace(verbs=()))

    @property
    def written(self) -> list[str]:
        """All the spellings and synonyms that are counted in it, the commonest first."""
        texts, owners = self.part.phrases.written
        own = texts[slice(*np.searchsorted(owners, [self.phrase, self.phrase + 1]))].to_pylist()
        return list(dict.fromkeys([self.part.names[self.phrase], *own]))


def rank(found: Candidates, model: Model, k: int) -> tuple[list[Aspect], list[str]]:
    """The aspects, and the words for the entity's trade that were left out.

    Each place goes to the likeliest aspect, except that names wait for their share of the places,
    and each language has a share by the square root of its size, so that a smaller one is heard.
    So the first few are the answer for a smaller k. What the analyst confirmed always has a place.
    """
    subject, preset = found.subject, found.subject.preset
    groups = np.array([part.phrases.stream.is_leader.sum() for part in found.parts])
    scripts = np.array([part.language.script for part in found.parts])
    is_stray = (scripts == scripts[groups.argmax()]) & (groups < MIN_SHARE_FOR_QUOTA * groups.sum())
    sizes = np.sqrt(groups) * ((groups >= MIN_GROUPS_FOR_QUOTA) & ~is_stray)
    shares = dict(zip(found.parts, sizes / max(sizes.sum(), 1), strict=True))
    trades = {
        part: preset.trade_words(part.phrases, part.tweets.before, subject.meaning)
        for part in found.parts
    }
    queues = [_Queue(_best(subject, part, model, trades[part])) for part in found.parts]
    confirmed = sorted((a for q in queues for a in q.confirmed), key=_likeliest)[:k]

    chosen = {(aspect.part, aspect.name): aspect for aspect in confirmed}
    ranked: list[Aspect] = []
    places, names, score = dict.fromkeys(found.parts, 0), 0, np.inf
    while len(chosen) < k:
        place = len(chosen) + 1
        may_name = names < max(1, int(preset.name_share * place))
        offers = [offer for queue in queues if (offer := queue.first(may_name))]
        if not offers and not may_name:  # Only names are left.
            offers = [offer for queue in queues if (offer := queue.first(True))]
            offers = offers if names < int(preset.name_share * k) else []
        if not offers:
            break
        owed = [each for each in offers if places[each.part] < int(shares[each.part] * place)]
        aspect = min(owed or offers, key=_likeliest)
        queues[found.parts.index(aspect.part)].remove(aspect)
        if chosen.setdefault((aspect.part, aspect.name), aspect) is aspect:
            places[aspect.part] += 1
            names += aspect.kind in kinds.NAMES
            ranked.append(aspect._replace(score=(score := min(score, aspect.score))))
    left_out = [part.names[phrase] for part, own in trades.items() for phrase in own]
    return sorted(ranked + confirmed, key=lambda aspect: -aspect.score), left_out


class _Queue:
    """One language's aspects, best first, drawn only as they are needed."""

    def __init__(self, best: tuple[list[Aspect], Iterator[Aspect]]) -> None:
        self.confirmed, self._rest = best
        self._waiting: list[Aspect] = []

    def first(self, may_be_name: bool) -> Aspect | None:
        def fits(aspect: Aspect) -> bool:
            return may_be_name or aspect.kind not in kinds.NAMES

        if waiting := next(filter(fits, self._waiting), None):
            return waiting
        for aspect in self._rest:
            self._waiting.append(aspect)
            if fits(aspect):
                return aspect
        return None

    def remove(self, aspect: Aspect) -> None:
        self._waiting.remove(aspect)


def _likeliest(aspect: Aspect) -> tuple[float, str]:
    return -aspect.score, aspect.name


def _best(
    subject: Subject, part: Part, model: Model, trade: list[int]
) -> tuple[list[Aspect], Iterator[Aspect]]:
    """The confirmed aspects, and the others in order."""
    said = enumerate(request.correction.is_aspect for request in part.requests)
    labels = {phrase: label for phrase, label in said if label is not None}
    scores = model.log_odds(part.features)
    if subject.preset.prior:
        scores += scoring.corrected(
            part.phrases, labels | dict.fromkeys(trade, False), subject.meaning
        )
    chances, kind_of = scoring.probability(scores), kinds.kinds(part.phrases)

    def aspect(phrase: int) -> Aspect:
        numbers = float(scores[phrase]), float(chances[phrase])
        return Aspect(
            part, phrase, part.names[phrase], kind_of(phrase), *numbers, phrase in confirmed
        )

    confirmed = [phrase for phrase, label in labels.items() if label]
    ranked = np.lexsort((np.array(part.names), -scores))
    picks = subject.preset.select(part.phrases, ranked, confirmed, trade, subject.meaning)
    # A rejected phrase goes through selection, which keeps its fragments out as well.
    return list(map(aspect, confirmed)), (aspect(pick) for pick in picks if pick not in labels)
