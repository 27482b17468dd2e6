"""What can be told or changed in a statement without reading its grammar."""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise

from hubbub.server.dialect import MYSQL, functions
from hubbub.server.dialect.aggregates import AGGREGATES
from hubbub.server.dialect.grammar import too_complex
from hubbub.server.dialect.queries import CLAUSES, SET_OPERATORS
from hubbub.server.dialect.reader import END
from hubbub.server.tokens import Kind, Token, Tokens, comma_separated, outermost, tokenize

ODBC_ESCAPES = {"D": " DATE", "FN": "", "OJ": "", "T": " TIME", "TS": " TIMESTAMP"}
# Every name that MySQL, too, may write before a bracket, among those that DuckDB has.
SHARED_NAMES = frozenset(
    {*functions.FUNCTIONS, *functions.ZONED, *functions.REFUSED, *AGGREGATES}
    | {"JSON", "POSITION", "RANGE", "ROW", "XOR"}
)
DUCKDB_WORDS = frozenset(
    "[ { :: => // ** == ILIKE PIVOT QUALIFY SUMMARIZE TRY_CAST UNPIVOT".split()  # noqa: SIM905
)
# Two tokens in a row. The first may be the start of the statement.
DUCKDB_PAIRS = frozenset(
    tuple(pair.split("+"))
    for pair in re.findall(
        r"\S+",
        """+FROM (+FROM +DESCRIBE BY+ALL BY+NAME DISTINCT+ON DISTINCT+FROM FILTER+( COLUMNS+(
        *+EXCLUDE *+RENAME USING+SAMPLE ASOF+JOIN POSITIONAL+JOIN SEMI+JOIN ANTI+JOIN
        FULL+JOIN FULL+OUTER NULLS+FIRST NULLS+LAST IGNORE+NULLS GROUPING+SETS CUBE+( WITHIN+GROUP
        SIMILAR+TO AS+VARCHAR AS+INT AS+INTEGER AS+BIGINT AS+MATERIALIZED VALUES+( TIME+ZONE""",
    )
)
# Each level of brackets is read again by the levels inside it.
DEEPEST = 100


def adapt(tokens: Tokens) -> Iterator[Token]:
    steps = ((token.key in ("(", "[")) - (token.key in (")", "]")) for token in tokens)
    if max(accumulate(steps), default=0) > DEEPEST:
        raise too_complex()
    padded = [*_without_odbc_escapes(tokens), END, END]
    for token, after, next_ in zip(padded, padded[1:], padded[2:], strict=False):
        if token.identifier == "information_schema" and after.key == ".":
            yield Token(Kind.WORD, MYSQL)
        # Superset rewrites ['a', 'b'] as ARRAY('a', 'b').
        elif (token.key, after.key) == ("ARRAY", "(") and next_.key not in CLAUSES | {"WITH"}:
            yield Token(Kind.WORD, "list_value")
        else:
            yield token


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


def is_duckdb(tokens: Tokens, is_function: Callable[[str], bool]) -> bool:
    """Whether the statement has something that MySQL would refuse."""
    if tokens and ("", tokens[0].key) in DUCKDB_PAIRS:
        return True
    for token, after in pairwise([*tokens, END]):
        if token.key in DUCKDB_WORDS or (token.key and (token.key, after.key) in DUCKDB_PAIRS):
            return True
        if after.key == ":=" and token.kind is not Kind.VARIABLE:
            return True
        if after.key == "(" and token.key not in SHARED_NAMES and is_function(token.identifier):
            return True
        if token.key in ("FROM", "JOIN", ".") and after.source.startswith('"'):
            return True
        if after.key == "." and token.source.startswith('"'):
            return True
    return False


def select_list(tokens: Tokens) -> list[str]:
    """The outermost select list as the client wrote it, which is how MySQL names columns."""
    words = list(outermost(tokens))
    start = next((position + 1 for position, token in words if token.key == "SELECT"), None)
    if start is None:
        return []
    ends = (at for at, token in words if at > start and token.key in CLAUSES | SET_OPERATORS)
    items = tokens[start : next(ends, len(tokens))]
    if items and items[0].key in ("ALL", "DISTINCT"):
        items = items[1:]
    return [
        "".join(" " * token.spaced + token.source for token in item).strip()
        for item in comma_separated(items)
    ]
