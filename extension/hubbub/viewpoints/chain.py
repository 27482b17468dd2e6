"""An entity's chain of viewpoints at one grain: what is stored, what is stale, and its repair.

A period depends only on its own tweets and on the state that the period before left. So each
period's signature includes the one before, and the chain is sampled again from the first period
whose signature differs from the stored one.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from hubbub import arguments, entities, fingerprints, runs, tweets
from hubbub.errors import HubbubError
from hubbub.periods import Period
from hubbub.session import Session
from hubbub.viewpoints.tables import LINKS, RESULTS, SUMMARY_TABLES, Writer
from hubbub.wikipedia import knowledge
from hubbub_udfs.viewpoints.day import Day, Reading, read
from hubbub_udfs.viewpoints.discovery import Discovery, discover
from hubbub_udfs.viewpoints.fit import MOST_VIEWPOINTS, capacity
from hubbub_udfs.viewpoints.presets import PRESETS, presets_with_wikipedia
from hubbub_udfs.viewpoints.state import State

DEFAULT_VIEWPOINTS = 20
SAMPLING = "Sampling viewpoints"
# Periods are fetched, sampled and stored in blocks of about this size, which bounds memory.
BLOCK_TWEETS = 100_000
BLOCK_PERIODS = 100


@dataclass(frozen=True)
class Link:
    """A period of the chain that has tweets about the entity."""

    period: Period
    fingerprint: str
    """Changes whenever this period or an earlier one does."""
    requested: bool
    load: Callable[[], Day]
    """Never samples, and analyses the tweets only if this call has not done so already."""


class _Stored(NamedTuple):
    first_day: date
    last_day: date
    viewpoints: int
    counts: list[int]


class Chain:
    """Exhaust `update`, then call `finish`."""

    def __init__(
        self,
        session: Session,
        procedure: str,
        entity: str,
        period: str,
        grain: str | None,
        method: str,
        seed: int,
        timezone: str,
        viewpoints: int | None = None,
        **others: Any,
    ) -> None:
        """Without `viewpoints`, a stored chain keeps its size. `others` are only recorded."""
        if viewpoints is not None:
            arguments.within("viewpoints", viewpoints, 1, MOST_VIEWPOINTS)
        self._wikipedia = knowledge.fingerprint(session)
        linking = partial(knowledge.link, session), partial(knowledge.similarities, session)
        presets = PRESETS if self._wikipedia is None else presets_with_wikipedia(*linking)
        self.preset = arguments.choose("method", method, presets)
        self.entity = entities.look_up(session, entity)
        self.period = fingerprints.resolve(session, period, timezone).widened(grain)
        self.requested = self.period.split(grain)
        self._session, self._procedure, self._seed = session, procedure, seed
        self._grain = self.requested[0].grain
        key = {"entity": self.entity.name, "grain": self._grain, "period": self.period.text}
        self._stored = {
            text: _Stored(first, last, size, counts)
            for text, first, last, size, *counts in session.rows("viewpoints/links", **key)
        }
        links = self._stored.values()
        self._first_day = min([self.period.first_day, *(link.first_day for link in links)])
        self._last_day = max([self.period.last_day, *(link.last_day for link in links)])
        sizes = (link.viewpoints for link in links)
        self._viewpoints = viewpoints or next(sizes, DEFAULT_VIEWPOINTS)
        self._arguments = {"grain": grain, "viewpoints": self._viewpoints, "method": method}
        self._arguments |= {"seed": seed, **others}
        self._settings = (self.entity, method.strip().lower(), seed, self._viewpoints, timezone)
        self._counts = {text: link.counts for text, link in self._stored.items()}
        self._run: runs.Run | None = None

    @property
    def run(self) -> runs.Run:
        """The call's run. Asking for it starts it, so ask only when there is something to store."""
        if self._run is None:
            details = self._procedure, self.entity, self.period, self._arguments
            self._run = runs.Run(self._session, *details)
        return self._run

    def update(self) -> Iterator[Link]:
        """Bring the chain up to date, and yield its links up to the last one requested."""
        signatures = self._sign(self.period.last_day)
        if not any(period.first_day >= self.period.first_day for period in signatures):
            raise tweets.no_tweets_error(self._session, self.entity, self.period)
        stale_from = self._first_stale_day(signatures)
        fresh = [period for period in signatures if period.first_day < stale_from]
        days = self._recall(fresh)
        if stale_from != date.max:
            # Later periods were built on the stale one, whether they are asked for or not.
            signatures = self._sign(self._last_day)
            self._forget(stale_from)
            stale = dict(list(signatures.items())[len(fresh) :])
            days = itertools.chain(days, self._sample(stale, self._state_after(fresh)))
        for period, load in days:
            if period.first_day <= self.period.last_day:
                requested = period.first_day >= self.period.first_day
                yield Link(period, signatures[period], requested, load)
        if not any(map(self._has_tweets, self.requested)):
            raise self._nothing_to_analyse()

    def finish(self) -> None:
        """Explain what the answer leaves out, and record the run if there was one."""
        session, counts = self._session, self._requested_counts()
        if self.preset.caveat:
            session.note(self.preset.caveat)
        if empty := [period.text for period in self.requested if not self._has_tweets(period)]:
            shown = ", ".join(empty[:3]) + ", ..." * (len(empty) > 3)
            session.note(
                f"No tweets about {self.entity.name!r} in {len(empty):,} of the "
                f"{len(self.requested):,} {self._grain}s: {shown}"
            )
        analysed = max(counts[:2])
        most = capacity(analysed, self._viewpoints)
        is_whole_chain = self._first_day == self.period.first_day
        if is_whole_chain and most < self._viewpoints != DEFAULT_VIEWPOINTS:
            session.note(f"{analysed:,} tweets support at most {most} viewpoints in one language.")
        tweets.explain(session, self.entity, self.period, counts)
        if self._run:
            self._run.finish()

    def _periods(self, last_day: date) -> list[Period]:
        """The chain's periods, from its first to the one that holds `last_day`."""
        if self._grain == "range":
            return self.requested
        return replace(self.period, first_day=self._first_day, last_day=last_day).split(self._grain)

    def _sign(self, last_day: date) -> dict[Period, str]:
        """The signature of each period in which the source has tweets."""
        periods = self._periods(last_day)
        fingerprints.fingerprint(self._session, _span(periods))  # One scan serves them all.
        signatures, before = {}, runs.signature(self._settings, self._wikipedia)
        for period in periods:
            found = fingerprints.fingerprint(self._session, period)
            if found.tweets:
                signatures[period] = before = runs.signature(before, period, found)
        return signatures

    def _first_stale_day(self, signatures: dict[Period, str]) -> date:
        sealed = runs.stored_signatures(self._session, RESULTS, self.entity)
        changed = [
            period.first_day
            for period, signature in signatures.items()
            if sealed.get(period.text) != signature or period.text not in self._stored
        ]
        current = {period.text for period in signatures}
        emptied = [
            link.first_day
            for text, link in self._stored.items()
            if text not in current and link.first_day <= self.period.last_day
        ]
        return min(changed + emptied, default=date.max)

    def _forget(self, first_day: date) -> None:
        """Delete the periods from that day on, and the summaries made from them."""
        self._session.require_writable()
        periods = self._periods(self._last_day)
        stale = [period for period in periods if period.first_day >= first_day]
        runs.clear(self._session, (*RESULTS, LINKS), self.entity, stale)
        runs.clear(self._session, SUMMARY_TABLES, self.entity, stale)
        for period in stale:
            self._counts.pop(period.text, None)

    def _recall(self, periods: list[Period]) -> Iterator[tuple[Period, Callable[[], Day]]]:
        """Stored periods. A block's tweets are fetched only if one of them is loaded."""
        for block in self._blocks([period for period in periods if self._has_tweets(period)]):
            fetch = cache(partial(self._fetch, block))
            for period in block:
                yield period, partial(self._load, period, fetch)

    def _load(self, period: Period, fetch: Callable[[], dict[Period, pa.Table]]) -> Day:
        reading = self._read(fetch()[period])
        self._count(reading)
        return Day.of(reading, self._state_after([period]))

    def _sample(
        self, signatures: dict[Period, str], state: State
    ) -> Iterator[tuple[Period, Callable[[], Day]]]:
        session, writer, done = self._session, Writer(self.run, self._viewpoints), 0

        def step(item: tuple[Period, Reading]) -> tuple[Period, Reading, Discovery | None]:
            nonlocal state
            period, reading = item
            if not len(reading.corpus):
                return period, reading, None
            seed, check = (self._seed, period.first_day.toordinal()), session.check_cancelled
            found = discover(reading, state, self.preset, self._viewpoints, seed, check)
            state = found.day.state
            return period, reading, found

        # One period is sampled while the next is read and the last summarised. But Wikipedia's
        # similarities run SQL, which only the session's own thread may do.
        each = session.run_ahead if self._wikipedia is None else map
        for block in self._blocks(list(signatures)):
            readings = zip(block, map(self._read, self._fetch(block).values()), strict=True)
            session.stage(SAMPLING, len(signatures))
            for period, reading, found in each(step, readings):
                writer.add(period, reading, found)
                self._counts[period.text] = reading.counts
                self._count(reading)
                if found:
                    yield period, partial(getattr, found, "day")
                session.stage(SAMPLING, len(signatures))
                session.advance(done := done + 1)
            session.stage("Storing viewpoints")
            writer.flush()
        runs.seal(self.run, RESULTS, signatures)

    def _blocks(self, periods: list[Period]) -> Iterator[list[Period]]:
        block: list[Period] = []
        size = 0
        for period in periods:
            added = fingerprints.fingerprint(self._session, period).tweets
            if block and (size + added > BLOCK_TWEETS or len(block) == BLOCK_PERIODS):
                yield block
                block, size = [], 0
            block.append(period)
            size += added
        if block:
            yield block

    def _fetch(self, periods: list[Period]) -> dict[Period, pa.Table]:
        table = tweets.fetch(self._session, self.entity, _span(periods))
        times = table["created_at"].to_numpy()
        bounds = np.array([(period.start, period.end) for period in periods], times.dtype)
        rows = np.searchsorted(times, bounds).tolist()
        return {
            period: table[first:last] for period, (first, last) in zip(periods, rows, strict=True)
        }

    def _read(self, table: pa.Table) -> Reading:
        return read(table, self.entity.names, self.preset.entities)

    def _count(self, reading: Reading) -> None:
        english, chinese, others = reading.counts
        self.run.tweets_en += english
        self.run.tweets_zh += chinese
        self.run.tweets_left_out += others

    def _state_after(self, periods: list[Period]) -> State:
        for period in reversed(periods):
            if self._has_tweets(period):
                key = {"entity": self.entity.name, "period": period.text}
                return State.from_bytes(self._session.value("viewpoints/state", **key))
        return State()

    def _has_tweets(self, period: Period) -> bool:
        return any(self._counts.get(period.text, [])[:2])

    def _requested_counts(self) -> list[int]:
        """The entity's tweets in each `Lang`."""
        counts = [self._counts.get(period.text, [0, 0, 0]) for period in self.requested]
        return [sum(column) for column in zip(*counts, strict=True)]

    def _nothing_to_analyse(self) -> HubbubError:
        if others := self._requested_counts()[-1]:
            return HubbubError(
                f"All {others:,} tweets about {self.entity.name!r} in {self.period.text} are in "
                "languages other than English and Chinese. Check the source's lang column."
            )
        return tweets.no_tweets_error(self._session, self.entity, self.period)


def _span(periods: Sequence[Period]) -> Period:
    return replace(periods[0], last_day=periods[-1].last_day)
