"""A name in the other language, as far as the dictionary knows it."""

import re

from hubbub_udfs.text import lexicons
from hubbub_udfs.text.cedict import entries, senses

# What follows a proper name to say what it names: "Lyon city on the Rhône", "Acme Corporation".
DESCRIPTION = re.compile(
    r" (?:city|county|district|municipality|prefecture|province|town|company|corporation|inc)\b.*",
    re.IGNORECASE,
)


def to_english(name: str) -> list[str]:
    return [_head(sense).lower() for sense in senses(name)]


def to_chinese(name: str) -> list[str]:
    """Words with the name as one of their senses: those that have it first, then the commonest."""
    near = [word for word, entry in entries().items() if name in entry.lower() and word[1:]]
    fits = {word: [_is_called(sense, name) for sense in senses(word)] for word in near}
    words = [word for word in near if any(fits[word])]
    frequency = dict(zip(words, lexicons.frequencies(words), strict=True))
    return sorted(words, key=lambda word: (not fits[word][0], -frequency[word]))


def _head(sense: str) -> str:
    """The name in a sense such as "Paris, capital of France"."""
    head = sense.partition(",")[0].strip().removeprefix("to ")
    return DESCRIPTION.sub("", head) if head[:1].isupper() else head


def _is_called(sense: str, name: str) -> bool:
    """Whether the sense is this name, or a person with it as surname: "Jane Austen , novelist"."""
    head = _head(sense)
    is_person = " ," in sense and head.istitle()  # their years stood before the comma
    return name == head.lower() or (is_person and name == head.split()[-1].lower())
