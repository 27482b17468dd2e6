"""The stages and constants of each way to summarise."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from hubbub_udfs.compiled import Floats
from hubbub_udfs.summaries.candidates import Candidates, every_tweet, readable_tweets
from hubbub_udfs.summaries.shown import Shown
from hubbub_udfs.summaries.spaces import Space, TopicSpace, WordSpace
from hubbub_udfs.viewpoints.day import Day

# At 1, turns would be in proportion to size, and a small viewpoint would seldom be heard.
SIZE_POWER = 2 / 3


@dataclass(frozen=True)
class Preset:
    candidates: Callable[[Day], Candidates]
    space: Callable[[Day, date, Sequence[Shown]], Space]
    saliency: Callable[[Floats, Floats], Floats]
    """A tweet's score from its novelty and coverage (Ren et al., eq. 11)."""
    claim: Callable[[float, int], float]
    """A viewpoint's claim to the next turn, from its share and the turns it has had."""
    thresholds: tuple[float, ...]
    """Algorithm 1's T: a tweet this similar to one already shown is passed over. Each later
    value applies only if the one before left more than half the words unused."""
    discount: float
    """The part of its novelty that a tweet loses for each unit of such similarity."""
    least_degree: float
    """A tweet must be this similar to the rest of its viewpoint, as a part of what their mean
    tweet is. Else a stray tweet would win by being the only novel one."""
    long_tweets: tuple[float, float]
    """The words, in English and in Chinese, past which a tweet's scores are spread over its
    length: it takes the room of other viewpoints."""
    memory: int
    """How many tweets of earlier summaries are remembered."""


def by_size(share: float, turns: int) -> float:
    return math.pow(share, SIZE_POWER) / (1 + turns)


def in_rotation(share: float, turns: int) -> float:
    """Algorithm 1's rounds, larger viewpoints first. Even an aligned pair's share is under 3."""
    return share / 3 - turns


DEFAULT = Preset(
    candidates=readable_tweets,
    space=WordSpace,
    saliency=np.add,
    claim=by_size,
    thresholds=(0.22, 0.4),
    discount=2.0,
    least_degree=0.5,
    long_tweets=(25, 55),
    memory=1000,
)

# The paper gives no value for T.
PAPER = Preset(
    candidates=every_tweet,
    space=TopicSpace,
    saliency=np.add,
    claim=in_rotation,
    thresholds=(0.95,),
    discount=0.0,
    least_degree=0.0,
    long_tweets=(math.inf, math.inf),
    memory=100,
)

PRESETS = {"default": DEFAULT, "paper": PAPER}
