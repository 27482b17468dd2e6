"""The words whose use has risen."""

import itertools
from typing import NamedTuple

import numpy as np
from scipy import sparse

from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.insights.timeline import Clock, Timeline
from hubbub_udfs.lazy import lazy
from hubbub_udfs.significance import share_above
from hubbub_udfs.text.corpus import Corpus, Flag
from hubbub_udfs.text.languages import OTHER, join_words
from hubbub_udfs.text.ragged import offsets_of

NOT_CONTENT = int(
    Flag.LINK
    | Flag.NUMBER
    | Flag.EMOJI
    | Flag.PUNCTUATION
    | Flag.CUT_OFF
    | Flag.BOILERPLATE
    | Flag.NAME
)
# Units are judged with those just before them too, since a story can be slow, or begin late in one.
WIDTHS = (1, 2, 4, 8)
LEAST_VOICES = 5
LEAST_SHARE = 0.01
LEAST_LIFT = 3.0
# A word may describe a spike on less evidence than it takes to raise one.
DRIVER_P = 0.001
DRIVERS, PHRASE_WORDS = 3, 4
MOST_COMPARED = 20_000


class Driver(NamedTuple):
    stem: int
    rows: Ints
    """The wordings that hold it."""
    expected: float
    p: float


class Words:
    """Which stems each wording holds."""

    def __init__(self, timeline: Timeline, clock: Clock) -> None:
        self._timeline, self._clock, self._corpus = timeline, clock, timeline.corpus

    def rising(self, alpha: float) -> dict[int, set[int]]:
        """For each unit, the stems that far more people use than before, within its language.

        A unit has a chance of `alpha` to have any by accident.
        """
        found: dict[int, set[int]] = {}
        timeline = self._timeline
        for language, _ in self._corpus.by_language():
            rows = timeline.wordings[self._corpus.lang[timeline.wordings] == language.number]
            for unit, stem in self._rising(rows, alpha):
                found.setdefault(unit, set()).add(stem)
        return found

    def used_with(self, known: set[int], stems: set[int], unit: int) -> set[int]:
        """Those of the `stems` whose wordings in a unit mostly hold a `known` one too."""
        holds = self._holds[self._timeline.within(self._timeline.wordings, unit, unit + 1)]
        own, has_known = holds[:, list(stems)], holds[:, list(known)].sum(axis=1) > 0
        is_joined = 2 * own[has_known].sum(axis=0) >= own.sum(axis=0)
        return set(itertools.compress(stems, is_joined))

    def in_other_languages(self, known: set[int], stems: set[int]) -> set[int]:
        """Those of the `stems` whose language no `known` one is in."""
        taken = {self._languages[stem] for stem in known}
        return {stem for stem in stems if self._languages[stem] not in taken}

    def drivers(self, rows: Ints, first: int, among: set[int] | None = None) -> list[Driver]:
        """What these wordings hold more than those before the unit `first` did; the most first."""
        timeline, lang = self._timeline, self._corpus.lang
        before = timeline.within(timeline.wordings, first - self._clock.lookback, first)
        found = []
        for language in np.setdiff1d(lang[rows], [OTHER]):
            own, past = rows[lang[rows] == language], before[lang[before] == language]
            holds, past = self._holds[own].tocsc(), past[-MOST_COMPARED:]
            now = np.diff(holds.indptr)
            then = np.bincount(self._holds[past].indices, minlength=self._stems)
            stems = np.flatnonzero(now >= 2)
            stems = stems if among is None else stems[np.isin(stems, list(among))]
            expected = len(own) * (then[stems] + 0.5) / (len(past) + 1)
            p = share_above(now[stems], len(own), then[stems], len(past))
            best = np.argsort(expected - now[stems], kind="stable")
            best = best[now[stems][best] >= 2 * expected[best]][: 5 * DRIVERS]
            for place, stem in zip(best.tolist(), stems[best].tolist(), strict=True):
                holders = own[holds.indices[holds.indptr[stem] : holds.indptr[stem + 1]]]
                found.append(Driver(stem, holders, float(expected[place]), float(p[place])))
        return sorted(found, key=lambda each: each.expected - len(each.rows))

    def phrases(self, drivers: list[Driver]) -> list[str]:
        """The first few, each with the neighbours that it mostly has, and no word twice."""
        phrases: list[str] = []
        used: set[int] = set()
        for driver in drivers:
            if driver.stem not in used and len(phrases) < DRIVERS:
                corpus = self._corpus.take(driver.rows[:MOST_COMPARED])
                words = _phrase(corpus, driver.stem)
                used.update(corpus.vocabulary.stems[words].tolist())
                phrases.append(join_words([corpus.vocabulary.words[word] for word in words]))
        return list(dict.fromkeys(phrases))

    def example(self, rows: Ints, drivers: list[Driver]) -> int:
        """The wording that holds most of what rose, and is short for it."""
        weights = np.zeros(len(rows))
        for driver in drivers:
            weights[np.searchsorted(rows, driver.rows)] += len(driver.rows) - driver.expected
        lengths = np.maximum(np.diff(self._corpus.offsets)[rows], 15)
        return int(rows[np.argmax(weights / lengths**0.5)])

    @lazy
    def _stems(self) -> int:
        return int(self._corpus.vocabulary.stems.max(initial=-1)) + 1

    @lazy
    def _languages(self) -> Ints:
        """Of each stem's first word."""
        vocabulary = self._corpus.vocabulary
        return np.asarray(vocabulary.lang[np.unique(vocabulary.stems, return_index=True)[1]])

    @lazy
    def _holds(self) -> sparse.csr_array:
        corpus = self._corpus
        tokens = np.flatnonzero(_is_content(corpus))
        stems, offsets = (
            corpus.vocabulary.stems[corpus.words[tokens]],
            np.searchsorted(tokens, corpus.offsets),
        )
        holds = sparse.csr_array(
            (np.ones(len(stems), np.bool_), stems, offsets), (len(corpus), self._stems)
        )
        holds.sum_duplicates()
        return holds

    def _rising(self, rows: Ints, alpha: float) -> list[tuple[int, int]]:
        timeline, holds = self._timeline, self._holds[rows].tocsc()
        size, users = timeline.size, rows[holds.indices]
        # Every use, in order of stem and then of unit, so that a count is two searches.
        keys = (
            np.repeat(np.arange(self._stems) * size, np.diff(holds.indptr)) + timeline.units[users]
        )
        ends = np.flatnonzero(np.diff(keys, append=-1) != 0) + 1
        pairs = keys[ends - 1]
        tested = np.bincount(pairs % size, minlength=size)
        totals = offsets_of(timeline.count(rows))
        # Most stems are too rare to have enough voices even in the widest window.
        is_common = (ends >= LEAST_VOICES) & (
            keys[np.maximum(ends - LEAST_VOICES, 0)] > pairs - max(WIDTHS)
        )
        pairs, ends, found = pairs[is_common], ends[is_common], []
        for width in WIDTHS:
            stems, units = np.divmod(pairs, size)
            first = np.maximum(units - width + 1, 0)
            start, stop = np.searchsorted(keys, pairs - units + first), ends
            now = totals[units + 1] - totals[first]
            kept = stop - start >= np.maximum(LEAST_VOICES, LEAST_SHARE * now)
            stems, units, first, start, stop, now = (
                a[kept] for a in (stems, units, first, start, stop, now)
            )
            oldest = np.maximum(first - self._clock.lookback, 0)
            then, before = (
                start - np.searchsorted(keys, stems * size + oldest),
                totals[first] - totals[oldest],
            )
            bar = alpha / (len(WIDTHS) * tested[units])
            for i in np.flatnonzero(_is_rise(stop - start, now, then, before, bar)).tolist():
                # A text that is repeated hour after hour has one voice, whoever repeats it.
                own = users[start[i] : stop[i]]
                authors = timeline.authors[
                    own[np.unique(timeline.groups[own], return_index=True)[1]]
                ]
                voices = len(np.unique(authors[authors >= 0])) + int((authors < 0).sum())
                is_daily = self._is_daily(keys, totals, stems[i], units[i], width, voices / now[i])
                if (
                    voices >= LEAST_VOICES
                    and not is_daily
                    and _is_rise(voices, now[i], then[i], before[i], bar[i])
                ):
                    found.append((int(units[i]), int(stems[i])))
        return found

    def _is_daily(
        self, keys: Ints, totals: Ints, stem: int, unit: int, width: int, share: float
    ) -> bool:
        """Whether the word is nearly as common in these hours on other days, as morning is."""
        if self._clock.hours_each != 1:
            return False
        stops = np.arange(unit - 23, max(unit - self._clock.lookback, width - 1), -24)
        bounds = np.array([stops - width, stops])
        uses = np.diff(np.searchsorted(keys, stem * self._timeline.size + bounds), axis=0).sum()
        return bool(LEAST_LIFT * uses > share * np.diff(totals[bounds], axis=0).sum())


