"""What Hubbub must know of a language."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.text.characters import DATA
from hubbub_udfs.text.folding import Folded
from hubbub_udfs.text.tokenizer import Spans

Pooling = Callable[[str, str], str]
"""From a word and its stem to the term that it is counted as."""


def _as_written(word: str, _stem: str) -> str:
    return word


@dataclass(frozen=True, eq=False)
class Language:
    """Its word lists are in data/CODE. Nothing of a language is loaded until a text needs it."""

    number: int
    """Its place in LANGUAGES, which is what `Corpus.lang` holds."""
    code: str
    """ISO 639-1, as results show it."""
    name: str
    aliases: tuple[str, ...]
    """What else a `lang` column may call it."""
    script: int
    """The kind of character that its words are made of: `characters.LETTER` or `HAN`."""
    long_tweet: int
    """The words in a long post."""
    frequencies: Callable[[list[str], Ints], Floats]
    """From words and their hashes to each one's share of general text."""
    correlatives: tuple[str, ...]
    """Conjunctions after which an opinion goes on (and)."""
    adversatives: tuple[str, ...]
    """Conjunctions after which it turns (but)."""

    sales_talk: str | None = None
    """A regular expression for the set phrases of adverts, and of bait for shares."""

    linking_words: tuple[str, ...] = ()
    """The function words that a noun phrase may hold: state of emergency."""
    locatives: tuple[str, ...] = ()
    """The words that a place often follows."""
    participle_endings: tuple[str, ...] = ()
    verbs_are_nouns: bool = False
    """Whether a verb, with no ending, also names its action."""

    stemmer: str | None = None
    """The name of its Snowball stemmer."""
    singular: Pooling = _as_written
    """Pools a plural with its singular."""
    uninflected: Pooling = _as_written
    """Pools all the inflections of a word."""

    segment: Callable[[Folded, Spans, tuple[Ints, Ints]], Spans] | None = None
    """Joins characters into words, where no spaces part them."""
    tag_by_dictionary: Callable[[str], int] | None = None
    """A word's part of speech, where the trained tagger does not give it."""
    kind_of_name: Callable[[str], str | None] | None = None
    """Whether that dictionary has a word as a person, a place or an organisation."""
    nominaliser: str | None = None
    """A particle after which such a dictionary's verb is a noun."""

    @property
    def is_spaced(self) -> bool:
        """Whether spaces part its words."""
        return self.segment is None

    def word_list(self, name: str) -> frozenset[str]:
        """Its stop_words, generic_nouns or negations."""
        return _read_words(self, name)

    def lines(self, name: str) -> list[str]:
        """One of its lists, such as its synonyms, without the comments."""
        text = (DATA / self.code / f"{name}.txt").read_text(encoding="utf-8")
        return [line for line in text.splitlines() if not line.startswith("#")]


@cache
def _read_words(language: Language, name: str) -> frozenset[str]:
    return frozenset(word for line in language.lines(name) for word in line.split())
