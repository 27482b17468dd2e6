"""Turn MySQL's SQL, DuckDB's, or a mixture of the two into DuckDB's.

There is one meaning for each statement, whichever path it takes: sqlglot is shown only the
functions listed here, and hands all others on untouched.
"""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import ClassVar

from sqlglot import TokenType, exp
from sqlglot.dialects.duckdb import DuckDB
from sqlglot.dialects.mysql import MySQL
from sqlglot.errors import ErrorLevel, SqlglotError
from sqlglot.generators.duckdb import DuckDBGenerator
from sqlglot.parsers.duckdb import DuckDBParser
from sqlglot.parsers.mysql import MySQLParser

from hubbub.server.errors import ClientError, Code
from hubbub.server.tokens import Kind, Token, Tokens, comma_separated, outermost, render, tokenize

# The in-memory database that holds MySQL's catalogue and functions.
MYSQL = "hubbub_server"

TRANSLATED_FUNCTIONS = frozenset(
    """CONVERT CURDATE DATE_ADD DATE_FORMAT DATE_SUB GROUP_CONCAT ISNULL LOCATE MID
    RAND STD STR_TO_DATE TIMESTAMP TIMESTAMPADD TIMESTAMPDIFF TRUNCATE""".split()  # noqa: SIM905
)
MYSQL_KEYWORDS = ("MOD", "SEPARATOR", "SIGNED", "SIGNED INTEGER", "UNSIGNED", "UNSIGNED INTEGER")
# DuckDB parses these too, but gives them another meaning or none.
TRANSLATED_WORDS = frozenset({"<=>", "SIGNED", "UNSIGNED"})
# Weeks that start on a Sunday, and ordinal days, which strftime lacks.
UNSUPPORTED_FORMAT = re.compile(r"%[DVXu]")
# MySQL has no OFFSET without LIMIT, so its manual advises this number.
NO_LIMIT = str(2**64 - 1)
ODBC_ESCAPES = {"D": " DATE", "FN": "", "OJ": "", "T": " TIME", "TS": " TIMESTAMP"}
# sqlglot backtracks and cannot be interrupted, so its work is capped at a few seconds' worth.
MAX_NODES = 50_000
DATE_PARTS = frozenset(
    """DAY DAYNAME DAYOFMONTH DAYOFYEAR HOUR LAST_DAY MINUTE MONTH MONTHNAME QUARTER SECOND
    YEAR""".split()  # noqa: SIM905
)
END_OF_SELECT_LIST = frozenset(
    """FROM WHERE GROUP HAVING WINDOW QUALIFY ORDER LIMIT UNION EXCEPT INTERSECT""".split()  # noqa: SIM905
)


class Mixed(DuckDB):
    """DuckDB's grammar and meaning, with MySQL's additions."""

    class Tokenizer(DuckDB.Tokenizer):
        KEYWORDS: ClassVar = {
            **DuckDB.Tokenizer.KEYWORDS,
            **{word: MySQL.Tokenizer.KEYWORDS[word] for word in MYSQL_KEYWORDS},
            "<=>": TokenType.NULLSAFE_EQ,
        }

    class Parser(DuckDBParser):
        STRING_ALIASES = True
        FUNC_TOKENS: ClassVar = {*DuckDBParser.FUNC_TOKENS, TokenType.MOD}
        FUNCTION_PARSERS: ClassVar = {
            **DuckDBParser.FUNCTION_PARSERS,
            "GROUP_CONCAT": MySQLParser.FUNCTION_PARSERS["GROUP_CONCAT"],
        }
        FUNCTIONS: ClassVar = {
            name: build
            for name, build in MySQLParser.FUNCTIONS.items()
            if name in TRANSLATED_FUNCTIONS
        }


class Writer(DuckDBGenerator):
    """Some translations repeat an argument, so that nesting them multiplies the work."""

    written = 0

    def sql(
        self, expression: str | exp.Expr | None, key: str | None = None, comment: bool = True
    ) -> str:
        self.written += expression is not None and key is None
        if self.written > MAX_NODES:
            raise SqlglotError(
                "The statement is too complex to translate. Write it in DuckDB's SQL."
            )
        return super().sql(expression, key, comment)


def adapt(tokens: Tokens, mysql_functions: Collection[str]) -> Iterator[Token]:
    """The changes that need no parser."""
    edge = Token(Kind.SYMBOL, "")
    padded = [edge, *_without_odbc_escapes(_without_character_sets(tokens)), edge]
    for position, token in enumerate(padded[1:-1], 1):
        before, after = padded[position - 1], padded[position + 1]
        if token.identifier == "information_schema" and after.key == ".":
            yield Token(Kind.WORD, MYSQL)
        elif after.key == "(" and before.key != "." and _macro(token) in mysql_functions:
            yield Token(Kind.SQL, f"{MYSQL}.{_macro(token)}")
        elif token.key == "ARRAY" and after.key == "(" and _starts_a_list(padded[position + 2]):
            yield Token(Kind.WORD, "list_value")
        elif token.kind is Kind.STRING and _is_date_argument(padded[position - 2 : position + 2]):
            yield from (*tokenize("TIMESTAMP"), token)
        elif token.key == "DUAL" and before.key == "FROM":
            yield Token(Kind.SQL, "range(1)")
        elif token.key == NO_LIMIT and "LIMIT" in (before.key, padded[position - 3].key):
            yield Token(Kind.SQL, "NULL")
        else:
            yield token
        is_pattern = token.kind is Kind.STRING and before.key in ("LIKE", "ILIKE")
        if is_pattern and "\\" in token.value and after.key not in ("ESCAPE", "|"):
            yield Token(Kind.SQL, r"ESCAPE '\'")


