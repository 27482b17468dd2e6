"""Parts of speech for tokens that someone else has split."""

import numpy as np

from hubbub_udfs.compiled import Ints
from hubbub_udfs.text import tagger
from hubbub_udfs.text.annotation import Annotated, annotate, split_words
from hubbub_udfs.text.folding import fold
from hubbub_udfs.text.kinds import Flag, Tag
from hubbub_udfs.text.ragged import offsets_of
from hubbub_udfs.text.tokenizer import Spans


def tag_tokens(sentences: list[list[str]]) -> Ints:
    """The `Tag` of every token of every sentence, end to end. A blank token is X."""
    spans, annotated, heads = annotate_tokens(sentences)
    tagger.tag(spans.offsets, annotated.words, spans.flags, annotated.traits, annotated.tags)
    return np.append(annotated.tags, np.uint8(Tag.X))[heads]


def annotate_tokens(sentences: list[list[str]]) -> tuple[Spans, Annotated, Ints]:
    """Annotate each token's words as the tokenizer finds them, with a row for each sentence.

    Also gives each token's head, the word that speaks for it: its first that is not punctuation,
    or -1 if it has none.
    """
    folded = fold([token for sentence in sentences for token in sentence])
    spans = split_words(folded)
    firsts, stops = spans.offsets[:-1], spans.offsets[1:]
    words = np.flatnonzero(spans.flags & Flag.PUNCTUATION.value == 0)
    first_words = np.append(words, len(spans.flags))[np.searchsorted(words, firsts)]
    heads = np.where(first_words < stops, first_words, np.where(firsts < stops, firsts, -1))

    spans = spans._replace(offsets=spans.offsets[offsets_of(np.array(list(map(len, sentences))))])
    return spans, annotate(folded.cells, spans), heads
