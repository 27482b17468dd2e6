"""`top_complaints`, `top_praise` and `top_mentions`: rankings by the people behind them."""

import heapq
from collections.abc import Iterator
from typing import Any

import numpy as np

from hubbub import arguments
from hubbub.aspects import candidates
from hubbub.aspects.candidates import Part
from hubbub.aspects.presets import DEFAULT
from hubbub.insights import talk
from hubbub.insights.talk import Said, Talk
from hubbub.results import explanations
from hubbub.results.call import Call, own_transaction
from hubbub.tweets import entities
from hubbub_udfs.aspects import kinds
from hubbub_udfs.aspects.moods import sample_size
from hubbub_udfs.insights.mentions import tagged
from hubbub_udfs.text.sentiment import LABELS

Row = dict[str, Any]

LEAST_PEOPLE = 2
JUDGED_AT_ONCE = 30


@own_transaction
def top_by_mood(
    call: Call, entity: str, period: str, mood: str, k: int, timezone: str, judge_all: bool
) -> list[Row]:
    said, wanted = _talk(call, entity, period, k, timezone), LABELS.index(mood)
    waiting = [(aspect, said.about(aspect.part, aspect.phrase)) for aspect in said.aspects()]
    places = {aspect.name: place for place, (aspect, _) in enumerate(waiting)}
    waiting.sort(key=lambda each: -each[1].people)
    found: list[tuple[Row, Said]] = []
    # The largest go first. The rest need no judging once they have too few people for a place.
    while waiting:
        asked, waiting = waiting[: k + JUDGED_AT_ONCE], waiting[k + JUDGED_AT_ONCE :]
        for (aspect, _), own in zip(asked, said.judged(asked, sample_size(judge_all)), strict=True):
            counts = {"people": own.people(wanted), "tweets": own.tweets(wanted)}
            moods = {"share": own.shares[mood], "judged": own.sample.wordings}
            found.append(
                (talk.named(aspect) | {"kind": aspect.kind} | counts | moods, own.who(wanted))
            )
        least = min(heapq.nlargest(k, (row["people"] for row, _ in found)))
        waiting = [each for each in waiting if each[1].people >= least]
    found.sort(key=lambda each: places[each[0]["aspect"]])
    return _ranked(call, found, k, f"is {mood} about one aspect")


@own_transaction
def top_mentions(call: Call, entity: str, period: str, k: int, timezone: str) -> list[Row]:
    said = _talk(call, entity, period, k, timezone)
    found = [
        (row | {"people": own.people, "tweets": len(own)}, own)
        for part in said.found.parts
        for row, own in mentions(said, part)
    ]
    return _ranked(call, found, k, "names the same other person, organisation or tag")


def mentions(said: Talk, part: Part) -> Iterator[tuple[Row, Said]]:
    """Names count with their handles and hashtags. Those that belong to no name count alone."""
    everything, counted = said.all_in(part), set[str]()
    texts, owners = part.phrases.written

    def row(name: str, kind: str, holders: Said) -> tuple[Row, Said]:
        share = len(holders) / len(everything)
        return {"name": name, "kind": kind, "lang": part.language.code, "share": share}, holders

    kind_of = kinds.kinds(part.phrases)
    for phrase in np.flatnonzero(kinds.is_name(part.phrases)).tolist():
        if (kind := kind_of(phrase)) in kinds.NAMES - {kinds.PLACE}:
            own = texts[slice(*np.searchsorted(owners, [phrase, phrase + 1]))].to_pylist()
            counted.update(text.lstrip("@#") for text in own)
            yield row(part.names[phrase], kind, said.about(part, phrase))
    for name, rows in tagged(part.phrases.stream.corpus, most=2 * talk.MAX_K):
        if name[1:] not in counted:
            yield row(
                name, "account" if name[0] == "@" else kinds.TAG, Said(part, everything.table, rows)
            )


def _talk(call: Call, name: str, period: str, k: int, timezone: str) -> Talk:
    call.begin()
    arguments.within("k", k, 1, talk.MAX_K)
    whole, entity = call.survey.resolve(period, timezone), entities.look_up(call.sql, name)
    said = Talk(call, entity, whole, talk.load(call, [entity], whole))
    census = said.found.subject.census
    explanations.note_left_out(call, entity, whole, census)
    if not len(said.found):
        raise candidates.too_few_error(call, entity, DEFAULT, whole, census)
    return said


def _ranked(call: Call, found: list[tuple[Row, Said]], k: int, nobody: str) -> list[Row]:
    found = [each for each in found if each[0]["people"] >= LEAST_PEOPLE]
    if not found:
        call.notes.add(f"No more than one person {nobody}.")
    best = sorted(found, key=lambda each: (-each[0]["people"], -each[0]["tweets"]))[:k]
    return [
        row | {"rank": rank, "example": own.example()}
        for rank, (row, own) in enumerate(best, start=1)
    ]
