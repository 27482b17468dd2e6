"""Errors as MySQL clients expect them: a number, an SQLSTATE and one line."""

import re
from enum import Enum

import duckdb


class Code(Enum):
    """From MySQL's Server Error Message Reference."""

    OUT_OF_MEMORY = 1037, "HY001"
    TOO_MANY_CONNECTIONS = 1040, "08004"
    ACCESS_DENIED = 1045, "28000"
    UNKNOWN_COMMAND = 1047, "08S01"
    UNKNOWN_DATABASE = 1049, "42000"
    UNKNOWN_COLUMN = 1054, "42S22"
    SYNTAX = 1064, "42000"
    UNKNOWN_CONNECTION = 1094, "HY000"
    OTHER = 1105, "HY000"
    UNKNOWN_CHARACTER_SET = 1115, "42000"
    UNKNOWN_TABLE = 1146, "42S02"
    PACKET_TOO_LARGE = 1153, "08S01"
    UNKNOWN_VARIABLE = 1193, "HY000"
    REFUSED = 1227, "42000"
    WRONG_VALUE_FOR_VARIABLE = 1231, "42000"
    NOT_SUPPORTED = 1235, "42000"
    UNKNOWN_STATEMENT = 1243, "HY000"
    WRONG_VALUE = 1292, "22007"
    UNKNOWN_TIME_ZONE = 1298, "HY000"
    INVALID_TEXT = 1300, "HY000"
    UNKNOWN_FUNCTION = 1305, "42000"
    INTERRUPTED = 1317, "70100"
    TOO_MANY_STATEMENTS = 1461, "42000"
    SIGNALLED = 1644, "45000"
    MALFORMED_PACKET = 1835, "HY000"
    TIMED_OUT = 3024, "HY000"
    TLS_REQUIRED = 3159, "HY000"


# libmysqlclient keeps 512 bytes of a message.
MESSAGE_BYTES = 511


class ClientError(Exception):
    """An error to send to the client."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(message)
        self.code = code

    def packet(self) -> bytes:
        number, state = self.code.value
        line = " ".join(str(self).split()).encode(errors="replace")[:MESSAGE_BYTES]
        whole_characters = line.decode(errors="ignore").encode()
        return b"\xff" + number.to_bytes(2, "little") + f"#{state}".encode() + whole_characters


def out_of_memory() -> ClientError:
    return ClientError(
        Code.OUT_OF_MEMORY,
        "The statement needs more memory than the server allows. "
        "Ask for less, or restart the server with a larger --memory.",
    )


def from_duckdb(error: duckdb.Error) -> ClientError:
    if isinstance(error, duckdb.OutOfMemoryException):
        return out_of_memory()
    # The excerpt after LINE shows the translated statement, which the client never wrote.
    message = re.split(r"\n+LINE \d+:|\n+\s*Candidate functions:", str(error))[0]
    message = re.sub(r"^[A-Za-z ]+ Error: ", "", message)
    match error:
        case duckdb.ParserException():
            code = Code.SYNTAX
        case duckdb.BinderException() if re.search("Referenced column|a column named", message):
            code = Code.UNKNOWN_COLUMN
        case duckdb.ConversionException() | duckdb.OutOfRangeException():
            code = Code.WRONG_VALUE
        case duckdb.InvalidInputException():
            code = Code.SIGNALLED
        case duckdb.PermissionException():
            code = Code.REFUSED
        case _:
            code = Code.OTHER
    return ClientError(code, message)
