r"""Split a client's SQL by MySQL's quoting rules, and write it again by the standard's.

Drivers quote values themselves, with backslashes ('it\'s'), which DuckDB would read as the end
of the string. So every value is decoded here, once, and nothing later sees MySQL's quoting.
"""

import re
from collections.abc import Iterator, Sequence
from enum import Enum
from itertools import groupby
from typing import NamedTuple

from hubbub.db import executor
from hubbub.server.errors import ClientError, Code


class Kind(Enum):
    WORD = "word"
    NAME = "name"
    STRING = "string"
    VARIABLE = "variable"
    PARAMETER = "parameter"
    SYMBOL = "symbol"
    SQL = "sql"


class Token(NamedTuple):
    kind: Kind
    value: str
    source: str = ""
    spaced: bool = True

    @property
    def key(self) -> str:
        """A keyword in capitals, or a symbol. Quoted text never has one."""
        return self.value.upper() if self.kind in (Kind.WORD, Kind.SYMBOL) else ""

    @property
    def identifier(self) -> str:
        return self.value.lower() if self.kind in (Kind.WORD, Kind.NAME) else ""


Tokens = Sequence[Token]

# "--" starts a comment only before a space: a driver turns "5-%s" and -3 into "5--3".
TOKEN = re.compile(
    r"""
      (?P<space>    \s+ | (?:\#|--(?=\s|\Z))[^\n]* | /\*.*?\*/ )
    | [xX]'         (?P<hex>(?:[0-9a-fA-F]{2})*+) '
    | (?P<prefix>   (?i:_binary\s*|_utf8(?:mb[34])?\s*|n|e) )? '(?P<string>(?:[^'\\]++|\\.|'')*+)'
    | (?P<name>     `(?:[^`]++|``)*+` | "(?:[^"\\]++|\\.|"")*+" )
    | (?:@@(?i:(?:session|local)\.)? | (?=@[\w`])) (?P<variable>@?[\w.]+ | @`[^`]*`)
    | (?P<word>     (?: \d+\.?\d* | (?<![\w`")\]])\.\d+ ) (?:[eE][-+]?\d+)? (?![\w$]) | \w[\w$]* )
    | (?P<unclosed> ['"`] | /\* )
    | (?P<symbol>   <=> | <-> | ->>? | [:<>!=]= | <> | << | >> | => | \|\| | && | :: | \*\*
                    | //(?!\*) | . )
    """,
    re.VERBOSE | re.DOTALL,
)
ESCAPES = {
    "''": "'",
    r"\'": "'",
    r"\"": '"',
    r"\\": "\\",
    r"\0": "\0",
    r"\b": "\b",
    r"\n": "\n",
    r"\r": "\r",
    r"\t": "\t",
    r"\Z": "\x1a",
}
ESCAPE = re.compile("|".join(map(re.escape, ESCAPES)))
CODE_COMMENT = re.compile(r"/\*!(?:[0-9]{5})?(.*)\*/", re.DOTALL)
UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


def tokenize(sql: str) -> Iterator[Token]:
    spaced, is_first = False, True
    for match in TOKEN.finditer(sql):
        if match.lastgroup == "space":
            # MySQL runs what such a comment holds. Dumps use a whole one for a setting.
            if (code := CODE_COMMENT.fullmatch(match[0])) and not is_first:
                yield from tokenize(" " + code[1])
            spaced = True
            continue
        kind, value = _decode(match)
        if UNDECODED_BYTE.search(value):
            raise ClientError(
                Code.INVALID_TEXT,
                "The statement is not UTF-8. Set the client's character set to utf8mb4.",
            )
        yield Token(kind, value, match[0], spaced)
        spaced, is_first = False, value == ";"


