"""Parts of speech for tokens that someone else has split."""

import numpy as np
import pyarrow as pa

from hubbub_udfs.compiled import Ints
from hubbub_udfs.text.annotation import intern_words, split_words, tag_words
from hubbub_udfs.text.folding import fold
from hubbub_udfs.text.kinds import Flag, Tag
from hubbub_udfs.text.tokenizer import Spans


def tag_tokens(tokens: pa.Array, offsets: Ints) -> Ints:
    """Each token's `Tag`, where sentence i is `offsets[i]:offsets[i + 1]`. A blank token is X."""
    cells, spans, heads = split_tokens(tokens, offsets)
    tags = tag_words(cells, spans, intern_words(cells, spans))
    return np.append(tags, np.uint8(Tag.X))[heads]


def split_tokens(tokens: pa.Array, offsets: Ints) -> tuple[Ints, Spans, Ints]:
    """The tokens' cells, and their words as the tokenizer finds them, in a row for each sentence.

    Also gives each token's head, the word that speaks for it, or -1 if it has none. That is its
    first word in English (Ann in Ann's) and its last in Chinese, passing over punctuation.
    """
    folded = fold(tokens)
    spans = split_words(folded)
    starts, stops = spans.offsets[:-1], spans.offsets[1:]
    words = np.flatnonzero(spans.flags & Flag.PUNCTUATION.value == 0)
    first, stop = np.searchsorted(words, starts), np.searchsorted(words, stops)
    heads = np.where(starts < stops, starts, -1)
    heads[first < stop] = words[np.where(folded.has_han, stop - 1, first)[first < stop]]

    return folded.cells, spans._replace(offsets=spans.offsets[offsets]), heads
