"""DuckDB's types and values as MySQL's."""

import json
import math
import struct
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, time, timedelta
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from duckdb.sqltypes import DuckDBPyType
from mysql_mimic import packets
from mysql_mimic.charset import CharacterSet
from mysql_mimic.results import ResultColumn
from mysql_mimic.types import ColumnDefinition, ColumnType

Row = Sequence[Any]


class MysqlType(NamedTuple):
    declared: str
    wire: ColumnType
    width: int
    decimals: int = 0
    convert: Callable[[Any], Any] | None = None


def _finite(value: float) -> float | None:
    """MySQL has no infinity or NaN, and answers NULL for 1/0."""
    return value if math.isfinite(value) else None


def _single(value: float) -> float | None:
    """0.1 rather than 0.10000000149011612."""
    return _finite(float(str(np.float32(value))))


def _utc(value: datetime) -> datetime:
    return value.astimezone(UTC).replace(tzinfo=None)


def _span(value: time) -> timedelta:
    return datetime.combine(datetime.min, value) - datetime.min


def _text_time(column: ResultColumn, value: timedelta) -> bytes:
    seconds, microseconds = divmod(abs(value) // timedelta(microseconds=1), 10**6)
    sign = "-" if value < timedelta(0) else ""
    fraction = f".{microseconds:06}" if microseconds else ""
    return (
        f"{sign}{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{fraction}".encode()
    )


def _json(value: object) -> str:
    return json.dumps(_plain(value), ensure_ascii=False, default=str)


def _plain(value: object) -> object:
    """JSON's keys are text, and its numbers finite."""
    match value:
        case dict():
            return {str(key): _plain(item) for key, item in value.items()}
        case list() | tuple():
            return [_plain(item) for item in value]
        case float():
            return _finite(value)
    return value


def _binary_time(column: ResultColumn, value: timedelta) -> bytes:
    span = abs(value)
    clock = (span.seconds // 3600, span.seconds // 60 % 60, span.seconds % 60)
    return struct.pack("<B?IBBBI", 12, value < timedelta(0), span.days, *clock, span.microseconds)


# MySQL's mark for a floating number of decimals.
FLOATING = 31
# VARCHAR rather than TEXT, on which some tools refuse to group or filter.
TEXT = MysqlType("varchar(16383)", ColumnType.VAR_STRING, 4 * 16383)
JSON = TEXT._replace(convert=_json)
INT = MysqlType("int", ColumnType.LONG, 11)
BIGINT = MysqlType("bigint", ColumnType.LONGLONG, 20)
DOUBLE = MysqlType("double", ColumnType.DOUBLE, 22, FLOATING, _finite)
# What sum() of integers gives, in MySQL as here.
WIDE_INTEGER = MysqlType("decimal(39,0)", ColumnType.NEWDECIMAL, 40)
DATETIME = MysqlType("datetime(6)", ColumnType.DATETIME, 26, 6)
TIME = MysqlType("time(6)", ColumnType.TIME, 17, 6)

TYPES = {
    "boolean": MysqlType("tinyint(1)", ColumnType.TINY, 1),
    **dict.fromkeys(["tinyint", "smallint", "integer", "utinyint", "usmallint"], INT),
    **dict.fromkeys(["bigint", "uinteger"], BIGINT),
    **dict.fromkeys(["ubigint", "hugeint", "uhugeint"], WIDE_INTEGER),
    "float": DOUBLE._replace(convert=_single),
    "double": DOUBLE,
    "date": MysqlType("date", ColumnType.DATE, 10),
    "time": TIME._replace(convert=_span),
    "timestamp_s": MysqlType("datetime", ColumnType.DATETIME, 19),
    **dict.fromkeys(["timestamp", "timestamp_ms", "timestamp_ns"], DATETIME),
    "timestamp with time zone": DATETIME._replace(convert=_utc),
    "interval": TIME,
    "blob": MysqlType("longblob", ColumnType.BLOB, 2**31 - 1),
    **dict.fromkeys(["list", "array", "struct", "map", "variant"], JSON),
}


def mysql_type(duckdb_type: DuckDBPyType) -> MysqlType:
    if duckdb_type.id != "decimal":
        return TYPES.get(duckdb_type.id, TEXT)
    precision, scale = (int(str(value)) for _, value in duckdb_type.children)
    width = precision + 1 + (scale > 0)
    return MysqlType(
        f"decimal({precision},{scale})", ColumnType.NEWDECIMAL, width, scale, "{:f}".format
    )


class Column(NamedTuple):
    name: str
    type: MysqlType

    def definition(self) -> bytes:
        is_text = self.type.wire == ColumnType.VAR_STRING
        packet: bytes = packets.make_column_definition_41(
            server_charset=CharacterSet.utf8mb4,
            name=self.name,
            character_set=CharacterSet.utf8mb4 if is_text else CharacterSet.binary,
            column_length=self.type.width,
            column_type=self.type.wire,
            flags=ColumnDefinition(0) if is_text else ColumnDefinition.BINARY_FLAG,
            decimals=self.type.decimals,
        )
        return packet


class Result(NamedTuple):
    columns: Sequence[Column]
    batches: Iterator[Sequence[Row]]


def row_packets(columns: Sequence[Column], rows: Sequence[Row], binary: bool) -> Iterator[bytes]:
    converted = [
        [None if value is None else convert(value) for value in values]
        if (convert := column.type.convert)
        else values
        for column, values in zip(columns, zip(*rows, strict=True), strict=True)
    ]
    encoders = [
        ResultColumn(
            column.name,
            column.type.wire,
            text_encoder=_text_time if column.type.wire == ColumnType.TIME else None,
            binary_encoder=_binary_time if column.type.wire == ColumnType.TIME else None,
        )
        for column in columns
    ]
    encode = packets.make_binary_resultrow if binary else packets.make_text_resultset_row
    return map(encode, zip(*converted, strict=True), repeat(encoders))
