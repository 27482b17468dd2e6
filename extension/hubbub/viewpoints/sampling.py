"""Walking along a chain: recalling the periods that stand, and sampling the stale ones."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from hubbub.results import explanations, runs
from hubbub.results.runs import Run
from hubbub.tweets import analysis
from hubbub.tweets.periods import Period, span
from hubbub.viewpoints.chain import Chain
from hubbub.viewpoints.tables import RESULTS, Writer
from hubbub_udfs.viewpoints.day import Day, Reading, read
from hubbub_udfs.viewpoints.discovery import Discovery, discover

SAMPLING = "Sampling viewpoints"
# Periods are analysed and stored in blocks of about this size, which bounds memory.
BLOCK_TWEETS = 100_000
BLOCK_PERIODS = 100

Loaders = Iterator[tuple[Period, Callable[[], Day]]]


@dataclass(frozen=True)
class Link:
    """A period of the chain that has tweets about the entity."""

    period: Period
    fingerprint: str
    """Changes whenever this period or an earlier one does."""
    requested: bool
    load: Callable[[], Day]
    """Never samples, and analyses the tweets only if this call has not done so already."""


def walk(run: Run, chain: Chain) -> Iterator[Link]:
    """Yield the links up to the last requested, and store every stale period. Forget them first."""
    first, last = chain.period.first_day, chain.period.last_day
    if not any(first <= period.first_day <= last for period in chain.signatures):
        raise explanations.no_tweets_error(run.call, chain.entity, chain.period)
    for period, load in itertools.chain(_recall(run, chain), _sample(run, chain)):
        if period.first_day <= last:
            yield Link(period, chain.signatures[period], period.first_day >= first, load)


def _recall(run: Run, chain: Chain) -> Loaders:
    """A block's tweets are analysed only from the first of its periods that is loaded."""
    readers: dict[Period, Callable[[], Reading]] = {}

    def load(period: Period, rest: Sequence[Period]) -> Day:
        nonlocal readers
        if period not in readers:
            run.call.sql.require_writable()
            readers = _readers(run, chain, rest)
        return Day.of(readers[period](), chain.state_after([period]))

    for block in _blocks(run, list(filter(chain.has_tweets, chain.standing))):
        for place, period in enumerate(block):
            yield period, partial(load, period, block[place:])


def _sample(run: Run, chain: Chain) -> Loaders:
    if not chain.stale:
        return
    call, writer, done = run.call, Writer(run, chain.viewpoints), 0
    state = chain.state_after(chain.standing)

    def step(item: tuple[Period, Reading]) -> tuple[Period, Reading, Discovery | None]:
        nonlocal state
        period, reading = item
        if not len(reading.corpus):
            return period, reading, None
        seed, check = (
            (chain.options.seed, period.first_day.toordinal()),
            call.progress.check_cancelled,
        )
        found = discover(reading, state, chain.preset, chain.viewpoints, seed, check)
        state = found.day.state
        return period, reading, found

    # One period is sampled while the next is read and the last summarised. But Wikipedia's
    # similarities run SQL, which only the call's own thread may do.
    each = call.scanner.workers.run_ahead if chain.wikipedia is None else map
    for block in _blocks(run, chain.stale):
        readings = ((period, reader()) for period, reader in _readers(run, chain, block).items())
        call.progress.stage(SAMPLING, len(chain.stale))
        for period, reading, found in each(step, readings):
            writer.add(period, reading, found)
            chain.counts[period.text] = reading.counts
            if found:
                yield period, partial(getattr, found, "day")
            call.progress.stage(SAMPLING, len(chain.stale))
            call.progress.advance(done := done + 1)
        call.progress.stage("Storing viewpoints")
        writer.flush()
    runs.seal(run, RESULTS, {period: chain.signatures[period] for period in chain.stale})


def _blocks(run: Run, periods: Sequence[Period]) -> Iterator[list[Period]]:
    return run.call.survey.blocks(periods, BLOCK_TWEETS, BLOCK_PERIODS)


def _readers(
    run: Run, chain: Chain, periods: Sequence[Period]
) -> dict[Period, Callable[[], Reading]]:
    """Analyse the periods' tweets together, and tell how to read each period out of them."""
    (loaded,) = analysis.load(
        run.call.survey, [chain.entity], span(periods), analysis.Needs(periods[0].start)
    )
    explanations.note_repeats(run.call, chain.entity, loaded)

    def read_period(period: Period) -> Reading:
        analysed = loaded.table, loaded.corpus, loaded.signatures, loaded.chances
        reading = read(*analysed, loaded.rows_in(period), chain.preset.entities)
        english, chinese, others = reading.counts
        run.tweets_en += english
        run.tweets_zh += chinese
        run.tweets_left_out += others
        return reading

    return {period: partial(read_period, period) for period in periods}
