"""Saving a language's translations: its dictionary, its opinion words and its synonyms."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from hubbub_udfs.text import translations as cedict
from hubbub_udfs.text.characters import DATA, unaccented
from hubbub_udfs.text.dictionary import stem_keys
from hubbub_udfs.text.hashing import hash_words
from hubbub_udfs.text.languages import PIVOT, Language
from hubbub_udfs.text.languages.chinese import CHINESE
from hubbub_udfs.text.lexicons import table_keys, vader_valences
from hubbub_udfs.text.vocabulary import stem
from training.language.inflections import bases
from training.language.senses import senses
from training.language.translations import Entry, translations
from training.language.words import in_all_spellings, save_table, taught
from training.valences import MIN_VALENCE

LEVELS = 255
LEAST_WEIGHT = 0.05
# Two nouns of one gloss are synonyms if the teachers put them this close.
SYNONYM_COSINE = 0.7
PINYIN = {"readings": r"\[([A-Za-z]+)", "surnames": r"/surname ([A-Z][a-z]+)"}


def weighted_stems(entry: Entry) -> dict[str, int]:
    """A phrase's content words share its weight."""
    weights: dict[str, float] = defaultdict(float)
    for english, weight in entry.english.items():
        words = re.findall("[a-z']+", english.lower())
        words = [word for word in words if word not in PIVOT.word_list("stop_words")] or words
        for each in stem(words):
            weights[each] += weight / len(words)
    return {each: round(LEVELS * w) for each, w in weights.items() if w >= LEAST_WEIGHT}


def save_dictionary(language: Language) -> None:
    """Words of one meaning share an entry. A stem leads to that of its commonest word."""
    found = translations(language)
    contents = {w: (e.gloss, *weighted_stems(e).items()) for w, e in found.items()}
    numbers = {content: n for n, content in enumerate(dict.fromkeys(contents.values()))}
    spelled = in_all_spellings({w: numbers[content] for w, content in contents.items()}, language)
    words = [word for word in spelled if " " not in word] if language.stemmer else []
    hashes = np.append(hash_words(list(spelled)), stem_keys(hash_words(stem(words, language))))
    entries = np.array([*spelled.values(), *map(spelled.__getitem__, words)], np.uint32)
    keys, firsts = np.unique(table_keys(hashes), return_index=True)

    stems, weights = zip(*(pair for _, *own in numbers for pair in own), strict=True)
    distinct, places = np.unique(stems, return_inverse=True)
    np.savez(
        DATA / language.code / "dictionary.npz",
        keys=keys,
        entries=entries[firsts].astype(np.min_scalar_type(len(numbers))),
        glosses=np.frombuffer("".join(f"{each[0]}\n" for each in numbers).encode(), np.uint8),
        counts=np.array([len(each) - 1 for each in numbers], np.uint8),
        stems=places.astype(np.min_scalar_type(len(distinct))),
        weights=np.array(weights, np.uint8),
        hashes=hash_words(distinct.tolist()),
    )


def save_valences(language: Language) -> None:
    """A word has the mean of VADER's valences for its translations."""
    vader, stop_words = vader_valences(), language.word_list("stop_words")
    means = {
        word: sum(weight * vader.get(english, 0) for english, weight in entry.english.items())
        for word, entry in translations(language).items()
        if word not in stop_words
    }
    tenths = {word: round(10 * mean) for word, mean in means.items() if abs(mean) >= MIN_VALENCE}
    save_table(language, "valences", in_all_spellings(tenths, language), np.int8)


def save_synonyms(language: Language) -> None:
    """Words that dictionaries list with one gloss, and that the teachers can hardly tell apart."""
    found, base_of, (words, vectors, _) = translations(language), bases(language), taught(language)
    idle = language.word_list("stop_words") | language.word_list("generic_nouns")
    groups: dict[str, list[int]] = defaultdict(list)
    for row, word in enumerate(words):
        gloss = found[word].gloss if word in found else ""
        is_listed = gloss in senses(language).get(word, Counter()) and base_of[word] == word
        if gloss.islower() and is_listed and word not in idle:
            own = groups[gloss]
            is_new = all(unaccented(word) != unaccented(words[other]) for other in own)
            if not own or (is_new and vectors[row] @ vectors[own[0]] >= SYNONYM_COSINE):
                own.append(row)
    lines = (" ".join(words[row] for row in own) for own in groups.values() if own[1:])
    _save_lines(language, "synonyms", "Words for one thing, a line each.", sorted(lines))


def save_pinyin() -> None:
    for name, pattern in PINYIN.items():
        characters = defaultdict(list)
        for word, entry in cedict.entries().items():
            if len(word) == 1 and not word.isascii() and (found := re.search(pattern, entry)):
                characters[found[1].lower()].append(word)
        lines = (f"{reading} {''.join(own)}" for reading, own in sorted(characters.items()))
        _save_lines(CHINESE, name, "A reading in pinyin, and then its characters.", lines)


def _save_lines(language: Language, name: str, comment: str, lines: Iterable[str]) -> None:
    text = "\n".join([f"# {comment} Generated by training.language.", *lines])
    (DATA / language.code / f"{name}.txt").write_text(text + "\n", "utf-8")
