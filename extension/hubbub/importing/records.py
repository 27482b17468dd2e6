"""The two shapes in which records reach SQL: rows of named cells, and JSON objects."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, NamedTuple

import pyarrow as pa

from hubbub.db.executor import Executor, template
from hubbub.importing.delimited import Header, Row
from hubbub.importing.documents import Broken, leaves
from hubbub.importing.mapping import SAMPLE_RECORDS, NoTweetsError, Sample

TABLE_RECORDS = 20_000
TABLE_CHARACTERS = 16_000_000
# DuckDB's row group. Whole ones are inserted, and later copied, fastest.
BATCH_RECORDS = 122_880
BATCH_BYTES = 64_000_000
SURROGATE = re.compile("[\ud800-\udfff]")
UNDECODED = re.compile("[\udc80-\udcff]")
BAD_BYTES = "some bytes are not in the file's encoding (name it with encoding := '...')"
BATCH_SQL = "FROM hubbub_batch"


class Scan(NamedTuple):
    """A query for some of the records, and its parameters."""

    sql: str
    values: dict[str, Any]


@dataclass(frozen=True)
class Records:
    """A file's, sheet's or frame's records.

    Each scan gives `raw` and `fault`. If the records are `nested`, `raw` is JSON. If not, a scan
    also gives the sample's columns as `c0`, `c1`, ..., and `raw` only where there is a `fault`.
    """

    name: str
    sample: Sample
    scans: Iterable[Scan]
    nested: bool = False
    has_header: bool = True
    dotted_keys: frozenset[str] = frozenset()


def from_rows(
    name: str, header: Header, rows: Iterator[Row], scans: Iterable[Scan] | None = None
) -> Records:
    """Rows read by Python; or only sampled by it, if other `scans` are to read them."""
    width = len(header.names)
    first = list(islice((row for row in rows if row.cells or row.fault), SAMPLE_RECORDS))
    fitted = [_fit(row, width) for row in first]
    sample = {
        column: [cell for row in fitted if (cell := row[index])]
        for index, column in enumerate(header.names)
    }
    scans = scans or in_batches(row_tables(chain(first, rows), width))
    return Records(name, sample, scans, has_header=header.is_written)


def from_objects(name: str, objects: Iterator[Any], direct: Scan | None = None) -> Records:
    """JSON records read by Python; or only sampled by it."""
    first = list(islice(objects, SAMPLE_RECORDS))
    if first and all(isinstance(each, Broken) for each in first):
        raise NoTweetsError(f"{name} holds no tweets ({first[0].fault}).")
    sample: dict[str, list[str]] = {}
    for path, value in chain.from_iterable(map(leaves, first)):
        sample.setdefault(SURROGATE.sub("", path), []).extend([value] if value else [])
    lines = map(_line, chain(first, objects))
    scans = [direct] if direct else in_batches(_tables(["raw", "fault"], lines))
    keys = (key for each in first if isinstance(each, dict) for key in each)
    return Records(name, sample, scans, True, dotted_keys=frozenset(k for k in keys if "." in k))


def from_relation(executor: Executor, name: str, relation: str, **values: Any) -> Records:
    """A typed table that DuckDB reads: a Parquet file or a data frame."""
    described = executor.rows(template("source/describe", relation=relation), **values)
    types = {column: kind for column, kind, *_ in described}
    nested = any(kind.startswith("STRUCT") for kind in types.values())
    if nested:
        sql = template("importing/rows_as_json", relation=relation).text
    else:
        names = [f"c{index}" for index in range(len(types))]
        cells = (
            f"{'decode' * (kind == 'BLOB')}({cell})::VARCHAR AS {cell}"
            for cell, kind in zip(names, types.values(), strict=True)
        )
        fragments = {"relation": relation, "names": ", ".join(names), "cells": ", ".join(cells)}
        sql = template("importing/rows_as_text", **fragments).text
    first = executor.rows(template("importing/sample", records=sql), size=SAMPLE_RECORDS, **values)
    if nested:
        return from_objects(name, (json.loads(row[0]) for row in first), Scan(sql, values))
    rows = (Row([cell or "" for cell in row[:-2]]) for row in first)
    return from_rows(name, Header(list(types), 0, 0), rows, [Scan(sql, values)])


def row_tables(rows: Iterable[Row], width: int) -> Iterator[pa.Table]:
    columns = [*(f"c{index}" for index in range(width)), "raw", "fault"]
    return _tables(columns, (_fit(row, width) for row in rows if row.cells or row.fault))


def in_batches(tables: Iterable[pa.Table]) -> Iterator[Scan]:
    """Many tables to a scan, since each scan's statement takes long to plan."""
    batch, rows, size = [], 0, 0
    for table in tables:
        batch.append(table)
        rows, size = rows + len(table), size + table.nbytes
        if rows >= BATCH_RECORDS or size > BATCH_BYTES:
            whole = pa.concat_tables(batch)
            yield Scan(BATCH_SQL, {"hubbub_batch": whole[:BATCH_RECORDS]})
            rest = whole[BATCH_RECORDS:]
            batch, rows, size = [rest], len(rest), rest.nbytes
    if rows:
        yield Scan(BATCH_SQL, {"hubbub_batch": pa.concat_tables(batch)})


def _fit(row: Row, width: int) -> Sequence[str | None]:
    """A row's cells, raw text and fault."""
    cells = row.cells[:width]
    if row.fault:
        return [*[None] * width, SURROGATE.sub("\ufffd", row.raw or ""), row.fault]
    if not (joined := "".join(cells)).isascii() and SURROGATE.search(joined):
        return _fit(Row((), json.dumps(cells, ensure_ascii=False), BAD_BYTES), width)
    # A cell that the row lacks is NULL, and an empty one is not: see `staging._cut_short`.
    return [*cells, *[None] * (width - len(cells) + 2)]


def _line(record: Any) -> tuple[str, str | None]:
    if isinstance(record, Broken):
        return SURROGATE.sub("\ufffd", record.raw), record.fault
    line = json.dumps(record, ensure_ascii=False, check_circular=False)
    if line.isascii() or not SURROGATE.search(line):
        return line, None
    return SURROGATE.sub("", line), BAD_BYTES if UNDECODED.search(line) else None


def _tables(columns: Sequence[str], rows: Iterator[Sequence[str | None]]) -> Iterator[pa.Table]:
    while True:
        batch, size = [], 0
        for row in islice(rows, TABLE_RECORDS):
            batch.append(row)
            if (size := size + sum(map(len, filter(None, row)))) > TABLE_CHARACTERS:
                break
        if not batch:
            return
        arrays = [pa.array(cells, pa.string()) for cells in zip(*batch, strict=True)]
        yield pa.table(arrays, names=columns)
