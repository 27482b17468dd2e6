"""`CALL discover_viewpoints` and `CALL summarize_viewpoints` (Ren et al., 2016)."""

import pyarrow as pa

from hubbub import arguments
from hubbub.arguments import within
from hubbub.results.call import Call
from hubbub.results.runs import Run
from hubbub.viewpoints import notes, sampling
from hubbub.viewpoints.chain import Chain, Options
from hubbub.viewpoints.summaries import Summaries
from hubbub_udfs.summaries.presets import PRESETS
from hubbub_udfs.summaries.selection import summarize
from hubbub_udfs.viewpoints.fit import MOST_VIEWPOINTS

MAX_WORDS = 5_000


def summarize_viewpoints(
    call: Call,
    entity: str,
    period: str,
    grain: str | None,
    words: int,
    method: str,
    seed: int,
    timezone: str,
) -> pa.Table:
    arguments.within("words", words, 1, MAX_WORDS)
    preset = arguments.choose("method", method, PRESETS)
    chain = Chain(call, entity, period, timezone, Options(grain, None, method, seed))
    given = {**vars(chain.options), "words": words}
    record = Run(call, "summarize_viewpoints", chain.entity, chain.period, given)

    summarised = chain.forget_stale(record)
    summaries = Summaries(record, chain, words, preset.memory)
    for link in sampling.walk(record, chain):
        if not summaries.keep_stored(link):
            day, history = link.load(), summaries.history()
            summaries.begin(link)
            summary = summarize(
                preset, day, link.period.first_day, history, words, call.progress.check_cancelled
            )
            summaries.add(link, day, summary)
    renewed = summaries.store()

    notes.explain(call, chain, lost_summaries=[p for p in summarised if p not in renewed])
    rows = summaries.read()
    record.finish()
    return rows


def discover_viewpoints(
    call: Call,
    entity: str,
    period: str,
    grain: str | None,
    viewpoints: int,
    method: str,
    seed: int,
    timezone: str,
) -> pa.Table:
    within("viewpoints", viewpoints, 1, MOST_VIEWPOINTS)
    chain = Chain(call, entity, period, timezone, Options(grain, viewpoints, method, seed))
    record = Run(call, "discover_viewpoints", chain.entity, chain.period, vars(chain.options))

    summarised = chain.forget_stale(record)
    periods = [link.period.text for link in sampling.walk(record, chain) if link.requested]

    notes.explain(call, chain, lost_summaries=summarised)
    record.finish()
    return call.sql.table("viewpoints/stored", entity=chain.entity.name, periods=periods)
