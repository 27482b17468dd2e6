"""The character table, which says what each character folds to and what kind it is.

Folded text is an array of *cells*. A cell packs a lower-cased, folded code point with its kind and
whether it was a capital, so that one lookup answers every question about a character.
`training/characters.py` builds the table.
"""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from hubbub_udfs.compiled import Ints

DATA = Path(__file__).parent / "data"

CODE = (1 << 21) - 1
CAPITAL = 1 << 21
# A cell has exactly one of these kinds.
LETTER = 1 << 22
DIGIT = 1 << 23
HAN = 1 << 24  # or kana: a character of a script without spaces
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
FIRST_IDEOGRAPH = 0x3400  # Kana come before.
COMPATIBILITY_FORMS = range(0xF900, 0x10000)
_ACCENTS = re.compile("[\u0300-\u036f]")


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


@cache
def unsimplified() -> Characters:
    """The same, but with Han characters as they were typed. Japanese needs those."""
    cells, codes = characters().cells, np.arange(TABLE_SIZE, dtype=np.int32)
    is_ideograph = (cells & HAN != 0) & (codes >= FIRST_IDEOGRAPH)
    is_ideograph &= (codes < COMPATIBILITY_FORMS.start) | (codes >= COMPATIBILITY_FORMS.stop)
    return characters()._replace(cells=np.where(is_ideograph, HAN | codes, cells))


def to_text(cells: Ints) -> str:
    """Spell cells as a string with one character for each cell."""
    return str((cells & CODE).data, "utf-32-le")


def unaccented(text: str) -> str:
    return text if text.isascii() else normalize("NFC", _ACCENTS.sub("", normalize("NFD", text)))
