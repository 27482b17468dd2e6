"""`CALL discover_viewpoints`: who holds which viewpoint, period by period (Ren et al., 2016)."""

import pyarrow as pa

from hubbub.session import Session
from hubbub.viewpoints.chain import Chain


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
    chain = Chain(
        session, "discover_viewpoints", entity, period, grain, method, seed, timezone, viewpoints
    )
    periods = [link.period.text for link in chain.update() if link.requested]
    chain.finish()
    return session.table("viewpoints/stored", entity=chain.entity.name, periods=periods)
