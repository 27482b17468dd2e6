"""An entity's chain of viewpoints at one grain: what is stored, and how much of it still stands.

A period depends only on its own tweets and on the state that the period before left. So each
period's signature includes the one before, and the chain is stale from the first period whose
signature differs from the stored one.
"""

from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from typing import NamedTuple

from hubbub import arguments
from hubbub.knowledge import wikipedia
from hubbub.results import runs
from hubbub.results.call import Call
from hubbub.tweets import entities
from hubbub.tweets.periods import Period, span
from hubbub.viewpoints.tables import LINKS, RESULTS, SUMMARY_TABLES
from hubbub_udfs.viewpoints.presets import PRESETS, presets_with_wikipedia
from hubbub_udfs.viewpoints.state import State

DEFAULT_VIEWPOINTS = 20


@dataclass(frozen=True)
class Options:
    """The arguments that shape a chain. Without `viewpoints`, a stored one keeps its size."""

    grain: str | None = "day"
    viewpoints: int | None = None
    method: str = "default"
    seed: int = 0


class _Stored(NamedTuple):
    first_day: date
    last_day: date
    viewpoints: int
    counts: list[int]


class Chain:
    """The stored chain, stretched over the requested periods and compared with today's tweets."""

    def __init__(
        self, call: Call, entity: str, period: str, timezone: str, options: Options
    ) -> None:
        self._call = call
        self.wikipedia = wikipedia.fingerprint(call.sql)
        linking = partial(wikipedia.link, call.sql), partial(wikipedia.similarities, call.sql)
        presets = PRESETS if self.wikipedia is None else presets_with_wikipedia(*linking)
        self.preset = arguments.choose("method", options.method, presets)
        self.entity = entities.look_up(call.sql, entity)
        self.period = call.survey.resolve(period, timezone).widened(options.grain)
        self.requested = self.period.split(options.grain)
        self.grain = self.requested[0].grain

        key = {"entity": self.entity.name, "grain": self.grain, "period": self.period.text}
        self._stored = {
            text: _Stored(first, last, size, counts)
            for text, first, last, size, *counts in call.sql.rows("viewpoints/links", **key)
        }
        links = self._stored.values()
        self.first_day = min([self.period.first_day, *(link.first_day for link in links)])
        self._last_day = max([self.period.last_day, *(link.last_day for link in links)])
        sizes = (link.viewpoints for link in links)
        self.viewpoints = options.viewpoints or next(sizes, DEFAULT_VIEWPOINTS)
        self.options = replace(options, viewpoints=self.viewpoints)
        self.counts = {text: link.counts for text, link in self._stored.items()}
        """For each period that is stored, the entity's tweets in each `Lang`."""

        # 'all' ends with the last tweet, but answers for stored periods that have lost theirs too.
        horizon = self._last_day if self.period.text == "all" else self.period.last_day
        self.signatures = self._sign(horizon)
        """Of each period in which the source has tweets."""
        self._stale_from = self._first_stale_day(horizon)
        if self._stale_from != date.max and horizon < self._last_day:
            # Later periods were built on the stale one, whether they are asked for or not.
            self.signatures = self._sign(self._last_day)
        self.standing = [each for each in self.signatures if each.first_day < self._stale_from]
        self.stale = list(self.signatures)[len(self.standing) :]

    def forget_stale(self, run: runs.Run) -> list[str]:
        """Delete the stale periods and their summaries. Returns the periods that had a summary."""
        if self._stale_from == date.max:
            return []
        self._call.sql.require_writable()
        run.has_changed_results = True
        periods = self._periods(self._last_day)
        stale = [period.text for period in periods if period.first_day >= self._stale_from]
        summarised = runs.stored_signatures(self._call, SUMMARY_TABLES, self.entity)
        runs.clear(self._call, (*RESULTS, LINKS), self.entity, stale)
        runs.clear(self._call, SUMMARY_TABLES, self.entity, stale)
        for text in stale:
            self.counts.pop(text, None)
        return [text for text in stale if text in summarised]

    def has_tweets(self, period: Period) -> bool:
        return any(self.counts.get(period.text, [])[:2])

    def state_after(self, periods: list[Period]) -> State:
        for period in filter(self.has_tweets, reversed(periods)):
            key = {"entity": self.entity.name, "period": period.text}
            return State.from_bytes(self._call.sql.value("viewpoints/state", **key))
        return State()

    def _periods(self, last_day: date) -> list[Period]:
        """The chain's periods, from its first to the one that holds `last_day`."""
        if self.grain == "range":
            return self.requested
        return replace(self.period, first_day=self.first_day, last_day=last_day).split(self.grain)

    def _sign(self, last_day: date) -> dict[Period, str]:
        periods, method = self._periods(last_day), self.options.method.strip().lower()
        settings = self.entity, method, self.options.seed, self.viewpoints, self.period.timezone
        self._call.survey.fingerprint(span(periods))  # One scan serves them all.
        signatures, before = {}, runs.signature(settings, self.wikipedia)
        for period in periods:
            found = self._call.survey.fingerprint(period)
            if found.tweets:
                signatures[period] = before = runs.signature(before, period, found)
        return signatures

    def _first_stale_day(self, horizon: date) -> date:
        sealed = runs.stored_signatures(self._call, RESULTS, self.entity)
        changed = [
            period.first_day
            for period, signature in self.signatures.items()
            if sealed.get(period.text) != signature or period.text not in self._stored
        ]
        current = {period.text for period in self.signatures}
        emptied = [
            link.first_day
            for text, link in self._stored.items()
            if text not in current and link.first_day <= horizon
        ]
        return min(changed + emptied, default=date.max)
