"""`CALL train_aspect_model`: fit an entity's model by EM (Das and Kannan, section 2.3.2)."""

import pyarrow as pa

from hubbub import entities, fingerprints
from hubbub.aspects import candidates, models
from hubbub.aspects.presets import preset_named
from hubbub.aspects.subjects import Subject
from hubbub.runs import Run
from hubbub.session import Session


def run(
    session: Session, entity: str | list[str], period: str, method: str, seed: int, timezone: str
) -> pa.Table:
    preset = preset_named(method)
    whole = fingerprints.resolve(session, period, timezone)
    wanted = entities.look_up_all(session, entity)
    session.require_writable()
    subjects = [Subject.load(session, each, preset, whole) for each in wanted]
    trained = []
    for found in candidates.measure(session, subjects, whole):
        subject, arguments = found.subject, {"method": preset.name, "seed": seed}
        record = Run(session, "train_aspect_model", subject.entity, whole, arguments)
        record.tweets_en, record.tweets_zh, record.tweets_left_out = subject.explain(session, whole)
        candidates.require(session, found, whole)

        session.stage("Fitting the model")
        model = models.fit(record, found, seed, *models.offline_labels(found))

        key = {"entity": subject.entity.name, "method": preset.name}
        session.execute("aspects/clear_trained_model", **key)
        models.store(
            record, whole, model, method=preset.name, is_trained=True, trained_on=whole.text
        )
        record.finish()
        trained.append(session.table("aspects/trained_model", **key))
    return pa.concat_tables(trained)
