"""English: its record, and its inflections."""

import re

from hubbub_udfs.text.languages.record import Language

# What Snowball strips from an inflection, or from the noun for a verb's action. Its other endings
# join strangers: customs and customers, organs and organic.
_ENDINGS = re.compile(r"(.?(ed|ing)|e|y|ie|ies|d|l?(at)?ion|ate|ated|ating|ment)?s?")
_PLURAL = re.compile(r"(?<=..)ies$|(?<=[sxz])es$|(?<=[cs]h)es$|(?<=..[^sui])s$")


def _singular(word: str, stem: str) -> str:
    if word.endswith("s") and word != stem:
        word = _PLURAL.sub("y" if word.endswith("ies") else "", word)
    return word.removesuffix("e") if word.endswith(("se", "xe", "ze", "he")) else word


def _uninflected(word: str, stem: str) -> str:
    """Delay, delays and delayed are one term, and so are cancelled and cancellation."""
    if word == stem:
        return word
    shared = len(stem) if word.startswith(stem) else len(stem) - 1
    return stem if _ENDINGS.fullmatch(word, shared) else word.removesuffix("s")


ENGLISH = Language(
    number=0,
    code="en",
    name="English",
    aliases=("eng", "english"),
    correlatives=("and", "both", "&", "also"),
    adversatives=("but", "whereas", "yet", "however"),
    sales_talk=(
        r"\b(for every (rt|retweet)|(rt|retweet|like) (if|to win|(and|&|&amp;|\+) follow)"
        r"|follow (me|us|back)|f4f|click (here|the link)|(promo|coupon|discount) code:|use code"
        r"|enter to win|chance to win|(buy|shop|order|join|subscribe|vote) now|link in (my )?bio"
        r"|free (trial|shipping|report|alerts?|research|newsletter)|sign up (now|today|here))\b"
        r"|^i['’]m at .*http"
    ),
    linking_words=("of",),
    locatives=("in", "at", "from", "to", "into", "near", "across"),
    participle_endings=("ed", "ing"),
    stemmer="english",
    singular=_singular,
    uninflected=_uninflected,
    own_valences=True,
)
