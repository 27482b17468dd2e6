"""What a preset's sampler makes of one language's tweets in one period."""

from dataclasses import dataclass

from hubbub_udfs.compiled import Floats, Ints

NEWBORN = -1  # the id of a viewpoint until the chain gives it one
MOST_VIEWPOINTS = 100
TOPICS = 3  # in a viewpoint; the paper gives no number


@dataclass(frozen=True, eq=False)
class Topics:
    """How the viewpoints' words fall into topics and sentiments. A row is a term in one slot."""

    slots: Ints  # ascending
    terms: Ints
    counts: Floats  # [rows, TOPICS, 3]


@dataclass(frozen=True, eq=False)
class Fit:
    """A viewpoint's position in `ids` is its slot. It may have no tweets in this period."""

    slots: Ints  # of each tweet
    ids: Ints  # int64[k]
    tweets: Floats  # [k], to carry over
    counts: Floats  # [terms, k, width], to carry over
    topics: Topics  # of the slots in use


def usual_rates(in_stream: Floats, in_general: Floats, viewpoints: int) -> Floats:
    """What a viewpoint's word rates are compared with. A lone viewpoint is the whole stream, so
    the fewer there are, the less the stream counts."""
    rates: Floats = in_stream * (1 - 0.8 / viewpoints) + in_general
    return rates


def capacity(tweets: float, viewpoints: int) -> int:
    """How many viewpoints so many distinct tweets support: 4 for 30, 8 for 100, 20 for 450."""
    return max(1, min(viewpoints, round(tweets**0.6 / 2)))
