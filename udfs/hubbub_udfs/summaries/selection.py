"""Choosing a period's summary within its word budget (Ren et al., Algorithm 1)."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from enum import Enum, auto

import numpy as np

from hubbub_udfs.summaries.candidates import Grade
from hubbub_udfs.summaries.presets import Preset
from hubbub_udfs.summaries.ranking import Pick, Ranking
from hubbub_udfs.summaries.shown import Shown, latest
from hubbub_udfs.summaries.terms import lengths
from hubbub_udfs.text.corpus import Lang
from hubbub_udfs.viewpoints.day import Day

# Each language is first given at least this part of the budget, however few tweets it has: the
# volumes of two platforms' samples say little about each other.
LEAST_ROOM = 1 / 3
# A language with less of the period than this is a few stray posts, not worth a fragment.
STRAY_SHARE = 0.02
# How far down a viewpoint's list a summary of 200 words or fewer looks.
DEPTH = 100


class Shortfall(Enum):
    """Why a language has no proper place in a summary."""

    ONLY_FRAGMENTS = auto()
    ONLY_SPAM = auto()
    ONLY_REPEATS = auto()
    NO_ROOM = auto()


@dataclass(frozen=True)
class Summary:
    picks: list[Pick]
    shortfalls: dict[Lang, Shortfall]


def summarize(
    preset: Preset,
    day: Day,
    first_day: date,
    history: Sequence[Shown],
    words: int,
    check_cancelled: Callable[[], None] = lambda: None,
) -> Summary:
    """The summary of one period, given the summaries before it."""
    draft = _Draft(preset, day, first_day, latest(history, preset.memory), words)
    tweets = np.bincount(day.corpus.lang)
    langs = [Lang(lang) for lang in np.argsort(-tweets, kind="stable") if tweets[lang]]
    if len(langs) > 1:
        major, minor = (math.sqrt(tweets[lang]) for lang in langs)
        set_aside = round(words * max(LEAST_ROOM, minor / (major + minor)))
        draft.fill({langs[0]: words - set_aside, langs[1]: set_aside}, check_cancelled)
    draft.fill(dict.fromkeys(langs, words), check_cancelled)
    shortfalls = {lang: draft.shortfall(lang) for lang in langs}
    return Summary(draft.picks, {lang: why for lang, why in shortfalls.items() if why})


class _Draft:
    """A summary in the making. A viewpoint is ranked when its first turn comes."""

    def __init__(
        self, preset: Preset, day: Day, first_day: date, history: Sequence[Shown], words: int
    ) -> None:
        self.picks: list[Pick] = []
        self._preset = preset
        self._words = words
        self._space = preset.space(day, first_day, history)
        self._candidates = candidates = preset.candidates(day)
        self._viewpoints = day.viewpoints[candidates.rows]
        self._langs = day.corpus.lang[candidates.rows]
        self._lengths = lengths(day.corpus)[candidates.rows]
        # Fragments stand in only for a language that has nothing better.
        self._grades = {
            lang: candidates.grades[self._langs == lang.value].max(initial=0) for lang in Lang
        }
        for lang, grade in self._grades.items():
            if grade == Grade.FRAGMENT and (day.corpus.lang == lang.value).mean() < STRAY_SHARE:
                self._grades[lang] = Grade.SPAM.value
        least_grades = np.maximum(list(self._grades.values()), Grade.FRAGMENT.value)
        self._eligible = candidates.grades >= least_grades[self._langs]
        self._eligible &= np.array(list(self._grades.values()))[self._langs] > Grade.SPAM.value
        # 'other' speaks only for a language that has nothing else.
        has_more = np.isin(self._langs, self._langs[self._eligible & (self._viewpoints > 0)])
        self._eligible &= (self._viewpoints > 0) | ~has_more
        ids, firsts = np.unique(self._viewpoints[self._eligible], return_index=True)
        langs = self._langs[self._eligible][firsts]
        self._lang_of = dict(zip(ids.tolist(), map(Lang, langs), strict=True))
        # An aligned pair is one viewpoint: it has both sides' shares, and they share its turns.
        self._merged = {viewpoint: viewpoint for viewpoint in day.shares}
        self._merged |= {chinese: english for english, chinese, _ in day.pairs}
        self._shares = dict.fromkeys(day.shares, 0.0)
        for viewpoint in self._lang_of:
            # A viewpoint made of "thanks!" or of spam has less to tell than its size suggests.
            readable = self._eligible[self._viewpoints == viewpoint].mean()
            self._shares[self._merged[viewpoint]] += day.shares[viewpoint] * readable**2
        self._turns: Counter[int] = Counter()
        self._used: Counter[int] = Counter()
        self._rankings: dict[int, Ranking] = {}

    def fill(self, allowances: dict[Lang, int], check_cancelled: Callable[[], None]) -> None:
        """Give viewpoints turns until none has a tweet that fits its language's allowance."""

        def room(lang: Lang) -> int:
            return min(allowances[lang] - self._used[lang], self._words - self._used.total())

        def claim(viewpoint: int) -> tuple[float, float]:
            """Of an aligned pair, the side whose language has more room speaks."""
            merged, lang = self._merged[viewpoint], self._lang_of[viewpoint]
            strength = self._preset.claim(self._shares[merged], self._turns[merged])
            return strength, -self._used[lang] / max(1, allowances[lang])

        langs = list(allowances)
        for threshold in self._preset.thresholds:
            waiting = [viewpoint for viewpoint, lang in self._lang_of.items() if lang in langs]
            while waiting:
                check_cancelled()
                viewpoint = max(waiting, key=claim)
                lang = self._lang_of[viewpoint]
                if pick := self._best(viewpoint, room(lang), threshold):
                    self.picks.append(pick)
                    self._used[lang] += pick.words
                    self._turns[self._merged[viewpoint]] += 1
                else:
                    waiting.remove(viewpoint)
            langs = [lang for lang in langs if 2 * room(lang) > allowances[lang]]

    def shortfall(self, lang: Lang) -> Shortfall | None:
        if self._grades[lang] == Grade.SPAM:
            return Shortfall.ONLY_SPAM
        if self._used[lang]:
            return Shortfall.ONLY_FRAGMENTS if self._grades[lang] == Grade.FRAGMENT else None
        is_long = self._lengths > self._words - self._used.total()
        if (is_long & self._eligible & (self._langs == lang.value)).any():
            return Shortfall.NO_ROOM
        return Shortfall.ONLY_REPEATS

    def _best(self, viewpoint: int, room: int, threshold: float) -> Pick | None:
        if viewpoint not in self._rankings:
            members = np.flatnonzero(self._viewpoints == viewpoint)
            eligible = self._eligible[members] & (self._lengths[members] <= self._words)
            if not (eligible & (self._lengths[members] <= room)).any():
                return None
            self._rankings[viewpoint] = Ranking.of(
                self._preset,
                self._space,
                viewpoint,
                self._lang_of[viewpoint],
                self._candidates.rows[members],
                self._candidates.merits[members],
                self._lengths[members],
                eligible,
                depth=max(DEPTH, self._words // 2),
            )
        chosen = np.array([pick.row for pick in self.picks], np.int64)
        return self._rankings[viewpoint].best(chosen, room, threshold)
