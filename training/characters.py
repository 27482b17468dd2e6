"""Build the character table from Unicode's data and OpenCC: python -m training.characters"""

import html.entities
import unicodedata

import numpy as np
import opencc
import regex

from hubbub_udfs.text import characters as table

LOOK_ALIKES = {
    **dict.fromkeys("‘’‚‛′ʼ´`", "'"),
    **dict.fromkeys("“”„‟″", '"'),
    **dict.fromkeys("‐‑‒−", "-"),
    "⋯": "…",
}
# Compatibility forms that mean something other than the letter or digit they resemble.
NOT_STYLED = regex.compile(r"[ªºℹⓂ㊗㊙🈁-🉑\p{No}]")
INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Emoji_Modifier}\p{Me}\p{Cf}]")
KINDS = [
    (regex.compile(r"[\s\p{Cc}\p{Cs}\p{Co}\u2800]"), table.SPACE),
    (
        regex.compile(r"[[\p{Han}\p{Hiragana}\p{Katakana}]&&\p{L}]|[〇ー\u3099\u309a]", regex.V1),
        table.HAN,
    ),
    (regex.compile(r"[0-9]"), table.DIGIT),
    (regex.compile(r"[©®™]"), table.MARK),
    (regex.compile(r"[\p{Extended_Pictographic}\p{Regional_Indicator}♡]"), table.EMOJI),
    (regex.compile(r"[\p{L}\p{M}\p{Nd}]"), table.LETTER),
]
TO_SIMPLIFIED = [opencc.OpenCC(name) for name in ("t2s", "tw2s", "hk2s")]


def simplify(character: str) -> str:
    """Map a Traditional character to Simplified, unless Simplified text uses it too (乾, 著)."""
    if character.encode("gb2312", "ignore") and character not in "後於麽夥徵":
        return character
    forms = (str(converter.convert(character)) for converter in TO_SIMPLIFIED)
    return next((form for form in forms if form != character), character)


def plain_form(character: str) -> str:
    """Replace a full-width, styled or typographic form by the ordinary character."""
    compatible = unicodedata.normalize("NFKC", character)
    if character not in LOOK_ALIKES and len(compatible) == 1 and not NOT_STYLED.match(character):
        character = compatible
    return LOOK_ALIKES.get(character, character)


def cell_of(character: str) -> int:
    if INVISIBLE.match(character):
        return table.DROPPED
    typed, character = character, plain_form(character)
    kind = next((kind for pattern, kind in KINDS if pattern.match(character)), table.MARK)
    if kind == table.SPACE:
        return kind | ord(" ") | (table.LINE_BREAK if typed in "\n\r\u2028\u2029" else 0)
    if kind == table.HAN:
        return kind | ord(simplify(simplify(character)))
    if kind == table.MARK and character != typed:
        kind |= table.RESTYLED
    lower = character.lower()[0].replace("ς", "σ")
    return kind | ord(lower) | (table.CAPITAL if character.isupper() else 0)


def named_entities() -> dict[int, int]:
    """Code points by entity name, with the name's bytes packed into one integer."""
    return {
        int.from_bytes(name[:-1].encode()): ord(value)
        for name, value in html.entities.html5.items()
        if regex.fullmatch("[A-Za-z]{2,7};", name) and len(value) == 1
    }


def main() -> None:
    cells = [cell_of(chr(code)) - code for code in range(table.TABLE_SIZE)]
    names, codes = zip(*sorted(named_entities().items()), strict=True)
    np.savez_compressed(
        table.DATA / "characters.npz",
        cells=np.array(cells, np.int32),
        entity_names=np.array(names, np.int64),
        entity_codes=np.array(codes, np.int32),
    )


if __name__ == "__main__":
    main()
