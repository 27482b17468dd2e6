"""`CALL discover_viewpoints`: who holds which viewpoint, period by period (Ren et al., 2016)."""

import pyarrow as pa

from hubbub.core.arguments import within
from hubbub.core.runs import Run
from hubbub.core.session import Session
from hubbub.viewpoints import notes, sampling
from hubbub.viewpoints.chain import Chain, Options
from hubbub_udfs.viewpoints.fit import MOST_VIEWPOINTS


def run(
    session: Session,
    entity: str,
    period: str,
    grain: str | None,
    viewpoints: int,
    method: str,
    seed: int,
    timezone: str,
) -> pa.Table:
    within("viewpoints", viewpoints, 1, MOST_VIEWPOINTS)
    chain = Chain(session, entity, period, timezone, Options(grain, viewpoints, method, seed))
    record = Run(session, "discover_viewpoints", chain.entity, chain.period, vars(chain.options))

    summarised = chain.forget_stale(record)
    periods = [link.period.text for link in sampling.walk(record, chain) if link.requested]

    notes.explain(session, chain, lost_summaries=summarised)
    record.finish()
    return session.table("viewpoints/stored", entity=chain.entity.name, periods=periods)
