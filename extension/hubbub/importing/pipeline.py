"""An import from start to end. Nothing is written until every record has been read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pyarrow as pa

from hubbub.db.executor import template
from hubbub.db.files import check_access
from hubbub.errors import HubbubError
from hubbub.importing import target
from hubbub.importing.files import ExportFile, find_files
from hubbub.importing.mapping import NoTweetsError
from hubbub.importing.options import Counts, Options
from hubbub.importing.records import from_relation
from hubbub.importing.staging import Staged, Stager
from hubbub.importing.times import Survey, settle_times
from hubbub.results.call import Call

HINTS = {
    "no time": " Name the column of times with created_at := '...'.",
    "no text": " Name the column of texts with text := '...'.",
    "unreadable time": " Say how to read it, like date_format := '%d/%m/%Y %H:%M', "
    "or name another column with created_at := '...'.",
}


@dataclass
class Input:
    """A file or a frame: the tables staged from it, or why it was skipped."""

    name: str
    required: bool = True
    tables: list[Staged] = field(default_factory=list)
    skipped: str | None = None


def import_files(
    call: Call, paths: Sequence[str], options: Options, *, restricted: bool = True
) -> Counts:
    """Unless `restricted` by DuckDB's settings for file access, only Python opens the files."""
    if restricted:
        check_access(call.sql, paths)
    files = find_files(paths)
    if restricted:
        check_access(call.sql, sorted({str(file.path.resolve()) for file in files}))
    stager = _start(call, options)
    call.progress.stage("Reading", total=len(files))
    inputs = []
    for file in files:
        inputs.append(_stage_file(stager, file, directly=restricted))
        call.progress.advance()
    return _store(call, inputs, options)


def import_table(call: Call, name: str, table: pa.Table, options: Options) -> Counts:
    stager = _start(call, options)
    staged = stager.stage(from_relation(call.sql, name, "hubbub_batch", hubbub_batch=table))
    return _store(call, [Input(name, tables=[staged])], options)


def _start(call: Call, options: Options) -> Stager:
    call.sql.require_writable()
    target.check(call.sql)
    return Stager(call, options)


def _stage_file(stager: Stager, file: ExportFile, *, directly: bool) -> Input:
    if file.skipped:
        return Input(file.name, False, skipped="Its name does not end like an export's.")
    before = stager.count
    try:
        return Input(file.name, file.required, stager.stage_file(file, directly=directly))
    except HubbubError as refusal:
        if file.required or stager.count > before:
            raise
        return Input(file.name, False, skipped=str(refusal))


def _store(call: Call, inputs: Sequence[Input], options: Options) -> Counts:
    call.progress.stage("Reading times")
    surveys = settle_times(call.sql, [table for each in inputs for table in each.tables], options)
    faults = {file: (count, reason) for file, count, reason in call.sql.rows("importing/faults")}
    _refuse_empty(inputs, surveys, faults)
    tables = [table for each in inputs for table in each.tables if table.number in surveys]
    rejected = {number: count for number, (count, _) in faults.items()}
    with call.transaction():
        new = _append(call, tables, surveys, has_rejects=bool(faults))
        counts = {}
        for number in (table.number for table in tables):
            imported, lost = new.get(number, 0), rejected.get(number, 0)
            counts[number] = Counts(imported, surveys[number].records - imported - lost, lost)
        _record(call, inputs, counts)
    return Counts(*map(sum, zip(*counts.values(), strict=True)))


def _append(
    call: Call, tables: Sequence[Staged], surveys: Mapping[int, Survey], *, has_rejects: bool
) -> dict[int, int]:
    """Store the rejects and the new tweets. Returns how many tweets of each file are new."""
    if any(survey.faulty for survey in surveys.values()) or has_rejects:
        call.sql.execute(
            "importing/keep_rejects",
            files=[table.number for table in tables],
            names=[table.name for table in tables],
            first_rows=[surveys[table.number].first_row for table in tables],
        )

    call.progress.stage("Finding duplicates")
    tweets = target.Target.open(call.sql)
    rounded = [
        t.number for t in tables if surveys[t.number].ids_are_rounded and not t.fields.exact_ids
    ]
    if rounded or any(survey.nameless for survey in surveys.values()):
        query = template("importing/identify_by_content", stored=tweets.stored)
        call.sql.execute(query, rounded_files=rounded)
    if call.sql.value(template("importing/ids_repeat", stored=tweets.stored)):
        sharing = {file for (file,) in call.sql.rows("importing/files_sharing_ids")}
        weak = [t.number for t in tables if t.number in sharing and not t.fields.exact_ids]
        query = template("importing/rename_namesakes", stored=tweets.stored)
        call.sql.execute(query, weak_files=rounded + weak)
        call.sql.execute(template("importing/drop_duplicates", stored=tweets.stored))
    new = dict(call.sql.rows("importing/count_new"))

    call.progress.stage("Storing")
    tweets.append(call.sql)
    return new


def _refuse_empty(
    inputs: Sequence[Input], surveys: Mapping[int, Survey], faults: Mapping[int, tuple[int, str]]
) -> None:
    """A file without one sound record is refused, or skipped if it is not required."""
    for each in inputs:
        numbers = [table.number for table in each.tables if table.number in surveys]
        lost = [faults[number] for number in numbers if number in faults]
        if each.skipped or sum(surveys[n].records for n in numbers) > sum(n for n, _ in lost):
            continue
        cause = "it has no records."
        if lost:
            reason = lost[0][1]
            cause = f"no record is usable ({reason}).{HINTS.get(reason.partition(':')[0], '')}"
        each.tables, each.skipped = [], f"{each.name} holds no tweets: {cause}"
        if each.required:
            raise NoTweetsError(each.skipped)
    if all(each.skipped for each in inputs):
        names = ", ".join(each.name for each in inputs[:5])
        raise NoTweetsError(
            f"None of the files holds tweets: {names}{', ...' * (len(inputs) > 5)}."
        )


def _record(call: Call, inputs: Sequence[Input], counts: Mapping[int, Counts]) -> None:
    """Note in `import_files` how each file was read, and tell the user what was left out."""
    nothing = Counts(0, 0, 0)
    rows = [
        (table.name, counts.get(table.number, nothing), table.fields.describe())
        for each in inputs
        for table in each.tables
    ]
    rows += [(each.name, nothing, f"Skipped. {each.skipped}") for each in inputs if each.skipped]
    log = [
        {"file": name, **count._asdict(), "read_as": read_as, "imported_at": call.started_at}
        for name, count, read_as in rows
    ]
    call.sql.insert("main.import_files", pa.Table.from_pylist(log))
    if skipped := [each.name for each in inputs if each.skipped]:
        call.notes.add(
            f"Skipped {len(skipped):,} file(s) that are not exports, such as {skipped[0]}. "
            "FROM import_files lists them."
        )
    if rejected := sum(count.rejected for count in counts.values()):
        call.notes.add(f"Rejected {rejected:,} record(s). FROM import_rejects shows each, and why.")
