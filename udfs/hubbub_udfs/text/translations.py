"""A name in the other language, as far as the dictionary knows it."""

from hubbub_udfs.text import lexicons
from hubbub_udfs.text.glosses import entries, glosses


def to_english(name: str) -> list[str]:
    return [_head(sense) for sense in glosses(name)]


def to_chinese(name: str) -> list[str]:
    """Words with the name as one of their senses: those that have it first, then the commonest."""
    near = [word for word, senses in entries().items() if name in senses.lower() and word[1:]]
    senses = {word: to_english(word) for word in near}
    words = [word for word in near if name in senses[word]]
    frequency = dict(zip(words, lexicons.frequencies(words), strict=True))
    return sorted(words, key=lambda word: (senses[word][0] != name, -frequency[word]))


def _head(sense: str) -> str:
    """The name in a sense such as "Paris, capital of France"."""
    return sense.partition(",")[0].strip().lower().removeprefix("to ")
