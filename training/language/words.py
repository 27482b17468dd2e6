"""A language's words as wordfreq lists them, what the teachers make of them, and saving tables."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple, TypeVar

import numpy as np
import wordfreq

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.meaning.algebra import unit_rows
from hubbub_udfs.text.characters import DATA, unaccented
from hubbub_udfs.text.hashing import hash_words
from hubbub_udfs.text.languages import PIVOT, Language, by_script
from hubbub_udfs.text.lexicons import table_keys
from training.teachers import LABSE, MINILM, embed, pieces

Value = TypeVar("Value")

# The words of a language that the teachers read; they are about 95% of its text.
TAUGHT_WORDS = 20_000
TAUGHT_ENGLISH = 25_000
LEAST_FREQUENCY = 1e-7
MOST_WORDS = 100_000
# Of LaBSE's embedding, the mean of its pieces, and MiniLM's embedding, in a cosine.
VIEW_WEIGHTS = (0.5, 0.25, 0.25)
LABSE_WIDTH = 768


class Taught(NamedTuple):
    """The commonest words first."""

    words: list[str]
    vectors: Floats
    """Of length 1: the teachers' side by side, each less the language's mean."""
    mean: Floats


@cache
def listed(language: Language) -> dict[str, float]:
    """Each word's frequency, the commonest first."""
    found = wordfreq.get_frequency_dict(language.code)
    words = (word for word in wordfreq.top_n_list(language.code, MOST_WORDS) if is_word(word))
    return {
        word: found[word]
        for word in words
        if found[word] >= LEAST_FREQUENCY and by_script(word).script == language.script
    }


def is_word(word: str) -> bool:
    return word.replace("'", "").isalpha()


@cache
def taught(language: Language) -> Taught:
    top = wordfreq.top_n_list(language.code, TAUGHT_ENGLISH if language is PIVOT else TAUGHT_WORDS)
    words = [word for word in top if word in listed(language)]
    mean = np.hstack(_views(words, language)).mean(axis=0)
    return Taught(words, in_space(words, language, mean), mean)


def in_space(texts: list[str], language: Language, mean: Floats) -> Floats:
    views = _views(texts, language)
    means = np.split(mean, np.cumsum([view.shape[1] for view in views])[:-1])
    own = zip(views, means, VIEW_WEIGHTS, strict=True)
    return np.hstack([unit_rows(view - centre) * weight**0.5 for view, centre, weight in own])


def agreement(one: Floats, other: Floats) -> float:
    """The lower of the teachers' own cosines. A word of many pieces has no good mean of them."""
    labse, _, minilm = (
        each.sum() for each in np.split(one * other, [LABSE_WIDTH, 2 * LABSE_WIDTH])
    )
    return float(min(labse / VIEW_WEIGHTS[0], minilm / VIEW_WEIGHTS[2]))


def _views(texts: list[str], language: Language) -> list[Floats]:
    if language.capitalises_nouns:  # wordfreq has lost the capitals.
        nouns = [text.capitalize() for text in texts]
        is_noun = np.less_equal(pieces(nouns, LABSE), pieces(texts, LABSE))
        texts = np.where(is_noun, nouns, texts).tolist()
    labse, minilm = embed(texts, LABSE), embed(texts, MINILM)
    return [unit_rows(view) for view in (labse[:, 0], labse[:, 1], minilm[:, 0])]


def spellings(word: str, language: Language) -> Iterator[str]:
    """The other ways that the tokenizer meets a word of wordfreq's, which spells ß as ss and drops
    an elided word's apostrophe. People drop accents.
    """
    if language.is_spaced and language is not PIVOT:
        yield unaccented(word)
        yield from [f"{word}'"] * (word in language.elisions)
        if "ß" in "".join(language.word_list("stop_words")):
            yield from (f"{word[: s.start()]}ß{word[s.end() :]}" for s in re.finditer("ss", word))


def in_all_spellings(values: Mapping[str, Value], language: Language) -> dict[str, Value]:
    """A spelling that is no word of its own has the value of the first word that it spells."""
    spelled = dict(values)
    for word, value in values.items():
        for spelling in spellings(word, language):
            spelled.setdefault(spelling, value)
    return spelled


def save_table(language: Language, name: str, values: Mapping[str, int], dtype: type) -> None:
    """As `lexicons.keyed` reads it."""
    keys, firsts = np.unique(table_keys(hash_words(list(values))), return_index=True)
    own: Ints = np.array(list(values.values()), dtype)[firsts]
    np.savez(DATA / language.code / f"{name}.npz", keys=keys, values=own)


def save_frequencies(language: Language) -> None:
    """Importing wordfreq and hashing its words takes longer than a small call does.

    Its bin i holds the words of frequency 10 ** (-i / 100).
    """
    bins = wordfreq.get_frequency_list(language.code)[: round(-100 * np.log10(LEAST_FREQUENCY)) + 1]
    pairs = [(word, number) for number, own in enumerate(bins) for word in own][:MOST_WORDS]
    spelled = in_all_spellings(dict(pairs), language)
    keys, firsts = np.unique(hash_words(list(spelled)), return_index=True)
    own = np.array(list(spelled.values()), np.int16)[firsts]
    np.savez(DATA / language.code / "frequencies.npz", keys=keys, bins=own)
