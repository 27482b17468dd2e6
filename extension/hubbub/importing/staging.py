"""Gather records in the temporary table `hubbub_staged`, with their fields picked out."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import duckdb

from hubbub.db.executor import Sql, literal, template
from hubbub.errors import HubbubError
from hubbub.importing import readers
from hubbub.importing.dates import guess_format
from hubbub.importing.fields import FieldMap
from hubbub.importing.files import ExportFile
from hubbub.importing.limits import MAX_TEXT_BYTES
from hubbub.importing.mapping import map_fields
from hubbub.importing.options import FIELDS, Options
from hubbub.importing.readers import BATCH_SQL, NoTweetsError, Records
from hubbub.results.call import Call

UNREADABLE = (duckdb.InvalidInputException, duckdb.IOException, duckdb.PermissionException)


class Staged(NamedTuple):
    """A file or a sheet whose records are in `hubbub_staged`, where `file` is this `number`."""

    number: int
    fields: FieldMap
    file: ExportFile | None = None
    size: int = 0  # of the file, before it was read


class Stager:
    """Stages one file after another. It needs autocommit, as it recovers from failed statements."""

    def __init__(self, call: Call, options: Options) -> None:
        self.call, self.options, self.count = call, options, 0
        call.sql.execute("importing/prepare")
        if (form := options.date_format) is not None:
            with suppress(duckdb.InvalidInputException):
                call.sql.execute(Sql("SELECT try_strptime('', $form)"), form=form)
                if "%" in form:
                    return
            raise HubbubError(
                f"'{form}' is not a date format. "
                "Write it as for strptime, like date_format := '%d/%m/%Y %H:%M'."
            )

    def stage_file(self, file: ExportFile) -> list[Staged]:
        """DuckDB reads a tidy file. What it balks at, or may not open, Python reads instead."""
        if file.skipped:
            raise NoTweetsError("Its name does not end like an export's.")
        before = self.count
        try:
            if staged := self._stage_sheets(file, fast=True):
                return staged
        except UNREADABLE as error:
            if isinstance(error, HubbubError):
                raise
            self.call.sql.execute(Sql("DELETE FROM hubbub_staged WHERE file > $n"), n=before)
        if staged := self._stage_sheets(file, fast=False):
            return staged
        raise NoTweetsError(f"{file.name} holds no tweets: it is empty.")

    def _stage_sheets(self, file: ExportFile, fast: bool) -> list[Staged]:
        """A workbook may have other sheets beside those of tweets."""
        staged, refusals, size = [], [], file.path.stat().st_size
        for records in readers.read(self.call.sql, file, self.options, fast):
            try:
                staged += [each._replace(file=file, size=size) for each in self.stage(records)]
            except NoTweetsError as refusal:
                refusals.append(refusal)
        if refusals and not staged:
            raise refusals[0]
        return staged

    def stage(self, records: Records) -> list[Staged]:
        maps = map_fields(records, self.options)
        staged = [Staged(*each) for each in enumerate(maps, start=self.count + 1)]
        self.count += len(staged)
        for scan, values in records.scans:
            self.call.progress.check_cancelled()
            for number, fields, _, _ in staged:
                query = _query(fields, scan, self.options)
                self.call.sql.execute(query, file=number, max_bytes=MAX_TEXT_BYTES, **values)
        if len(staged) > 1:
            self.call.sql.execute("importing/count_posts_once", posts=staged[0].number)
        return staged


def _query(fields: FieldMap, scan: str, options: Options) -> Sql:
    slots = {name: fields.sql(name) for name in (*FIELDS, "title", "latest", "withheld", "deletes")}
    keys = fields.records.keys
    others = [each for each in fields.unused if keys is None or each in keys]
    slots |= _times(fields, options) | {"extra": _json_object(fields, others)}
    slots["cleaning"] = "" if any(each.is_verbatim for each in fields.layouts) else "hubbub_plain"
    slots["hides_faults"] = str(any(each.has_private_posts for each in fields.layouts))
    slots |= {"record": "raw", "is_blank": "false", "cut_short": "false"}
    if keys is not None:
        # A dotted path may also be one key with dots in it.
        paths = ([path] if path in keys else path.split(".") for path in fields.cells)
        listed = ", ".join(literal("".join(map(pointer, path))) for path in paths)
        scan = template("importing/records_of_json", lines=scan, paths=listed).text
    else:
        names, cells = list(fields.cells), list(fields.cells.values())
        slots["record"] = f"coalesce(raw, {_json_object(fields, names)}::VARCHAR)"
        slots["is_blank"] = f"hubbub_trimmed(concat({', '.join(cells)})) IS NULL"
        # Some crawlers leave off a row's last cells. But a row that ends with its text, before
        # the table does, was probably broken there.
        after = min(map(names.index, fields.used["text"]), default=len(names)) + 1
        if scan == BATCH_SQL and after < len(names):
            slots["cut_short"] = f"{cells[after]} IS NULL"
    return template("importing/stage", records=scan, **slots)


def pointer(key: str) -> str:
    """A key as a step of a JSON pointer."""
    return "/" + key.replace("~", "~0").replace("/", "~1")


def _json_object(fields: FieldMap, columns: Iterable[str]) -> str:
    pairs = [f"{literal(k.replace(chr(0), ''))}, nullif({fields.cell(k)}, '')" for k in columns]
    return f"json_object({', '.join(pairs)})" if pairs else "NULL::JSON"


def _times(fields: FieldMap, options: Options) -> dict[str, str]:
    """How to read a time without a zone and with one. A stated format is tried first. A guessed
    one counts only if `times.settle_times` finds that the whole file bears it out."""
    form, written, local, instant = options.date_format, "written_time", "NULL", "NULL"
    guessed = guess_format([] if form else fields.values("created_at"))
    if form is not None and options.year is not None and not re.search("%[yY]", form):
        form, written = f"%Y {form}", f"'{options.year} ' || written_time"
    if form is not None and re.search("%[yY]", form):
        stated = f"try_strptime({written}, {literal(form)})"
        # Given two digits for %Y, strptime reads a year of the first century.
        stated = f"CASE WHEN year({stated}) > 100 THEN {stated} END"
        if re.search("%[zZ]", form):
            instant = f"hubbub_in_utc({stated})"
        else:
            local = f"{stated}::TIMESTAMP"
    return {"guessed_time": guessed, "stated_local": local, "stated_instant": instant}
