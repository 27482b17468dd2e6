"""Move the staged records to `tweets` and `import_rejects`, and note what became of each file."""

from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa

from hubbub.db.executor import template
from hubbub.importing.options import Counts
from hubbub.importing.staging import Staged
from hubbub.importing.target import Target
from hubbub.importing.times import Survey
from hubbub.results.call import Call


def store(
    call: Call, tables: Sequence[Staged], surveys: Mapping[int, Survey], skipped: Mapping[str, str]
) -> Counts:
    """`skipped` says why each other file was left out."""
    tweets = Target.open(call.sql)

    def run(name: str) -> list[Any]:
        return call.sql.rows(template(f"importing/{name}", stored=tweets.stored))

    files = [_facts(table, surveys[table.number]) for table in tables]
    call.sql.execute("importing/list_files", hubbub_facts=pa.Table.from_pylist(files))
    ends = {name: end for name, *end in call.sql.rows("importing/ends")}
    for number, fields, file, size in tables:
        old_size, digest = ends.get(fields.name, (size, None))
        if file and old_size < size and digest == file.digest_before(old_size):
            call.sql.execute("importing/take_back_end", file=number, name=fields.name)
    has_rejects = any(survey.has_faults or survey.has_gaps for survey in surveys.values())
    if has_rejects and (removed := run("keep_rejects")[0][0]):
        call.notes.add(f"Removed {removed:,} stored tweet(s) that are private or deleted.")

    call.progress.stage("Finding duplicates")
    if any(each["has_rounded_ids"] or surveys[each["file"]].lacks_ids for each in files):
        run("identify_by_content")
    if run("ids_repeat")[0][0]:
        verdicts = dict(run("compare_namesakes"))
        if "whole" in verdicts:
            run("complete_texts")
        if versions := verdicts.get("version"):
            call.notes.add(
                f"{versions:,} duplicate(s) have the id and the day of an earlier tweet but "
                "another text, as after an edit. The earlier text was kept."
            )
        run("drop_duplicates")

    call.progress.stage("Storing")
    tweets.append(call.sql)
    others = {"skipped": list(skipped), "causes": list(skipped.values())}
    counts = Counts(*call.sql.rows("importing/record", at=call.started_at, **others)[0])
    if skipped:
        call.notes.add(
            f"Skipped {len(skipped):,} file(s) that are not exports, such as {min(skipped)}. "
            "FROM import_files lists them."
        )
    if counts.rejected:
        call.notes.add(f"Rejected {counts.rejected:,} record(s). FROM import_rejects says why.")
    for _, fields, _, _ in tables:
        for column in fields.ignored:
            call.notes.add(f"'{column}' holds texts too, which were not imported as tweets.")
        if (guess := fields.records.encoding or "").startswith("cp125"):
            call.notes.add(f"Text was taken to be {guess}. If it is not, give encoding := '...'.")
    return counts


def _facts(table: Staged, survey: Survey) -> dict[str, Any]:
    # What a platform wrote itself, no spreadsheet has rounded.
    is_exact = table.fields.nested and bool(table.fields.layouts)
    return {
        "file": table.number,
        "name": table.fields.name,
        "read_as": table.fields.describe(),
        "size": table.size,
        "digest": table.file.digest_before(table.size) if table.file else "",
        "is_exact": is_exact,
        "has_rounded_ids": survey.ids_are_rounded and not is_exact,
        "is_undated": table.fields.is_undated,
    }
