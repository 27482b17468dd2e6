"""From a phrase's indicators and other evidence to its probability of being an aspect."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from hubbub_udfs.aspects import mixture
from hubbub_udfs.aspects.mixture import Mixture
from hubbub_udfs.aspects.phrases import Phrases
from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.meaning import Meaning

SHIPPED = Path(__file__).parent / "data" / "mixture.json"
INDICATORS = ("diversity", "uniqueness", "burstiness")
# The shipped model was fitted to each entity's commonest candidates, on their own scale.
CONTENDERS = 300
# Exclusivity is measured against this many of them.
RIVALS = 60
# A correction moves phrases from this cosine up, and at 1 by this much in log-odds.
RELATED = 0.25
CORRECTION_ODDS = 3.0


def exclusivity(phrases: Phrases) -> Floats:
    """How clearly a phrase and the commonest others avoid each other: the log of the sum of its
    squared negative correlations with them. A subject has tweets of its own, whereas a word that
    is merely common goes with every subject.
    """
    rivals = commonest(phrases.group_counts)[:RIVALS]
    total, sizes = phrases.wordings.shape[1], np.diff(phrases.wordings.indptr)
    rates = sizes / total
    spreads = np.sqrt(rates * (1 - rates)) + 1 / total
    covariances = phrases.shared_wordings(rivals) / total - np.outer(rates[rivals], rates)
    correlations = np.minimum(covariances, 0) / np.outer(spreads[rivals], spreads)
    return np.asarray(np.log((correlations**2).sum(axis=0) + total**-2.0))


EVIDENCE: dict[str, Callable[[Phrases], Floats]] = {
    "exclusivity": exclusivity,
    "noun": lambda phrases: phrases.counts["as_noun"] / phrases.group_counts,
    "proper_noun": lambda phrases: phrases.share("as_proper_noun"),
    "complete": lambda phrases: phrases.share("complete"),
    "link": lambda phrases: phrases.share("with_link"),
    "authors": lambda phrases: phrases.counts["voices"] / phrases.group_counts,
}


FEATURES = (*INDICATORS, *EVIDENCE, "own_rate")


def evidence(phrases: Phrases, own_rate: Floats) -> Floats:
    """The features after the indicators, each less its mean among the contenders, so that 0 is
    typical. `own_rate` is a phrase's rate here over its rate in the other tweets, up to 1.
    """
    values = np.column_stack(
        [*(measure(phrases) for measure in EVIDENCE.values()), np.log(own_rate)]
    )
    return np.asarray(values - values[commonest(phrases.group_counts)].mean(axis=0))


def commonest(counts: Ints | Floats) -> Ints:
    return np.argsort(-counts, kind="stable")[:CONTENDERS]


@dataclass(frozen=True)
class Scale:
    """Standardises (ln D, U, ln B) by one period's candidates, so a model suits any period."""

    centres: Floats
    spreads: Floats

    @staticmethod
    def of(features: Floats) -> "Scale":
        logged = np.sort(_logged(features), axis=0)  # Sums must not depend on the order.
        spreads = logged.std(axis=0)
        return Scale(logged.mean(axis=0), np.where(spreads > 1e-9, spreads, 1))

    @staticmethod
    def of_contenders(features: Floats) -> "Scale":
        return Scale.of(features[commonest(features[:, 0])])

    def apply(self, features: Floats) -> Floats:
        """For rows of D, U, B and then any evidence."""
        standard = (_logged(features) - self.centres) / self.spreads
        return np.column_stack([standard, features[:, len(INDICATORS) :]])


@dataclass(frozen=True)
class Model:
    """A mixture, with the scale of the period that it is applied to."""

    mixture: Mixture
    scale: Scale

    def log_odds(self, features: Floats) -> Floats:
        """Evidence that the rows lack is taken to be typical."""
        lacking = self.mixture.coefficients.shape[1] - features.shape[1]
        padded = np.pad(features, [(0, 0), (0, lacking)])
        return mixture.log_odds(self.mixture, self.scale.apply(padded))


@cache
def shipped() -> Mixture:
    """Fitted over many entities by training/aspect_model.py."""
    arrays = json.loads(SHIPPED.read_text(encoding="utf-8"))
    fields: dict[str, Any] = {name: np.array(values) for name, values in arrays.items()}
    return Mixture(**fields, converged=True)


def probability(log_odds: Floats) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0, -log_odds)))


def corrected(phrases: Phrases, labels: dict[int, bool], meaning: Meaning) -> Floats:
    """What the analyst's labels add to the log-odds of phrases of similar meaning."""
    shifts, rows = np.zeros(len(phrases)), commonest(phrases.group_counts)
    if labels:
        cosines = (phrases.vectors(rows, meaning) @ phrases.vectors(list(labels), meaning).T).round(
            4
        )
        pulls = np.maximum(cosines - RELATED, 0) / (1 - RELATED)
        # A longer phrase has the word's meaning in it, and yet makes a point of its own.
        own, others = phrases.term_table[list(labels)], phrases.term_table[rows]
        is_same = (others[:, None, :, None] == own[None, :, None, :]) & (own >= 0)[None, :, None, :]
        pulls[is_same.any(axis=(2, 3))] = 0
        is_aspect = np.array(list(labels.values()))
        for_it, against = (
            pulls.max(axis=1, where=own, initial=0) for own in (is_aspect, ~is_aspect)
        )
        shifts[rows] = CORRECTION_ODDS * (for_it - against)
    return shifts


def _logged(features: Floats) -> Floats:
    diversity, uniqueness, burstiness = features.T[: len(INDICATORS)]
    logs = np.log(np.maximum([diversity, burstiness], 1))
    return np.column_stack([logs[0], uniqueness, logs[1]])
