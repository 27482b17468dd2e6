"""A position in a statement's tokens."""

from collections.abc import Callable
from typing import TypeVar

from hubbub.server.errors import ClientError, Code
from hubbub.server.tokens import Kind, Token, Tokens

Item = TypeVar("Item")

END = Token(Kind.SYMBOL, "")
QUERY_STARTS = frozenset({"SELECT", "WITH", "FROM", "VALUES", "TABLE"})


class Reader:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.position = 0

    def peek(self, ahead: int = 0) -> Token:
        position = self.position + ahead
        return self.tokens[position] if position < len(self.tokens) else END

    def next(self) -> Token:
        if (token := self.peek()) is END:
            raise self.error()
        self.position += 1
        return token

    def take(self, *keys: str) -> bool:
        """Pass these keywords or symbols, if they all come next."""
        found = all(self.peek(ahead).key == key for ahead, key in enumerate(keys))
        self.position += len(keys) * found
        return found

    def take_any(self, *keys: str) -> str:
        return self.next().key if self.peek().key in keys else ""

    def expect(self, *keys: str) -> None:
        if not self.take(*keys):
            raise self.error()

    def rest(self) -> Tokens:
        tokens, self.position = self.tokens[self.position :], len(self.tokens)
        return tokens

    def finish(self) -> None:
        if self.peek() is not END:
            raise self.error()

    def bracketed(self) -> Tokens:
        """Pass the bracket that opens here, and give what it holds."""
        if self.peek().key not in ("(", "[", "{"):
            raise self.error()
        start, depth = self.position, 0
        while True:
            key = self.next().key
            depth += (key in ("(", "[", "{")) - (key in (")", "]", "}"))
            if not depth:
                return self.tokens[start + 1 : self.position - 1]

    def listed(self, read: Callable[[], Item]) -> list[Item]:
        items = [read()]
        while self.take(",") and self.peek().key not in (")", "]") and self.peek() is not END:
            items.append(read())
        return items

    def name(self) -> str:
        if self.peek().kind not in (Kind.WORD, Kind.NAME, Kind.STRING):
            raise self.error()
        return self.next().value

    def error(self) -> ClientError:
        token = self.peek()
        where = "end of input" if token is END else f'or near "{token.source or token.value}"'
        return ClientError(Code.SYNTAX, f"syntax error at {where}")