def unescaped(token: Token) -> str:
    """Quoted text as MySQL reads it, without a backslash that escapes nothing."""
    if token.source[-1:] not in ("'", '"'):
        return token.value
    quote = token.source[-1]

    def read(found: re.Match[str]) -> str:
        if found[0] in ESCAPES or found[0] in (r"\%", r"\_"):
            return ESCAPES.get(found[0], found[0])
        if found[0][1].isalpha():
            raise ClientError(
                Code.NOT_SUPPORTED,
                f"MySQL reads {found[0]} in quotes as {found[0][1]}. Write that, or \\{found[0]}.",
            )
        return found[0][1]

    inside = token.source[token.source.index(quote) + 1 : -1]
    return re.sub(rf"\\.|{quote}{quote}", read, inside, flags=re.DOTALL)


def _decode(match: re.Match[str]) -> tuple[Kind, str]:
    text = match[match.lastgroup or 0]
    match match.lastgroup:
        case "string":
            text = ESCAPE.sub(lambda escape: ESCAPES[escape[0]], text)
            if (match["prefix"] or "").lower().startswith("_binary"):
                return Kind.SQL, quote_bytes(text.encode(errors="surrogateescape"))
            return Kind.STRING, text
        case "hex":
            return Kind.SQL, quote_bytes(bytes.fromhex(text))
        case "name" if text[0] == "`":
            return Kind.NAME, text[1:-1].replace("``", "`")
        case "name":
            return Kind.NAME, re.sub(r'["\\](["\\])', r"\1", text[1:-1])
        case "variable":
            return Kind.VARIABLE, text.replace("`", "")
        case "unclosed":
            excerpt = match.string[match.start() : match.start() + 40]
            raise ClientError(Code.SYNTAX, f"A quote or comment is never closed: {excerpt}")
        case "symbol" if text == "$":
            raise ClientError(Code.SYNTAX, "Write ? for a parameter and '...' for text, not $.")
        case "symbol" if text == "?":
            return Kind.PARAMETER, text
        case group:
            return Kind(group), text


def statements(sql: str) -> list[list[Token]]:
    runs = groupby(tokenize(sql), key=lambda token: token.key == ";")
    return [list(run) for is_separator, run in runs if not is_separator]


def outermost(tokens: Tokens) -> Iterator[tuple[int, Token]]:
    """The tokens outside all brackets, with their positions."""
    depth = 0
    for position, token in enumerate(tokens):
        depth += token.key in ("(", "[", "{")
        if depth == 0:
            yield position, token
        depth -= token.key in (")", "]", "}")


def comma_separated(tokens: Tokens) -> list[Tokens]:
    commas = [position for position, token in outermost(tokens) if token.key == ","]
    bounds = zip([-1, *commas], [*commas, len(tokens)], strict=True)
    return [tokens[before + 1 : after] for before, after in bounds]


def quote_bytes(data: bytes) -> str:
    return f"unhex('{data.hex()}')"


def literal(value: str | int | float | None) -> Token:
    if isinstance(value, str):
        return Token(Kind.STRING, value)
    if value is None:
        return Token(Kind.SQL, "NULL")
    if isinstance(value, float):
        return Token(Kind.SQL, f"CAST('{value}' AS DOUBLE)")
    return Token(Kind.SQL, f"({value})" if value < 0 else str(value))


def render(tokens: Tokens) -> str:
    """Standard SQL that DuckDB splits just as `tokenize` did."""
    parts = []
    previous = Token(Kind.SYMBOL, "")
    for token in tokens:
        match token.kind:
            case Kind.STRING:
                text = executor.literal(token.value)
            case Kind.NAME:
                text = executor.identifier(token.value)
            case Kind.PARAMETER:
                raise ClientError(Code.SYNTAX, "? has no value outside a prepared statement.")
            case Kind.VARIABLE:
                raise ClientError(Code.NOT_SUPPORTED, f"Assign {token.value} with SET.")
            case _:
                text = token.value
        # Only symbols may touch their neighbours, and a sign never joins an operator.
        touches = Kind.SYMBOL in (previous.kind, token.kind) and not token.spaced
        is_sign = token.key == "-" and previous.kind is Kind.SYMBOL
        parts.append(text if touches and not is_sign else " " + text)
        previous = token
    return "".join(parts).lstrip()
