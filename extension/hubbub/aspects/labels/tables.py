"""Labels from the user's tables: of labelled phrases, or of titles to search."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from hubbub.aspects.labels.examples import Examples
from hubbub.db.executor import Executor, template
from hubbub.errors import HubbubError
from hubbub.results.call import Call
from hubbub.tweets import user_sql
from hubbub_udfs.aspects.phrases import Spelling
from hubbub_udfs.aspects.titles import TitleIndex, search_titles
from hubbub_udfs.text.folding import fold_name
from hubbub_udfs.text.languages import LANGUAGES, PIVOT


def read_labels(executor: Executor, name: str, seen: str | None) -> pa.Table:
    """(entity, phrase, is_aspect). Without a column `entity`, every row is for every entity."""
    relation, columns = _checked(executor, "labels", name, ("phrase", "is_aspect"), seen)
    entity = "entity" if "entity" in columns else "NULL"
    rows = executor.table(template("labels/read_labels", relation=relation, entity=entity))
    if unreadable := rows["unreadable"].drop_null():
        raise HubbubError(
            f"is_aspect in {name!r} holds {unreadable[0].as_py()!r}. "
            "Use true or false (or yes and no, or 1 and 0), and NULL for unknown."
        )
    return rows


def read_titles(executor: Executor, name: str, seen: str | None) -> pa.Array:
    relation, _ = _checked(executor, "titles", name, ("title",), seen)
    return executor.table(template("labels/read_titles", relation=relation))[0].combine_chunks()


def apply_labels(call: Call, examples: Examples, name: str, rows: pa.Table) -> None:
    """A label holds for every inflection of its phrase. Where rows disagree, most wins."""
    own = [
        (row["phrase"], 1 if row["is_aspect"] else -1)
        for row in rows.to_pylist()
        if row["entity"] is None or fold_name(row["entity"]) == examples.entity.name
    ]
    terms, phrases = examples.found.subject.terms, [phrase for phrase, _ in own]
    spellings = [terms.spell(phrases, part.language) for part in examples.found.parts]
    candidate_of = _candidates_by_key(examples)
    margins: Counter[int] = Counter()
    unused = []
    for (phrase, sign), *spelled in zip(own, *spellings, strict=True):
        matches = [row for each in spelled for row in candidate_of.get(each, [])]
        matches = matches or candidate_of.get(fold_name(phrase), [])
        margins.update(dict.fromkeys(matches, sign))
        unused += [phrase] * (not matches)

    where = f"candidate phrases of {examples.entity.name!r} in {examples.found.subject.period.text}"
    if not margins:
        raise HubbubError(
            f"None of the {len(own):,} labels for that entity in {name!r} is among the {where}. "
            "aspect_candidates(entity, period) lists the phrases that can be labelled."
        )
    if unused:
        call.notes.add(
            f"{len(unused):,} of {len(own):,} labels in {name!r}, such as {min(unused)!r}, "
            f"are not among the {where}, and were not used."
        )
    labelled = np.intersect1d(list(margins), examples.open_rows)
    examples.give("labels", labelled, [margins[r] > 0 if margins[r] else None for r in labelled])


def apply_titles(call: Call, examples: Examples, name: str, titles: pa.Array) -> None:
    """A language in which no title names the entity keeps its votes."""
    entity, preset = examples.entity, examples.found.subject.preset
    call.progress.stage("Searching the titles")
    named = examples.entity.selects(titles)
    if not named.any():
        raise HubbubError(
            f"None of the {len(titles):,} titles in {name!r} names {entity.name!r}. "
            "If they call it something else, add that keyword with define_entity."
        )
    index = TitleIndex(titles, entity.names, preset.pooling)
    scripts = np.array([each.script for each in (*LANGUAGES, PIVOT)])[index.lang]
    for part in examples.found.parts:
        own = named & (scripts == part.language.script)
        if not own.any():
            call.notes.add(
                f"No title in {name!r} names {entity.name!r} in {part.language.name}, "
                "so those phrases were labelled from the tweets."
            )
            continue
        rows = examples.open_rows[
            examples.found.columns["lang"][examples.open_rows] == part.language.code
        ]
        labels = search_titles(
            index, own, examples.phrases(rows), part.language, preset.searches_by_name
        )
        examples.give("titles", rows, labels.tolist())


def _checked(
    executor: Executor, argument: str, name: str, required: Sequence[str], seen: str | None
) -> tuple[str, set[str]]:
    """The quoted name and columns of a table that the caller sees as it is committed."""
    relation, types = user_sql.find_table(executor, name)
    columns = {column.lower() for column in types}
    if not columns.issuperset(required):
        raise HubbubError(
            f"A table of {argument} needs {' and '.join(required)}, but {name!r} has the columns "
            f"{', '.join(types)}. Rename them, or pass a view that does."
        )
    if executor.value(template("labels/fingerprint", relation=relation)) != seen:
        raise HubbubError(
            f"Your transaction sees other rows in {name!r} than are committed, and procedures "
            "read only committed rows. COMMIT first (or ROLLBACK), then call again."
        )
    return relation, columns


def _candidates_by_key(examples: Examples) -> dict[Spelling | str, list[int]]:
    """By terms, and also by name, since unspaced text may be segmented otherwise out of context."""
    rows: dict[Spelling | str, list[int]] = {}
    listed = (
        (part, phrase) for part in examples.found.parts for phrase in range(len(part.phrases))
    )
    for row, (part, phrase) in enumerate(listed):
        keys: list[Spelling | str] = [part.names[phrase], *part.phrases.spellings(phrase)]
        for key in keys:
            rows.setdefault(key, []).append(row)
    return rows
