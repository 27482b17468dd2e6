"""`CALL explain_change`: the aspects behind a change in volume and mood."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from hubbub import arguments
from hubbub.aspects import candidates
from hubbub.aspects.jobs import teaching
from hubbub.aspects.presets import DEFAULT
from hubbub.aspects.subjects import MIN_TWEETS
from hubbub.errors import HubbubError
from hubbub.insights import talk
from hubbub.insights.talk import Said, Talk
from hubbub.results import explanations
from hubbub.results.call import Call
from hubbub.results.runs import Run
from hubbub.results.store import Kind, Seal, Store, digest
from hubbub.tweets import entities
from hubbub.tweets.analysis import analysed
from hubbub.tweets.periods import QUARTER_HOUR, Period
from hubbub_udfs.significance import DISCOVERY_RATE, discoveries, share_differs
from hubbub_udfs.text.sentiment import NEGATIVE

CHANGES = Kind("changes", ("main.changes",), order="rank")
NOW, THEN = range(2)


def explain_change(
    call: Call, entity: str, period: str, baseline: str | None, k: int, timezone: str
) -> pa.Table:
    arguments.within("k", k, 1, talk.MAX_K)
    now, found = call.survey.resolve(period, timezone), entities.look_up(call.sql, entity)
    then = now.previous() if baseline is None else call.survey.resolve(baseline, timezone)
    if then.start < now.end and now.start < then.end:
        raise HubbubError(f"The baseline {then.text} overlaps {now.text}. Name one that does not.")
    run = Run(call, "explain_change", found, now, {"baseline": then.text, "k": k})
    store, sources = (
        Store(run, CHANGES),
        [call.survey.fingerprint(each, found) for each in (now, then)],
    )
    inputs = {
        "k": max(k, *(seal.inputs["k"] for seal in store.seals.values()), 0),
        "all": digest(now, then, found, teaching(call, found, DEFAULT), sources),
    }

    if store.changes(now, inputs):
        call.sql.require_writable()
        sides = [talk.load(call, [found], each)[0] for each in (now, then)]
        for each, tweets in zip((now, then), sides, strict=True):
            if analysed(tweets.census(each)) < MIN_TWEETS:
                raise candidates.too_few_error(call, found, DEFAULT, each, len(tweets))
        scale = _collected(call, now) / _collected(call, then)
        rows = _changes(
            Talk(call, found, spanning(now, then), sides), scale, scale * len(sides[THEN])
        )
        table = pa.Table.from_pylist(
            [row | {"baseline": then.text} for row in rows[: int(inputs["k"])]]
        )
        run.tweets = sides[NOW].census(now)
        store.replace(now, Seal(inputs, run.tweets), {CHANGES.tables[0]: table})
        store.flush()

    explanations.note_left_out(call, found, now, store.tweets([now]))
    answer = store.read([now], f"rank <= {k}")
    if not any(answer["is_clear"].to_pylist()):
        call.notes.add(
            f"No aspect's share or mood differs clearly between {then.text} and {now.text}."
        )
    run.finish()
    return answer


def spanning(now: Period, then: Period) -> Period:
    return replace(now, start=min(now.start, then.start), end=max(now.end, then.end))


def _collected(call: Call, period: Period) -> float:
    """The hours or days of a period that the source has reached, since it may be unfinished."""
    slots = call.survey.slots(period.start, period.end)["slot"]
    unit = "day" if period.by("day").bounds == period.bounds else "hour"
    return replace(period, start=slots[0].item(), end=slots[-1].item() + QUARTER_HOUR).by(
        unit
    ).size * (24 if unit == "day" else 1)


def _changes(said: Talk, scale: float, usual: float) -> list[dict[str, Any]]:
    """`scale` brings the baseline to the period's length, where it would have `usual` tweets."""
    aspects = said.aspects()
    totals = {
        part: [said.all_in(part).on(side) for side in (NOW, THEN)] for part in said.found.parts
    }
    wordings = [max(1, sum(own[side].wordings for own in totals.values())) for side in (NOW, THEN)]
    rows: list[tuple[dict[str, Any], Said]] = []
    tests = []
    for aspect, moods in zip(aspects, said.moods(aspects), strict=True):
        holders, (all_now, all_then) = said.about(aspect.part, aspect.phrase), totals[aspect.part]
        now, then = holders.on(NOW), holders.on(THEN)
        blame_now, blame_then = (holders.where(moods == NEGATIVE).on(side) for side in (NOW, THEN))
        pairs = (now, then), (blame_now, blame_then)
        tests += [(a.people, all_now.wordings, b.people, all_then.wordings) for a, b in pairs]
        row: dict[str, Any] = {
            "tweets": len(now),
            "baseline_tweets": len(then),
            "share": len(now) / max(len(all_now), 1),
            "baseline_share": len(then) / max(len(all_then), 1),
            "contribution": (len(now) - scale * len(then)) / usual,
            "negative": now.moods(moods[holders.sides == NOW])["negative"],
            "baseline_negative": then.moods(moods[holders.sides == THEN])["negative"],
            "mood_contribution": blame_then.wordings / wordings[THEN]
            - blame_now.wordings / wordings[NOW],
        }
        rows.append(
            (talk.named(aspect) | row, now if row["share"] >= row["baseline_share"] else then)
        )
    passes = discoveries(share_differs(*np.reshape(tests, (-1, 4)).T), DISCOVERY_RATE)
    is_clear = passes[::2] | passes[1::2]
    sizes = [
        max(abs(row["share"] - row["baseline_share"]), abs(row["mood_contribution"]))
        for row, _ in rows
    ]
    return [
        rows[place][0]
        | {"rank": rank, "is_clear": bool(is_clear[place]), "example": rows[place][1].example()}
        for rank, place in enumerate(
            np.lexsort((-np.array(sizes), ~is_clear))[: talk.MAX_K].tolist(), 1
        )
    ]
