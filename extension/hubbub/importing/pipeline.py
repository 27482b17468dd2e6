"""An import from start to end. Nothing is written until every record has been read."""

import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from tempfile import TemporaryDirectory

import pyarrow as pa

from hubbub.db.files import check_access
from hubbub.errors import HubbubError, first_line
from hubbub.importing.files import ExportFile, find_files, unpack
from hubbub.importing.mapping import ONE_DATE
from hubbub.importing.options import Counts, Options
from hubbub.importing.readers import NoTweetsError, from_relation
from hubbub.importing.staging import Staged, Stager
from hubbub.importing.storing import store
from hubbub.importing.target import check_target
from hubbub.importing.times import settle_times
from hubbub.results.call import Call

DAMAGED = (OSError, EOFError, UnicodeError, RuntimeError, zlib.error, lzma.LZMAError)
HINTS = {
    "no time": f" Name the column of times with created_at := '...', or {ONE_DATE}.",
    "no text": " Name the column of texts with text := '...'.",
    "unreadable time": " Say how to read it, like date_format := '%d/%m/%Y %H:%M'; "
    f"name another column with created_at := '...'; or {ONE_DATE}.",
}


def import_files(
    call: Call, paths: Sequence[str], options: Options, *, restricted: bool = True
) -> Counts:
    """Unless `restricted`, it reads files that DuckDB's settings for file access forbid."""
    check_access(call.sql, paths if restricted else [])
    found = find_files(paths)
    check_access(call.sql, sorted({str(file.path.resolve()) for file in found if restricted}))
    check_target(call.sql)
    stager, inputs, skipped = Stager(call, options), [], {}
    call.progress.stage("Reading", total=len(found))
    with TemporaryDirectory() as scratch:
        for packed in found:
            with _reading(packed):
                files = unpack(packed, scratch)
            for file in files:
                before = stager.count
                try:
                    with _reading(file):
                        inputs.append(stager.stage_file(file))
                except HubbubError as refusal:
                    if file.required or stager.count > before:
                        raise
                    skipped[file.name] = str(refusal)
            call.progress.advance()
        return _finish(call, inputs, skipped, options)


def import_table(call: Call, name: str, table: pa.Table, options: Options) -> Counts:
    check_target(call.sql)
    records = from_relation(call.sql, name, "hubbub_batch", hubbub_batch=table)
    return _finish(call, [Stager(call, options).stage(records)], {}, options)


@contextmanager
def _reading(file: ExportFile) -> Iterator[None]:
    try:
        yield
    except (*DAMAGED, zipfile.BadZipFile, tarfile.TarError, pa.ArrowInvalid) as error:
        raise HubbubError(f"{file.name} cannot be read: {first_line(error)}") from None


def _finish(
    call: Call, inputs: list[list[Staged]], skipped: dict[str, str], options: Options
) -> Counts:
    """A file without one record that is understood is refused, or skipped if not required."""
    call.progress.stage("Reading times")
    surveys = settle_times(call, [table for each in inputs for table in each], options)
    failures, usable = dict(call.sql.rows("importing/failures")), []
    for tables in inputs:
        file = tables[0].file
        name = file.name if file else tables[0].fields.name
        read = [table for table in tables if table.number in surveys]
        if any(table.number not in failures for table in read):
            usable += read
            continue
        cause = "it has no records."
        if read and (reason := failures[read[0].number]):
            cause = f"no record is usable ({reason}).{HINTS.get(reason.partition(':')[0], '')}"
        skipped[name] = f"{name} holds no tweets: {cause}"
        if file is None or file.required:
            raise NoTweetsError(skipped[name])
    if not usable:
        raise NoTweetsError(f"None of the files holds tweets. {min(skipped.values())}")
    with call.transaction():
        return store(call, usable, surveys, skipped)
