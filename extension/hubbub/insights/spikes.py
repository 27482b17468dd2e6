"""`CALL detect_spikes`: what happened, when and why."""

from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa

from hubbub.db.executor import Sql
from hubbub.errors import HubbubError
from hubbub.insights import timelines
from hubbub.results import explanations
from hubbub.results.call import Call
from hubbub.results.runs import Run
from hubbub.results.store import Kind, Seal, Store, digest
from hubbub.tweets import entities
from hubbub.tweets.analysis import Tweets
from hubbub.tweets.periods import Period
from hubbub.version import __version__
from hubbub_udfs.insights import spikes
from hubbub_udfs.insights.timeline import Timeline

# A spike is stored once, however many calls' periods overlap it. So a call's seal has no table of
# its own, and counts the rows that are stored for its hours among its inputs.
CALLS = Kind("spikes", (), order="")
_OWN = "entity = $entity AND grain = $grain AND starts_at < $end AND ends_at > $start"


def detect_spikes(
    call: Call, entity: str | list[str], period: str, grain: str, timezone: str
) -> pa.Table:
    whole = call.survey.resolve(period, timezone).by(grain)
    history = replace(whole, start=whole.start - timelines.lookback(whole.grain)).by(grain)
    named = replace(whole, text=f"{whole.text} by {whole.grain}", grain="range")
    runs = [
        Run(call, "detect_spikes", each, whole, {"grain": grain})
        for each in entities.look_up_all(call.sql, entity)
    ]
    stores = {run: Store(run, CALLS, named) for run in runs}

    if stale := [run for run in runs if stores[run].changes(named, _inputs(run, history))]:
        call.sql.require_writable()
        units = timelines.units_of(call, history)
        loaded = timelines.load(call, [run.entity for run in stale], units) if units else []
        for run, (tweets, timeline) in zip(stale, loaded, strict=False):
            call.progress.stage("Finding spikes")
            run.tweets = tweets.census(whole)
            if len(tweets):
                _renew(run, units, tweets, timeline)
            stores[run].replace(named, Seal(_inputs(run, history), tweets.census(history)), {})
            stores[run].flush()

    answers = {
        run.entity: _answer(run, stores[run].tweets([named]).total(), history) for run in runs
    }
    rows = pa.concat_tables(explanations.skip_failures(call, answers).values())
    for run in runs:
        run.finish()
    return rows


def _inputs(run: Run, history: Period) -> dict[str, object]:
    source = run.call.survey.fingerprint(history, run.entity)
    return {"all": digest(__version__, run.entity, history, source, _stored(run).to_pylist())}


def _stored(run: Run) -> pa.Table:
    query = Sql(f"FROM main.spikes WHERE {_OWN} ORDER BY starts_at, kind, drivers")
    return run.call.sql.table(
        query, entity=run.entity.name, grain=run.period.grain, **run.period.bounds
    )


def _renew(run: Run, units: Sequence[Period], tweets: Tweets, timeline: Timeline) -> None:
    """A spike keeps its `run_id` while it goes on, so that an alert on new ids fires once."""
    clock = timelines.clock(units)
    since = sum(unit.start < run.period.start for unit in units)
    # What was stored for the first day stays, since the tweets that it was judged by may be gone.
    judged = [*(unit.start for unit in units), run.period.end][
        min(max(since, clock.warm_up), len(units))
    ]
    rows = [
        replace(units[spike.first], end=units[spike.stop - 1].end).columns
        | {"kind": spike.kind, "tweets": spike.tweets, "expected": round(float(spike.expected), 1)}
        | {"drivers": ", ".join(spike.drivers) or None}
        | {
            "example": None
            if spike.example is None
            else tweets.table["text"][spike.example].as_py()
        }
        for spike in spikes.find(timeline, clock, since)
        if spike.stop > clock.warm_up
    ]
    schema = _stored(run).drop_columns(["entity", "run_id"]).schema
    key = {"entity": run.entity.name, "grain": run.period.grain, "run_id": run.id}
    found = pa.Table.from_pylist(rows, schema)
    run.call.sql.execute(
        "insights/renew_spikes", found=found, start=judged, end=run.period.end, **key
    )


def _answer(run: Run, tweets: int, history: Period) -> pa.Table | HubbubError:
    call, whole = run.call, run.period
    if not tweets or not call.survey.fingerprint(whole).tweets:
        return explanations.no_tweets_error(call, run.entity, whole)
    first = whole.unit_at(call.survey.slots(history.start, history.end)["slot"][0].item())
    warm_up = timelines.clock([first]).warm_up
    if replace(whole, start=first.start, end=whole.start).size < warm_up:
        call.notes.add(
            f"The source begins in {first.text}. Its first {warm_up} {whole.grain}s are not "
            "judged, since nothing comes before them."
        )
    return _stored(run)
