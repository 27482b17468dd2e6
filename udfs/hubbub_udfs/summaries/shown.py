"""What the reader has been shown in earlier periods."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import pyarrow as pa

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.meaning import Meaning
from hubbub_udfs.summaries.terms import content_stems
from hubbub_udfs.text.corpus import Corpus, analyse


class Gist(NamedTuple):
    """All that the default method needs of a shown text. It depends on no other text."""

    stems: Ints
    meaning: Floats


@dataclass
class Shown:
    """One tweet of a summary."""

    start: datetime
    """Of its period."""
    text: str
    lang: str
    viewpoint: int
    entity: int
    shares: Mapping[int, float]
    """π of every viewpoint of its period."""
    gist: Gist | None = None


def latest(history: Sequence[Shown], tweets: int) -> list[Shown]:
    """The last summaries, as many as it takes to hold this many tweets."""
    since = history[-tweets:][0].start if history else datetime.min
    return [shown for shown in history if shown.start >= since]


def analysed(history: Sequence[Shown], names: Sequence[str], tagged: bool = True) -> Corpus:
    texts = pa.array([shown.text for shown in history], pa.string())
    langs = pa.array([shown.lang for shown in history], pa.string())
    return analyse(texts, names, langs, tagged=tagged)


def gists(history: Sequence[Shown], names: Sequence[str], meaning: Meaning) -> list[Gist]:
    """Those that are not yet known, as of stored tweets, are read in one batch and kept."""
    if unread := [shown for shown in history if shown.gist is None]:
        corpus = analysed(unread, names, tagged=False)
        stems, vectors = content_stems(corpus), meaning.of_tweets(corpus)
        for row, shown in enumerate(unread):
            shown.gist = Gist(stems.of_tweet(row), vectors[row])
    return [shown.gist for shown in history if shown.gist]
