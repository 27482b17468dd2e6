"""`CALL summarize_viewpoints`: a few tweets that tell each period's news (Ren et al., 2016)."""

import pyarrow as pa

from hubbub.core import arguments
from hubbub.core.runs import Run
from hubbub.core.session import Session
from hubbub.viewpoints import notes, sampling
from hubbub.viewpoints.chain import Chain, Options
from hubbub.viewpoints.summaries import Summaries
from hubbub_udfs.summaries.presets import PRESETS
from hubbub_udfs.summaries.selection import summarize

MAX_WORDS = 5_000


def run(
    session: Session,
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
    chain = Chain(session, entity, period, timezone, Options(grain, None, method, seed))
    given = {**vars(chain.options), "words": words}
    record = Run(session, "summarize_viewpoints", chain.entity, chain.period, given)

    summarised = chain.forget_stale(record)
    summaries = Summaries(record, chain, words, preset.memory)
    for link in sampling.walk(record, chain):
        if not summaries.keep_stored(link):
            day, history = link.load(), summaries.history()
            summaries.begin(link)
            summary = summarize(
                preset, day, link.period.first_day, history, words, session.check_cancelled
            )
            summaries.add(link, day, summary)
    renewed = summaries.store()

    notes.explain(session, chain, lost_summaries=[p for p in summarised if p not in renewed])
    rows = summaries.read()
    record.finish()
    return rows
