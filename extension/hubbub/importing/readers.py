"""Open a file as records, by what it holds and not by its name. They reach SQL in one of two
shapes: rows of named cells, or JSON objects."""

import codecs
import glob
import gzip
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, time
from itertools import chain, islice
from typing import Any, NamedTuple

import pyarrow as pa

from hubbub.db.executor import Executor, read_query, template
from hubbub.errors import HubbubError
from hubbub.importing import archives, delimited, documents
from hubbub.importing.columns import Sample, named, plain, share
from hubbub.importing.delimited import Broken, Header, Row
from hubbub.importing.files import ExportFile
from hubbub.importing.layouts import NAMES
from hubbub.importing.limits import MAX_COLUMNS
from hubbub.importing.options import Options

SAMPLE_RECORDS = 500
HEAD_CHARACTERS = 1 << 18
BATCH_RECORDS = 60_000
BATCH_CHARACTERS = 30_000_000
BATCH_SQL = "FROM hubbub_batch"
PARQUET = b"PAR1"
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
SURROGATE = re.compile("[\ud800-\udfff]")
UNDECODED = re.compile("(?<![\ud800-\udbff])[\udc80-\udcff]")
BAD_BYTES = "some bytes are not in the file's encoding (name it with encoding := '...')"

Scan = tuple[str, dict[str, Any]]  # a query for some of the records, and its parameters


class NoTweetsError(HubbubError):
    """A file, or a sheet of one, holds something other than tweets."""


class Records(NamedTuple):
    """A file's, sheet's or frame's records.

    Each scan gives `raw` and `fault`. If the records have `keys`, `raw` is JSON. If not, a scan
    also gives the sample's columns as `c0`, `c1`, ..., and `raw` only where there is a `fault`.
    """

    name: str
    sample: Sample
    scans: Iterable[Scan]
    keys: frozenset[str] | None = None
    has_header: bool = True
    encoding: str | None = None  # if it was guessed


def read(executor: Executor, file: ExportFile, options: Options, fast: bool) -> Iterator[Records]:
    """The `fast` way leaves the reading to DuckDB, and gives nothing unless the file begins like
    one that it can read: Parquet, or tidy UTF-8. The other way, DuckDB never touches the file."""
    with file.open() as stream:
        magic = stream.read(len(PARQUET))
    compression = {gzip: "gzip", io: "none"}.get(file.compression)
    if fast and (not compression or magic in WORKBOOKS or SURROGATE.search(str(file.path))):
        return
    path = glob.escape(str(file.path))
    if magic in WORKBOOKS:
        yield from _read_workbook(file, options)
    elif magic == PARQUET and fast:
        relation = "read_parquet($path, hive_partitioning = false)"
        yield from_relation(executor, file.name, relation, path=path)
    elif magic == PARQUET:
        from pyarrow import parquet

        with file.open() as stream:
            table = parquet.read_table(stream)
        yield from_relation(executor, file.name, "hubbub_batch", hubbub_batch=table)
    elif not fast:
        encoding = options.encoding or file.encoding()
        for records in _read_text(file, encoding, options, None):
            yield records._replace(encoding=None if options.encoding else encoding)
    elif codecs.lookup(options.encoding or "utf-8").name in ("utf-8", "utf-8-sig"):
        yield from _read_text(file, "utf-8", options, {"path": path, "compression": compression})


