"""`CALL discover_aspects` and its candidates (Das and Kannan, section 2)."""

from collections.abc import Mapping

import pyarrow as pa

from hubbub.arguments import within
from hubbub.aspects import candidates, models, ranking, results, subjects
from hubbub.aspects.jobs import Job
from hubbub.aspects.presets import Preset, preset_named
from hubbub.aspects.subjects import Wanted
from hubbub.db.executor import literal
from hubbub.results import explanations
from hubbub.results.call import Call, own_transaction
from hubbub.results.runs import Run
from hubbub.tweets import entities
from hubbub.tweets.entities import Entity
from hubbub.tweets.periods import span
from hubbub.tweets.scanner import release_memory

MAX_K = 1_000


def discover_aspects(
    call: Call,
    entity: str | list[str],
    period: str,
    k: int,
    grain: str | None,
    method: str,
    seed: int,
    timezone: str,
    judge_all: bool,
) -> pa.Table:
    within("k", k, 1, MAX_K)
    preset = preset_named(method)
    whole = call.survey.resolve(period, timezone).by(grain)
    call.survey.fingerprint(span([whole.unit_at(whole.start).previous(), whole]))  # One scan.
    parts = call.survey.units(whole)
    arguments = {"k": k, "grain": grain, "method": preset.name, "seed": seed}
    arguments |= {"judge_all": True} if judge_all else {}
    wanted = entities.look_up_all(call.sql, entity)
    jobs = [
        Job(Run(call, "discover_aspects", each, whole, arguments), preset, parts) for each in wanted
    ]

    job_of = {job.run.entity: job for job in jobs}
    stale = {part: [job.run.entity for job in jobs if part in job.stale] for part in parts}
    for block in subjects.blocks(call, stale):
        release_memory(_compute(call, block, preset, job_of))
        call.progress.stage("Storing aspects")
        for job in jobs:
            job.flush()

    answers = explanations.skip_failures(call, {job.run.entity: job.answer() for job in jobs})
    for job in jobs:
        job.run.finish()
    return pa.concat_tables(answers.values())


def _compute(call: Call, block: Wanted, preset: Preset, job_of: Mapping[Entity, Job]) -> int:
    """Set each period's rows aside, and say how many tweets it took."""
    tweets = 0
    for fetched in subjects.fetch(call, block, preset, with_before=True):
        for found in candidates.measure(call, fetched):
            subject, job = found.subject, job_of[found.subject.entity]
            job.store(subject.period, subject.census, _rank(job, found) if len(found) else {})
            tweets += len(subject.table)
    return tweets


def _rank(job: Job, found: candidates.Candidates) -> dict[str, pa.Table]:
    run, inputs = job.run, job.stale[found.subject.period]
    run.call.progress.stage("Choosing aspects")
    model, trained_on = models.for_period(run, found)
    method = found.subject.preset.name
    components = models.rows(model, method=method, is_trained=False, trained_on=trained_on)
    ranked, trade = ranking.rank(found, model, inputs["k"])
    for word in trade:
        label = f"label_aspect({literal(run.entity.name)}, {literal(word)}, true)"
        note = f"{word!r} goes with every subject, so it does not rank. CALL {label} to show it."
        run.call.notes.add(note, about=run.entity.name)
    named = job.names.identify(ranked, found)
    return results.rows(run, found, named, components, bool(inputs["judge_all"]))


@own_transaction
def phrase_counts(
    call: Call, entity: str, period: str, method: str, timezone: str, rejected: bool
) -> pa.Table:
    call.begin()
    preset, whole = preset_named(method), call.survey.resolve(period, timezone)
    (found,) = candidates.of_period(call, [entities.look_up(call.sql, entity)], preset, whole)
    tables = [found.table.drop_columns(["uniqueness", "label"])]
    tables += [
        candidates.rejected(call, found.subject, each)
        for each in found.subject.languages
        if rejected
    ]
    return pa.concat_tables(tables, promote_options="permissive")
