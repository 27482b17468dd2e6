"""From folded text to flagged, numbered and tagged words. Training takes this same path."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from hubbub_udfs.compiled import Bools, Ints
from hubbub_udfs.text import lexicons, tagger
from hubbub_udfs.text.characters import END_CELL, HAN, LETTER, to_text
from hubbub_udfs.text.folding import Folded, fold
from hubbub_udfs.text.hashing import hash_words, intern
from hubbub_udfs.text.kinds import Flag, Tag
from hubbub_udfs.text.languages import LANGUAGES
from hubbub_udfs.text.matching import find_keywords
from hubbub_udfs.text.ragged import offsets_of, ranges
from hubbub_udfs.text.tokenizer import LINK_WORD, Spans, find_spans, hash_tokens
from hubbub_udfs.text.vocabulary import Vocabulary

# These mark a retweet or a source when a mention or link follows, and RT does so anywhere.
CREDITS = ["rt", "mt", "via", "ht", "cc"]
# Marks that stand for a word.
SYMBOL_TAGS = {"&": Tag.CCONJ, **dict.fromkeys("$£€¥%+=", Tag.SYM)}


class Words(NamedTuple):
    vocabulary: Vocabulary
    numbers: Ints  # each token's word
    firsts: Ints  # each word's first token
    classes: Ints  # each word's class for the tagger
    evidence: Ints  # each word's evidence for English


def split_words(folded: Folded, keywords: Sequence[str] = ()) -> Spans:
    """Split text into words, and flag those that spell a keyword."""
    spans = find_spans(folded)
    names = find_keywords(folded, keywords)
    for language in LANGUAGES:
        if language.segment:
            spans = language.segment(folded, spans, names)
    spans.flags[_name_tokens(folded.cells, spans, *names)] |= Flag.NAME.value
    return spans


def intern_words(cells: Ints, spans: Spans) -> Words:
    """Number the distinct words and look them up. Also flags retweet marks."""
    hashes = hash_tokens(cells, spans)
    numbers, firsts = intern(hashes)
    vocabulary = Vocabulary(_spell(cells, spans, firsts), hashes[firsts])
    _flag_credits(spans, numbers, vocabulary.hashes)
    return Words(vocabulary, numbers, firsts, *lexicons.word_facts(vocabulary.hashes))


def tag_words(cells: Ints, spans: Spans, words: Words) -> Ints:
    """Each token's `Tag`."""
    tags = settled_tags(spans, words)
    tagger.tag(spans.offsets, words.numbers, spans.flags, word_traits(cells, spans, words), tags)
    return tags


def settled_tags(spans: Spans, words: Words) -> Ints:
    """The tags that rules and dictionaries give; UNTAGGED where the tagger must decide."""
    vocabulary = words.vocabulary
    listed = np.full(len(vocabulary), tagger.UNTAGGED, np.uint8)
    nominalisers = []
    for language, own in vocabulary.by_language():
        if tag_of := language.tag_by_dictionary:
            listed[own] = [tag_of(vocabulary.words[word]) for word in own.tolist()]
            nominalisers += [language.nominaliser] if language.nominaliser else []
    for symbol, tag in SYMBOL_TAGS.items():
        listed[vocabulary.hashes == _hash_of(symbol)] = tag
    tags = tagger.tags_by_rule(spans.flags, listed[words.numbers])
    for particle in nominalisers:
        _tag_verbal_nouns(spans, vocabulary.is_among([particle])[words.numbers], tags)
    return tags


def word_traits(cells: Ints, spans: Spans, words: Words) -> Ints:
    hashes = words.vocabulary.hashes
    starts = spans.starts[words.firsts]
    # Every link is one word, so its traits must not depend on which link came first.
    ends = np.where(hashes == _hash_of(LINK_WORD), starts, spans.ends[words.firsts])
    return tagger.word_traits(cells, starts, ends, hashes, words.classes)


