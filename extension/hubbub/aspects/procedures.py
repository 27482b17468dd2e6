"""`CALL discover_aspects` and its candidates (Das and Kannan, section 2)."""

from functools import partial

import pyarrow as pa

from hubbub.arguments import within
from hubbub.aspects import candidates, models, ranking, results, subjects
from hubbub.aspects.candidates import Candidates
from hubbub.aspects.jobs import Job
from hubbub.aspects.presets import Preset, preset_named
from hubbub.results import explanations
from hubbub.results.call import Call, own_transaction
from hubbub.results.runs import Run
from hubbub.tweets import entities
from hubbub.tweets.periods import Period, span

MAX_K = 1_000
# With a grain, as many periods are held at once as have this many tweets in the source, or
# fewer if memory_limit does not have this many bytes for each.
BLOCK_TWEETS = 500_000
TWEET_BYTES = 5_000


def discover_aspects(
    call: Call,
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
    whole = call.survey.resolve(period, timezone).by(grain)
    call.survey.fingerprint(span([whole.unit_at(whole.first_day).previous(), whole]))  # One scan.
    parts = call.survey.units(whole)
    arguments = {"k": k, "grain": grain, "method": preset.name, "seed": seed}
    wanted = entities.look_up_all(call.sql, entity)
    jobs = [
        Job(Run(call, "discover_aspects", each, whole, arguments), preset, parts) for each in wanted
    ]

    if stale := [part for part in parts if any(part in job.stale for job in jobs)]:
        call.sql.require_writable()
        most = min(BLOCK_TWEETS, call.scanner.memory_limit // TWEET_BYTES)
        for block in call.survey.blocks(stale, most):
            _discover(call, [job for job in jobs if job.stale.keys() & block], block, preset)

    answers = explanations.skip_failures(call, {job.run.entity: job.answer() for job in jobs})
    for job in jobs:
        job.run.finish()
    return pa.concat_tables(answers.values())


def _discover(call: Call, jobs: list[Job], block: list[Period], preset: Preset) -> None:
    """One scan reads all the entities' tweets in all the block's periods."""
    wanted = [job.run.entity for job in jobs]
    loaded = subjects.load(call, wanted, preset, span(block), before=block[0].previous())
    job_of = dict(zip(loaded, jobs, strict=True))
    for part in block:
        due = {each: each.census(part) for each, job in job_of.items() if part in job.stale}
        for found in candidates.measure(call, list(due), part, for_results=True):
            job = job_of[found.subject]
            rows = _rank(job.run, found, job.stale[part]["k"]) if len(found) else {}
            job.store(part, due[found.subject], rows)
    call.progress.stage("Storing aspects")
    for job in jobs:
        job.flush()


def _rank(run: Run, found: Candidates, k: int) -> dict[str, pa.Table]:
    call, preset = run.call, found.subject.preset
    call.progress.stage("Fitting the model")
    trained, trained_on = models.trained(call.sql, run.entity, preset)
    fit = partial(models.for_period, run, found, trained, run.arguments["seed"])
    model = call.scanner.workers.beside(fit, lambda: found.merits)
    call.progress.stage("Choosing aspects")
    origin = trained_on or found.period.text
    components = models.rows(model, method=preset.name, is_trained=False, trained_on=origin)
    return results.rows(found, ranking.rank(found, model, k), components)


@own_transaction
def aspect_candidates(call: Call, entity: str, period: str, method: str, timezone: str) -> pa.Table:
    call.begin()
    preset = preset_named(method)
    whole = call.survey.resolve(period, timezone)
    (subject,) = subjects.load(call, [entities.look_up(call.sql, entity)], preset, whole)
    subject.explain(call, whole)
    (found,) = candidates.measure(call, [subject], whole)
    explanations.skip_failures(call, {subject.entity: candidates.or_error(call, found, whole)})
    return call.sql.table("aspects/listed_candidates", candidates=found.table)
