"""Gather records in the temporary table `hubbub_staged`, with their fields picked out."""

import lzma
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

import duckdb
import pyarrow as pa

from hubbub.db.executor import literal, read_query, template
from hubbub.errors import HubbubError, first_line
from hubbub.importing import readers
from hubbub.importing.dates import guess_format
from hubbub.importing.files import ExportFile
from hubbub.importing.limits import MAX_COLUMNS, MAX_TEXT_BYTES
from hubbub.importing.mapping import (
    FieldMap,
    NoTweetsError,
    Part,
    Template,
    guess_unnamed,
    map_fields,
)
from hubbub.importing.options import FIELDS, Options
from hubbub.importing.records import BATCH_SQL, Records, Scan
from hubbub.results.call import Call

DAMAGED = (OSError, EOFError, UnicodeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


@dataclass(frozen=True)
class Staged:
    """A file or a sheet whose records are in `hubbub_staged`, where `file` is this `number`."""

    number: int
    name: str
    fields: FieldMap


class Stager:
    """Stages one file after another. It needs autocommit, as it recovers from failed statements."""

    def __init__(self, call: Call, options: Options) -> None:
        self.call = call
        self.options = options
        self.count = 0
        call.sql.execute("importing/prepare")
        if options.date_format is not None:
            try:
                call.sql.execute("importing/try_date_format", date_format=options.date_format)
                is_format = "%" in options.date_format
            except duckdb.InvalidInputException:
                is_format = False
            if not is_format:
                raise HubbubError(
                    f"'{options.date_format}' is not a date format. "
                    "Write it as for strptime, like date_format := '%d/%m/%Y %H:%M'."
                )

    def stage_file(self, file: ExportFile, *, directly: bool) -> list[Staged]:
        """DuckDB reads a tidy file `directly`. Whatever it balks at is read by Python instead."""
        try:
            if directly:
                try:
                    if staged := self._stage_all(
                        readers.read_directly(self.call.sql, file, self.options)
                    ):
                        return staged
                except (duckdb.InvalidInputException, duckdb.IOException) as error:
                    if isinstance(error, HubbubError):
                        raise
            staged = self._stage_all(readers.read_in_python(self.call.sql, file, self.options))
        except (*DAMAGED, pa.ArrowInvalid, RuntimeError) as error:
            raise HubbubError(f"{file.name} cannot be read: {first_line(error)}") from None
        if not staged:
            raise NoTweetsError(f"{file.name} holds no tweets: it is empty.")
        return staged

    def _stage_all(self, tables: Iterable[Records]) -> list[Staged]:
        """A workbook may have other sheets beside those of tweets."""
        staged, refusals = [], []
        for records in tables:
            try:
                staged.append(self.stage(records))
            except NoTweetsError as refusal:
                refusals.append(refusal)
        if refusals and not staged:
            raise refusals[0]
        return staged

    def stage(self, records: Records) -> Staged:
        options = self.options
        if not records.has_header:
            guesses: dict[str, Any] = guess_unnamed(records.sample) | options.columns
            options = replace(options, **guesses)
        fields = map_fields(records.name, records.sample, options, nested=records.nested)
        others = _other_columns(records, fields)
        if len(others if records.nested else records.sample) > MAX_COLUMNS:
            raise NoTweetsError(f"{records.name} has more than {MAX_COLUMNS:,} columns, the limit.")
        if records.nested:
            paths = fields.columns(*FIELDS) + others
            cells = {path: f"cells[{index}]" for index, path in enumerate(paths, start=1)}
            fragments = {"record": "raw", "is_blank": "false", "cut_short": "false"}
        else:
            cells = {column: f"c{index}" for index, column in enumerate(records.sample)}
            fragments = {
                "record": f"coalesce(raw, {_json_object(cells)}::VARCHAR)",
                "is_blank": f"hubbub_trimmed(concat({', '.join(cells.values())})) IS NULL",
            }
        fragments |= {name: _first_of(fields.templates[name], cells) for name in FIELDS}
        fragments |= _time_expressions(options)
        fragments["guessed_time"] = _guessed_time(records, fields, options)
        fragments["extra"] = _json_object({column: cells[column] for column in others})
        self.count += 1
        for sql, values in self._scans(records):
            self.call.progress.check_cancelled()
            if records.nested:
                listed = ", ".join(literal(_pointer(path, records)) for path in cells)
                sql = template("importing/records_of_json", lines=sql, paths=listed).text
            else:
                is_text = sql == BATCH_SQL
                fragments["cut_short"] = _cut_short(fields, cells) if is_text else "false"
            self.call.sql.execute(
                template("importing/stage", records=sql, **fragments),
                file=self.count,
                max_text_bytes=MAX_TEXT_BYTES,
                too_long=f"the text is longer than {MAX_TEXT_BYTES:,} bytes",
                **values,
            )
        return Staged(self.count, records.name, fields)

    def _scans(self, records: Records) -> Iterator[Scan]:
        """Python reads the next batch while DuckDB stages this one."""
        scans = iter(records.scans)
        with ThreadPoolExecutor(1, thread_name_prefix="hubbub") as reader:
            scan = next(scans, None)
            while scan:
                following = reader.submit(next, scans, None)
                yield scan
                scan = following.result()
        if records.nested and self.call.sql.value("importing/set_mendable_aside", file=self.count):
            yield Scan(read_query("importing/mended_lines"), {})


def _other_columns(records: Records, fields: FieldMap) -> list[str]:
    """What goes into `extra`: a table's unused columns, or a JSON record's unused plain keys."""
    used = fields.columns("created_at", "text", "author", "lang", "retweet_of")
    used += [
        column for column in fields.columns("id") if fields.templates["id"][0] == (Part(column),)
    ]
    if records.nested:
        used += fields.columns("id")
    return [
        column
        for column in records.sample
        if column not in used
        and (not records.nested or "." not in column or column in records.dotted_keys)
    ]


def _pointer(path: str, records: Records) -> str:
    """A JSON pointer to a dotted path, which may also be one key with dots in it."""
    keys = [path] if path in records.dotted_keys else path.split(".")
    return "".join("/" + key.replace("~", "~0").replace("/", "~1") for key in keys)


def _cut_short(fields: FieldMap, cells: Mapping[str, str]) -> str:
    """Some crawlers leave off a row's last cells. But a row that ends with its text, before the
    table does, was probably broken there."""
    columns = list(cells)
    after = max(map(columns.index, fields.columns("text"))) + 1
    return f"{cells[columns[after]]} IS NULL" if after < len(columns) else "false"


def _first_of(templates: Iterable[Template], cells: Mapping[str, str]) -> str:
    def fill(part: str | Part) -> str:
        if isinstance(part, str):
            return literal(part)
        cell = cells[part.column]
        if part.equals is not None:
            return f"CASE WHEN {cell} = {literal(part.equals)} THEN '' END"
        return f"hubbub_{part.filter}(nullif({cell}, ''))" if part.filter else f"nullif({cell}, '')"

    choices = [" || ".join(map(fill, each)) for each in dict.fromkeys(templates)]
    return f"coalesce({', '.join(choices)})" if choices else "NULL::VARCHAR"


def _json_object(cells: Mapping[str, str]) -> str:
    pairs = ", ".join(
        f"{literal(name.replace(chr(0), ''))}, nullif({cell}, '')" for name, cell in cells.items()
    )
    return f"json_object({pairs})" if cells else "NULL::JSON"


def _guessed_time(records: Records, fields: FieldMap, options: Options) -> str:
    """`times.settle_times` reads these times anew, unless the whole file bears the guess out."""
    times = [time for name in fields.columns("created_at") for time in records.sample.get(name, ())]
    if options.date_format is not None or (guess := guess_format(times)) is None:
        return "NULL::TIMESTAMP"
    read = f"try_strptime(written_time, [{literal(guess.month_first)}, {literal(guess.day_first)}])"
    return f"CASE WHEN written_time LIKE {literal(guess.pattern)} THEN {read} END"


def _time_expressions(options: Options) -> dict[str, str]:
    """How to read a time without a zone and with one. A stated format is tried first."""
    local, instant = "hubbub_local_time(written_time)", "hubbub_instant(written_time)"
    form, written = options.date_format, "written_time"
    if form is not None and options.year is not None and not re.search("%[yY]", form):
        form, written = f"%Y {form}", f"'{options.year} ' || written_time"
    if form is not None and re.search("%[yY]", form):
        stated = f"try_strptime({written}, {literal(form)})"
        # Given two digits for %Y, strptime reads a year of the first century.
        stated = f"CASE WHEN year({stated}) > 100 THEN {stated} END"
        if re.search("%[zZ]", form):
            instant = f"coalesce(hubbub_in_utc({stated}), {instant})"
        else:
            local = f"coalesce({stated}::TIMESTAMP, {local})"
    return {"local_time": local, "instant": instant}
