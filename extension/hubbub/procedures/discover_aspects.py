"""`CALL discover_aspects`: the talking points (Das and Kannan, section 2)."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pyarrow as pa

from hubbub import entities, fingerprints, runs
from hubbub.arguments import within
from hubbub.aspects import candidates, corrections, models, ranking, results
from hubbub.aspects.candidates import Candidates
from hubbub.aspects.presets import Preset, preset_named
from hubbub.aspects.subjects import Subject
from hubbub.entities import Entity
from hubbub.periods import Period
from hubbub.runs import Run
from hubbub.session import Session
from hubbub.wikipedia import knowledge

MAX_K = 1_000


def run(
    session: Session,
    entity: str | list[str],
    period: str,
    k: int,
    grain: str | None,
    method: str,
    seed: int,
    timezone: str,
) -> pa.Table:
    within("k", k, 1, MAX_K)
    preset = preset_named(method)
    whole = fingerprints.resolve(session, period, timezone).widened(grain)
    parts = whole.split(grain)
    wanted = entities.look_up_all(session, entity)
    arguments = {"k": k, "grain": grain, "method": preset.name, "seed": seed}

    stale = {each: _stale(session, each, parts, preset, (k, seed)) for each in wanted}
    for each in wanted:
        standing = [part for part in parts if part not in stale[each]]
        runs.repeat_notes(session, results.TABLES, each, standing)
    if jobs := {each: signatures for each, signatures in stale.items() if signatures}:
        _discover(session, jobs, whole, preset, arguments)

    names, texts = [each.name for each in wanted], [part.text for part in parts]
    return session.table("aspects/stored", entities=names, periods=texts)


def _stale(
    session: Session, entity: Entity, parts: Sequence[Period], preset: Preset, options: object
) -> dict[Period, str]:
    """The periods whose stored result does not stand, each with the signature of its new one."""
    trained = session.rows("aspects/trained_model", entity=entity.name, method=preset.name)
    given = entity, corrections.stored(session, entity), trained, knowledge.fingerprint(session)
    stored = runs.stored_signatures(session, results.TABLES, entity)
    signatures = {}
    for part in parts:
        tweets = [fingerprints.fingerprint(session, each) for each in (part.previous(), part)]
        signatures[part] = runs.signature(given, preset.name, options, part, tweets)
    return {part: digest for part, digest in signatures.items() if stored.get(part.text) != digest}


def _discover(
    session: Session,
    jobs: Mapping[Entity, Mapping[Period, str]],
    whole: Period,
    preset: Preset,
    arguments: Mapping[str, Any],
) -> None:
    session.require_writable()
    parts = sorted({part for stale in jobs.values() for part in stale}, key=lambda p: p.first_day)
    asked = replace(whole, first_day=parts[0].first_day, last_day=parts[-1].last_day)
    span = replace(asked, first_day=parts[0].previous().first_day)
    subjects = {
        Subject.load(session, entity, preset, span): Run(
            session, "discover_aspects", entity, whole, arguments
        )
        for entity in jobs
    }
    for subject, record in subjects.items():
        record.tweets_en, record.tweets_zh, record.tweets_left_out = subject.explain(session, asked)
        _clear(record, list(jobs[subject.entity]))

    empty: dict[Subject, list[Candidates]] = {subject: [] for subject in subjects}
    for part in parts:
        due = [subject for subject in subjects if part in jobs[subject.entity]]
        for found in candidates.measure(session, due, part):
            if len(found):
                _rank_and_store(subjects[found.subject], found, arguments["k"], arguments["seed"])
            else:
                empty[found.subject].append(found)

    for subject, record in subjects.items():
        _explain_gaps(record, empty[subject], arguments["grain"])
        runs.seal(record, results.TABLES, jobs[subject.entity])
        record.finish()


def _rank_and_store(record: Run, found: Candidates, k: int, seed: int) -> None:
    session, preset = record.session, found.subject.preset
    session.stage("Fitting the model")
    trained, trained_on = models.trained(session, record.entity, preset)
    model = models.for_period(record, found, trained, seed)
    session.stage("Choosing aspects")
    ranked = ranking.rank(found, model, k)
    if len(ranked) < k:
        where = "some periods" if record.arguments["grain"] else found.period.text
        session.note(f"{record.entity.name!r} has fewer than {k} distinct aspects in {where}.")
    session.stage("Storing aspects")
    results.store(record, found, ranked)
    origin = trained_on or found.period.text
    models.store(
        record, found.period, model, method=preset.name, is_trained=False, trained_on=origin
    )


def _clear(record: Run, parts: Sequence[Period]) -> None:
    session, texts = record.session, [part.text for part in parts]
    runs.clear(session, results.TABLES, record.entity, parts)
    session.execute("aspects/clear_applied_models", entity=record.entity.name, periods=texts)


def _explain_gaps(record: Run, empty: Sequence[Candidates], grain: str | None) -> None:
    """Refuse if there is no answer at all; otherwise say which periods have none."""
    if not empty:
        return
    session, texts = record.session, [part.text for part in record.period.split(grain)]
    if not len(session.table("aspects/stored", entities=[record.entity.name], periods=texts)):
        candidates.require(session, empty[0], record.period)
    listed = ", ".join(found.period.text for found in empty[:5]) + ", ..." * (len(empty) > 5)
    session.note(
        f"Too few tweets about {record.entity.name!r} for aspects in {len(empty):,} of "
        f"{len(texts):,} periods: {listed}."
    )
