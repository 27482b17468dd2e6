"""The command phase of MySQL's protocol, for one client that has logged in."""

import io
import logging
import struct
from collections.abc import Sequence
from functools import partial
from itertools import count

from mysql_mimic import packets
from mysql_mimic.types import Capabilities, Commands, ServerStatus, uint_len

from hubbub.db.executor import identifier
from hubbub.server.errors import ClientError, Code, out_of_memory
from hubbub.server.prepared import Prepared
from hubbub.server.results import TEXT, Column, row_packets
from hubbub.server.session import Session
from hubbub.server.tokens import Tokens, statements
from hubbub.server.variables import IDLE_SECONDS, WRITE_SECONDS, Variables
from hubbub.server.wire import MAX_PACKET_BYTES

log = logging.getLogger("hubbub.server")

# Above the size of drivers' statement caches.
MAX_PREPARED = 1024
MULTI_STATEMENTS_ON = b"\0\0"


class Conversation:
    def __init__(self, session: Session, capabilities: Capabilities) -> None:
        self._session = session
        self._wire = session.wire
        self._capabilities = capabilities
        self._wants_eof = Capabilities.CLIENT_DEPRECATE_EOF not in capabilities
        self._takes_several = Capabilities.CLIENT_MULTI_STATEMENTS in capabilities
        self._prepared: dict[int, Prepared] = {}
        self._numbers = count(1)

    def hold(self) -> None:
        """Answer commands until the client leaves."""
        self._ok()
        while True:
            self._wire.flush()
            self._wire.socket.settimeout(IDLE_SECONDS)
            packet = self._wire.read()
            self._wire.socket.settimeout(WRITE_SECONDS)
            if not packet or packet[0] == Commands.COM_QUIT:
                return
            try:
                self._answer(packet[0], packet[1:])
            except OSError:
                raise
            except Exception as error:
                self._wire.write([_for_client(error).packet()])
            finally:
                self._session.rest()

    def _answer(self, command: int, data: bytes) -> None:
        match command:
            case Commands.COM_QUERY:
                self._query(data.decode(errors="surrogateescape"))
            case Commands.COM_STMT_PREPARE:
                self._prepare(data.decode(errors="surrogateescape"))
            case Commands.COM_STMT_EXECUTE:
                # A request for a cursor may be declined by sending all the rows.
                self._run(self._statement(data).bind(io.BytesIO(data[9:])), binary=True)
            case Commands.COM_STMT_SEND_LONG_DATA:
                if statement := self._prepared.get(_integer(data)):
                    statement.add_long_data(_integer(data[4:6]), data[6:])
            case Commands.COM_STMT_CLOSE:
                self._prepared.pop(_integer(data), None)
            case Commands.COM_FIELD_LIST:
                table = identifier(data.partition(b"\0")[0].decode(errors="replace"))
                columns = self._session.describe(statements(f"FROM {table}")[0])
                self._wire.write(column.definition() + b"\xfb" for column in columns)
                self._end()
            case Commands.COM_SET_OPTION:
                self._takes_several = data == MULTI_STATEMENTS_ON
                self._end()
            case _:
                self._obey(command, data)
                self._ok()

    def _obey(self, command: int, data: bytes) -> None:
        match command:
            case Commands.COM_INIT_DB:
                self._session.use(data.decode(errors="replace"))
            case Commands.COM_PROCESS_KILL:
                self._session.kill(_integer(data), disconnect=True)
            case Commands.COM_RESET_CONNECTION:
                self._session.variables = Variables()
                self._prepared.clear()
            case Commands.COM_STMT_RESET:
                self._statement(data).long_data.clear()
            case _ if command != Commands.COM_PING:
                raise ClientError(Code.UNKNOWN_COMMAND, f"Command {command} is not supported.")

    def _query(self, sql: str) -> None:
        found = statements(sql)
        if len(found) > 1 and not self._takes_several:
            raise ClientError(
                Code.SYNTAX,
                "Send one statement at a time, or turn on the driver's multi-statements.",
            )
        if not found:
            self._ok()
        for position, tokens in enumerate(found, 1):
            self._run(tokens, binary=False, more=position < len(found))

    def _prepare(self, sql: str) -> None:
        held = sum(statement.size for statement in self._prepared.values())
        if len(self._prepared) >= MAX_PREPARED or held > MAX_PACKET_BYTES:
            raise ClientError(Code.TOO_MANY_STATEMENTS, "Close some prepared statements first.")
        statement = Prepared(sql)
        try:
            columns = self._session.describe(statement.with_nulls())
        except ClientError:
            # NULL may be the fault; execution reports the rest, and sends the columns again.
            if not statement.parameter_count:
                raise
            columns = []
        number = next(self._numbers)
        header = struct.pack("<xIHHxxx", number, len(columns), statement.parameter_count)
        self._prepared[number] = statement
        self._wire.write([header])
        self._definitions([Column("?", TEXT)] * statement.parameter_count)
        self._definitions(columns)

    def _statement(self, data: bytes) -> Prepared:
        if (statement := self._prepared.get(_integer(data))) is None:
            raise ClientError(Code.UNKNOWN_STATEMENT, "That statement is not prepared.")
        return statement

    def _run(self, tokens: Tokens, binary: bool, more: bool = False) -> None:
        with self._session.run(tokens) as result:
            if result is None:
                self._ok(more)
                return
            self._wire.write([uint_len(len(result.columns))])
            self._definitions(result.columns)
            for rows in result.batches:
                self._wire.write(row_packets(result.columns, rows, binary))
                self._wire.flush_if_full()
        self._end(more)

    def _definitions(self, columns: Sequence[Column]) -> None:
        self._wire.write(column.definition() for column in columns)
        if columns and self._wants_eof:
            self._end()

    def _status(self, more: bool) -> ServerStatus:
        autocommit = bool(self._session.variables.get("autocommit"))
        return ServerStatus(
            autocommit * ServerStatus.SERVER_STATUS_AUTOCOMMIT
            + more * ServerStatus.SERVER_MORE_RESULTS_EXISTS
        )

    def _ok(self, more: bool = False) -> None:
        self._wire.write([packets.make_ok(self._capabilities, self._status(more))])

    def _end(self, more: bool = False) -> None:
        make = packets.make_eof if self._wants_eof else partial(packets.make_ok, eof=True)
        warnings = len(self._session.engine.notes)
        self._wire.write([make(self._capabilities, self._status(more), warnings=warnings)])


def _integer(data: bytes) -> int:
    return int.from_bytes(data[:4], "little")


def _for_client(error: Exception) -> ClientError:
    match error:
        case ClientError():
            return error
        case MemoryError():
            return out_of_memory()
        case RecursionError():
            return ClientError(Code.SYNTAX, "The statement is nested too deeply.")
        case struct.error():
            return ClientError(Code.MALFORMED_PACKET, "The packet is malformed.")
    log.exception("A statement failed unexpectedly.")
    return ClientError(Code.OTHER, "The statement failed unexpectedly. See the server's log.")
