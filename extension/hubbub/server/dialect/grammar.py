"""What the readers of operators, terms and calls share, since each may hold the others."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Self

from hubbub.server.dialect import dates
from hubbub.server.dialect.reader import Reader
from hubbub.server.dialect.scope import Scope
from hubbub.server.dialect.values import (
    UnsupportedError,
    Value,
)
from hubbub.server.errors import ClientError, Code
from hubbub.server.tokens import Tokens

OR, XOR, AND, NOT, COMPARE, BIT_OR, BIT_AND, SHIFT, ADD, MULTIPLY, BIT_XOR, JOIN, SIGN = range(13)
# Some translations repeat an argument, so that nesting them multiplies the text.
MOST_CHARACTERS = 2**23


def too_complex() -> ClientError:
    return ClientError(Code.SYNTAX, "The statement is too complex to translate.")


class Grammar(Reader, ABC):
    def __init__(self, tokens: Tokens, scope: Scope, query: Callable[[Tokens, Scope], str]) -> None:
        super().__init__(tokens)
        self.scope = scope
        self.query = query
        self.is_duckdb = scope.context.is_duckdb

    def within(self, tokens: Tokens) -> Self:
        return type(self)(tokens, self.scope, self.query)

    def whole(self) -> Value:
        value = self.expression()
        self.finish()
        return value

    def either(self, as_mysql: Callable[[], Value | None], as_written: Callable[[], str]) -> Value:
        """MySQL's meaning if it has one. Where that cannot be given, DuckDB's SQL gets DuckDB's."""
        try:
            value = as_mysql()
        except UnsupportedError:
            if not self.is_duckdb:
                raise
            value = None
        value = value or self.scope.typed(as_written())
        if len(value.sql) > MOST_CHARACTERS:
            raise too_complex()
        return value

    def unit(self) -> str:
        unit = self.name().upper().removeprefix("SQL_TSI_").removesuffix("S")
        if unit not in dates.UNITS:
            raise ClientError(Code.SYNTAX, f"The unit {unit} is not supported.")
        return unit

    @abstractmethod
    def expression(self, least: int = OR) -> Value:
        """Read operators for as long as they bind at least this tightly."""
