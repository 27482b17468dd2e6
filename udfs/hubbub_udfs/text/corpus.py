"""Analysed tweets: their words, tags, flags and languages, as flat arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from hubbub_udfs.compiled import Bools, Ints
from hubbub_udfs.text import language
from hubbub_udfs.text.annotation import intern_words, split_words, tag_words
from hubbub_udfs.text.folding import Folded, Texts, fold_slices
from hubbub_udfs.text.hashing import intern
from hubbub_udfs.text.kinds import Flag, Lang, Tag
from hubbub_udfs.text.ragged import join_offsets, offsets_of, ranges
from hubbub_udfs.text.vocabulary import Vocabulary

__all__ = ["Corpus", "Flag", "Lang", "Tag", "Vocabulary", "analyse"]

# Larger than the tokenizer's slices, since each slice spells out its own vocabulary.
SLICE_BYTES = 1 << 22
# A mask over all tokens costs more than indices, once it picks fewer than one tweet in this many.
MASK_SPARSITY = 8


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
        tokens = _tokens(self.offsets, rows, starts, ends)
        return Corpus(
            offsets_of(ends - starts),
            self.words[tokens],
            self.tags[tokens],
            self.flags[tokens],
            self.lang[rows],
            self.vocabulary,
        )

    def renumbered(self) -> "Corpus":
        """With a vocabulary of its own words alone, in order of first use."""
        numbers, firsts = intern(self.vocabulary.hashes[self.words])
        return replace(self, words=numbers, vocabulary=self.vocabulary.take(self.words[firsts]))


def analyse(
    texts: Texts, keywords: Sequence[str] = (), langs: Texts | None = None, *, tagged: bool = True
) -> Corpus:
    """Tokenize and tag texts, and flag an entity's `keywords` in them.

    A text's code in `langs` settles its language. Without one, its script and words do. A caller
    that never reads `tags` saves time with `tagged=False`, which makes them all X.
    """
    slices = fold_slices(texts, SLICE_BYTES)
    corpus = Corpus.concatenate([_analyse_slice(folded, keywords, tagged) for folded in slices])
    if langs is not None:
        declared = language.declared(langs)
        np.copyto(corpus.lang, declared, where=declared != language.UNDECIDED)
    return corpus


def _tokens(offsets: Ints, rows: Ints, starts: Ints, ends: Ints) -> Ints | Bools | slice:
    """The cheapest index to the rows' tokens: a slice copies nothing, and a mask whole runs."""
    if not len(rows) or rows[0] < 0 or (rows[1:] <= rows[:-1]).any():
        return ranges(starts, ends)
    if rows[-1] - rows[0] == len(rows) - 1:
        return slice(starts[0], ends[-1])
    if len(rows) * MASK_SPARSITY < len(offsets):
        return ranges(starts, ends)
    is_taken = np.zeros(len(offsets) - 1, np.bool_)
    is_taken[rows] = True
    return np.repeat(is_taken, np.diff(offsets))


def _analyse_slice(folded: Folded, keywords: Sequence[str], tagged: bool) -> Corpus:
    spans = split_words(folded, keywords)
    words = intern_words(folded.cells, spans)
    tags = (
        tag_words(folded.cells, spans, words)
        if tagged
        else np.full(len(words.numbers), Tag.X, np.uint8)
    )
    lang = language.detect(folded.cells, folded.has_han, spans, words.numbers, words.evidence)
    return Corpus(spans.offsets, words.numbers, tags, spans.flags, lang, words.vocabulary)
