"""Diversity and burstiness of phrases (Das and Kannan, sections 2.2.1 and 2.2.3)."""

import numpy as np

from hubbub_udfs.aspects.bursts import burstiness
from hubbub_udfs.aspects.phrases import Phrases
from hubbub_udfs.aspects.tally import VOICES
from hubbub_udfs.compiled import Ints
from hubbub_udfs.text.duplicates import diversities, simhashes

# The resolutions that stamps come in, in microseconds: day, hour, minute, second, millisecond.
_RESOLUTIONS = (86_400_000_000, 3_600_000_000, 60_000_000, 1_000_000, 1_000, 1)


def farthest_points(phrases: Phrases) -> Ints:
    """As published: the most tweets with the phrase whose simhashes all lie apart."""
    return diversities(*phrases.tally.tweets, simhashes(phrases.stream.corpus))


def voices(phrases: Phrases) -> Ints:
    """Groups of near-copies with the phrase, of which one author adds only a few."""
    return phrases.tally.counts[:, VOICES]


def bursts_on_clock(phrases: Phrases) -> Ints:
    """As published: over the times of the phrase's tweets."""
    times = phrases.stream.times
    resolution = next(step for step in _RESOLUTIONS if not (times % step).any())
    offsets, tweets = phrases.tally.tweets
    return burstiness(offsets, (times - times[0])[tweets] / 1e6, resolution / 1e6)


def bursts_in_rank(phrases: Phrases) -> Ints:
    """Over each group's rank in time, so that the entity's own busy hours are no burst.

    The period's two ends count as uses, since Kleinberg takes the base rate from a series' own
    span, and a phrase used in one afternoon alone would otherwise look steady.
    """
    offsets, groups = phrases.tally.groups
    ends = np.tile([-1, phrases.stream.groups.max() + 1], len(phrases))
    places = np.column_stack([offsets[:-1], offsets[1:]]).ravel()
    return burstiness(offsets + 2 * np.arange(len(offsets)), np.insert(groups, places, ends))
