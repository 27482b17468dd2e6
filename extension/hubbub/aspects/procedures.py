"""`CALL discover_aspects` and its candidates (Das and Kannan, section 2)."""

from functools import partial

import pyarrow as pa

from hubbub.arguments import within
from hubbub.aspects import candidates, models, ranking, results, subjects
from hubbub.aspects.candidates import Candidates
from hubbub.aspects.jobs import Job
from hubbub.aspects.presets import Preset, preset_named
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
    whole = call.survey.resolve(period, timezone).widened(grain)
    parts = whole.split(grain)
    wanted = entities.look_up_all(call.sql, entity)
    arguments = {"k": k, "grain": grain, "method": preset.name, "seed": seed}

    call.survey.fingerprint(span([parts[0].previous(), whole]))  # One scan serves all.
    records = (Run(call, "discover_aspects", each, whole, arguments) for each in wanted)
    jobs = [Job(record, preset, parts) for record in records]
    for job in jobs:
        job.clear()

    stale = [part for part in parts if any(part in job.stale for job in jobs)]
    most = min(BLOCK_TWEETS, call.scanner.memory_limit // TWEET_BYTES) if stale else 0
    for block in call.survey.blocks(stale, most):
        _discover(call, [job for job in jobs if job.stale.keys() & block], block, preset)

    renewed = [job for job in jobs if job.stale]
    for job in renewed:
        job.explain()
    for job in renewed:
        job.finish()
    for job in jobs:
        job.note_orphans()
    names, texts = [each.name for each in wanted], [part.text for part in parts]
    return call.sql.table("aspects/stored", entities=names, periods=texts)


def _discover(call: Call, jobs: list[Job], block: list[Period], preset: Preset) -> None:
    """One scan reads all the entities' tweets in all the block's periods."""
    wanted = [job.run.entity for job in jobs]
    loaded = subjects.load(call, wanted, preset, span(block), before=block[0].previous())
    job_of = dict(zip(loaded, jobs, strict=True))
    for subject, job in job_of.items():
        job.census += subject.census(span(block))
    for part in block:
        due = [subject for subject, job in job_of.items() if part in job.stale]
        for found in candidates.measure(call, due, part, for_results=True):
            if len(found):
                _rank_and_store(job_of[found.subject].run, found)
            else:
                job_of[found.subject].empty.append(part)


def _rank_and_store(record: Run, found: Candidates) -> None:
    call, preset, k = record.call, found.subject.preset, record.arguments["k"]
    call.progress.stage("Fitting the model")
    trained, trained_on = models.trained(call.sql, record.entity, preset)
    fit = partial(models.for_period, record, found, trained, record.arguments["seed"])
    model = call.scanner.workers.beside(fit, lambda: found.merits)
    call.progress.stage("Choosing aspects")
    ranked = ranking.rank(found, model, k)
    if len(ranked) < k:
        where = "some periods" if record.arguments["grain"] else found.period.text
        name = record.entity.name
        call.notes.add(f"{name!r} has fewer than {k} distinct aspects in {where}.", about=name)
    call.progress.stage("Storing aspects")
    results.store(record, found, ranked)
    origin = trained_on or found.period.text
    models.store(
        record, found.period, model, method=preset.name, is_trained=False, trained_on=origin
    )


@own_transaction
def aspect_candidates(call: Call, entity: str, period: str, method: str, timezone: str) -> pa.Table:
    call.begin()
    preset = preset_named(method)
    whole = call.survey.resolve(period, timezone)
    (subject,) = subjects.load(call, [entities.look_up(call.sql, entity)], preset, whole)
    subject.explain(call, whole)
    (found,) = candidates.measure(call, [subject], whole)
    table = candidates.require(call, found, whole).table
    return call.sql.table("aspects/listed_candidates", candidates=table)
