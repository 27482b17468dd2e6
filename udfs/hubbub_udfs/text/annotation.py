"""From folded text to flagged, numbered and tagged words. Training takes this same path."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hubbub_udfs.compiled import Bools, Ints
from hubbub_udfs.text import lexicons, tagger
from hubbub_udfs.text.characters import END_CELL, HAN, LETTER, to_text
from hubbub_udfs.text.folding import Folded, fold
from hubbub_udfs.text.hashing import hash_words, intern
from hubbub_udfs.text.kinds import UNTAGGED, Flag, Tag
from hubbub_udfs.text.languages import LANGUAGES, OTHER, PIVOT, detection, word_languages
from hubbub_udfs.text.languages.elisions import ELIDING, split_elisions
from hubbub_udfs.text.matching import find_keywords
from hubbub_udfs.text.ragged import offsets_of, pick, ranges, splice
from hubbub_udfs.text.tokenizer import LINK_WORD, Spans, find_spans, hash_tokens
from hubbub_udfs.text.vocabulary import Vocabulary, word_keys

# These mark a retweet or a source when a mention or link follows, and RT does so anywhere.
CREDITS = ["rt", "mt", "via", "ht", "cc"]
# Marks that stand for a word.
SYMBOL_TAGS = {"&": Tag.CCONJ, **dict.fromkeys("$£€¥%+=", Tag.SYM)}
# Texts in these alone need no second numbering, since a word's script tells its language.
_TOLD_BY_SCRIPT = [*word_languages(np.array([False, True]), np.full(2, OTHER)), OTHER]


class Words(NamedTuple):
    """Some texts as numbered words."""

    cells: Ints
    spans: Spans
    vocabulary: Vocabulary
    numbers: Ints  # each token's word
    firsts: Ints  # each word's first token
    lang: Ints  # each text's language
    doubts: Ints


def read_words(folded: Folded, keywords: Sequence[str], given: Ints) -> Words:
    """Split texts into words, tell their languages where those are not `given`, and number the
    distinct words. Also flags retweet marks, and the words that spell a keyword.
    """
    cells, names = folded.cells, find_keywords(folded, keywords)
    unspaced = detection.segmenters(folded, given)
    spans = _segment(folded, find_spans(folded), names, unspaced)
    faces = np.flatnonzero(folded.has_han & (unspaced == detection.UNDECIDED))
    _flag_faces(spans, faces)
    spans.flags[_name_tokens(cells, spans, *names)] |= Flag.NAME.value
    hashes = hash_tokens(cells, spans)
    numbers, firsts = intern(hashes)
    _flag_credits(spans, numbers, hashes[firsts])
    doubts = detection.detect(cells, spans, numbers, hashes[firsts], unspaced, given)
    lang = readable(doubts.argmin(axis=1))

    if len(rows := np.flatnonzero(np.isin(lang, [each.number for each in ELIDING]))):
        own = spans.take(rows)
        if (parted := split_elisions(cells, own, lang[rows])) is not own:
            parted.flags[_name_tokens(cells, parted, *names)] |= Flag.NAME.value
            new = parted.offsets, [hash_tokens(cells, parted)]
            _, (hashes,) = splice(spans.offsets, [hashes], rows, *new)
            spans = spans.replaced(rows, parted)
    if np.isin(lang, _TOLD_BY_SCRIPT).all() and not len(faces):
        is_han = spans.flags[firsts] & Flag.HAN.value != 0
        word_lang = word_languages(is_han, np.full(len(firsts), OTHER))
    else:
        rows = np.flatnonzero(folded.has_han | (lang != PIVOT.number))
        numbers, firsts, word_lang = _number_by_language(spans, hashes, lang, rows)
    vocabulary = Vocabulary(_spell(cells, spans, firsts), hashes[firsts], word_lang)
    return Words(cells, spans, vocabulary, numbers, firsts, lang, doubts)


def _number_by_language(
    spans: Spans, hashes: Ints, lang: Ints, rows: Ints
) -> tuple[Ints, Ints, Ints]:
    """Each token's word, each word's first token, and its language. Outside the `rows`, all words
    are English. Handles, numbers, marks and emoji are the same in all languages.
    """
    offsets, tokens = pick(spans.offsets, rows)
    flags, of_text = spans.flags[tokens], np.repeat(lang[rows], np.diff(offsets))
    of_text[flags & tagger.NOT_WORD != 0] = OTHER
    token_lang, keys = np.full(len(hashes), PIVOT.number, np.uint8), hashes.copy()
    token_lang[tokens] = word_languages(flags & Flag.HAN.value != 0, of_text)
    keys[tokens] = word_keys(hashes[tokens], token_lang[tokens])
    numbers, firsts = intern(keys)
    return numbers, firsts, token_lang[firsts]


def readable(langs: Ints) -> Ints:
    """With OTHER for a language whose segmenter is not installed."""
    numbers = np.arange(OTHER + 1, dtype=np.uint8)
    for lang in np.flatnonzero(np.bincount(langs)[:OTHER]).tolist():
        numbers[lang] = lang if LANGUAGES[lang].is_installed else OTHER
    return numbers[langs]


def tag_words(words: Words) -> Ints:
    """Each token's `Tag`. Latin letters amid another script are tagged as English."""
    spans, tags, traits = words.spans, settled_tags(words), word_traits(words)
    taggers = word_languages(np.zeros(len(words.lang), np.bool_), words.lang)
    for lang in np.flatnonzero(np.bincount(taggers)).tolist():
        texts = np.flatnonzero(taggers == lang)
        tagger.tag(
            LANGUAGES[lang].code, texts, spans.offsets, words.numbers, spans.flags, traits, tags
        )
    return tags


