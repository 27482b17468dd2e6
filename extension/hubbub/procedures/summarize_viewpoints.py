"""`CALL summarize_viewpoints`: a few tweets that tell each period's news (Ren et al., 2016)."""

import pyarrow as pa

from hubbub import arguments
from hubbub.session import Session
from hubbub.summaries import Summaries
from hubbub.viewpoints.chain import Chain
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
    chain = Chain(
        session, "summarize_viewpoints", entity, period, grain, method, seed, timezone, words=words
    )
    summaries = Summaries(session, chain, words, preset.memory)
    for link in chain.update():
        if not summaries.keep_stored(link):
            day, history = link.load(), summaries.history()
            summaries.begin(link)
            summary = summarize(
                preset, day, link.period.first_day, history, words, session.check_cancelled
            )
            summaries.add(link, day, summary)
    rows = summaries.finish()
    chain.finish()
    return rows
