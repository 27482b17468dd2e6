"""`CALL explain_change`: the aspects behind a change in volume and mood."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from hubbub import arguments
from hubbub.aspects import candidates
from hubbub.aspects.candidates import Part
from hubbub.aspects.jobs import teaching
from hubbub.aspects.presets import DEFAULT
from hubbub.aspects.ranking import Aspect
from hubbub.aspects.subjects import MIN_TWEETS
from hubbub.errors import HubbubError
from hubbub.insights import talk
from hubbub.insights.talk import Judged, Said, Talk
from hubbub.results import explanations
from hubbub.results.call import Call
from hubbub.results.runs import Run
from hubbub.results.store import Kind, Seal, Store, digest
from hubbub.tweets import entities
from hubbub.tweets.analysis import analysed
from hubbub.tweets.periods import QUARTER_HOUR, Period
from hubbub_udfs.aspects.moods import sample_size
from hubbub_udfs.significance import DISCOVERY_RATE, discoveries, share_differs
from hubbub_udfs.text.sentiment import NEGATIVE

CHANGES = Kind("changes", ("main.changes",), order="rank")
NOW, THEN = range(2)
# Where the aspects have more tweets than this between them, each is first judged on a small sample,
# and only the best on the usual one.
SCREENED_FROM, SCREENED_WORDINGS, BEST = 60_000, 100, 20


def explain_change(
    call: Call,
    entity: str,
    period: str,
    baseline: str | None,
    k: int,
    timezone: str,
    judge_all: bool,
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
    inputs: dict[str, Any] = {
        "k": max(k, *(seal.inputs["k"] for seal in store.seals.values()), 0),
        "judge_all": judge_all or None,
        "all": digest(now, then, found, teaching(call, found, DEFAULT), sources),
    }

    if store.changes(now, inputs):
        call.sql.require_writable()
        sides = [talk.load(call, [found], each)[0] for each in (now, then)]
        for each, tweets in zip((now, then), sides, strict=True):
            if analysed(tweets.census(each)) < MIN_TWEETS:
                raise candidates.too_few_error(call, found, DEFAULT, each, tweets.census(each))
        scale = _collected(call, now) / _collected(call, then)
        rows = _changes(
            Talk(call, found, spanning(now, then), sides),
            scale,
            scale * len(sides[THEN]),
            judge_all,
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


def _blame(judged: Judged, everything: Said) -> tuple[int, int]:
    """The people who blame an aspect, and all wordings. A sample has only its own weight."""
    part = judged.sample.wordings / judged.said.wordings if len(judged.said) else 1
    return judged.who(NEGATIVE).people, round(part * everything.wordings)


def _changes(said: Talk, scale: float, usual: float, judge_all: bool) -> list[dict[str, Any]]:
    """`scale` brings the baseline to the period's length, where it would have `usual` tweets."""
    aspects, sides = said.aspects(), (NOW, THEN)
    totals = {part: [said.all_in(part).on(side) for side in sides] for part in said.found.parts}
    holders = [[said.about(each.part, each.phrase).on(side) for side in sides] for each in aspects]

    def measure(places: Sequence[int], most: int | None) -> dict[int, _Change]:
        judged = said.judged([(aspects[i], own) for i in places for own in holders[i]], most)
        pairs = zip(places, judged[NOW::2], judged[THEN::2], strict=True)
        return {i: _change(aspects[i], now, then, totals, scale, usual) for i, now, then in pairs}

    is_screened = (
        not judge_all and sum(len(own) for both in holders for own in both) > SCREENED_FROM
    )
    changes = measure(
        range(len(aspects)), SCREENED_WORDINGS if is_screened else sample_size(judge_all)
    )
    if is_screened:
        changes |= measure([place for place, _ in _ranked(changes)[:BEST]], sample_size(judge_all))
    return [
        changes[place].row
        | {"rank": rank, "is_clear": is_clear, "example": changes[place].greater.example()}
        for rank, (place, is_clear) in enumerate(_ranked(changes)[: talk.MAX_K], 1)
    ]


class _Change(NamedTuple):
    row: dict[str, Any]
    tests: list[tuple[int, int, int, int]]
    """Of its share of the people, and of those who blame it."""
    greater: Said
    """Its tweets on the side where it has the greater share."""


def _change(
    aspect: Aspect,
    judged_now: Judged,
    judged_then: Judged,
    totals: Mapping[Part, Sequence[Said]],
    scale: float,
    usual: float,
) -> _Change:
    now, then, (all_now, all_then) = judged_now.said, judged_then.said, totals[aspect.part]
    wordings = [max(1, sum(own[side].wordings for own in totals.values())) for side in (NOW, THEN)]
    row: dict[str, Any] = talk.named(aspect) | {
        "tweets": len(now),
        "baseline_tweets": len(then),
        "share": len(now) / max(len(all_now), 1),
        "baseline_share": len(then) / max(len(all_then), 1),
        "contribution": (len(now) - scale * len(then)) / usual,
        "negative": judged_now.shares["negative"],
        "baseline_negative": judged_then.shares["negative"],
        "judged": judged_now.sample.wordings,
        "baseline_judged": judged_then.sample.wordings,
        "mood_contribution": judged_then.wordings(NEGATIVE) / wordings[THEN]
        - judged_now.wordings(NEGATIVE) / wordings[NOW],
    }
    tests = [
        (now.people, all_now.wordings, then.people, all_then.wordings),
        (*_blame(judged_now, all_now), *_blame(judged_then, all_then)),
    ]
    return _Change(row, tests, now if row["share"] >= row["baseline_share"] else then)


def _ranked(changes: Mapping[int, _Change]) -> list[tuple[int, bool]]:
    """The clear changes first, and the largest of them first; with whether each is clear."""
    tests = np.reshape([each.tests for each in changes.values()], (-1, 4))
    passes = discoveries(share_differs(*tests.T), DISCOVERY_RATE)
    is_clear = passes[::2] | passes[1::2]
    sizes = [
        max(abs(row["share"] - row["baseline_share"]), abs(row["mood_contribution"]))
        for row, *_ in changes.values()
    ]
    order = np.lexsort((-np.array(sizes), ~is_clear)).tolist()
    return [(place, bool(is_clear[place])) for place in order]
