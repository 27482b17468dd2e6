"""What a way to summarise is given, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from hubbub_udfs.meaning import Meaning
from hubbub_udfs.meaning.shipped import SHIPPED
from hubbub_udfs.summaries.shown import Gist, Shown
from hubbub_udfs.text.languages import LANGUAGES
from hubbub_udfs.viewpoints.day import Day

USUAL_WORDS = 200
# The languages of another script than the largest are first given at least this part of the budget,
# if they have any viewpoint: the volumes of two platforms' samples say little about each other.
LEAST_ROOM = 1 / 3
# Any stream has a few posts in other languages. Below this share of the tweets, one has no room.
STRAY_SHARE = 0.02


class Pick(NamedTuple):
    """A chosen tweet. The mean tweet of its viewpoint has a novelty and a coverage of 1."""

    row: int
    words: int
    novelty: float
    coverage: float
    excerpt: str | None = None
    gist: Gist | None = None


class Shortfall(Enum):
    """Why a language has no proper place in a summary. The names are stored."""

    ONLY_FRAGMENTS = auto()
    ONLY_SPAM = auto()
    ONLY_REPEATS = auto()
    NO_ROOM = auto()


class Summary(NamedTuple):
    picks: list[Pick]
    shortfalls: dict[int, Shortfall]
    """By the language's number."""


@dataclass(frozen=True)
class Task:
    """A period to summarise in so many words, given the summaries before it."""

    day: Day
    start: datetime
    history: Sequence[Shown]
    words: int
    names: Sequence[str] = ()
    """The entity's keywords."""
    meaning: Meaning = SHIPPED
    check_cancelled: Callable[[], None] = lambda: None

    def allowances(self) -> dict[int, int]:
        """Each language's words, by the square root of its tweets. The largest comes first."""
        sizes = np.bincount(self.day.corpus.lang)
        major, *minors = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)].tolist()
        heard = {lang for viewpoint, lang in self.day.langs.items() if viewpoint > 0}
        apart = [n for n in minors if n in heard and LANGUAGES[n].script != LANGUAGES[major].script]
        minors = [n for n in minors if n in apart or sizes[n] >= STRAY_SHARE * sizes.sum()]
        roots = np.sqrt(sizes) / np.sqrt(sizes[[major, *minors]]).sum()
        shares = {lang: roots[lang] for lang in minors}
        shares |= {lang: max(LEAST_ROOM / len(apart), roots[lang]) for lang in apart}
        words = {lang: round(self.words * share) for lang, share in shares.items()}
        return {major: max(0, self.words - sum(words.values())), **words}

    def shown(self, picks: Sequence[Pick]) -> list[Shown]:
        """The picks as later periods remember them."""
        day = self.day
        return [
            Shown(
                self.start,
                pick.excerpt or day.tweets["text"][pick.row].as_py(),
                LANGUAGES[day.corpus.lang[pick.row]].code,
                int(day.viewpoints[pick.row]),
                int(day.entities[pick.row]),
                day.shares,
                pick.gist,
            )
            for pick in picks
        ]
