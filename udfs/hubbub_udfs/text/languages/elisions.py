"""Parting an elided word from the next: l'eau is l' and eau. English keeps its L'Oréal."""

import numpy as np

from hubbub_udfs.compiled import Ints
from hubbub_udfs.text.characters import CAPITAL, CODE
from hubbub_udfs.text.hashing import hash_spans, hash_words
from hubbub_udfs.text.kinds import Flag
from hubbub_udfs.text.languages import LANGUAGES
from hubbub_udfs.text.ragged import ranges
from hubbub_udfs.text.tokenizer import Spans

ELIDING = [each for each in LANGUAGES if each.elisions]
OF_START = np.uint16(Flag.CAPITALISED | Flag.SPACE_BEFORE | Flag.NEW_LINE)


def split_elisions(cells: Ints, spans: Spans, langs: Ints) -> Spans:
    """The very same spans, if there is none."""
    places = ranges(spans.starts, spans.ends)
    marks = places[cells[places] & CODE == ord("'")].astype(np.int32)
    tokens = np.searchsorted(spans.starts, marks, "right") - 1
    lang = langs[np.searchsorted(spans.offsets, tokens, "right") - 1]
    hashes = hash_spans(cells, spans.starts[tokens], marks)
    is_elided = np.zeros(len(marks), np.bool_)
    for language in ELIDING:
        is_elided |= (lang == language.number) & np.isin(hashes, hash_words([*language.elisions]))
    is_elided &= (marks + 1 < spans.ends[tokens]) & (spans.flags[tokens] & Flag.LINK.value == 0)
    if not is_elided.any():
        return spans

    tokens, cuts = tokens[is_elided], marks[is_elided] + 1
    flags = spans.flags.copy()
    flags[tokens] = flags[tokens] & ~OF_START | (cells[cuts] & CAPITAL != 0)
    return Spans(
        spans.offsets + np.searchsorted(tokens, spans.offsets),
        np.insert(spans.starts, tokens + 1, cuts),
        np.insert(spans.ends, tokens, cuts),
        np.insert(flags, tokens, spans.flags[tokens] & OF_START),
        np.insert(spans.tags, tokens, spans.tags[tokens]),
    )
