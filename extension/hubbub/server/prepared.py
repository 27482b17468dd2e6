"""Prepared statements. Each value becomes one token, so it can never be read as SQL.

mysql-mimic pastes values into the statement's text unescaped, and reads neither dates nor
decimals.
"""

import io
import struct
from collections import defaultdict
from datetime import timedelta
from decimal import Decimal

from mysql_mimic.results import NullBitmap
from mysql_mimic.types import ColumnType, read_str_len

from hubbub.server.errors import ClientError, Code
from hubbub.server.tokens import Kind, Token, Tokens, literal, quote_bytes, statements
from hubbub.server.wire import MAX_PACKET_BYTES

UNSIGNED = 0x80
# struct's letter for each fixed-width type; a capital reads it as unsigned.
INTEGERS = {
    ColumnType.TINY: "b",
    ColumnType.SHORT: "h",
    ColumnType.YEAR: "h",
    ColumnType.INT24: "i",
    ColumnType.LONG: "i",
    ColumnType.LONGLONG: "q",
}
FLOATS = {ColumnType.FLOAT: "f", ColumnType.DOUBLE: "d"}


class Prepared:
    def __init__(self, sql: str) -> None:
        found = statements(sql)
        if len(found) != 1:
            raise ClientError(Code.SYNTAX, "Prepare one statement at a time.")
        self.size = len(sql)
        self.tokens = found[0]
        self.parameter_count = sum(token.kind is Kind.PARAMETER for token in self.tokens)
        self.long_data: defaultdict[int, bytes] = defaultdict(bytes)
        # A client sends the types only when they change.
        self._types = b""

    def add_long_data(self, parameter: int, data: bytes) -> None:
        if parameter < self.parameter_count and self._long_data_size() <= MAX_PACKET_BYTES:
            self.long_data[parameter] += data

    def _long_data_size(self) -> int:
        return sum(map(len, self.long_data.values()))

    def with_nulls(self) -> Tokens:
        return self._filled([literal(None)] * self.parameter_count)

    def bind(self, packet: io.BytesIO) -> Tokens:
        """The statement with the values of a COM_STMT_EXECUTE packet."""
        try:
            if self._long_data_size() > MAX_PACKET_BYTES:
                raise ClientError(
                    Code.PACKET_TOO_LARGE, f"Parameters may have {MAX_PACKET_BYTES:,} bytes."
                )
            return self._filled(self._read_values(packet) if self.parameter_count else [])
        finally:
            self.long_data.clear()

    def _read_values(self, packet: io.BytesIO) -> list[Token]:
        nulls = NullBitmap.from_buffer(packet, self.parameter_count)
        if packet.read(1) == b"\x01":
            self._types = packet.read(2 * self.parameter_count)
        values = []
        for index in range(self.parameter_count):
            code, flags = struct.unpack_from("BB", self._types, 2 * index)
            if index in self.long_data:
                values.append(_text_or_bytes(self.long_data[index]))
            elif nulls.is_flipped(index) or code == ColumnType.NULL:
                values.append(literal(None))
            else:
                values.append(_read_value(packet, code, bool(flags & UNSIGNED)))
        return values

    def _filled(self, values: list[Token]) -> Tokens:
        remaining = iter(values)
        return [
            next(remaining)._replace(source="?") if token.kind is Kind.PARAMETER else token
            for token in self.tokens
        ]


def _read_value(packet: io.BytesIO, code: int, unsigned: bool) -> Token:
    if letter := INTEGERS.get(code) or FLOATS.get(code):
        layout = struct.Struct("<" + (letter.upper() if unsigned and code in INTEGERS else letter))
        return literal(*layout.unpack(packet.read(layout.size)))
    data = read_str_len(packet)
    match code:
        case ColumnType.DECIMAL | ColumnType.NEWDECIMAL:
            return Token(Kind.SQL, f"({Decimal(data.decode())})")
        case ColumnType.DATE:
            return Token(Kind.SQL, f"DATE '{_timestamp(data).split()[0]}'")
        case ColumnType.DATETIME | ColumnType.TIMESTAMP:
            return Token(Kind.SQL, f"TIMESTAMP '{_timestamp(data)}'")
        case ColumnType.TIME:
            negative, days, hours, minutes, seconds, micros = _padded("<?IBBBI", data)
            span = timedelta(days, seconds, micros, minutes=minutes, hours=hours)
            return Token(Kind.SQL, f"TIME '{-span if negative else span}'")
    return _text_or_bytes(data)


def _timestamp(data: bytes) -> str:
    return "{:04}-{:02}-{:02} {:02}:{:02}:{:02}.{:06}".format(*_padded("<HBBBBBI", data))


def _padded(layout: str, data: bytes) -> tuple[int, ...]:
    """Clients leave out trailing fields that are zero."""
    return struct.unpack(layout, data.ljust(struct.calcsize(layout), b"\0"))


def _text_or_bytes(data: bytes) -> Token:
    """Drivers send text as BLOB and bytes as VARCHAR, so the declared type says nothing."""
    try:
        return literal(data.decode())
    except UnicodeDecodeError:
        return Token(Kind.SQL, quote_bytes(data))
