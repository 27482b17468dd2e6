"""From indicators to the probability of being an aspect, and from that to a score."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from hubbub_udfs.aspects import mixture
from hubbub_udfs.aspects.focus import focus
from hubbub_udfs.aspects.mixture import Mixture
from hubbub_udfs.aspects.phrases import Phrases
from hubbub_udfs.compiled import Floats

INDICATORS = ("diversity", "uniqueness", "burstiness")

Columns = Mapping[str, np.ndarray]

BURST_BONUS = 0.15
# Several words say more than one, once they have support: a few uses can be one headline.
SEVERAL_WORDS_BONUS = 0.5
SUPPORT = 10
# Retweets show interest, but are easy to come by, so they add a factor of 1.7 at most.
MAX_COPIES = 8
COPIES_POWER = 0.25
# Many copies of a few wordings are a campaign. A score halves at this many times D copies a group.
CAMPAIGN = 10
# A rare word of a few letters is mostly an abbreviation: of the entity, an airport, a time zone.
ABBREVIATION_LETTERS = 3
ABBREVIATION_FREQUENCY = 2e-5
ABBREVIATION_PENALTY = 0.5
# A lone opinion word (frustration, 满意) says how people feel, and not about what.
OPINION_VALENCE = 1.5
OPINION_PENALTY = 0.7
# What mostly stands before the entity's name is more of that name: Ada in Ada Lovelace.
TITLE_SHARE = 0.5
TITLE_PENALTY = 0.3
# Focus moves a score by a factor of 0.74 to 1.41.
FOCUS_RANGE = (0.3, 4.0)
FOCUS_POWER = 0.25
CONTENDERS = 200


@dataclass(frozen=True)
class Scale:
    """Standardises (ln D, U, ln B) by one period's candidates, so a model suits any period."""

    centres: Floats
    spreads: Floats

    @staticmethod
    def of(indicators: Floats) -> "Scale":
        logged = np.sort(_logged(indicators), axis=0)  # Sums must not depend on the order.
        spreads = logged.std(axis=0)
        return Scale(logged.mean(axis=0), np.where(spreads > 1e-9, spreads, 1))

    def apply(self, indicators: Floats) -> Floats:
        return (_logged(indicators) - self.centres) / self.spreads


@dataclass(frozen=True)
class Model:
    """A mixture, with the scale of the period that it is applied to."""

    mixture: Mixture
    scale: Scale

    def log_odds(self, indicators: Floats) -> Floats:
        """For rows of (D, U, B)."""
        return mixture.log_odds(self.mixture, self.scale.apply(indicators))


def stack(columns: Columns) -> Floats:
    return np.column_stack([columns[name] for name in INDICATORS]).astype(np.float64)


def probability(log_odds: Floats) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0, -log_odds)))


def by_log_odds(merits: Floats, log_odds: Floats) -> Floats:
    """As published, except that log-odds still rank where probabilities round to 1."""
    return log_odds


def by_likely_merit(merits: Floats, log_odds: Floats) -> Floats:
    return np.asarray(merits * probability(log_odds))


def all_alike(phrases: Phrases, columns: Columns) -> Floats:
    return np.ones(len(phrases))


def weight_of_talk(phrases: Phrases, columns: Columns) -> Floats:
    """A phrase's merit: how much is said, how particular it is, and how well it reads."""
    diversity, uniqueness, burstiness = stack(columns).T
    scores = (
        np.sqrt(diversity)
        * uniqueness
        * (1 + BURST_BONUS * np.log(np.maximum(burstiness, 1)))
        * _echo(columns["tweets"] / columns["wordings"], diversity)
        * _wording(phrases, columns)
    )
    # Only contenders are worth the cost of measuring their focus; the others get the least.
    contenders = np.flatnonzero(scores >= np.sort(scores)[-CONTENDERS:][0])
    focuses = np.zeros(len(scores))
    focuses[contenders] = focus(phrases, contenders)
    return np.asarray(scores * np.clip(focuses, *FOCUS_RANGE) ** FOCUS_POWER)


def _echo(copies: Floats, diversity: Floats) -> Floats:
    return np.minimum(copies, MAX_COPIES) ** COPIES_POWER / (1 + copies / diversity / CAMPAIGN)


def _wording(phrases: Phrases, columns: Columns) -> Floats:
    diversity, is_one_word = columns["diversity"], columns["words"] == 1
    is_abbreviation = (
        phrases.stream.language.is_spaced
        & (columns["letters"] <= ABBREVIATION_LETTERS)
        & (columns["rarest"] < ABBREVIATION_FREQUENCY)
    )
    valence = phrases.stream.corpus.vocabulary.valence[phrases.words[:, 0]]
    return np.asarray(
        (1 + SEVERAL_WORDS_BONUS * ~is_one_word * diversity / (diversity + SUPPORT))
        * (1 + (columns["complete"] + 1) / (columns["wordings"] + 2))
        / 2
        * np.where(columns["before_name"] >= TITLE_SHARE * columns["wordings"], TITLE_PENALTY, 1)
        * np.where(is_abbreviation, ABBREVIATION_PENALTY, 1)
        * np.where(is_one_word & (np.abs(valence) >= OPINION_VALENCE), OPINION_PENALTY, 1)
    )


def _logged(indicators: Floats) -> Floats:
    diversity, uniqueness, burstiness = indicators.T
    logs = np.log(np.maximum([diversity, burstiness], 1))
    return np.column_stack([logs[0], uniqueness, logs[1]])
