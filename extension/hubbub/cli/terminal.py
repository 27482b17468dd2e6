"""Writes users' text to a terminal as text, never as commands to the terminal."""

import sys
from contextlib import suppress

# C0 and C1 controls start escape sequences, and the bidirectional overrides reorder a whole line.
_CONTROLS = [*range(0x20), *range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_ESCAPES = {code: f"\\u{code:04x}" for code in _CONTROLS if chr(code) not in "\t\n"}
_ONE_LINE = _ESCAPES | dict.fromkeys(map(ord, "\t\n\r\u2028\u2029"), " ")


def printable(text: str) -> str:
    """Spell out every control character but tabs and line feeds."""
    return text.translate(_ESCAPES)


def one_line(text: str) -> str:
    """Like ``printable``, with spaces for tabs and line breaks."""
    return text if text.isprintable() else text.translate(_ONE_LINE)


def say(message: str = "") -> None:
    """Tell the user something on standard error, which keeps standard output for results."""
    with suppress(OSError):  # A failure to write the results may be the very thing to tell.
        sys.stdout.flush()
    print(printable(message), file=sys.stderr, flush=True)
