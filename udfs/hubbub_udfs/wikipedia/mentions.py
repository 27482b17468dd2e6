"""The spans of a tweet that could name a Wikipedia article."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hubbub_udfs.compiled import Bools
from hubbub_udfs.text.corpus import Corpus, Flag, Tag
from hubbub_udfs.text.languages import LANGUAGES, PIVOT
from hubbub_udfs.wikipedia.names import name_key

MAX_TOKENS = 8
MIN_LETTERS = 2
MAX_ABBREVIATION = 2  # letters
# Shares of general text.
RARE = 1e-6
ORDINARY = 2e-5
MARKS = frozenset("-.,'&·/:")
NOUN_TAGS = (Tag.NOUN.value, Tag.PROPN.value, Tag.X.value)


def mentions(corpus: Corpus) -> pa.ListArray:
    """For each tweet, its spans as (lang, key, start, stop, is_name, is_ordinary).

    Start and stop count tokens, and an ordinary span is one everyday word.
    A span that holds only the keywords of the corpus's entity is left out.
    """
    may_start, may_end, may_hold, may_stand_alone = _roles(corpus)
    owner = corpus.owners
    word_keys = pa.array(map(name_key, corpus.vocabulary.words), pa.string())
    token_keys = word_keys.take(corpus.words)
    is_proper = (corpus.tags == Tag.PROPN.value) | corpus.has(Flag.HASHTAG | Flag.MENTION)
    is_ordinary = ~is_proper & (corpus.vocabulary.frequency >= ORDINARY)[corpus.words]
    is_ordinary &= ~(corpus.has(Flag.CAPITALISED) & corpus.has(Flag.SPACE_BEFORE))
    proper_before = np.append(0, np.cumsum(is_proper))
    others_before = np.append(0, np.cumsum(~corpus.has(Flag.NAME)))

    starts = np.flatnonzero(may_start)
    found = []
    for size in range(1, MAX_TOKENS + 1):
        starts = starts[starts + size <= corpus.offsets[owner[starts] + 1]]
        starts = starts[may_hold[starts + size - 1]]
        is_span = may_stand_alone[starts] if size == 1 else may_end[starts + size - 1]
        start = starts[is_span & (others_before[starts + size] > others_before[starts])]
        parts = (token_keys.take(start + step) for step in range(size))
        spans = {
            "key": pc.binary_join_element_wise(*parts, ""),
            "start": start,
            "stop": start + size,
            "is_name": proper_before[start + size] > proper_before[start],
            "is_ordinary": is_ordinary[start] & (size == 1),
        }
        found.append(pa.table(spans))
    table = pa.concat_tables(found)
    table = table.filter(pc.greater_equal(pc.utf8_length(table["key"]), MIN_LETTERS))
    table = table.sort_by("start")
    tweets = owner[table["start"].to_numpy()]
    codes = pa.array([*(language.code for language in LANGUAGES), PIVOT.code])
    table = table.add_column(0, "lang", codes.take(corpus.lang[tweets]))
    columns = [column.combine_chunks() for column in table.columns]
    offsets = np.searchsorted(tweets, np.arange(len(corpus) + 1)).astype(np.int32)
    return pa.ListArray.from_arrays(
        offsets, pa.StructArray.from_arrays(columns, table.column_names)
    )


def _roles(corpus: Corpus) -> tuple[Bools, Bools, Bools, Bools]:
    """Whether each token may start a span, end it, lie in it, and be one by itself.

    Nearly every word is some link's anchor, so a span must look like a noun phrase.
    """
    vocabulary = corpus.vocabulary
    is_word = ~corpus.has(
        Flag.LINK | Flag.EMOJI | Flag.PUNCTUATION | Flag.BOILERPLATE | Flag.CUT_OFF
    )
    is_capitalised = corpus.has(Flag.CAPITALISED)
    is_proper = corpus.tags == Tag.PROPN.value
    is_telling = ~vocabulary.is_stop[corpus.words] | is_proper & corpus.has(Flag.UPPER)
    is_noun = np.isin(corpus.tags, NOUN_TAGS) | corpus.has(Flag.HASHTAG | Flag.MENTION)
    # The tagger often misreads a name, as its capital or its rarity shows.
    is_noun |= is_capitalised & corpus.has(Flag.SPACE_BEFORE)
    is_noun |= (vocabulary.frequency < RARE)[corpus.words] & ~corpus.has(Flag.NUMBER)
    may_start = is_word & (is_telling | is_capitalised)
    may_end = is_word & (is_noun | corpus.has(Flag.NUMBER | Flag.HAN))
    may_stand_alone = is_telling & is_noun & ~vocabulary.is_generic[corpus.words]
    return may_start, may_end, is_word | _joins(corpus), may_stand_alone


def _joins(corpus: Corpus) -> Bools:
    """Marks that may stand inside a name: AT&T, 泰格·伍兹, St. Louis, or Paris, Texas."""
    words = corpus.vocabulary.words
    is_mark = np.array([word in MARKS for word in words], np.bool_)[corpus.words]
    is_full_stop = np.array([word == "." for word in words], np.bool_)[corpus.words]
    is_short = np.array([len(word) <= MAX_ABBREVIATION for word in words], np.bool_)[corpus.words]
    is_comma = np.array([word in ",:" for word in words], np.bool_)[corpus.words]
    # Where no spaces part words, commas are attached too.
    is_attached = ~corpus.has(Flag.SPACE_BEFORE) & ~is_comma
    ends_sentence = is_full_stop & ~np.roll(is_short, 1)
    leads_on = np.roll(corpus.has(Flag.CAPITALISED), -1) & ~ends_sentence
    return np.asarray(is_mark & (leads_on | is_attached & np.roll(is_attached, -1)))
