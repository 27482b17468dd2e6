"""What the languages without spaces share: hashtags, and joining characters into words."""

import re
from collections.abc import Callable, Iterator

import numpy as np

from hubbub_udfs.compiled import Bools, Ints
from hubbub_udfs.text.characters import to_text
from hubbub_udfs.text.folding import Folded
from hubbub_udfs.text.kinds import Flag
from hubbub_udfs.text.ragged import ranges
from hubbub_udfs.text.tokenizer import Spans

SPACING = np.uint16(Flag.SPACE_BEFORE | Flag.NEW_LINE)
# Weibo closes a topic with a second #; on Twitter, it ends with the word.
TOPIC = re.compile(r"#([^#\s][^#\n]{0,62})(?<! )#|#(\w+)")


class Lines:
    """Some folded texts as one string, with a line for each."""

    def __init__(self, folded: Folded, rows: Ints) -> None:
        self.places = ranges(folded.offsets[rows], folded.offsets[rows + 1])
        self.text, self._size = to_text(folded.cells[self.places]), len(folded.cells)

    def cells_of(self, spans: Iterator[tuple[int, int]]) -> Ints:
        return self.places[ranges(*np.array(list(spans), np.int64).reshape(-1, 2).T)]

    def hashtag_flags(self) -> Ints:
        """For each cell."""
        flags = np.zeros(self._size, np.uint16)
        topics = (found for found in TOPIC.finditer(self.text) if not found[0].isascii())
        flags[self.cells_of(each.span(1 if each[1] else 2) for each in topics)] = Flag.HASHTAG.value
        return flags


def join_characters(
    spans: Spans,
    names: tuple[Ints, Ints],
    cell_flags: Ints,
    continues_face: Bools,
    word_starts: Callable[[Ints, Bools], Bools],
) -> Spans:
    """Join single characters into words. `word_starts` is given the cells of characters, and which
    of them start a run, and tells which start a word.

    `names` are the starts and ends of an entity's keywords, each of which is kept whole. That needs
    no change to a segmenter's dictionary, so one entity's keywords never affect another's tweets.
    """
    flags = spans.flags | cell_flags[spans.starts]
    is_cut_off = flags & Flag.CUT_OFF.value
    flags ^= is_cut_off
    is_han = flags & Flag.HAN.value != 0
    in_name = np.zeros(len(cell_flags), np.bool_)
    in_name[ranges(*names)] = True
    name_edges = np.zeros(len(cell_flags), np.bool_)
    name_edges[np.concatenate(names)] = True

    # A run is adjacent characters with the same flags, and no keyword's edge between them.
    continues = np.zeros(len(flags), np.bool_)
    continues[1:] = is_han[1:] & (flags[1:] == flags[:-1] & ~SPACING)
    continues[1:] &= spans.starts[1:] == spans.ends[:-1]
    continues &= ~name_edges[spans.starts]
    free = np.flatnonzero(is_han & ~in_name[spans.starts])
    continues[free] &= ~word_starts(spans.starts[free], ~continues[free])
    continues |= continues_face[spans.starts]

    firsts = np.flatnonzero(~continues)
    lasts = np.append(firsts, len(flags))[1:] - 1
    flags = flags[firsts] | is_cut_off[lasts]
    faces = np.flatnonzero(continues_face[spans.starts[lasts]])
    flags[faces] = flags[faces] & SPACING | Flag.EMOJI.value
    offsets = np.searchsorted(firsts, spans.offsets)
    return Spans(offsets, spans.starts[firsts], spans.ends[lasts], flags, spans.tags[firsts])
