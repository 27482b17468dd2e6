"""Walking along a chain: sampling its stale periods, and recalling others for their summaries."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from hubbub.results import explanations
from hubbub.results.store import Seal
from hubbub.tweets import analysis, fetching
from hubbub.tweets.analysis import Tweets, analysed
from hubbub.tweets.periods import Period, span
from hubbub.viewpoints import rows
from hubbub.viewpoints.chain import Chain
from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.text.corpus import Corpus
from hubbub_udfs.text.sentiment import probabilities
from hubbub_udfs.viewpoints.day import Day, Reading, read
from hubbub_udfs.viewpoints.discovery import Record, discover
from hubbub_udfs.viewpoints.state import State

SAMPLING = "Sampling viewpoints"
# Periods are analysed and stored in blocks of about this size, which bounds memory.
BLOCK_TWEETS = 100_000
BLOCK_PERIODS = 100


class Link(NamedTuple):
    period: Period
    day: Day | None
    """None if the period no longer has viewpoints."""
    is_resampled: bool


@dataclass(frozen=True)
class _Task:
    """All that sampling a period takes from the database, which only the call's thread can read."""

    period: Period
    seal: Seal
    reading: Reading
    before: State | None
    """None to carry on from the period that was sampled last."""
    record: Record | None


def walk(chain: Chain, recalled: Collection[Period] = ()) -> Iterator[Link]:
    """Store the stale periods. Yield those, and the `recalled` ones that have viewpoints."""
    call, stale = chain.call, set(chain.stale)
    due = sorted(
        stale | {period for period in recalled if period.text in chain.stored},
        key=lambda period: period.start,
    )
    if not due:
        return
    call.sql.require_writable()
    walker, done = _Walker(chain), 0
    # One period is sampled while the next is read and the last summarised. But Wikipedia's
    # similarities run SQL, which only the call's own thread may do.
    each = call.scanner.workers.run_ahead if chain.wikipedia is None else map
    for block in call.survey.blocks(due, BLOCK_TWEETS, BLOCK_PERIODS):
        for step, day, tables in each(walker.sample, walker.prepare(block, stale, recalled)):
            call.progress.stage(SAMPLING, len(due))
            call.progress.advance(done := done + 1)
            if isinstance(step, _Task):
                chain.store.replace(step.period, step.seal, tables)
            yield Link(step.period, day, isinstance(step, _Task))
        call.progress.stage("Storing viewpoints")
        chain.store.flush()


class _Walker:
    def __init__(self, chain: Chain) -> None:
        self._chain = chain
        self._prepared_to = datetime.min
        self._state = State(next_id=chain.next_id)

    def prepare(
        self, block: Sequence[Period], stale: Collection[Period], recalled: Collection[Period]
    ) -> Iterator[_Task | Link]:
        """Analyse the periods' tweets together, and settle what is to be done with each."""
        chain = self._chain
        needs = analysis.Needs(block[0].start, chain.call.scanner.is_remote, block)
        (tweets,) = analysis.load(chain.call.survey, [chain.entity], span(block), needs)
        explanations.note_repeats(chain.call, chain.entity, tweets)
        for period in block:
            table, counts = tweets.table_in(period), tweets.census(period)
            is_stored = period.text in chain.stored
            ids = chain.stored_ids(period, table) if is_stored else None
            chain.run.tweets += counts
            if period in stale:
                seal = Seal({**chain.inputs(period), "tweets": fetching.digest(table)}, counts)
                if self._stands(period, seal, ids):
                    chain.store.confirm(period, seal.inputs)
                elif not analysed(counts) and chain.store.is_pruned(period, seal):
                    chain.pruned.add(period)
                else:
                    yield self._task(period, seal, tweets, ids)
                    continue
            if period in recalled and ids is not None:
                yield from self._recall(period, tweets, ids)

    def sample(self, step: _Task | Link) -> tuple[_Task | Link, Day | None, dict[str, pa.Table]]:
        if isinstance(step, Link):
            return step, step.day, {}
        if step.before:
            self._state = replace(step.before, next_id=self._state.next_id)
        if not len(step.reading.corpus):
            return step, None, {}
        chain = self._chain
        size, check = chain.settings["viewpoints"], chain.call.progress.check_cancelled
        seed = [chain.settings["seed"], step.period.first_day.toordinal()]
        seed += [step.period.start.hour] if step.period.grain == "hour" else []
        found = discover(step.reading, self._state, chain.preset, size, seed, check, step.record)
        self._state = found.day.state
        return step, found.day, rows.of(found)

    def _stands(self, period: Period, now: Seal, ids: Ints | None) -> bool:
        """Whether only other entities' tweets have changed."""
        store = self._chain.store
        changes = store.changes(period, now.inputs)
        if (seal := store.seals.get(period.text)) is None or "tweets" in seal.inputs:
            return changes <= {"source"}
        # Format 1 kept no digest of them, so the tweets are compared with the stored rows.
        found = 0 if ids is None else int((ids != 0).sum())
        is_same = now.tweets.total() == seal.tweets.total() and found == analysed(seal.tweets)
        return is_same and changes <= {"source", "tweets", "definition"}

    def _task(self, period: Period, seal: Seal, tweets: Tweets, ids: Ints | None) -> _Task:
        chain, rows = self._chain, tweets.rows_in(period)
        earlier, later = chain.around(period)
        before = record = None
        if earlier and earlier.start > self._prepared_to:
            state, has_same_settings = chain.state(earlier)
            before = state if has_same_settings else None
        self._prepared_to = period.start
        reading = self._read(tweets, rows)
        if later:
            state, has_same_settings = chain.state(later)
            record = Record(state)
            if ids is not None and has_same_settings:
                record = Record(state, ids[np.searchsorted(rows, reading.rows)])
        return _Task(period, seal, reading, before, record)

    def _recall(self, period: Period, tweets: Tweets, ids: Ints) -> Iterator[Link]:
        """The period as it is stored, with those of its tweets that the source still has."""
        rows = tweets.rows_in(period)
        reading = self._read(tweets, rows[ids != 0])
        if len(reading.corpus):
            state, _ = self._chain.state(self._chain.stored[period.text])
            yield Link(
                period, Day.of(reading, ids[np.searchsorted(rows, reading.rows)], state), False
            )

    def _read(self, tweets: Tweets, rows: Ints) -> Reading:
        scanner = self._chain.call.scanner

        def judge(corpus: Corpus, own: Ints) -> Callable[[], Floats]:
            """A cluster has done so. Here it goes on beside the sampling, which needs them last."""
            if scanner.is_remote:
                return partial(np.take, tweets.chances, own, axis=0)
            return scanner.workers.start(partial(probabilities, corpus))

        return read(tweets.table, tweets.corpus, tweets.signatures, rows, self._chain.preset, judge)
