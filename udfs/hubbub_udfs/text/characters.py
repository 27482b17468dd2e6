"""The character table, which says what each character folds to and what kind it is.

Folded text is an array of *cells*. A cell packs a lower-cased, folded code point with its kind and
whether it was a capital, so that one lookup answers every question about a character.
`training/characters.py` builds the table.
"""

import html.entities
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hubbub_udfs.compiled import Ints

DATA = Path(__file__).parent / "data"

CODE = (1 << 21) - 1
CAPITAL = 1 << 21
# A cell has exactly one of these kinds.
LETTER = 1 << 22
DIGIT = 1 << 23
HAN = 1 << 24
SPACE = 1 << 25
EMOJI = 1 << 26
MARK = 1 << 27
END = 1 << 28
ALPHANUMERIC = LETTER | DIGIT
# A mark that was not typed in ASCII, such as a Chinese comma. It ends a link.
RESTYLED = 1 << 29
LINE_BREAK = 1 << 30

DROPPED = 0
END_CELL = END | ord("\n")
# Unicode's planes 0 to 3. Above them lie only invisible tags and private characters.
TABLE_SIZE = 0x40000

# Exports are often escaped more than once: &amp;quot;
ENTITY = re.compile(r"&(?:amp;)*(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z]{2,7};)?")
BEFORE_LINK = re.compile(r".(?=https?:/|pic\.twitter\.com/)")


class Characters(NamedTuple):
    """The cell of each code point, and HTML's named entities, sorted by their packed names."""

    cells: Ints
    entity_names: Ints
    entity_codes: Ints


@cache
def characters() -> Characters:
    with np.load(DATA / "characters.npz") as stored:
        cells = stored["cells"]
        # Stored as differences from the code point, which compress to almost nothing.
        cells += np.arange(TABLE_SIZE, dtype=np.int32)
        return Characters(cells, stored["entity_names"], stored["entity_codes"])


def to_text(cells: Ints) -> str:
    """Spell cells as a string with one character for each cell."""
    return str((cells & CODE).data, "utf-32-le")


def fold_name(name: str) -> str:
    """Fold a name as tweets are folded, in lower case and with single spaces. Compiles nothing."""
    codes = np.array([ord(character) for character in ENTITY.sub(_unescape, name)], np.int32)
    folded = to_text(characters().cells[codes[codes < TABLE_SIZE]]).replace("\0", "")
    return " ".join(BEFORE_LINK.sub(_detach_link, folded).split())


def _detach_link(before: re.Match[str]) -> str:
    is_glued = before[0] in ".-" or characters().cells[ord(before[0])] & ALPHANUMERIC
    return before[0] + " " if is_glued else before[0]


def _unescape(entity: re.Match[str]) -> str:
    body = entity[1] or ""
    if body.startswith("#"):
        code = int(body[2:-1], 16) if body[1] in "xX" else int(body[1:-1])
        return chr(code) if code < TABLE_SIZE else ""
    character = html.entities.html5.get(body, "")
    return character if len(character) == 1 else "&" + body