def _read_text(
    file: ExportFile, encoding: str, options: Options, direct: dict[str, Any] | None
) -> Iterator[Records]:
    with file.open_text(encoding) as stream:
        head = stream.read(HEAD_CHARACTERS)
    if direct and ("\0" in head or SURROGATE.search(head)):
        return
    if archives.is_private_part(file, head):
        raise NoTweetsError(f"{file.name} holds no tweets: it is a private part of an archive.")
    # A lone carriage return ends a line only in a file whose first line ends so. Elsewhere it is
    # part of a text, which pandas and other writers leave unquoted.
    is_old_mac = re.match(r"[^\r\n]*\r(?!\r?\n)", head)
    with file.open_text(encoding, newline="" if is_old_mac else "\n") as stream:
        stream.read(head.startswith("\ufeff"))
        if documents.is_json(head):
            values = documents.read_values(file.name, stream)
            found = chain.from_iterable(map(documents.unwrap, values))
            objects = archives.complete(file, found) if file.suffix == ".js" else found
            if not direct or _is_one_record_a_line(head):
                scan = (read_query("importing/lines_of_file"), direct) if direct else None
                yield _from_objects(file.name, objects, scan)
            return
        tidy = SURROGATE.sub("\ufffd", re.sub("\r\n?", "\n", head) if is_old_mac else head)
        separator, header, above = delimited.find_separator(tidy.lstrip("\ufeff"), options)
        if not header.names:
            problem = "it is not a table" if head.strip() else "it is empty"
            raise NoTweetsError(f"{file.name} holds no tweets: {problem}.")
        title = "".join(stream.readline(HEAD_CHARACTERS) for _ in range(above))
        rows = delimited.read_rows(file.name, stream, separator, len(header.names))
        if not direct:
            yield _from_rows(file.name, header, rows)
        elif above <= 1 and f"{separator} " not in title:
            columns = {f"c{index}": "VARCHAR" for index in range(len(header.names))}
            direct |= {"columns": columns, "separator": separator, "header": header.is_written}
            scan = (read_query("importing/records_of_csv"), direct)
            yield _from_rows(file.name, header, rows, scan)


def _is_one_record_a_line(head: str) -> bool:
    lines = head.split("\n")[: -1 if len(head) == HEAD_CHARACTERS else None][:SAMPLE_RECORDS]
    try:
        return bool(lines) and all(documents.is_plain(json.loads(x)) for x in lines if x.strip())
    except (ValueError, RecursionError):
        return False


def _read_workbook(file: ExportFile, options: Options) -> Iterator[Records]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with file.open() as stream:
            workbook = CalamineWorkbook.from_filelike(io.BytesIO(stream.read()))
        for title in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(title, load_merged_cells=False)
            if sheet.height:
                rows = ([_cell_text(cell) for cell in row] for row in sheet.iter_rows())
                first = list(islice(rows, delimited.HEADER_SEARCH_ROWS))
                header = delimited.find_header(first, options)
                name = file.name if len(workbook.sheet_names) == 1 else f"{file.name} [{title}]"
                yield _from_rows(name, header, chain(first[header.skip :], rows))
    except CalamineError as error:
        raise NoTweetsError(f"{file.name} cannot be read as a workbook: {error}.") from None


def _cell_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return cell.isoformat() if isinstance(cell, date | time) else str(cell)


def from_relation(executor: Executor, name: str, relation: str, **values: Any) -> Records:
    """A typed table that DuckDB reads: a Parquet file or a data frame."""
    described = executor.rows(template("source/describe", relation=relation), **values)
    types = {column: kind for column, kind, *_ in described}
    nested = any(kind.startswith("STRUCT") for kind in types.values())
    cells = {f"c{n}": "decode" * (kind == "BLOB") for n, kind in enumerate(types.values())}
    sql = template(
        "importing/rows_as_json" if nested else "importing/rows_as_text",
        relation=relation,
        names=", ".join(cells),
        cells=", ".join(f"{decode}({cell})::VARCHAR AS {cell}" for cell, decode in cells.items()),
    ).text

    def fetch() -> Iterator[tuple[Any, ...]]:
        """The rest is fetched only if Python has to take the cells apart."""
        query = template("importing/sample", records=sql)
        yield from executor.rows(query, size=SAMPLE_RECORDS, skip=0, **values)
        yield from executor.rows(query, size=None, skip=SAMPLE_RECORDS, **values)

    if nested:
        return _from_objects(name, (json.loads(row[0]) for row in fetch()), (sql, values))
    rows = ([cell or "" for cell in row[:-2]] for row in fetch())
    return _from_rows(name, Header(list(types)), rows, (sql, values))


