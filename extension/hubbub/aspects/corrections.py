"""The analyst's corrections: phrases that are aspects, that are not, and that are one."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from hubbub.arguments import within
from hubbub.db.executor import Executor
from hubbub.results.call import Call
from hubbub.tweets import entities
from hubbub.tweets.entities import MAX_KEYWORDS, Entity, fold
from hubbub_udfs.aspects.phrases import Spelling
from hubbub_udfs.aspects.terms import Terms, keys
from hubbub_udfs.text.folding import fold_name
from hubbub_udfs.text.languages import Language, by_script


@dataclass(frozen=True)
class Correction:
    """Phrases that are one talking point, named by the first. `is_aspect` may be left open."""

    phrases: tuple[str, ...]
    is_aspect: bool | None = None
    is_apart: bool = False
    """Whether no other phrase is to be counted with these."""

    def name(self, language: Language) -> str:
        """The first phrase that is written in the language's script, or else the first."""
        fitting = (phrase for phrase in self.phrases if by_script(phrase).script == language.script)
        name = next(fitting, self.phrases[0])
        return name if language.keeps_han else fold_name(name)


@dataclass(frozen=True)
class Request:
    """A correction in a corpus's terms."""

    correction: Correction
    spellings: tuple[Spelling, ...]


def stored(executor: Executor, entity: Entity) -> list[Correction]:
    """Merges first, then labels from the oldest to the newest."""
    rows = executor.rows("aspects/corrections", entity=entity.name)
    return [
        Correction(tuple(phrases), is_aspect, is_aspect is None and not phrases[1:])
        for phrases, is_aspect in rows
    ]


def as_requests(
    corrections: Sequence[Correction], terms: Terms, language: Language
) -> list[Request]:
    """Join corrections that mean the same phrase (bag, bags), where the later label wins."""
    spelled = iter(
        terms.spell([phrase for each in corrections for phrase in each.phrases], language)
    )
    requests: dict[int, Request] = {}
    owners: dict[Spelling, int] = {}
    for number, correction in enumerate(corrections):
        spellings = [next(spelled) for _ in correction.phrases]
        spellings = [spelling for spelling in spellings if spelling and min(spelling) >= 0]
        earlier = sorted({owners[spelling] for spelling in spellings if spelling in owners})
        parts = [*map(requests.pop, earlier), Request(correction, tuple(spellings))]
        labels = [part.correction.is_aspect for part in parts]
        joined = Correction(
            tuple(dict.fromkeys(phrase for part in parts for phrase in part.correction.phrases)),
            next((label for label in reversed(labels) if label is not None), None),
            any(part.correction.is_apart for part in parts),
        )
        every = tuple(dict.fromkeys(spelling for part in parts for spelling in part.spellings))
        requests[number] = Request(joined, every)
        owners.update(dict.fromkeys(every, number))
    return list(requests.values())


def _folded(phrase: str) -> str:
    """Han characters stay as typed, since only a tweet tells whether they are Japanese."""
    return fold(phrase, "phrase", simplified=False)


def label_aspect(call: Call, entity: str, phrase: str, is_aspect: bool) -> list[dict[str, object]]:
    label = {"entity": fold(entity), "phrase": _folded(phrase), "is_aspect": is_aspect}
    call.sql.execute("aspects/label", **label)
    return [label]


def merge_aspects(call: Call, entity: str, phrases: list[str]) -> pa.Table:
    folded = list(dict.fromkeys(_folded(phrase) for phrase in phrases))
    within("The number of different phrases", len(folded), 2, MAX_KEYWORDS)
    return call.sql.table("aspects/merge", entity=fold(entity), phrases=folded)


def split_aspect(call: Call, entity: str, phrase: str) -> list[dict[str, str]]:
    found, folded = entities.look_up(call.sql, entity), _folded(phrase)
    same = _inflections(call, found, folded)
    call.sql.execute("aspects/split", entity=found.name, phrase=folded, phrases=[folded, *same])
    return [{"entity": found.name, "phrase": folded}]


def _inflections(call: Call, entity: Entity, phrase: str) -> list[str]:
    """The corrected phrases that are this one, in any inflection."""
    known = [text for each in stored(call.sql, entity) for text in each.phrases]
    (own, _), *others = keys([phrase, *known])
    return [text for text, (key, _) in zip(known, others, strict=True) if key == own]


def forget_corrections(call: Call, entity: str, phrase: str | None) -> list[dict[str, int]]:
    found, chosen = entities.look_up(call.sql, entity), None
    if phrase is not None:
        folded = _folded(phrase)
        same = _inflections(call, found, folded)
        chosen = [folded] if folded in same else same
    forgotten = call.sql.value("aspects/forget", entity=found.name, phrases=chosen)
    if not forgotten:
        about = "" if phrase is None else f" of {phrase!r}"
        call.notes.add(f"{found.name!r} has no correction{about}. See aspect_corrections.")
    return [{"forgotten": forgotten}]