def _macro(token: Token) -> str:
    return f"mysql_{token.key.lower()}"


def _is_date_argument(around: Tokens) -> bool:
    """DuckDB cannot tell what type the text in YEAR('2013-03-05') should have."""
    return [token.key for token in around[1:]] == ["(", "", ")"] and around[0].key in DATE_PARTS


def _starts_a_list(token: Token) -> bool:
    """Superset rewrites ['a', 'b'] as ARRAY('a', 'b')."""
    return token.key not in ("FROM", "SELECT", "WITH")


def _without_odbc_escapes(tokens: Tokens) -> Iterator[Token]:
    """MySQL reads {fn YEAR(t)} and {ts '...'} itself, so ODBC drivers pass them on."""
    open_braces: list[bool] = []
    position = 0
    while position < len(tokens):
        token = tokens[position]
        position += 1
        if token.key == "{":
            keys = [following.key for following in tokens[position : position + 2]]
            open_braces.append(len(keys) == 2 and keys[0] in ODBC_ESCAPES and keys[1] != ":")
            if open_braces[-1]:
                yield from tokenize(ODBC_ESCAPES[keys[0]])
                position += 1
                continue
        elif token.key == "}" and open_braces and open_braces.pop():
            continue
        yield token


def _without_character_sets(tokens: Tokens) -> Tokens:
    """All text is UTF-8, and compares as DuckDB compares it."""
    kept: list[Token] = []
    for token in tokens:
        keys = [earlier.key for earlier in kept[-2:]] if token.value[:4].lower() == "utf8" else []
        match keys:
            case [_, "COLLATE" | "CHARSET"]:
                del kept[-1:]
            case ["CHARACTER", "SET"]:
                del kept[-2:]
            case _:
                kept.append(token)
    return kept


def has_mysql_meaning(tokens: Tokens) -> bool:
    """Whether the statement must be translated even though DuckDB can parse it."""
    return any(
        after.key in TRANSLATED_WORDS or (token.key in TRANSLATED_FUNCTIONS and after.key == "(")
        for token, after in pairwise(tokens)
    )


def translate(tokens: Tokens) -> str:
    try:
        (tree,) = Mixed().parse(render(tokens), max_nodes=MAX_NODES)
        assert tree is not None
        _check_formats(tokens)
        writer = Writer(
            dialect="duckdb", normalize_functions=False, unsupported_level=ErrorLevel.RAISE
        )
        return writer.generate(tree.transform(_finish, copy=False), copy=False)
    except SqlglotError as error:
        raise ClientError(Code.SYNTAX, str(error).splitlines()[0]) from None


def _check_formats(tokens: Tokens) -> None:
    for position, token in enumerate(tokens):
        if token.key not in ("DATE_FORMAT", "STR_TO_DATE"):
            continue
        for argument in comma_separated(tokens[position + 2 :])[1:2]:
            if argument[0].kind is not Kind.STRING:
                raise ClientError(Code.NOT_SUPPORTED, f"{token.key}'s format must be plain text.")
            if found := UNSUPPORTED_FORMAT.search(argument[0].value.replace("%%", "")):
                raise ClientError(
                    Code.NOT_SUPPORTED, f"{token.key} has no {found[0]}. For weeks, use %x-%v."
                )


def _finish(node: exp.Expr) -> exp.Expr:
    """What sqlglot leaves in MySQL's form."""
    if node.arg_key == "format" and node.is_string:
        pieces = (piece.replace("%v", "%V") for piece in node.name.split("%%"))
        return exp.Literal.string("%%".join(pieces))
    if isinstance(node, exp.DataType) and node.this == exp.DataType.Type.CHARACTER_SET:
        return exp.DataType.build("text")
    return node


def select_list(tokens: Tokens) -> list[str]:
    """The outermost select list as the client wrote it, which is how MySQL names columns."""
    words = list(outermost(tokens))
    start = next((position + 1 for position, token in words if token.key == "SELECT"), None)
    if start is None:
        return []
    ends = (at for at, token in words if at > start and token.key in END_OF_SELECT_LIST)
    items = tokens[start : next(ends, len(tokens))]
    if items and items[0].key in ("ALL", "DISTINCT"):
        items = items[1:]
    return [
        "".join(" " * token.spaced + token.source for token in item).strip()
        for item in comma_separated(items)
    ]
