"""The other ways that people write a phrase: synonyms, hashtags, handles and abbreviations."""

import itertools
import re
import string
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from hubbub_udfs.aspects import kinds, marks, spans
from hubbub_udfs.aspects.phrases import Phrases, Stream
from hubbub_udfs.aspects.tally import AS_PROPER_NOUN, Tally, tally
from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.meaning import Meaning
from hubbub_udfs.meaning.shipped import SHIPPED
from hubbub_udfs.text.characters import unaccented
from hubbub_udfs.text.hashing import hash_words
from hubbub_udfs.text.languages import PIVOT

# Initials and cosines agree by chance among more phrases than this.
CLOSE_POOL = 200
# Of 436 model-labelled pairs of close words, none above this cosine was two things.
SAME_MEANING = 0.85
# A word that is no candidate (a verb, mostly) may swell an aspect to this many times its size.
MOST_SWELLING = 8

_CONSONANTS = re.compile("[b-df-hj-np-tv-xz]{3,}")


def ideas(stream: Stream) -> Ints:
    """A number for each term, which its synonyms share. So does a hashtag that only adds the
    entity's name to it: #BoycottAcme, #PrayForAcme.
    """
    numbers, vocabulary = stream.terms.ideas(stream.language), stream.corpus.vocabulary
    name, stop_words = (
        marks.name_pattern(stream.terms.names),
        stream.language.word_list("stop_words"),
    )
    coined = np.flatnonzero(stream.word_marks & marks.NAME).tolist()
    rests = {
        word: name.sub("", vocabulary.words[word]).strip(string.digits)
        for word in coined
        if not _names_a_body(vocabulary.words[word])
    }
    options = [
        (word, rest[:end])
        for word, rest in rests.items()
        for end in range(marks.MIN_NAME_LETTERS, len(rest) + 1)
        if rest.isalpha() and (end == len(rest) or (rest[end + 1 :] and rest[end:] in stop_words))
    ]
    spelled = stream.terms.spell([rest for _, rest in options], stream.language)
    for (word, _), (term, *more) in zip(options, spelled, strict=True):
        if term >= 0 and not more:
            numbers[stream.terms.of_word[word]] = numbers[term]
    return numbers


def _names_a_body(word: str) -> bool:
    """Whether it ends as an organisation's full name does: #AcmeAirlines."""
    endings = (word[start:] for start in range(len(word) - marks.MIN_NAME_LETTERS))
    return (kinds.ORGANISATION, kinds.NOUN) in map(kinds.look_up, filter(str.isascii, endings))


def with_related_words(pool: Phrases, ideas: Ints) -> Phrases:
    """The pool, and then the words outside it that may be counted in its phrases: their synonyms of
    any part of speech, their hashtags and their handles.
    """
    stream, vocabulary = pool.stream, pool.stream.corpus.vocabulary
    is_one_word = pool.sizes == 1
    nouns = is_one_word & ~kinds.is_name(pool)
    room = np.bincount(ideas[pool.term_table[nouns, 0]], pool.group_counts[nouns], len(ideas))
    is_spelling = np.zeros(len(ideas), np.bool_)
    joined = [text.replace(" ", "") for text in pool.texts]
    handles = [f"@{unaccented(text)}" for text in itertools.compress(joined, ~nouns)]
    joined += map(unaccented, list(joined))
    is_spelling[stream.terms.of_word[np.isin(vocabulary.hashes, hash_words(joined + handles))]] = (
        True
    )
    is_wanted = is_spelling | (room[ideas] > 0)
    is_wanted[pool.term_table[is_one_word, 0]] = False
    is_wanted[[each[0] for own in pool.requested for each in own if len(each) == 1]] = False
    is_name = stream.is_name_part & (vocabulary.frequency >= marks.COINAGE_FREQUENCY)
    is_wanted[stream.terms.of_word[is_name | vocabulary.is_stop | vocabulary.is_generic]] = False

    terms = np.flatnonzero(is_wanted)
    wanted = [[(term,)] for term in terms.tolist()]
    found = spans.requested(stream.corpus.words, stream.terms.of_word, stream.marks, wanted)
    related = Phrases(stream, tally(found, stream.context))
    sizes = related.group_counts
    fits = is_spelling[terms] | (sizes < MOST_SWELLING * room[ideas[terms]])
    related = related.take(np.flatnonzero((sizes > 0) & fits))
    related = related.take(np.lexsort((np.array(related.texts), -related.group_counts)))
    # They are synonyms of nouns, even where a headline capitalises them.
    related.tally.counts[:, AS_PROPER_NOUN] = 0
    return replace(pool, tally=Tally.concatenate([pool.tally, related.tally]))


