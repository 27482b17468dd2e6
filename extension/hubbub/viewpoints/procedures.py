"""`CALL discover_viewpoints` and `CALL summarize_viewpoints` (Ren et al., 2016)."""

import pyarrow as pa

from hubbub.arguments import within
from hubbub.results.call import Call
from hubbub.summaries.series import Series
from hubbub.viewpoints import notes, sampling
from hubbub.viewpoints.chain import Chain
from hubbub_udfs.viewpoints.fit import MOST_VIEWPOINTS

MAX_WORDS = 5_000


def discover_viewpoints(
    call: Call,
    entity: str,
    period: str,
    grain: str | None,
    viewpoints: int | None,
    method: str | None,
    seed: int | None,
    timezone: str | None,
) -> pa.Table:
    within("viewpoints", viewpoints, 1, MOST_VIEWPOINTS)
    given = {"viewpoints": viewpoints, "method": method, "seed": seed, "timezone": timezone}
    chain = Chain(call, "discover_viewpoints", entity, period, grain, given)

    if chain.stale:
        _renew(chain, Series(chain.run, chain.meaning))

    notes.explain(chain)
    chain.run.finish()
    return chain.store.read(chain.answered())


def summarize_viewpoints(
    call: Call,
    entity: str,
    period: str,
    grain: str | None,
    words: int | None,
    method: str | None,
    seed: int | None,
    timezone: str | None,
) -> pa.Table:
    within("words", words, 1, MAX_WORDS)
    given = {"method": method, "seed": seed, "timezone": timezone}
    chain = Chain(call, "summarize_viewpoints", entity, period, grain, given)
    summaries = Series(chain.run, chain.meaning)
    summaries.request(chain.named, words)

    _renew(chain, summaries)

    notes.explain(chain)
    rows = summaries.read(chain.answered())
    chain.run.finish()
    return rows


def _renew(chain: Chain, summaries: Series) -> None:
    """Sample the stale periods. Each that had a summary gets a new one, as do those requested."""
    for period in chain.moved:
        summaries.remove(period)
    if chain.has_new_timezone:
        summaries.request_if_any(chain.named)
    for period, day, is_resampled in sampling.walk(chain, recalled=summaries.due):
        is_outdated = is_resampled and summaries.has(period)
        if day and (is_outdated or period in summaries.due):
            summaries.summarize(period, day)
        elif is_outdated:
            summaries.remove(period)
    summaries.flush()
