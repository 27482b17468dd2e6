"""Analysed tweets: their words, tags, flags and languages, as flat arrays."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from hubbub_udfs.compiled import Bools, Ints
from hubbub_udfs.lazy import lazy
from hubbub_udfs.text.annotation import read_words, tag_words
from hubbub_udfs.text.folding import Folded, Texts, fold_slices
from hubbub_udfs.text.hashing import intern
from hubbub_udfs.text.kinds import Flag, Tag
from hubbub_udfs.text.languages import LANGUAGES, Language, detection
from hubbub_udfs.text.ragged import gather, has_any, join_offsets, splice
from hubbub_udfs.text.vocabulary import Vocabulary, word_keys

__all__ = ["Corpus", "Flag", "Tag", "Vocabulary", "analyse"]

# Larger than the tokenizer's slices, since each slice spells out its own vocabulary.
SLICE_BYTES = 1 << 22


@dataclass(frozen=True, eq=False)
class Corpus:
    """Tweet i has the tokens `offsets[i]:offsets[i + 1]` of `words`, `tags` and `flags`."""

    offsets: Ints  # int64[tweets + 1]
    words: Ints  # int32[tokens], indices into the vocabulary
    tags: Ints  # uint8[tokens], Tag
    flags: Ints  # uint16[tokens], Flag
    lang: Ints  # uint8[tweets], the number of a language, or OTHER
    vocabulary: Vocabulary
    doubts: Ints  # uint8[tweets, OTHER + 1], about each language: see `detection`

    def __len__(self) -> int:
        return len(self.lang)

    @property
    def _columns(self) -> tuple[Ints, Ints, Ints]:
        return self.words, self.tags, self.flags

    @lazy
    def owners(self) -> Ints:
        """Each token's tweet."""
        return np.repeat(np.arange(len(self)), np.diff(self.offsets))

    def has(self, flags: int) -> Bools:
        """Whether each token has any of the flags."""
        return has_any(self.flags, flags)

    def count(self, is_chosen: Bools) -> Ints:
        """How many of each tweet's tokens are chosen."""
        return np.diff(np.searchsorted(np.flatnonzero(is_chosen), self.offsets))

    def by_language(self) -> Iterator[tuple[Language, Ints]]:
        """Each language that has tweets here, and their rows."""
        for language in LANGUAGES:
            if len(rows := np.flatnonzero(self.lang == language.number)):
                yield language, rows

    @staticmethod
    def concatenate(parts: Iterable["Corpus"]) -> "Corpus":
        """Join corpora into exactly what one batch of all their texts would give.

        Each is copied as it comes, so those of a generator are never all in memory.
        """
        rest = iter(parts)
        leading = list(itertools.islice(rest, 2))
        if len(leading) <= 1:
            return leading[0] if leading else analyse(pa.array([], pa.string()))
        buffers = words, tags, flags = bytearray(), bytearray(), bytearray()
        offsets, langs, doubts, spellings, hashes, word_langs = [], [], [], [], [], []
        for part in itertools.chain(leading, rest):
            for buffer, values in zip(buffers, part._columns, strict=True):
                buffer.extend(values.data)
            offsets.append(part.offsets)
            langs.append(part.lang)
            doubts.append(part.doubts)
            word_langs.append(part.vocabulary.lang)
            spellings.append(part.vocabulary.array)
            hashes.append(part.vocabulary.hashes)

        listed, word_lang = np.concatenate(hashes), np.concatenate(word_langs)
        numbers, firsts = intern(word_keys(listed, word_lang))
        joined = np.frombuffer(words, np.int32)
        tokens = np.split(joined, np.cumsum([own[-1] for own in offsets])[:-1])
        renumberings = np.split(numbers, np.cumsum(list(map(len, hashes)))[:-1])
        for own, new in zip(tokens, renumberings, strict=True):
            own[:] = new.take(own)
        return Corpus(
            join_offsets(offsets),
            joined,
            np.frombuffer(tags, np.uint8),
            np.frombuffer(flags, np.uint16),
            np.concatenate(langs),
            Vocabulary(
                pa.chunked_array(spellings).take(firsts).to_pylist(),
                listed[firsts],
                word_lang[firsts],
            ),
            np.concatenate(doubts),
        )

    def take(self, rows: Ints) -> "Corpus":
        """The tweets at `rows`, in that order. They share this corpus's vocabulary."""
        offsets, (words, tags, flags) = gather(self.offsets, self._columns, rows)
        doubts = self.doubts.take(rows, axis=0)
        return Corpus(offsets, words, tags, flags, self.lang[rows], self.vocabulary, doubts)

    def replaced(self, rows: Ints, new: "Corpus") -> "Corpus":
        """With other tweets at `rows`, which ascend. The words that they add are listed last."""
        vocabulary, numbers = self.vocabulary.extended(new.vocabulary)
        offsets, columns = splice(
            self.offsets,
            self._columns,
            rows,
            new.offsets,
            (numbers[new.words], new.tags, new.flags),
        )
        lang, doubts = self.lang.copy(), self.doubts.copy()
        lang[rows], doubts[rows] = new.lang, new.doubts
        return Corpus(offsets, columns[0], columns[1], columns[2], lang, vocabulary, doubts)

    def renumbered(self) -> "Corpus":
        """With a vocabulary of its own words alone, in order of first use."""
        numbers, firsts = intern(self.vocabulary.keys.take(self.words))
        return replace(self, words=numbers, vocabulary=self.vocabulary.take(self.words[firsts]))


def analyse(
    texts: Texts,
    keywords: Sequence[str] = (),
    langs: Texts | Ints | Language | None = None,
    *,
    tagged: bool = True,
) -> Corpus:
    """Tokenize and tag texts, and flag an entity's `keywords` in them.

    `langs` settles their languages: a code or a number for each, or one for all. Without it, a
    text's script and words do. A caller that never reads `tags` saves time with `tagged=False`,
    which makes them all X.
    """
    given: Ints
    if langs is None or isinstance(langs, Language):
        given = np.full(len(texts), langs.number if langs else detection.UNDECIDED, np.uint8)
    else:
        given = langs if isinstance(langs, np.ndarray) else detection.declared(langs)
    parts, done = [], 0
    for folded in fold_slices(texts, SLICE_BYTES):
        own = given[done : (done := done + len(folded.has_han))]
        parts.append(_analyse_slice(folded, keywords, own, tagged))
    return Corpus.concatenate(parts)


def _analyse_slice(folded: Folded, keywords: Sequence[str], given: Ints, tagged: bool) -> Corpus:
    words = read_words(folded, keywords, given)
    tags = tag_words(words) if tagged else np.full(len(words.numbers), Tag.X, np.uint8)
    spans, lang = words.spans, words.lang
    return Corpus(
        spans.offsets, words.numbers, tags, spans.flags, lang, words.vocabulary, words.doubts
    )