def _is_rise(hits: Ints | int, size: Ints, then: Ints, before: Ints, bar: Floats) -> Bools:
    is_large = hits * before >= LEAST_LIFT * then * size
    return np.asarray(is_large & (share_above(hits, size, then, before) < bar))


def _is_content(corpus: Corpus) -> Bools:
    vocabulary = corpus.vocabulary
    return np.asarray(
        ~corpus.has(NOT_CONTENT) & ~(vocabulary.is_stop | (vocabulary.lengths < 2))[corpus.words]
    )


def _phrase(corpus: Corpus, stem: int) -> list[int]:
    """The commonest spelling of a stem, grown by each neighbour that over half its uses have."""
    stems = corpus.vocabulary.stems[corpus.words]
    places = np.flatnonzero(stems == stem)
    least, steps = len(places) / 2, [0]
    is_word = ~corpus.has(NOT_CONTENT | Flag.MENTION) & ~corpus.vocabulary.is_stop[corpus.words]
    for direction in (1, -1):
        while len(steps) < PHRASE_WORDS:
            step = max(steps) + 1 if direction > 0 else min(steps) - 1
            beside = np.clip(places + step, 0, len(stems) - 1)
            joins = (
                is_word[beside]
                & (corpus.owners[beside] == corpus.owners[places])
                & (beside == places + step)
            )
            counts = np.bincount(stems[beside[joins]], minlength=1)
            if counts.max() <= max(least, 1):
                break
            places, steps = places[joins & (stems[beside] == counts.argmax())], [*steps, step]
    return [int(np.bincount(corpus.words[places + step]).argmax()) for step in sorted(steps)]
