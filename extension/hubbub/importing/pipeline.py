"""An import from start to end. Nothing is written until every record has been read."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import duckdb
import pyarrow as pa

from hubbub.core.executor import template
from hubbub.core.session import Session
from hubbub.errors import HubbubError
from hubbub.importing import target
from hubbub.importing.files import ExportFile, find_files
from hubbub.importing.mapping import NoTweetsError
from hubbub.importing.options import Counts, Options
from hubbub.importing.records import from_relation
from hubbub.importing.staging import Staged, Stager
from hubbub.importing.times import Survey, settle_times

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
    session: Session, paths: Sequence[str], options: Options, *, restricted: bool = True
) -> Counts:
    """Unless `restricted` by DuckDB's settings for file access, only Python opens the files."""
    if restricted:
        check_access(session, paths)
    files = find_files(paths)
    if restricted:
        check_access(session, sorted({str(file.path.resolve()) for file in files}))
    stager = _start(session, options)
    session.stage("Reading", total=len(files))
    inputs = []
    for file in files:
        inputs.append(_stage_file(stager, file, directly=restricted))
        session.advance()
    return _store(session, inputs, options)


def import_table(session: Session, name: str, table: pa.Table, options: Options) -> Counts:
    stager = _start(session, options)
    staged = stager.stage(from_relation(session, name, "hubbub_batch", hubbub_batch=table))
    return _store(session, [Input(name, tables=[staged])], options)


def check_access(session: Session, paths: Sequence[str]) -> None:
    """DuckDB itself says whether its settings let these be read, though Python may read them."""
    local = [path for path in paths if "://" not in path]
    try:
        for path in local:
            inside = f"{path}/*" if os.path.isdir(path) else path  # noqa: PTH112 (never raises)
            session.execute("importing/check_access", path=inside.encode(errors="replace").decode())
    except duckdb.PermissionException:
        raise HubbubError(
            f"'{path}' cannot be read: this database's settings (enable_external_access) "
            "do not allow access to files."
        ) from None


def _start(session: Session, options: Options) -> Stager:
    session.require_writable()
    target.check(session)
    return Stager(session, options)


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


def _store(session: Session, inputs: Sequence[Input], options: Options) -> Counts:
    session.stage("Reading times")
    surveys = settle_times(session, [table for each in inputs for table in each.tables], options)
    faults = {file: (count, reason) for file, count, reason in session.rows("importing/faults")}
    _refuse_empty(inputs, surveys, faults)
    tables = [table for each in inputs for table in each.tables if table.number in surveys]
    rejected = {number: count for number, (count, _) in faults.items()}
    with session.transaction():
        new = _append(session, tables, surveys, has_rejects=bool(faults))
        counts = {}
        for number in (table.number for table in tables):
            imported, lost = new.get(number, 0), rejected.get(number, 0)
            counts[number] = Counts(imported, surveys[number].records - imported - lost, lost)
        _record(session, inputs, counts)
    return Counts(*map(sum, zip(*counts.values(), strict=True)))


def _append(
    session: Session, tables: Sequence[Staged], surveys: Mapping[int, Survey], *, has_rejects: bool
) -> dict[int, int]:
    """Store the rejects and the new tweets. Returns how many tweets of each file are new."""
    if any(survey.faulty for survey in surveys.values()) or has_rejects:
        session.execute(
            "importing/keep_rejects",
            files=[table.number for table in tables],
            names=[table.name for table in tables],
            first_rows=[surveys[table.number].first_row for table in tables],
        )

    session.stage("Finding duplicates")
    tweets = target.Target.open(session)
    rounded = [
        t.number for t in tables if surveys[t.number].ids_are_rounded and not t.fields.exact_ids
    ]
    if rounded or any(survey.nameless for survey in surveys.values()):
        query = template("importing/identify_by_content", stored=tweets.stored)
        session.execute(query, rounded_files=rounded)
    if session.value(template("importing/ids_repeat", stored=tweets.stored)):
        sharing = {file for (file,) in session.rows("importing/files_sharing_ids")}
        weak = [t.number for t in tables if t.number in sharing and not t.fields.exact_ids]
        query = template("importing/rename_namesakes", stored=tweets.stored)
        session.execute(query, weak_files=rounded + weak)
        session.execute(template("importing/drop_duplicates", stored=tweets.stored))
    new = dict(session.rows("importing/count_new"))

    session.stage("Storing")
    tweets.append(session)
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


def _record(session: Session, inputs: Sequence[Input], counts: Mapping[int, Counts]) -> None:
    """Note in `import_files` how each file was read, and tell the user what was left out."""
    nothing = Counts(0, 0, 0)
    rows = [
        (table.name, counts.get(table.number, nothing), table.fields.describe())
        for each in inputs
        for table in each.tables
    ]
    rows += [(each.name, nothing, f"Skipped. {each.skipped}") for each in inputs if each.skipped]
    log = [
        {"file": name, **count._asdict(), "read_as": read_as, "imported_at": session.started_at}
        for name, count, read_as in rows
    ]
    session.insert("main.import_files", pa.Table.from_pylist(log))
    if skipped := [each.name for each in inputs if each.skipped]:
        session.note(
            f"Skipped {len(skipped):,} file(s) that are not exports, such as {skipped[0]}. "
            "FROM import_files lists them."
        )
    if rejected := sum(count.rejected for count in counts.values()):
        session.note(f"Rejected {rejected:,} record(s). FROM import_rejects shows each, and why.")
