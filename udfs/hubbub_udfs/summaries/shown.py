"""What the reader has been shown in earlier periods."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

import pyarrow as pa

from hubbub_udfs.text.corpus import Corpus, analyse


class Shown(NamedTuple):
    """One tweet of a summary."""

    start: datetime
    """Of its period."""
    text: str
    lang: str
    viewpoint: int
    entity: int
    shares: Mapping[int, float]
    """π of every viewpoint of its period."""


def latest(history: Sequence[Shown], tweets: int) -> list[Shown]:
    """The last summaries, as many as it takes to hold this many tweets."""
    since = history[-tweets:][0].start if history else datetime.min
    return [shown for shown in history if shown.start >= since]


def analysed(history: Sequence[Shown], names: Sequence[str]) -> Corpus:
    """As one batch, which is the same whether the tweets were just chosen or were stored."""
    texts = pa.array([shown.text for shown in history], pa.string())
    return analyse(texts, names, pa.array([shown.lang for shown in history], pa.string()))
