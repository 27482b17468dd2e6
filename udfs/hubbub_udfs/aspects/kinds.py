"""What each phrase stands for: a topic, product, person, place, organisation or tag."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np

from hubbub_udfs.aspects.marks import COINAGE_FREQUENCY, NUMBER
from hubbub_udfs.aspects.phrases import Phrases
from hubbub_udfs.compiled import Bools
from hubbub_udfs.text.characters import unaccented
from hubbub_udfs.text.corpus import Flag
from hubbub_udfs.text.glosses import Usage, gloss
from hubbub_udfs.text.languages import PIVOT, Language, by_script

TABLE = Path(__file__).parent / "data" / "kinds.txt"
TOPIC, PRODUCT, PERSON, PLACE, ORGANISATION, TAG = KINDS = (
    "topic",
    "product",
    "person",
    "place",
    "organisation",
    "tag",
)
NAMES = frozenset([PERSON, PLACE, ORGANISATION, TAG])
# The table has three kinds of word: a name, a NOUN that says what a name stands for (River,
# Agency), and a plain WORD that is a name as well (Apple, Cook).
NAME, NOUN, WORD = "name", "noun", "word"
UNKNOWN = None, NAME
MOSTLY = 0.6
OFTEN = 0.25
# A name of so few letters is most likely initials, or a code.
INITIALS = 3
# A commoner word than this is neither.
RARE_WORD = 1e-5


def is_name(phrases: Phrases) -> Bools:
    last = phrases.stream.marks[phrases.tally.spellings[:, 0, 1]]
    is_model = (last & NUMBER != 0) & (phrases.share("with_name") >= MOSTLY)  # Acme Zoom 3
    is_code = (phrases.rarest < RARE_WORD) & is_upper(phrases)
    is_code &= phrases.share("after_locative") >= OFTEN  # at LHR
    return np.asarray(is_model | is_code | (phrases.share("as_proper_noun") >= MOSTLY))


def is_upper(phrases: Phrases) -> Bools:
    """One word, in capitals where it is first used."""
    flags = phrases.stream.corpus.flags[phrases.tally.spellings[:, 0, 1]]
    return np.asarray((flags & Flag.UPPER.value != 0) & (phrases.sizes == 1))


def is_tag(phrases: Phrases) -> Bools:
    """Mostly a hashtag, and no word of the language."""
    is_coined = (phrases.sizes == 1) & (phrases.rarest < COINAGE_FREQUENCY)
    is_hashtag = phrases.share("as_hashtag") >= MOSTLY
    return np.asarray(is_coined & is_hashtag & phrases.stream.language.is_spaced)


def kinds(phrases: Phrases) -> Callable[[int], str]:
    """Gives a phrase's kind. Few are ever asked for."""
    tags, names = is_tag(phrases), is_name(phrases)
    is_product = (phrases.share("after_name") >= OFTEN) | (phrases.share("with_name") >= MOSTLY)
    placed, language = phrases.share("after_locative"), phrases.stream.language

    def kind(phrase: int) -> str:
        if tags[phrase] or not names[phrase]:
            return TAG if tags[phrase] else TOPIC
        words = words_of(phrases, phrase)
        is_plain = phrases.rarest[phrase] >= RARE_WORD and not any(
            look_up(w, language)[0] for w in words
        )
        if is_plain and not is_product[phrase] and words[-1].isalpha():
            return TOPIC  # It has capitals, but no name is known in it.
        return _kind(words, language, is_product[phrase], placed[phrase])

    return kind


def words_of(phrases: Phrases, phrase: int) -> list[str]:
    words = phrases.stream.corpus.vocabulary.words
    return [words[word] for word in phrases.words[phrase].tolist() if word >= 0]


def look_up(word: str, language: Language = PIVOT) -> tuple[str | None, str]:
    """What the word usually stands for as a name, if that is known, and what kind of word it is."""
    language = language if language.script == by_script(word).script else by_script(word)
    english = gloss(word, language, Usage([word])) or ""
    if language.kind_of_name is None:
        word = unaccented(english.lower())
        return _table().get(word) or _table().get(word.removesuffix("s"), UNKNOWN)
    # Such a dictionary takes many plain words for names, but their glosses have no capital.
    return TOPIC if english.islower() else language.kind_of_name(word), NAME


def _kind(words: list[str], language: Language, follows_entity: bool, placed: float) -> str:
    first, (last, use) = look_up(words[0], language), look_up(words[-1], language)
    is_doubtful = last is None or (use == NAME and len("".join(words)) <= INITIALS)
    if placed >= (OFTEN if is_doubtful else MOSTLY) and (is_doubtful or last != TOPIC):
        return PLACE
    if (follows_entity and last not in (PLACE, TOPIC)) or not words[-1].isalpha():
        return PRODUCT
    if words[1:] and first[1] == NAME and first[0] in (PERSON, PRODUCT) and use != NOUN:
        return str(first[0])
    if words[1:] and use == WORD:
        return ORGANISATION if last == PERSON else TOPIC
    return last or first[0] or (PERSON if len(words) == 2 else ORGANISATION)


@cache
def _table() -> dict[str, tuple[str, str]]:
    table: dict[str, tuple[str, str]] = {}
    for section in TABLE.read_text(encoding="utf-8").split("[")[1:]:
        heading, words = section.split("]")
        kind, use = heading.split()
        table |= dict.fromkeys(words.split(), (kind, use))
    return table
