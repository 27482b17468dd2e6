"""What one client's statements mean: its variables, its database, and which are queries."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import chain, pairwise

from hubbub.server.database import ServedDatabase
from hubbub.server.engine import Engine
from hubbub.server.errors import ClientError, Code
from hubbub.server.guard import refusal
from hubbub.server.results import Column, Result, Row
from hubbub.server.settings import USER
from hubbub.server.show import Show
from hubbub.server.tokens import Kind, Token, Tokens, literal, tokenize
from hubbub.server.variables import VERSION, Value, Variables
from hubbub.server.wire import Wire

QUERIES = frozenset(
    "( CALL DESCRIBE FROM PIVOT SELECT SUMMARIZE TABLE UNPIVOT VALUES WITH".split()  # noqa: SIM905
)
# Each statement is its own transaction, so these have nothing to do.
TRANSACTION_CONTROL = frozenset(["BEGIN", "COMMIT", "RELEASE", "ROLLBACK", "SAVEPOINT", "START"])
# Only to choose between "not allowed" and "not SQL": whatever is not a query is never run.
CHANGES = frozenset(
    """ALTER ANALYZE ATTACH CHECKPOINT COMMENT COPY CREATE DELETE DETACH DROP EXECUTE
    EXPLAIN EXPORT FLUSH FORCE GRANT IMPORT INSERT INSTALL LOAD LOCK MERGE PRAGMA
    PREPARE RENAME REPLACE RESET REVOKE SHUTDOWN TRUNCATE UPDATE VACUUM""".split()  # noqa: SIM905
)
PROCESS_COLUMNS = ("Id", "User", "Host", "db", "Command", "Time", "State", "Info")
# MySQL's own cut-off in SHOW PROCESSLIST.
INFO_CHARACTERS = 100
# MySQL's code for a warning that a stored procedure raises.
UNHANDLED_WARNING = 1642


class Session:
    def __init__(
        self, number: int, wire: Wire, database: ServedDatabase, peers: Mapping[int, "Session"]
    ) -> None:
        self.number = number
        self.wire = wire
        self.variables = Variables()
        self.engine = Engine(database)
        self.database_name = "main"
        self.statement: Tokens = ()
        self.since = time.monotonic()
        self._host = wire.socket.getpeername()[0]
        self._peers = peers

    def use(self, name: str) -> None:
        schema = self.engine.database.schema_called(name)
        shown_as = name if schema == "main" else "main"
        self.engine.use(schema, shown_as)
        self.database_name = name

    def describe(self, tokens: Tokens) -> Sequence[Column]:
        """The columns to promise when a statement is prepared."""
        if tokens[0].key not in QUERIES - {"CALL", "DESCRIBE"}:
            return []
        return self.engine.describe(self._substituted(tokens), self.variables.modes())

    def run(self, tokens: Tokens) -> AbstractContextManager[Result | None]:
        self.statement, self.since = tokens, time.monotonic()
        first, *rest = tokens
        if first.key != "SHOW":
            self.engine.notes = []
        match first.key:
            case "SHOW":
                return self._query(self._show(Show(rest)))
            case "DESCRIBE" | "DESC" if rest and rest[0].key not in QUERIES:
                return self._query(self._show(Show([*tokenize("COLUMNS"), *rest])))
            case key if key in QUERIES:
                return self._query(tokens)
            case "SET":
                self.variables.assign(rest)
            case "USE" if len(rest) == 1:
                self.use(rest[0].value)
            case "KILL":
                self._kill_statement(rest)
            case key if key in CHANGES:
                raise refusal(key)
            case key if key not in TRANSACTION_CONTROL:
                raise ClientError(Code.SYNTAX, f'syntax error at or near "{first.source}"')
        return nullcontext()

    def rest(self) -> None:
        self.statement, self.since = (), time.monotonic()

    @contextmanager
    def _query(self, tokens: Tokens) -> Iterator[Result]:
        seconds = self.variables.number("max_execution_time") / 1000
        most_rows = self.variables.get("sql_select_limit")
        with self.engine.run(self._substituted(tokens), self.variables.modes(), seconds) as result:
            if isinstance(most_rows, int):
                result = result._replace(batches=_first_rows(result.batches, most_rows))
            yield result

    def _substituted(self, tokens: Tokens) -> Tokens:
        """The statement with this session's facts written in."""
        facts: dict[str, Value] = {
            "CONNECTION_ID": self.number,
            "VERSION": VERSION,
            **dict.fromkeys(["DATABASE", "SCHEMA"], self.database_name),
            **dict.fromkeys(["CURRENT_USER", "SESSION_USER", "SYSTEM_USER", "USER"], f"{USER}@%"),
        }
        is_nickname = self.engine.database.name.lower() != USER
        assigned = {
            token.value.lower()
            for token, after in pairwise(tokens)
            if token.source.startswith("@") and after.key == ":="
        }
        self.variables.lose(assigned)
        out: list[Token] = []
        for token in tokens:
            if token.kind is Kind.VARIABLE and token.value.lower() not in assigned:
                token = self.variables.token(token.value)._replace(source=token.source)
            elif token.key == ")" and len(out) > 1 and out[-1].key == "(" and out[-2].key in facts:
                name = out[-2]
                del out[-2:]
                token = literal(facts[name.key])._replace(source=f"{name.source}()")
            elif token.key == "." and is_nickname and out and out[-1].identifier == USER:
                out[-1] = out[-1]._replace(value="main")
            out.append(token)
        return out

    def _show(self, show: Show) -> Tokens:
        if show.kind == "VARIABLES":
            values = sorted(self.variables.values.items())
            rows = [(name, "" if value is None else str(value)) for name, value in values]
            return show.of_rows(("Variable_name", "Value"), rows)
        if show.kind == "WARNINGS" and self.engine.notes:
            notes = [("Warning", UNHANDLED_WARNING, note) for note in self.engine.notes]
            return show.of_rows(("Level", "Code", "Message"), notes)
        if show.kind == "PROCESSLIST":
            return show.of_rows(PROCESS_COLUMNS, map(Session.process, list(self._peers.values())))
        name = show.schema or self.database_name
        schema = self.engine.database.schema_called(name)
        if show.table is not None:
            self.engine.database.planner.check_table(schema, show.table)
        return show.of_catalogue(schema, name)

    def process(self) -> Sequence[Value]:
        tokens = self.statement[:INFO_CHARACTERS]
        info = "".join(chain(*((" " * token.spaced, token.source) for token in tokens))).strip()
        command = "Query" if info else "Sleep"
        seconds = int(time.monotonic() - self.since)
        where = (self.number, USER, self._host, self.database_name)
        return (*where, command, seconds, "", info[:INFO_CHARACTERS] or None)

    def _kill_statement(self, tokens: Tokens) -> None:
        match [token.key for token in tokens]:
            case [number] | ["CONNECTION", number] if number.isdecimal():
                self.kill(int(number), disconnect=True)
            case ["QUERY", number] if number.isdecimal():
                self.kill(int(number), disconnect=False)
            case _:
                raise ClientError(Code.SYNTAX, "Write KILL QUERY and an Id from SHOW PROCESSLIST.")

    def kill(self, number: int, disconnect: bool) -> None:
        if (target := self._peers.get(number)) is None:
            raise ClientError(
                Code.UNKNOWN_CONNECTION, f"No connection {number}. SHOW PROCESSLIST lists them."
            )
        target.engine.stop()
        if disconnect:
            target.wire.hang_up()


def _first_rows(batches: Iterator[Sequence[Row]], count: int) -> Iterator[Sequence[Row]]:
    for batch in batches:
        if count <= 0:
            return
        yield batch[:count]
        count -= len(batch)