def settled_tags(words: Words) -> Ints:
    """The tags that rules, dictionaries and segmenters give; UNTAGGED where the tagger decides."""
    vocabulary, spans = words.vocabulary, words.spans
    listed = np.full(len(vocabulary), UNTAGGED, np.uint8)
    nominalisers = []
    for language, own in vocabulary.by_language():
        if tag_of := language.tag_by_dictionary:
            listed[own] = [tag_of(vocabulary.words[word]) for word in own.tolist()]
            nominalisers += [language.nominaliser] if language.nominaliser else []
    for symbol, tag in SYMBOL_TAGS.items():
        listed[vocabulary.hashes == _hash_of(symbol)] = tag
    tags = tagger.tags_by_rule(spans.flags, np.minimum(listed[words.numbers], spans.tags))
    for particle in nominalisers:
        _tag_verbal_nouns(spans, vocabulary.is_among([particle])[words.numbers], tags)
    return tags


def word_traits(words: Words) -> Ints:
    hashes, spans = words.vocabulary.hashes, words.spans
    classes = np.zeros(len(hashes), np.uint8)
    for language, own in words.vocabulary.by_language():
        if language.is_spaced:
            classes[own] = lexicons.word_classes(language.code, hashes[own])
    starts = spans.starts[words.firsts]
    # Every link is one word, so its traits must not depend on which link came first.
    ends = np.where(hashes == _hash_of(LINK_WORD), starts, spans.ends[words.firsts])
    return tagger.word_traits(words.cells, starts, ends, hashes, classes)


def tag_tokens(tokens: pa.Array, offsets: Ints, given: Ints) -> Ints:
    """Each token's `Tag`, where sentence i is `offsets[i]:offsets[i + 1]`. A blank token is X."""
    words, heads = split_tokens(tokens, offsets, given)
    return np.append(tag_words(words), np.uint8(Tag.X))[heads]


def split_tokens(tokens: pa.Array, offsets: Ints, given: Ints) -> tuple[Words, Ints]:
    """The tokens' words as the tokenizer finds them, in a row for each sentence, whose language is
    `given` or else told.

    Also gives each token's head, the word that speaks for it, or -1 if it has none. That is its
    first word (Ann in Ann's), or its last in Han script, passing over punctuation.
    """
    if (given == detection.UNDECIDED).any():
        sentences = pa.LargeListArray.from_arrays(offsets, tokens.fill_null("").cast(pa.string()))
        given = read_words(fold(pc.binary_join(sentences, " ")), (), given).lang
    folded = fold(tokens)
    words = read_words(folded, (), np.repeat(given, np.diff(offsets)))
    spans = words.spans
    starts, stops = spans.offsets[:-1], spans.offsets[1:]
    said = np.flatnonzero(spans.flags & Flag.PUNCTUATION.value == 0)
    first, stop = np.searchsorted(said, starts), np.searchsorted(said, stops)
    heads = np.where(starts < stops, starts, -1)
    heads[first < stop] = said[np.where(folded.has_han, stop - 1, first)[first < stop]]

    spans = spans._replace(offsets=spans.offsets[offsets])
    _flag_credits(spans, words.numbers, words.vocabulary.hashes)
    return words._replace(spans=spans, lang=given), heads


def _flag_faces(spans: Spans, rows: Ints) -> None:
    """In these texts, which are neither Chinese nor Japanese, kana only draw a face: (ツ)."""
    tokens = ranges(spans.offsets[rows], spans.offsets[rows + 1])
    spans.flags[tokens[spans.flags[tokens] & Flag.HAN.value != 0]] ^= (Flag.HAN | Flag.EMOJI).value


def _segment(folded: Folded, spans: Spans, names: tuple[Ints, Ints], unspaced: Ints) -> Spans:
    """The other texts keep their tokens, at no cost but a copy."""
    for language in LANGUAGES:
        if language.segment and len(rows := np.flatnonzero(unspaced == language.number)):
            if language.is_installed:
                spans = spans.replaced(
                    rows, language.segment(folded, rows, spans.take(rows), names)
                )
            else:
                spans.tags[ranges(spans.offsets[rows], spans.offsets[rows + 1])] = Tag.X
    return spans


@cache
def _hash_of(word: str) -> np.uint64:
    return np.uint64(hash_words([word])[0])


def _name_tokens(cells: Ints, spans: Spans, starts: Ints, ends: Ints) -> Ints:
    """The tokens that matches touch, but for those with other letters too: #AppleWatch."""
    if not len(starts):
        return np.zeros(0, np.int64)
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
