"""The rows behind the table macros `aspect_candidates` and `phrase_uniqueness`."""

import pyarrow as pa

from hubbub import entities
from hubbub.aspects import candidates, subjects
from hubbub.aspects.presets import preset_named
from hubbub.core.session import Session
from hubbub.tweets import survey

OWN_TRANSACTION = True


def run(session: Session, entity: str, period: str, method: str, timezone: str) -> pa.Table:
    session.begin()
    preset = preset_named(method)
    whole = survey.resolve(session, period, timezone)
    (subject,) = subjects.load(session, [entities.look_up(session, entity)], preset, whole)
    subject.explain(session, whole)
    (found,) = candidates.measure(session, [subject], whole)
    table = candidates.require(session, found, whole).table
    return session.table("aspects/listed_candidates", candidates=table)
