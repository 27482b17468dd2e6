"""Labels from the user's tables: of labelled phrases, or of titles to search."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from hubbub.aspects.labels.sheet import Sheet
from hubbub.db.executor import Executor, template
from hubbub.errors import HubbubError
from hubbub.results.call import Call
from hubbub.tweets import user_sql
from hubbub_udfs.aspects.phrases import Spelling
from hubbub_udfs.aspects.titles import TitleIndex, search_titles
from hubbub_udfs.text.corpus import Lang
from hubbub_udfs.text.folding import fold_name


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


def apply_labels(call: Call, sheet: Sheet, name: str, rows: pa.Table) -> None:
    """A label holds for every inflection of its phrase. Where rows disagree, most wins."""
    own = [
        (row["phrase"], 1 if row["is_aspect"] else -1)
        for row in rows.to_pylist()
        if row["entity"] is None or fold_name(row["entity"]) == sheet.entity.name
    ]
    spellings = sheet.found.subject.terms.spell([phrase for phrase, _ in own])
    candidate_of = _candidates_by_key(sheet)
    margins: Counter[int] = Counter()
    unused = []
    for (phrase, sign), spelling in zip(own, spellings, strict=True):
        matches = candidate_of.get(spelling) or candidate_of.get(fold_name(phrase), [])
        margins.update(dict.fromkeys(matches, sign))
        unused += [phrase] * (not matches)

    where = f"candidate phrases of {sheet.entity.name!r} in {sheet.found.period.text}"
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
    labelled = np.intersect1d(list(margins), sheet.open_rows)
    sheet.give("labels", labelled, [margins[r] > 0 if margins[r] else None for r in labelled])


def apply_titles(call: Call, sheet: Sheet, name: str, titles: pa.Array) -> None:
    """A language in which no title names the entity keeps its votes."""
    entity, preset = sheet.entity, sheet.found.subject.preset
    call.progress.stage("Searching the titles")
    named = sheet.entity.selects(titles)
    if not named.any():
        raise HubbubError(
            f"None of the {len(titles):,} titles in {name!r} names {entity.name!r}. "
            "If they call it something else, add that keyword with define_entity."
        )
    index = TitleIndex(titles, entity.names, preset.pooling)
    is_chinese = index.lang == Lang.ZH
    for part in sheet.found.parts:
        own = named & (is_chinese == (part.lang == Lang.ZH))
        if not own.any():
            call.notes.add(
                f"No title in {name!r} names {entity.name!r} in the language {part.code!r}, "
                "so those phrases were labelled from the tweets."
            )
            continue
        rows = sheet.open_rows[sheet.found.columns["lang"][sheet.open_rows] == part.code]
        labels = search_titles(index, own, sheet.phrases(rows), preset.searches_by_name)
        sheet.give("titles", rows, labels.tolist())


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


def _candidates_by_key(sheet: Sheet) -> dict[Spelling | str, list[int]]:
    """By terms, and also by name, since Chinese may be segmented otherwise out of context."""
    found = sheet.found
    parts = {part.code: part for part in found.parts}
    columns = (found.columns[name].tolist() for name in ("lang", "phrase_id", "phrase"))
    rows: dict[Spelling | str, list[int]] = {}
    for row, (lang, phrase_id, phrase) in enumerate(zip(*columns, strict=True)):
        for key in (phrase, *parts[lang].spellings(phrase_id)):
            rows.setdefault(key, []).append(row)
    return rows
