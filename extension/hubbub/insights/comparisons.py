"""`CALL compare_entities`: what sets each entity apart, and what all share."""

import math
from collections.abc import Iterator, Sequence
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
from hubbub.insights.talk import Talk
from hubbub.results import explanations
from hubbub.results.call import Call
from hubbub.results.runs import Run
from hubbub.results.store import Kind, Seal, Store, digest
from hubbub.tweets import entities as definitions
from hubbub.tweets.analysis import analysed
from hubbub.tweets.entities import Entity
from hubbub_udfs.aspects import kinds
from hubbub_udfs.aspects.moods import sample_size
from hubbub_udfs.compiled import Bools, Floats
from hubbub_udfs.significance import DISCOVERY_RATE, discoveries, ratio_interval, share_above

COMPARISONS = Kind("comparisons", ("main.entity_comparisons",), order="relation, rank")
LEAST_LIFT = 1.5
# An aspect is shared if each entity's share is within this factor of its rivals'.
SHARED_WITHIN = 2.0


def compare_entities(
    call: Call, entities: list[str], period: str, k: int, timezone: str, judge_all: bool
) -> pa.Table:
    arguments.within("k", k, 1, talk.MAX_K)
    whole, wanted = (
        call.survey.resolve(period, timezone),
        definitions.look_up_all(call.sql, entities),
    )
    arguments.within("The number of different entities", len(wanted), 2, talk.MAX_K)
    sides = sorted(wanted, key=lambda entity: entity.name)
    stores = {
        each: Store(Run(call, "compare_entities", each, whole, {"k": k}), COMPARISONS)
        for each in sides
    }
    pooled = pool(sides)
    inputs: dict[str, Any] = {
        "k": max(
            k, *(seal.inputs["k"] for store in stores.values() for seal in store.seals.values()), 0
        ),
        "judge_all": judge_all or None,
        "all": digest(
            whole,
            sides,
            teaching(call, pooled, DEFAULT),
            [call.survey.fingerprint(whole, each) for each in sides],
        ),
    }

    if any(store.changes(whole, inputs) for store in stores.values()):
        call.sql.require_writable()
        loaded = dict(zip(sides, talk.load(call, sides, whole), strict=True))
        heard = [each for each in sides if analysed(loaded[each].census(whole)) >= MIN_TWEETS]
        rows = (
            _compare(
                Talk(call, pooled, whole, [loaded[each] for each in heard]),
                heard,
                int(inputs["k"]),
                judge_all,
            )
            if heard[1:]
            else {}
        )
        for entity, store in stores.items():
            store.run.tweets = loaded[entity].census(whole)
            own = (
                {COMPARISONS.tables[0]: pa.Table.from_pylist(rows[entity])}
                if rows.get(entity)
                else {}
            )
            store.replace(whole, Seal(inputs, store.run.tweets), own)
            store.flush()

    answers = explanations.skip_failures(call, {each: _answer(stores[each], k) for each in wanted})
    if len(answers) < 2:
        raise HubbubError(f"A comparison needs two entities with tweets. {' '.join(call.notes)}")
    for store in stores.values():
        store.run.finish()
    return pa.concat_tables(answers.values())


def pool(entities: Sequence[Entity]) -> Entity:
    """One entity that goes by the names of them all."""
    return Entity(
        " | ".join(each.name for each in entities),
        tuple(name for each in entities for name in each.names),
    )


def _answer(store: Store, k: int) -> pa.Table | HubbubError:
    run = store.run
    call, entity, tweets = run.call, run.entity, store.tweets([run.period])
    if analysed(tweets) < MIN_TWEETS:
        return candidates.too_few_error(call, entity, DEFAULT, run.period, tweets)
    explanations.note_left_out(call, entity, run.period, tweets)
    rows = store.read([run.period], f"rank <= {k}")
    if "distinctive" not in rows["relation"].to_pylist():
        call.notes.add(f"No aspect clearly sets {entity.name!r} apart.", about=entity.name)
    return rows


def _compare(
    said: Talk, entities: Sequence[Entity], k: int, judge_all: bool
) -> dict[Entity, list[dict[str, Any]]]:
    """Shares are of wordings in the aspect's language. The arrays are [aspects, entities]."""
    aspects, sides = said.aspects(), range(len(entities))
    if not aspects:
        return {}
    holders = [[said.about(each.part, each.phrase).on(side) for side in sides] for each in aspects]
    totals = {
        part: [said.all_in(part).on(side).wordings for side in sides] for part in said.found.parts
    }
    hits = np.array([[each.wordings for each in own] for own in holders])
    people = np.array([[each.people for each in own] for own in holders])
    sizes = np.array([totals[aspect.part] for aspect in aspects])
    other_hits, other_sizes = (each.sum(axis=1, keepdims=True) - each for each in (hits, sizes))
    lift, low, high = ratio_interval(hits, sizes, other_hits, other_sizes)
    p = share_above(people, sizes, other_hits, other_sizes)
    is_distinctive = discoveries(p.ravel(), DISCOVERY_RATE).reshape(p.shape) & (lift >= LEAST_LIFT)
    is_shared = (np.abs(np.log(lift)) < math.log(SHARED_WITHIN)).all(axis=1) & (hits > 0).all(
        axis=1
    )
    share = hits / np.maximum(sizes, 1)
    is_name = np.array([aspect.kind in kinds.NAMES for aspect in aspects])

    chosen = [
        (side, relation, rank, row)
        for side in sides
        for relation, scores in (
            ("distinctive", -np.log(np.maximum(p[:, side], 1e-300)) * is_distinctive[:, side]),
            ("shared", share.min(axis=1) * is_shared * ~is_distinctive[:, side]),
        )
        for rank, row in _best(scores, is_name, k)
    ]
    rows: dict[Entity, list[dict[str, Any]]] = {entity: [] for entity in entities}
    moods = said.judged(
        [(aspects[row], holders[row][side]) for side, *_, row in chosen], sample_size(judge_all)
    )
    for (side, relation, rank, row), towards in zip(chosen, moods, strict=True):
        own, aspect, cell = holders[row][side], aspects[row], (row, side)
        rows[entities[side]].append(
            talk.named(aspect)
            | {"rivals": ", ".join(each.name for each in entities if each is not entities[side])}
            | {
                "kind": aspect.kind,
                "relation": relation,
                "rank": rank,
                "tweets": len(own),
                "wordings": own.wordings,
            }
            | {"share": share[cell], "rivals_share": other_hits[cell] / other_sizes[cell]}
            | {"lift": lift[cell], "lift_low": low[cell], "lift_high": high[cell]}
            | towards.shares
            | {"judged": towards.sample.wordings, "example": own.example()}
        )
    return rows


def _best(scores: Floats, is_name: Bools, k: int) -> Iterator[tuple[int, int]]:
    """The ranks and places of the k highest above 0. As among aspects, names wait for their share
    of the places, or every airline would be set apart by its airports alone.
    """
    waiting = [place for place in np.argsort(-scores, kind="stable").tolist() if scores[place] > 0]
    names = 0
    for rank in range(1, min(k, len(waiting)) + 1):
        may_name = names < max(1, int(DEFAULT.name_share * rank))
        place = next((each for each in waiting if may_name or not is_name[each]), waiting[0])
        waiting.remove(place)
        names += int(is_name[place])
        yield rank, place
