"""What each token can be in a phrase, as one bit mask."""

import re
from collections.abc import Sequence

import numpy as np

from hubbub_udfs.compiled import Bools, Ints
from hubbub_udfs.text.corpus import Corpus, Flag, Tag, Vocabulary
from hubbub_udfs.text.languages import LANGUAGES
from hubbub_udfs.text.noun_phrases import (
    NOT_PROSE,
    continues_phrase,
    joins_previous,
    trailing_adjectives,
)

(
    NOUN,  # with ADJECTIVE, an adjective that ends the phrase of a noun before it
    PROPER,
    ADJECTIVE,
    PARTICIPLE,
    NUMBER,
    HASHTAG,  # or, with BREAK, a handle that the text is about
    HAN,
    LOCATIVE,  # a word that a place follows
    NAME,  # the entity's name, or a word of it in its place
    BREAK,  # not a word of the text's prose
    STOP,  # no phrase that we find starts or ends with it
    DIVIDER,  # nor holds it
    GENERIC,
    OPINION,
    JOINED,  # a phrase may run from the token before into this one
    CONTINUES,  # and a noun phrase does
) = (1 << bit for bit in range(16))

# On VADER's scale of -4 to 4, weaker words are mostly not opinions (share, number, want).
MIN_VALENCE = 1.3
# Fewer letters turn up by chance, at the start of a handle (@acmeair: acme) or inside a hashtag.
MIN_NAME_LETTERS = 4
COINAGE_FREQUENCY = 5e-7

_OF_FLAG = {
    Flag(NOT_PROSE): BREAK,
    Flag.NUMBER: NUMBER,
    Flag.HASHTAG: HASHTAG,
    Flag.HAN: HAN,
    Flag.NAME: NAME,
}
_OF_TAG = {Tag.NOUN: NOUN, Tag.PROPN: NOUN | PROPER, Tag.ADJ: ADJECTIVE}


def word_marks(vocabulary: Vocabulary, names: Sequence[str]) -> Ints:
    """The marks that a word has wherever it stands: uint16[words]."""

    def having(chosen: Bools, mark: int) -> Ints:
        return np.asarray(chosen, np.uint16) * np.uint16(mark)

    is_linking = vocabulary.is_in_own(lambda language: language.linking_words)
    is_participle = np.zeros(len(vocabulary), np.bool_)
    for language in LANGUAGES:
        for ending in language.participle_endings:
            is_participle |= vocabulary.ends_with(ending) & (vocabulary.lang == language.number)
    # A coinage around the name (prayforacme, acmeinc) is one more way to name the entity.
    is_coinage = np.zeros(len(vocabulary), np.bool_)
    if _long(names):
        holds_name = map(bool, map(name_pattern(names).search, vocabulary.words))
        is_coinage = np.fromiter(holds_name, np.bool_) & (vocabulary.frequency < COINAGE_FREQUENCY)
    return (
        having(is_coinage, NAME)
        | having(vocabulary.is_stop, STOP)
        | having(vocabulary.is_stop & ~is_linking, DIVIDER)
        | having(vocabulary.is_generic, GENERIC)
        | having(np.abs(vocabulary.valence) >= MIN_VALENCE, OPINION)
        | having(is_participle, PARTICIPLE)
        | having(vocabulary.is_in_own(lambda language: language.locatives), LOCATIVE)
        | having(vocabulary.is_among(_name_words(names)), NAME)
    )


def name_pattern(names: Sequence[str]) -> re.Pattern[str]:
    """Finds a name inside a longer word."""
    return re.compile("|".join(map(re.escape, _long(names))) or "(?!)")


def name_parts(vocabulary: Vocabulary, of_word: Ints, names: Sequence[str]) -> Bools:
    """Which words are a name of the entity, or one word of a name, wherever they stand."""
    parts = _name_words([part for name in names for part in name.split()])
    return np.asarray(vocabulary.is_among(parts) | (of_word & NAME != 0))


def token_marks(corpus: Corpus, of_word: Ints) -> Ints:
    """uint16[tokens], given the `word_marks` of the corpus's vocabulary."""
    all_flags = np.arange(2 * max(Flag).value, dtype=np.uint16)
    of_flags = np.zeros(len(all_flags), np.uint16)
    for flags, mark in _OF_FLAG.items():
        of_flags[all_flags & flags.value != 0] |= mark
    of_flags[of_flags & BREAK != 0] &= ~np.uint16(HASHTAG)
    of_tag = np.array([_OF_TAG.get(tag, 0) for tag in Tag], np.uint16)
    marks: Ints = (
        of_word.take(corpus.words) | of_flags.take(corpus.flags) | of_tag.take(corpus.tags)
    )
    handles = np.flatnonzero(corpus.has(Flag.MENTION))
    marks[handles[corpus.flags[handles - 1] & Flag.BOILERPLATE.value == 0]] |= HASHTAG
    verbs = np.flatnonzero(corpus.tags[:-1] == Tag.VERB)
    is_noun = np.array([each.verbs_are_nouns for each in LANGUAGES])[corpus.vocabulary.lang]
    # The verb of a #topic# is one piece of a sentence.
    marks[verbs[is_noun[corpus.words[verbs]] & (marks[verbs] & HASHTAG == 0)]] |= PARTICIPLE
    # With an object, it only acts: they nailed it.
    marks[verbs[corpus.tags[verbs + 1] == Tag.PRON]] &= ~np.uint16(PARTICIPLE)
    marks |= joins_previous(corpus) * np.uint16(JOINED)
    continues = continues_phrase(corpus)
    marks |= continues * np.uint16(CONTINUES)
    # Last week is no talking point, in either order.
    following = trailing_adjectives(corpus, continues)
    marks[following[marks[following - 1] & GENERIC == 0]] |= NOUN
    return marks


def _name_words(names: Sequence[str]) -> set[str]:
    """The one-word spellings of an entity's names, with or without their signs and spaces."""
    bare = _bare(names)
    handles = {name[1:] for name in names if name.startswith("@")}
    starts = {handle[:end] for handle in handles for end in range(MIN_NAME_LETTERS, len(handle))}
    return starts | bare | {f"{word}s" for word in bare}


def _long(names: Sequence[str]) -> list[str]:
    return sorted((name for name in _bare(names) if len(name) >= MIN_NAME_LETTERS), reverse=True)


def _bare(names: Sequence[str]) -> set[str]:
    return {re.sub(r"^[@$#]|[\s_*]", "", name) for name in names}
