"""SHOW and DESCRIBE, as queries on the table macros in sql/queries/server/show.sql."""

from collections.abc import Iterable, Sequence

from hubbub.db.executor import identifier
from hubbub.server.dialect import MYSQL
from hubbub.server.errors import ClientError, Code
from hubbub.server.tokens import Kind, Token, Tokens, literal, render, tokenize

Value = str | int | None

SYNONYMS = {
    "CHARACTER_SET": "CHARSET",
    "CREATE_VIEW": "CREATE_TABLE",
    "FIELDS": "COLUMNS",
    "FULL_FIELDS": "FULL_COLUMNS",
    "FULL_PROCESSLIST": "PROCESSLIST",
    "INDEXES": "INDEX",
    "KEYS": "INDEX",
    "SCHEMAS": "DATABASES",
}
ABOUT_A_TABLE = frozenset({"COLUMNS", "CREATE_TABLE", "FULL_COLUMNS", "INDEX"})
KINDS = ABOUT_A_TABLE | frozenset(
    """CHARSET COLLATION DATABASES ENGINES ERRORS FULL_TABLES FUNCTION_STATUS GRANTS
    PROCEDURE_STATUS PROCESSLIST STATUS TABLES TABLE_STATUS TRIGGERS VARIABLES
    WARNINGS""".split()  # noqa: SIM905
)


class Show:
    """SHOW kind [FROM table] [FROM schema] [LIKE pattern | WHERE condition]"""

    def __init__(self, tokens: Tokens) -> None:
        rest = list(tokens[1:] if tokens and tokens[0].key in ("GLOBAL", "SESSION") else tokens)
        for length in (2, 1):
            kind = "_".join(token.key for token in rest[:length])
            if (kind := SYNONYMS.get(kind, kind)) in KINDS:
                break
        else:
            raise ClientError(
                Code.NOT_SUPPORTED, f"SHOW {render(rest[:2])} is not supported. Try SHOW TABLES."
            )
        self.kind = kind
        rest = rest[length:]
        end = next((at for at, token in enumerate(rest) if token.key in ("LIKE", "WHERE")), None)
        self._condition = [] if end is None else rest[end:]
        self.table, self.schema = self._names(rest[:end])

    def _names(self, tokens: Tokens) -> tuple[str | None, str | None]:
        names = [token.value for token in tokens if token.key not in ("FROM", "IN", ".")]
        if self.kind not in ABOUT_A_TABLE:
            return None, names[0] if names and self.kind != "GRANTS" else None
        if any(token.key == "." for token in tokens):
            names = names[::-1][:2]
        if len(names) not in (1, 2):
            raise ClientError(Code.SYNTAX, "Name one table, as in SHOW COLUMNS FROM aspects.")
        return names[0], names[1] if len(names) == 2 else None

    def of_catalogue(self, schema: str, shown_as: str) -> Tokens:
        arguments = [schema] if self.table is None else [schema, self.table]
        source = f"{MYSQL}.show_{self.kind.lower()}({render_values(arguments)})"
        if self.kind in ("TABLES", "FULL_TABLES"):
            source += f" AS shown({identifier(f'Tables_in_{shown_as}')})"
        return self._filtered(source)

    def of_rows(self, columns: Sequence[str], rows: Iterable[Sequence[Value]]) -> Tokens:
        values = ", ".join(f"({render_values(row)})" for row in rows)
        return self._filtered(f"(VALUES {values}) AS shown({', '.join(columns)})")

    def _filtered(self, source: str) -> Tokens:
        condition = self._condition
        if condition and condition[0].key == "LIKE":
            # The pattern is for the name, which comes first in all but these.
            name = "Name" if self.kind in ("FUNCTION_STATUS", "PROCEDURE_STATUS") else "#1"
            condition = [
                *tokenize("WHERE"),
                Token(Kind.SQL, name),
                *tokenize(" ILIKE"),
                *condition[1:],
            ]
        return [*tokenize("SELECT * FROM"), Token(Kind.SQL, source), *condition]


def render_values(values: Iterable[Value]) -> str:
    return ", ".join(render([literal(value)]) for value in values)
