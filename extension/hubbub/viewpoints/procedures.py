"""`CALL discover_viewpoints` and `CALL summarize_viewpoints` (Ren et al., 2016)."""

from collections.abc import Callable, Mapping
from typing import Any

import pyarrow as pa

from hubbub.arguments import within
from hubbub.errors import HubbubError
from hubbub.results import explanations
from hubbub.results.call import Call
from hubbub.summaries.series import Series
from hubbub.tweets import entities
from hubbub.viewpoints import notes, sampling
from hubbub.viewpoints.chain import Chain
from hubbub_udfs.viewpoints.fit import MOST_VIEWPOINTS

MAX_WORDS = 5_000


def discover_viewpoints(
    call: Call,
    entity: str | list[str],
    period: str,
    grain: str | None,
    viewpoints: int | None,
    method: str | None,
    seed: int | None,
    timezone: str | None,
) -> pa.Table:
    within("viewpoints", viewpoints, 1, MOST_VIEWPOINTS)
    given = {"viewpoints": viewpoints, "method": method, "seed": seed, "timezone": timezone}

    def answer(chain: Chain) -> pa.Table | HubbubError:
        if chain.stale:
            _renew(chain, Series(chain.run, chain.meaning))
        return notes.explain(chain) or chain.store.read(chain.answered())

    return _for_each(call, "discover_viewpoints", entity, period, grain, given, answer)


def summarize_viewpoints(
    call: Call,
    entity: str | list[str],
    period: str,
    grain: str | None,
    words: int | None,
    method: str | None,
    seed: int | None,
    timezone: str | None,
) -> pa.Table:
    within("words", words, 1, MAX_WORDS)
    given = {"method": method, "seed": seed, "timezone": timezone}

    def answer(chain: Chain) -> pa.Table | HubbubError:
        summaries = Series(chain.run, chain.meaning)
        summaries.request(chain.named, words)
        _renew(chain, summaries)
        return notes.explain(chain) or summaries.read(chain.answered())

    return _for_each(call, "summarize_viewpoints", entity, period, grain, given, answer)


def _for_each(
    call: Call,
    procedure: str,
    names: str | list[str],
    period: str,
    grain: str | None,
    given: Mapping[str, Any],
    answer: Callable[[Chain], pa.Table | HubbubError],
) -> pa.Table:
    wanted = entities.look_up_all(call.sql, names)
    chains = [Chain(call, procedure, entity, period, grain, given) for entity in wanted]
    answers = explanations.skip_failures(call, {chain.entity: answer(chain) for chain in chains})
    for chain in chains:
        chain.run.finish()
    return pa.concat_tables(answers.values())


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
