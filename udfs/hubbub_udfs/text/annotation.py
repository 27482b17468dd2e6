"""From folded text to words that are ready for the tagger. Training takes this same path."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from hubbub_udfs.compiled import Ints
from hubbub_udfs.text import chinese, lexicons, tagger
from hubbub_udfs.text.characters import END_CELL, HAN, LETTER, to_text
from hubbub_udfs.text.folding import Folded
from hubbub_udfs.text.hashing import hash_words, intern
from hubbub_udfs.text.kinds import Flag, Tag
from hubbub_udfs.text.matching import find_keywords
from hubbub_udfs.text.ragged import offsets_of, ranges
from hubbub_udfs.text.tokenizer import LINK_WORD, Spans, find_spans, hash_tokens
from hubbub_udfs.text.vocabulary import Vocabulary

# These mark a retweet or a source when a mention or link follows, and RT does so anywhere.
CREDITS = ["rt", "mt", "via", "ht", "cc"]
# Marks that stand for a word.
SYMBOL_TAGS = {"&": Tag.CCONJ, **dict.fromkeys("$£€¥%+=", Tag.SYM)}


class Annotated(NamedTuple):
    vocabulary: Vocabulary
    words: Ints  # for each token
    tags: Ints  # for each token; UNTAGGED where the tagger must decide
    traits: Ints  # for each distinct word
    evidence: Ints  # for each distinct word


def split_words(folded: Folded, keywords: Sequence[str] = ()) -> Spans:
    """Split text of either language into words, and flag those that spell a keyword."""
    spans = find_spans(folded)
    names = find_keywords(folded, keywords)
    if folded.has_han.any():
        spans = chinese.segment(folded, spans, names)
    spans.flags[_name_tokens(folded.cells, spans, *names)] |= Flag.NAME.value
    return spans


def annotate(cells: Ints, spans: Spans) -> Annotated:
    """Intern the words, flag retweet marks, and give every tag that needs no context."""
    hashes = hash_tokens(cells, spans)
    words, firsts = intern(hashes)
    vocabulary = Vocabulary(_spell(cells, spans, firsts), hashes[firsts])
    _flag_credits(spans, words, vocabulary.hashes)

    classes, evidence = lexicons.word_facts(vocabulary.hashes)
    starts = spans.starts[firsts]
    # Every link is one word, so its traits must not depend on which link came first.
    ends = np.where(vocabulary.hashes == _hash_of(LINK_WORD), starts, spans.ends[firsts])
    traits = tagger.word_traits(cells, starts, ends, vocabulary.hashes, classes)

    word_tags = np.full(len(vocabulary), tagger.UNTAGGED, np.uint8)
    han = np.flatnonzero(cells[starts] & HAN)
    word_tags[han] = [chinese.tag_of(vocabulary.words[word]) for word in han.tolist()]
    for symbol, tag in SYMBOL_TAGS.items():
        word_tags[vocabulary.hashes == _hash_of(symbol)] = tag
    tags = tagger.tags_by_rule(spans.flags, word_tags[words])
    if len(han):
        _tag_verbal_nouns(spans, hashes, tags)
    return Annotated(vocabulary, words, tags, traits, evidence)


@cache
def _hash_of(word: str) -> np.uint64:
    return np.uint64(hash_words([word])[0])


def _name_tokens(cells: Ints, spans: Spans, starts: Ints, ends: Ints) -> Ints:
    """The tokens that matches touch, but for those with other letters too: #AppleWatch."""
    firsts = np.searchsorted(spans.ends, starts, "right")
    stops = np.maximum(np.searchsorted(spans.starts, ends), firsts)
    tokens = ranges(firsts, stops)
    is_other_letter = np.zeros(len(cells), np.bool_)
    token_cells = ranges(spans.starts[tokens], spans.ends[tokens])
    is_other_letter[token_cells] = cells[token_cells] & (LETTER | HAN)
    is_other_letter[ranges(starts, ends)] = False
    token_starts = offsets_of(spans.ends[tokens] - spans.starts[tokens])[:-1]
    return tokens[~np.logical_or.reduceat(is_other_letter[token_cells], token_starts)]


def _flag_credits(spans: Spans, words: Ints, hashes: Ints) -> None:
    is_credit = np.logical_or.reduce([hashes == _hash_of(word) for word in CREDITS])
    tokens = np.flatnonzero(is_credit[words])
    text_ends = spans.offsets[np.searchsorted(spans.offsets, tokens, "right")]
    following = spans.flags[np.minimum(tokens + 1, text_ends - 1)]
    names_source = following & (Flag.MENTION | Flag.LINK).value != 0
    spans.flags[tokens[names_source | (hashes[words[tokens]] == _hash_of("rt"))]] |= (
        Flag.BOILERPLATE.value
    )


def _tag_verbal_nouns(spans: Spans, hashes: Ints, tags: Ints) -> None:
    """A dictionary has one tag for each word, but a longer verb after 的 is a noun: 航班的延误."""
    after = np.flatnonzero(hashes[:-1] == _hash_of("的")) + 1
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
