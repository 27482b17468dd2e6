"""What is fitted in the default summary."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from hubbub_udfs.summaries.merit import shipped_weights


@dataclass(frozen=True)
class Settings:
    """A tweet's score is its gain in cover per word, times three factors to these powers.

    `benchmarks.quality.summaries` searches the first two, whose best values score alike; these
    repeat less than the best. `training.merit` fits the weights.
    """

    saliency_power: float = 0.5
    """Of novelty + coverage, divided among the places that the tweet's viewpoint would have."""
    merit_power: float = 2.0
    unlikeness_power: float = 3.0
    """Of 1 less the highest TF-IDF cosine to a shown tweet. At 2, crises repeat themselves more."""
    weights: Mapping[str, float] = field(default_factory=shipped_weights)
    least_filler: float = 0.5
    """The part of the best score, among tweets of any length, that one which fits must have."""
    same_words: float = 0.4
    """The TF-IDF cosine from which a tweet repeats a shown one."""
    same_meaning: float = 0.55
    """The cosine of meanings, less the period's mean, from which it retells one."""
