"""What a preset's sampler makes of one language's tweets in one period."""

from dataclasses import dataclass
from typing import NamedTuple

from hubbub_udfs.compiled import Bools, Floats, Ints

NEWBORN = -1  # the id of a viewpoint until the chain gives it one
USUAL_VIEWPOINTS = 20
MOST_VIEWPOINTS = 100
LEAST_TWEETS = 5  # distinct ones, to make a viewpoint or to judge one by
TOPICS = 3  # in a viewpoint; the paper gives no number


class Wording(NamedTuple):
    label: list[str]  # its parts
    keywords: list[str]
    focus: str | None


@dataclass(frozen=True, eq=False)
class Topics:
    """How the viewpoints' words fall into topics and sentiments. A row is a term in one slot."""

    slots: Ints  # ascending
    terms: Ints
    counts: Floats  # [rows, TOPICS, 3]


@dataclass(frozen=True, eq=False)
class Fit:
    """A viewpoint's position in `ids` is its slot. It may have no tweets in this period."""

    slots: Ints  # of each tweet; its nearest, if it fits none
    is_other: Bools  # whether it fits none
    ids: Ints  # int64[k]
    tweets: Floats  # [k], to carry over
    counts: Floats  # [terms, k, width], to carry over
    topics: Topics  # of the slots in use
    wordings: list[Wording]  # of each slot, and then of 'other'


def usual_rates(in_stream: Floats, in_general: Floats, viewpoints: int) -> Floats:
    """What a viewpoint's word rates are compared with. A lone viewpoint is the whole stream, so
    the fewer there are, the less the stream counts."""
    rates: Floats = in_stream * (1 - 0.8 / viewpoints) + in_general
    return rates


def capacity(tweets: float, viewpoints: int) -> int:
    """How many viewpoints so many distinct tweets support: 4 for 30, 8 for 100, 20 for 450."""
    return max(1, min(viewpoints, round(tweets**0.6 / 2)))


def room_for(tweets: float, viewpoints: int) -> int:
    """The default's `capacity`. Asking for more than usual asks for finer ones, on any day."""
    finer = capacity(tweets, MOST_VIEWPOINTS) * viewpoints / USUAL_VIEWPOINTS
    return max(
        capacity(tweets, viewpoints), min(viewpoints, int(min(finer, tweets / LEAST_TWEETS)))
    )
