"""Phrases in English, for readers who lack their language. No gloss is better than a wrong one."""

import re
from collections.abc import Container
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hubbub_udfs.compiled import Bools
from hubbub_udfs.text.corpus import Corpus, Flag, Tag
from hubbub_udfs.text.dictionary import dictionary
from hubbub_udfs.text.hashing import hash_words
from hubbub_udfs.text.languages import PIVOT, Language, by_script

# People capitalise plain words too, and names not always. A name is one in this share of its uses.
MOSTLY = 0.6
# A word that English uses at this share of the language's own rate needs no gloss: latte, mail.
LOAN = 0.2
SAMPLE_TWEETS = 50_000
CACHED_WORDS = 1 << 16
# "novel coronavirus virus", where one word's gloss already holds the next one's.
_ECHO = re.compile(r"\b(\w*(\w{4,})) \2\b")


class Usage(NamedTuple):
    """The words that some tweets mostly use as names, and as verbs."""

    names: Container[str] = ()
    verbs: Container[str] = ()

    @staticmethod
    def of(corpus: Corpus) -> "Usage":
        corpus = corpus.take(np.arange(0, len(corpus), len(corpus) // SAMPLE_TWEETS + 1))
        size = len(corpus.vocabulary)
        least = np.maximum(MOSTLY * np.bincount(corpus.words, None, size), 1)

        def words(is_so: Bools) -> frozenset[str]:
            is_mostly = np.bincount(corpus.words[is_so], minlength=size) >= least
            return frozenset(corpus.vocabulary.take(np.flatnonzero(is_mostly)).words)

        is_name = (corpus.tags == Tag.PROPN) & corpus.has(Flag.CAPITALISED | Flag.HASHTAG)
        return Usage(words(is_name), words(corpus.tags == Tag.VERB))


def gloss(phrase: str, language: Language, usage: Usage | None = None) -> str | None:
    """Word by word, in English order, if every word is sure. Names stay names."""
    names, verbs = usage or Usage()
    if language is PIVOT:
        return phrase
    if not language.is_spaced and (whole := _of_word(phrase.replace(" ", ""), language, False)):
        return whole
    if " " in phrase and (whole := _listed(phrase, language)):
        return whole
    words = re.findall(r"[^ ']+'?", phrase) if language.is_spaced else _split(phrase, language)
    said = [word for word in words if word not in language.linking_words]
    if said and all(word in names for word in said) and words[1:] and language.is_spaced:
        return phrase
    parts = [_of_word(word, language, word in names) or "" for word in said]
    if not parts or not all(parts):
        return None
    # A loan (thai tea) and a clause are in English order already.
    if language.is_head_first and parts != words and not any(word in verbs for word in said):
        parts = _head_last(parts, [word in names or not word.isalpha() for word in said])
    return _ECHO.sub(r"\1", " ".join(parts))


def _head_last(parts: list[str], is_name: list[bool]) -> list[str]:
    """A name's words keep their order, and so does a number after its noun."""
    groups: list[list[str]] = []
    for at, part in enumerate(parts):
        if at and is_name[at] and (is_name[at - 1] or not part.isalpha()):
            groups[-1].append(part)
        else:
            groups.append([part])
    return [part for group in reversed(groups) for part in group]


def _split(phrase: str, language: Language) -> list[str]:
    """Into words of two characters or more. A lone character is a piece of some longer word, and
    what it means by itself says nothing of that.
    """
    words = []
    for run in re.findall(r"[!-~]+|[^ -~]+", phrase):
        halves = ([run[:cut], run[cut:]] for cut in range(len(run) - 2, 1, -1))
        whole = run.isascii() or _of_word(run, language, False)
        plain = (two for two in halves if all(_listed(each, language).islower() for each in two))
        words += [run] if whole else next(plain, [run])
    return [] if any(len(word) == 1 and not word.isascii() for word in words) else words


def _of_word(word: str, language: Language, is_name: bool) -> str | None:
    if not any(map(str.isalpha, word)) or by_script(word).script != language.script:
        return word
    listed = _listed(word, language)
    if language.is_spaced:
        if is_name:
            return listed if listed[:1].isupper() else word
        return listed.lower() or (word if _is_loan(word, language) else None)
    return listed or (language.romanise(word) if language.romanise else None)


def _is_loan(word: str, language: Language) -> bool:
    own, english = (each.frequencies([word], hash_words([word]))[0] for each in (language, PIVOT))
    return bool(english > LOAN * own and word[2:])


@lru_cache(maxsize=CACHED_WORDS)
def _listed(word: str, language: Language) -> str:
    table = dictionary(language)
    (entry,), (is_listed,) = table.find(hash_words([word]))
    return table.gloss(entry) if is_listed else ""
