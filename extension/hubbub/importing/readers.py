"""Open a file as records, by what it holds and not by its name."""

import codecs
import glob
import io
import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, time
from itertools import chain, islice
from typing import Any

from hubbub.db.executor import Executor, read_query
from hubbub.importing import delimited, documents
from hubbub.importing.files import DECOMPRESSORS, GZIP, ExportFile, detect_encoding, is_utf8
from hubbub.importing.mapping import SAMPLE_RECORDS, NoTweetsError
from hubbub.importing.options import Options
from hubbub.importing.records import (
    SURROGATE,
    Records,
    Scan,
    from_objects,
    from_relation,
    from_rows,
    in_batches,
)

HEAD_BYTES = 1 << 18
PARQUET = b"PAR1"
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_directly(executor: Executor, file: ExportFile, options: Options) -> Iterator[Records]:
    """Records for DuckDB to read by itself, if the file begins like one that it can: tidy UTF-8
    with a record on each line, or Parquet. Otherwise nothing."""
    if file.member is not None or file.name != str(file.path):
        return
    with file.path.open("rb") as stream:
        magic = stream.read(8)
    path = glob.escape(file.name)
    if magic.startswith(PARQUET):
        relation = "read_parquet($path, hive_partitioning = false)"
        yield from_relation(executor, file.name, relation, path=path)
        return
    is_gzip = magic.startswith(GZIP)
    head = file.head(HEAD_BYTES)
    if (magic.startswith(tuple(DECOMPRESSORS)) and not is_gzip) or not _starts_as_utf8(
        head, options
    ):
        return
    values = {"path": path, "compression": "gzip" if is_gzip else "none"}
    text = head.decode("utf-8-sig", "ignore")
    if not documents.is_json(text):
        yield from _read_table(file, "utf-8", options, values)
    elif objects := _plain_lines(text, is_whole=len(head) < HEAD_BYTES):
        scan = Scan(read_query("importing/lines_of_file"), values)
        yield from_objects(file.name, iter(objects), scan)


def read_in_python(executor: Executor, file: ExportFile, options: Options) -> Iterator[Records]:
    """The records of any file. DuckDB gets them as Arrow, and never touches the file."""
    magic = file.head(len(PARQUET))
    if magic == PARQUET:
        from pyarrow import parquet

        with file.open() as stream:
            table = parquet.read_table(stream)
        yield from_relation(executor, file.name, "hubbub_batch", hubbub_batch=table)
    elif magic in WORKBOOKS:
        yield from _read_workbook(file, options)
    else:
        encoding = options.encoding or detect_encoding(file)
        with file.open_text(encoding) as text:
            head = text.read(HEAD_BYTES)
        if documents.is_json(head):
            yield from_objects(file.name, documents.read_records(file, encoding))
        else:
            yield from _read_table(file, encoding, options)


def _starts_as_utf8(head: bytes, options: Options) -> bool:
    if not is_utf8(options.encoding or "utf-8"):
        return False
    with suppress(UnicodeDecodeError):
        codecs.getincrementaldecoder("utf-8")().decode(head)
        return b"\0" not in head
    return False


def _plain_lines(head: str, is_whole: bool) -> list[Any]:
    """The first lines' records, if each line is just one record."""
    lines = head.split("\n")[: None if is_whole else -1][:SAMPLE_RECORDS]
    try:
        objects = [json.loads(line) for line in lines if line.strip()]
    except (ValueError, RecursionError):
        return []
    is_plain = all(isinstance(each, dict) and not documents.is_wrapper(each) for each in objects)
    return objects if is_plain else []


def _read_table(
    file: ExportFile, encoding: str, options: Options, direct: dict[str, Any] | None = None
) -> Iterator[Records]:
    with file.open_text(encoding) as stream:
        lines = delimited.bounded_lines(file.name, stream.readline)
        first = list(islice(lines, delimited.HEADER_SEARCH_ROWS))
        tidy = [SURROGATE.sub("\ufffd", line[:HEAD_BYTES]) for line in first]
        separator, header = delimited.find_separator(tidy, options)
        if not header.names:
            problem = "it is not a table" if "".join(first).strip() else "it is empty"
            raise NoTweetsError(f"{file.name} holds no tweets: {problem}.")
        below = islice(chain(first, lines), header.skip, None)
        rows = delimited.read_rows(below, separator, len(header.names))
        if direct is None and first[0].endswith("\r"):
            yield from_rows(file.name, header, rows)
        elif direct is None:
            from hubbub.importing.blocks import read_tables

            tables = read_tables(file, encoding, separator, header)
            yield from_rows(file.name, header, rows, in_batches(tables))
        elif header.skip <= 1 and f"{separator} " not in "".join(first[: header.skip]):
            columns = {f"c{index}": "VARCHAR" for index in range(len(header.names))}
            values = {"columns": columns, "separator": separator, "header": header.is_written}
            scan = Scan(read_query("importing/records_of_csv"), direct | values)
            yield from_rows(file.name, header, rows, [scan])


def _read_workbook(file: ExportFile, options: Options) -> Iterator[Records]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with file.open() as stream:
            workbook = CalamineWorkbook.from_filelike(io.BytesIO(stream.read()))
        for title in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(title, load_merged_cells=False)
            if not sheet.height:
                continue
            rows = ([_cell_text(cell) for cell in row] for row in sheet.iter_rows())
            first = list(islice(rows, delimited.HEADER_SEARCH_ROWS))
            header = delimited.find_header(first, options)
            name = file.name if len(workbook.sheet_names) == 1 else f"{file.name} [{title}]"
            yield from_rows(name, header, map(delimited.Row, chain(first[header.skip :], rows)))
    except CalamineError as error:
        raise NoTweetsError(f"{file.name} cannot be read as a workbook: {error}.") from None


def _cell_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return cell.isoformat() if isinstance(cell, date | time) else str(cell)