def _from_rows(name: str, header: Header, rows: Iterator[Row], scan: Scan | None = None) -> Records:
    """Rows read by Python; or only sampled by it, if a `scan` is to read them."""
    names = header.names
    _refuse_wide(name, len(names))
    first = list(islice(rows, SAMPLE_RECORDS))
    fitted = [_fit(row, len(names)) for row in first]
    sample = {each: [cell for row in fitted if (cell := row[n])] for n, each in enumerate(names)}
    holders = named(map(plain, NAMES["columns"]["objects"].split()), names)
    if holders := [
        each for each in holders if share(sample[each], re.compile("{['\"]").match) > 0.5
    ]:
        return _from_objects(name, (_as_object(row, names, holders) for row in chain(first, rows)))
    columns = [*(f"c{index}" for index in range(len(names))), "raw", "fault"]
    batches = _batches(columns, (_fit(row, len(names)) for row in chain(first, rows)))
    return Records(name, sample, [scan] if scan else batches, has_header=header.is_written)


def _as_object(row: Row, names: Sequence[str], holders: Sequence[str]) -> Any:
    if isinstance(row, Broken):
        return row
    cells = dict(zip(names, row, strict=False))
    return cells | {each: documents.object_in(cells.get(each, "")) or None for each in holders}


def _from_objects(name: str, objects: Iterator[Any], scan: Scan | None = None) -> Records:
    """JSON records read by Python; or only sampled by it."""
    first = list(islice(objects, SAMPLE_RECORDS))
    if first and all(isinstance(each, Broken) for each in first):
        raise NoTweetsError(f"{name} holds no tweets ({first[0].fault}).")
    keys = frozenset(key for each in first if isinstance(each, dict) for key in each)
    _refuse_wide(name, len(keys))
    sample: dict[str, list[str]] = {}
    for path, value in chain.from_iterable(map(documents.leaves, first)):
        sample.setdefault(SURROGATE.sub("", path), []).extend([value] if value else [])
    batches = _batches(["raw", "fault"], map(_line, chain(first, objects)))
    return Records(name, sample, [scan] if scan else batches, keys)


def _refuse_wide(name: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise NoTweetsError(f"{name} has more than {MAX_COLUMNS:,} columns, the limit.")


def _fit(row: Row, width: int) -> Sequence[str | None]:
    """A row's cells, raw text and fault. A cell that it lacks is NULL, and an empty one is not."""
    if isinstance(row, Broken):
        return [*[None] * width, *_line(row)]
    if not (joined := "".join(row)).isascii() and SURROGATE.search(joined):
        return _fit(Broken(json.dumps(row, ensure_ascii=False), BAD_BYTES), width)
    return [*row[:width], *[None] * (max(width - len(row), 0) + 2)]


def _line(record: Any) -> tuple[str, str | None]:
    if isinstance(record, Broken):
        return SURROGATE.sub("\ufffd", record.raw), record.fault
    line = json.dumps(record, ensure_ascii=False, check_circular=False, default=str)
    if line.isascii() or not SURROGATE.search(line):
        return line, None
    return SURROGATE.sub("", line), BAD_BYTES if UNDECODED.search(line) else None


def _batches(columns: Sequence[str], rows: Iterator[Sequence[str | None]]) -> Iterator[Scan]:
    while True:
        batch, size = [], 0
        for row in islice(rows, BATCH_RECORDS):
            batch.append(row)
            if (size := size + sum(map(len, filter(None, row)))) > BATCH_CHARACTERS:
                break
        if not batch:
            return
        arrays = [pa.array(cells, pa.string()) for cells in zip(*batch, strict=True)]
        yield BATCH_SQL, {"hubbub_batch": pa.table(arrays, names=columns)}
