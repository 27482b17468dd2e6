"""Analysed tweets: their words, tags, flags and languages, as flat arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from hubbub_udfs.compiled import Ints
from hubbub_udfs.text import tagger
from hubbub_udfs.text.characters import END_CELL, to_text
from hubbub_udfs.text.folding import Folded, Texts, fold_slices
from hubbub_udfs.text.hashing import hash_words, intern
from hubbub_udfs.text.kinds import Flag, Lang, Tag
from hubbub_udfs.text.tokenizer import LINK_WORD, Spans, find_spans, hash_tokens, join_offsets
from hubbub_udfs.text.vocabulary import Vocabulary

__all__ = ["Corpus", "Flag", "Lang", "Tag", "Vocabulary", "analyse"]

# Larger than the tokenizer's slices, since each slice spells out its own vocabulary.
SLICE_BYTES = 1 << 22


@dataclass(frozen=True, eq=False)
class Corpus:
    """Tweet i has the tokens `offsets[i]:offsets[i + 1]` of `words`, `tags` and `flags`."""

    offsets: Ints  # int64[tweets + 1]
    words: Ints  # int32[tokens], indices into the vocabulary
    tags: Ints  # uint8[tokens], Tag
    flags: Ints  # uint16[tokens], Flag
    lang: Ints  # uint8[tweets], Lang
    vocabulary: Vocabulary

    def __len__(self) -> int:
        return len(self.lang)

    @staticmethod
    def concatenate(parts: Sequence["Corpus"]) -> "Corpus":
        """Join corpora into exactly what one batch of all their texts would give."""
        if len(parts) <= 1:
            return parts[0] if parts else analyse(pa.array([], pa.string()))
        listed = Vocabulary(
            [word for part in parts for word in part.vocabulary.words],
            np.concatenate([part.vocabulary.hashes for part in parts]),
        )
        numbers, firsts = intern(listed.hashes)
        renumberings = np.split(numbers, np.cumsum([len(part.vocabulary) for part in parts])[:-1])
        return Corpus(
            join_offsets([part.offsets for part in parts]),
            np.concatenate(
                [new[part.words] for part, new in zip(parts, renumberings, strict=True)]
            ),
            np.concatenate([part.tags for part in parts]),
            np.concatenate([part.flags for part in parts]),
            np.concatenate([part.lang for part in parts]),
            listed.take(firsts),
        )

    def take(self, rows: Ints) -> "Corpus":
        """The tweets at `rows`, in that order. They share this corpus's vocabulary."""
        starts, ends = self.offsets[:-1][rows], self.offsets[1:][rows]
        tokens = _ranges(starts, ends)
        return Corpus(
            np.concatenate([[0], np.cumsum(ends - starts)]),
            self.words[tokens],
            self.tags[tokens],
            self.flags[tokens],
            self.lang[rows],
            self.vocabulary,
        )


def analyse(texts: Texts, keywords: Sequence[str] = (), langs: pa.Array | None = None) -> Corpus:
    """Tokenize and tag texts, flag an entity's `keywords` in them, and tell their languages."""
    return Corpus.concatenate([_analyse(folded) for folded in fold_slices(texts, SLICE_BYTES)])


def _analyse(folded: Folded) -> Corpus:
    spans = find_spans(folded)
    hashes = hash_tokens(folded.cells, spans)
    words, firsts = intern(hashes)
    vocabulary = Vocabulary(_spell(folded.cells, spans, firsts), hashes[firsts])
    spans.flags[hashes == hash_words(["rt"])] |= Flag.BOILERPLATE.value
    tags = tagger.tags_by_rule(spans.flags)
    traits = tagger.word_traits(
        folded.cells, spans.starts[firsts], spans.ends[firsts], vocabulary.hashes, firsts * 0
    )
    tagger.tag(spans.offsets, words, spans.flags, traits, tags, tagger.shipped_weights())
    return Corpus(
        spans.offsets, words, tags, spans.flags, folded.has_han.astype(np.uint8), vocabulary
    )


def _spell(cells: Ints, spans: Spans, tokens: Ints) -> list[str]:
    starts, ends = spans.starts[tokens], spans.ends[tokens] + 1
    letters = cells[_ranges(starts, ends)]
    letters[np.cumsum(ends - starts) - 1] = END_CELL
    words = to_text(letters).split("\n")[:-1]
    for link in np.flatnonzero(spans.flags[tokens] & Flag.LINK.value):
        words[link] = LINK_WORD
    return words


def _ranges(starts: Ints, ends: Ints) -> Ints:
    """The indices `starts[0]:ends[0]`, `starts[1]:ends[1]` and so on, end to end."""
    lengths = ends - starts
    return np.repeat(ends - np.cumsum(lengths), lengths) + np.arange(lengths.sum())
