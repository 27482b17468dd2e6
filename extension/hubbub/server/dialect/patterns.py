"""MySQL's regular expressions, which are ICU's, as DuckDB's, which are RE2's."""

import re

from hubbub.db.executor import literal
from hubbub.server.dialect.values import (
    NULL,
    Type,
    UnsupportedError,
    Value,
    as_text,
    known_text,
    macro,
)

# ICU's classes cover all scripts, and RE2's only ASCII.
LETTER = r"\p{L}\p{Nl}"
WORD = LETTER + r"\p{M}\p{Nd}\p{Pc}\x{200c}\x{200d}"
SPACE = r"\t-\r\x{85}\p{Z}"
LINE_END = r"\n-\r\x{85}\x{2028}\x{2029}"
CLASSES = {
    r"\d": r"\p{Nd}",
    r"\s": SPACE,
    r"\w": WORD,
    "[:alnum:]": LETTER + r"\p{Nd}",
    "[:alpha:]": LETTER,
    "[:digit:]": r"\p{Nd}",
    "[:lower:]": r"\p{Ll}",
    "[:punct:]": r"\p{P}",
    "[:space:]": SPACE,
    "[:upper:]": r"\p{Lu}",
}
ESCAPE = r"\\[pPx]\{\w+\}|\\."
PIECE = re.compile(rf"\[\^?\]?(?:\[:\w+:\]|{ESCAPE}|[^\]])*\]|{ESCAPE}|\(\?.|.", re.DOTALL)
IN_CLASS = re.compile(rf"\[:\w+:\]|{ESCAPE}|\[|&&|--", re.DOTALL)
SAME_ESCAPE = re.compile(r"\\([pPx]\{\w+\}|[tnrfAz]|[ -/:-@\[-`{-~])")


def _class_member(found: re.Match[str]) -> str:
    if found[0] not in CLASSES and not SAME_ESCAPE.fullmatch(found[0]):
        raise UnsupportedError(f"{found[0]} in a regular expression")
    return CLASSES.get(found[0], found[0])


def _translated(pattern: Value, flags: Value | None, only_tests: bool) -> str:
    """RE2 cannot look ahead, so $ and \\b take a character, which only a test may."""
    source = known_text(pattern, "A regular expression")
    letters = "" if flags is None else known_text(flags, "A match type")
    ignores_case = letters.rfind("i") > letters.rfind("c") or source.startswith("(?i)")
    if set(letters) - set("cin") or not source:
        raise UnsupportedError("An empty regular expression, or a match type but c, i and n,")
    pieces = PIECE.findall(source.removeprefix("(?i)"))
    out = ["(?i)" if ignores_case else ""]
    for before, piece, after in zip(["", *pieces], pieces, [*pieces[1:], ""], strict=False):
        if piece == ".":
            out.append("(?s:.)" if "n" in letters else f"[^{LINE_END}]")
        elif piece == "$" and only_tests:
            out.append(rf"(?:\r\n|[{LINE_END}])?\z")
        elif piece == r"\b" and only_tests and not before and after.isalnum():
            out.append(f"(?:^|[^{WORD}])")
        elif piece == r"\b" and only_tests and not after and before.isalnum():
            out.append(f"(?:$|[^{WORD}])")
        elif piece.lower() in CLASSES:
            out.append(f"[{'^' * piece.isupper()}{CLASSES[piece.lower()]}]")
        elif piece.startswith("(?") and piece != "(?:":
            raise UnsupportedError(f"{piece} in a regular expression")
        elif piece.startswith("["):
            out.append("[" + IN_CLASS.sub(_class_member, piece[1:]))
        else:
            out.append(IN_CLASS.sub(_class_member, piece))
    return literal("".join(out))


def _subject(text: Value, pattern: Value) -> str:
    has_end = "$" in PIECE.findall(pattern.constant or "")
    return macro("without_last_line_end", as_text(text)) if has_end else as_text(text)


def regexp_like(text: Value, pattern: Value, flags: Value | None = None) -> Value:
    if pattern.type is Type.NULL:
        return NULL
    sql = f"regexp_matches({as_text(text)}, {_translated(pattern, flags, only_tests=True)})"
    return Value(sql, Type.BOOLEAN)


def _from_the_start(position: Value | None, occurrence: Value | None, default: str) -> str:
    if (position and position.constant != "1") or (
        occurrence and occurrence.constant not in (default, "1")
    ):
        raise UnsupportedError("A later position or occurrence in a regular expression's search")
    return (occurrence and occurrence.constant) or default


def regexp_substr(
    text: Value,
    pattern: Value,
    position: Value | None = None,
    occurrence: Value | None = None,
    flags: Value | None = None,
) -> Value:
    if pattern.type is Type.NULL:
        return NULL
    _from_the_start(position, occurrence, "1")
    found = f"regexp_extract_all({_subject(text, pattern)}, {_translated(pattern, flags, False)})"
    return Value(f"{found}[1]", Type.TEXT)


def regexp_replace(
    text: Value,
    pattern: Value,
    replacement: Value,
    position: Value | None = None,
    occurrence: Value | None = None,
    flags: Value | None = None,
) -> Value:
    if Type.NULL in (pattern.type, replacement.type):
        return NULL
    options = "g" if _from_the_start(position, occurrence, "0") == "0" else ""
    new = known_text(replacement, "A replacement")
    if "\\" in new or re.search(r"\$(?![0-9](?![0-9]))", new):
        raise UnsupportedError("A replacement with \\, or with $ but in $0 to $9,")
    regex = _translated(pattern, flags, only_tests=False)
    rewrite = literal(new.replace("$", "\\"))
    sql = macro("regexp_replace", _subject(text, pattern), regex, rewrite, literal(options))
    return Value(sql, Type.TEXT)