@lru_cache(maxsize=1 << 14)
def run_together(text: str) -> str:
    """Without accents, spaces, hyphens, full stops, a handle's sign or a plural."""
    bare = re.sub(r"[ @_-]|(?<!\d)\.", "", unaccented(text))
    return re.sub(r"(?<=..[^\W\ds])s$", "", bare)


def abbreviations(pool: Phrases) -> Iterator[tuple[int, int]]:
    """Initials (of two words, only for a name), a word's consonants (flt, flight), and the start of
    a place's name (Bos, Boston).
    """
    texts, is_name = pool.texts[:CLOSE_POOL], kinds.is_name(pool)
    is_odd = is_name | (pool.rarest < kinds.RARE_WORD)
    is_place = is_name & (pool.share("after_locative") >= kinds.OFTEN)
    numbers = {run_together(text): phrase for phrase, text in enumerate(texts) if " " not in text}
    for phrase, text in enumerate(texts):
        initials = "".join(word[0] for word in text.split())
        short = numbers.get(initials) if initials[1:] else None
        if short is not None and is_odd[short] and (initials[2:] or is_name[phrase]):
            yield short, phrase
        short = numbers.get(text[: kinds.INITIALS], phrase)
        if short != phrase and is_place[short] and is_place[phrase] and " " not in text:
            yield short, phrase
        if _CONSONANTS.fullmatch(text):
            spelt_out = re.compile(f"{'[a-z]*'.join(text)}[aeiouy]?s?").fullmatch
            fitting = [
                n
                for n, each in enumerate(texts)
                if len(text) + 1 < len(each) <= 3 * len(text) and spelt_out(each)
            ]
            if len(fitting) == 1 and (is_name[phrase] or not is_name[fitting[0]]):
                yield phrase, fitting[0]


def same_meanings(pool: Phrases, meaning: Meaning) -> Iterator[tuple[int, int]]:
    """Words that are each other's nearest, and replace each other more than they share a tweet."""
    is_noun = (pool.sizes == 1) & ~kinds.is_name(pool) & ~kinds.is_tag(pool)
    nouns = np.flatnonzero(is_noun[:CLOSE_POOL]).tolist()
    if not nouns[1:] or is_glossed(pool.stream, meaning):
        return
    cosines = similarities(pool, nouns, meaning)
    nearest, groups = cosines.argmax(axis=1), pool.tally.groups
    for one, other in enumerate(nearest.tolist()):
        if one < other and nearest[other] == one and cosines[one, other] >= SAME_MEANING:
            own, others = groups.row(nouns[one]), groups.row(nouns[other])
            by_chance = len(own) * len(others) / pool.stream.is_leader.sum()
            if len(np.intersect1d(own, others)) <= by_chance + 1:
                yield nouns[one], nouns[other]


def is_glossed(stream: Stream, meaning: Meaning) -> bool:
    """Whether its words only borrow the vectors of their glosses, which blur near words."""
    return meaning is SHIPPED and stream.language is not PIVOT


def similarities(phrases: Phrases, rows: Sequence[int] | Ints, meaning: Meaning) -> Floats:
    """The cosines between some phrases, rounded so that no count of threads shows. It is 0 for a
    phrase with itself, and for words that merely share a stem or a gloss: customs and customer.
    """
    vectors = phrases.vectors(rows, meaning)
    cosines = (vectors @ vectors.T).round(4)
    np.fill_diagonal(cosines, 0)
    return np.where((cosines == 1) & (meaning is SHIPPED), 0, cosines)