def tag_tokens(tokens: pa.Array, offsets: Ints) -> Ints:
    """Each token's `Tag`, where sentence i is `offsets[i]:offsets[i + 1]`. A blank token is X."""
    cells, spans, heads = split_tokens(tokens, offsets)
    tags = tag_words(cells, spans, intern_words(cells, spans))
    return np.append(tags, np.uint8(Tag.X))[heads]


def split_tokens(tokens: pa.Array, offsets: Ints) -> tuple[Ints, Spans, Ints]:
    """The tokens' cells, and their words as the tokenizer finds them, in a row for each sentence.

    Also gives each token's head, the word that speaks for it, or -1 if it has none. That is its
    first word (Ann in Ann's), or its last in Han script, passing over punctuation.
    """
    folded = fold(tokens)
    spans = split_words(folded)
    starts, stops = spans.offsets[:-1], spans.offsets[1:]
    words = np.flatnonzero(spans.flags & Flag.PUNCTUATION.value == 0)
    first, stop = np.searchsorted(words, starts), np.searchsorted(words, stops)
    heads = np.where(starts < stops, starts, -1)
    heads[first < stop] = words[np.where(folded.has_han, stop - 1, first)[first < stop]]

    return folded.cells, spans._replace(offsets=spans.offsets[offsets]), heads


@cache
def _hash_of(word: str) -> np.uint64:
    return np.uint64(hash_words([word])[0])


def _name_tokens(cells: Ints, spans: Spans, starts: Ints, ends: Ints) -> Ints:
    """The tokens that matches touch, but for those with other letters too: #AppleWatch."""
    firsts = np.searchsorted(spans.ends, starts, "right")
    stops = np.maximum(np.searchsorted(spans.starts, ends), firsts)
    tokens = ranges(firsts, stops)
    tokens = tokens[np.diff(tokens, prepend=-1) != 0]  # one token can hold many matches
    is_other_letter = np.zeros(len(cells), np.bool_)
    token_cells = ranges(spans.starts[tokens], spans.ends[tokens])
    is_other_letter[token_cells] = cells[token_cells] & (LETTER | HAN)
    is_other_letter[ranges(starts, ends)] = False
    token_starts = offsets_of(spans.ends[tokens] - spans.starts[tokens])[:-1]
    has_others: Bools = np.logical_or.reduceat(is_other_letter[token_cells], token_starts)
    return np.compress(~has_others, tokens)


def _flag_credits(spans: Spans, words: Ints, hashes: Ints) -> None:
    is_credit = np.logical_or.reduce([hashes == _hash_of(word) for word in CREDITS])
    tokens = np.flatnonzero(is_credit[words])
    text_ends = spans.offsets[np.searchsorted(spans.offsets, tokens, "right")]
    following = spans.flags[np.minimum(tokens + 1, text_ends - 1)]
    names_source = following & (Flag.MENTION | Flag.LINK).value != 0
    spans.flags[tokens[names_source | (hashes[words[tokens]] == _hash_of("rt"))]] |= (
        Flag.BOILERPLATE.value
    )


def _tag_verbal_nouns(spans: Spans, is_particle: Bools, tags: Ints) -> None:
    """A dictionary has one tag for each word, but a longer verb after 的 is a noun: 航班的延误."""
    after = np.flatnonzero(is_particle[:-1]) + 1
    after = after[(spans.starts[after] == spans.ends[after - 1]) & (tags[after] == Tag.VERB)]
    tags[after[spans.ends[after] - spans.starts[after] > 1]] = Tag.NOUN


def _spell(cells: Ints, spans: Spans, tokens: Ints) -> list[str]:
    starts, ends = spans.starts[tokens], spans.ends[tokens] + 1
    letters = cells[ranges(starts, ends)]
    letters[np.cumsum(ends - starts) - 1] = END_CELL
    words = to_text(letters).split("\n")[:-1]
    for link in np.flatnonzero(spans.flags[tokens] & Flag.LINK.value):
        words[link] = LINK_WORD
    return words
