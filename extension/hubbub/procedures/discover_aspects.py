"""`CALL discover_aspects`: the talking points (Das and Kannan, section 2)."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from hubbub import entities, fingerprints, runs
from hubbub.arguments import within
from hubbub.aspects import candidates, corrections, models, ranking, results, subjects
from hubbub.aspects.candidates import Candidates
from hubbub.aspects.presets import Preset, preset_named
from hubbub.entities import Entity
from hubbub.periods import Period
from hubbub.runs import Run
from hubbub.session import Session
from hubbub.wikipedia import knowledge
from hubbub_udfs.text.corpus import Lang

MAX_K = 1_000
# With a grain, as many periods are held at once as have this many tweets in the source, or
# fewer if memory_limit does not have this many bytes for each.
BLOCK_TWEETS = 500_000
TWEET_BYTES = 5_000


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

    fingerprints.fingerprint(session, _span([parts[0].previous(), whole]))  # One scan serves all.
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
    records = {
        entity: Run(session, "discover_aspects", entity, whole, arguments) for entity in jobs
    }
    census = {entity: np.zeros((2, len(Lang)), np.int64) for entity in jobs}
    empty: dict[Entity, list[Period]] = {entity: [] for entity in jobs}
    for entity, record in records.items():
        _clear(record, list(jobs[entity]))

    def work_through(block: Sequence[Period]) -> None:
        wanted = [entity for entity in jobs if any(part in jobs[entity] for part in block)]
        loaded = subjects.load(session, wanted, preset, _span(block), before=block[0].previous())
        for subject in loaded:
            census[subject.entity] += subject.census(_span(block))
        for part in block:
            due = [subject for subject in loaded if part in jobs[subject.entity]]
            for found in candidates.measure(session, due, part, for_results=True):
                entity = found.subject.entity
                if len(found):
                    _rank_and_store(records[entity], found, arguments["k"], arguments["seed"])
                else:
                    empty[entity].append(part)

    for block in _blocks(session, parts):
        work_through(block)

    asked = replace(whole, first_day=parts[0].first_day, last_day=parts[-1].last_day)
    for entity, record in records.items():
        counts = subjects.explain(session, entity, preset, asked, census[entity])
        record.tweets_en, record.tweets_zh, record.tweets_left_out = counts
    for entity, record in records.items():
        _explain_gaps(record, preset, empty[entity])
        runs.seal(record, results.TABLES, jobs[entity])
        record.finish()


def _blocks(session: Session, parts: Sequence[Period]) -> Iterator[list[Period]]:
    most = min(BLOCK_TWEETS, session.memory_limit // TWEET_BYTES)
    block: list[Period] = []
    for part in parts:
        if block and fingerprints.fingerprint(session, _span([*block[:1], part])).tweets > most:
            yield block
            block = []
        block.append(part)
    yield block


def _span(parts: Sequence[Period]) -> Period:
    return replace(parts[0], last_day=parts[-1].last_day)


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


def _explain_gaps(record: Run, preset: Preset, empty: Sequence[Period]) -> None:
    """Refuse if there is no answer at all; otherwise say which periods have none."""
    if not empty:
        return
    session, texts = (
        record.session,
        [part.text for part in record.period.split(record.arguments["grain"])],
    )
    if not len(session.table("aspects/stored", entities=[record.entity.name], periods=texts)):
        tweets = record.tweets_en + record.tweets_zh + record.tweets_left_out
        raise candidates.too_few_error(session, record.entity, preset, record.period, tweets)
    listed = ", ".join(part.text for part in empty[:5]) + ", ..." * (len(empty) > 5)
    session.note(
        f"Too few tweets about {record.entity.name!r} for aspects in {len(empty):,} of "
        f"{len(texts):,} periods: {listed}."
    )
