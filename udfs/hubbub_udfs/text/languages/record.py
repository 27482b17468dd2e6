"""What Hubbub must know of a language."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.text import lexicons
from hubbub_udfs.text.characters import DATA, LETTER
from hubbub_udfs.text.folding import Folded
from hubbub_udfs.text.tokenizer import Spans

Pooling = Callable[[str, str], str]
"""From a word and its stem to the term that it is counted as."""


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
    correlatives: tuple[str, ...]
    """Conjunctions after which an opinion goes on (and)."""
    adversatives: tuple[str, ...]
    """Conjunctions after which it turns (but)."""

    script: int = LETTER
    """The kind of character that its words are made of: `characters.LETTER` or `HAN`."""
    long_tweet: int = 25
    """The words in a long post."""
    sales_talk: str | None = None
    """A regular expression for the set phrases of adverts, and of bait for shares."""

    is_head_first: bool = False
    """Whether what describes a noun follows it: service client, tarjeta de crédito."""
    linking_words: tuple[str, ...] = ()
    """The function words that a noun phrase may hold: state of emergency."""
    locatives: tuple[str, ...] = ()
    """The words that a place often follows."""
    participle_endings: tuple[str, ...] = ()
    verbs_are_nouns: bool = False
    """Whether a verb, with no ending, also names its action."""

    stemmer: str | None = None
    """The name of its Snowball stemmer."""
    singular: Pooling | None = None
    """Pools a plural with its singular."""
    uninflected: Pooling | None = None
    """Pools all the inflections of a word."""
    inflections: tuple[str, ...] = ()
    """In place of those two: endings, each with what may replace it after a >. Training keeps the
    changes that lead to a word of the same meaning."""
    base_form: Callable[[str], str] | None = None
    """Or else a word as its segmenter's dictionary lists it."""
    elisions: tuple[str, ...] = ()
    """Words that an apostrophe joins to the next: l'eau."""
    capitalises_nouns: bool = False
    writes_compounds: bool = False
    """Whether it runs a noun phrase together as one word: Kundendienst."""

    segment: Callable[[Folded, Ints, Spans, tuple[Ints, Ints]], Spans] | None = None
    """Joins the characters of some texts into words, where no spaces part them."""
    keeps_han: bool = False
    """Whether that also gives them back the Han characters that folding has simplified."""
    extra: tuple[str, ...] = ()
    """The extra of Hubbub's that installs its segmenter, and then that segmenter's modules."""
    own_frequencies: Callable[[list[str]], Floats] | None = None
    """Each word's share of general text, if its segmenter knows that."""
    own_valences: bool = False
    """Whether `lexicons.valences` holds its opinion words. Others have their translations'."""
    tag_by_dictionary: Callable[[str], int] | None = None
    """A word's part of speech, where the trained tagger does not give it."""
    kind_of_name: Callable[[str], str | None] | None = None
    """Whether that dictionary has a word as a person, a place or an organisation."""
    romanise: Callable[[str], str | None] | None = None
    """A word in Latin letters, if it is a name."""
    nominaliser: str | None = None
    """A particle after which such a dictionary's verb is a noun."""

    @property
    def is_spaced(self) -> bool:
        """Whether spaces part its words."""
        return self.segment is None

    @property
    def is_installed(self) -> bool:
        return all(map(find_spec, self.extra[1:]))

    def frequencies(self, words: list[str], hashes: Ints) -> Floats:
        """Each word's share of general text. A spaced language needs only the hashes."""
        if self.own_frequencies:
            return self.own_frequencies(words)
        return lexicons.frequencies(self.code).look_up(hashes)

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
