"""Each word's likeliest translations: the dictionaries propose them, and the teachers choose.

Neither would do alone. A dictionary lists rare senses beside usual ones and lacks new words, and a
teacher takes a word that it knows badly for one that looks like it.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from hubbub_udfs.compiled import Floats
from hubbub_udfs.text.hashing import hash_words
from hubbub_udfs.text.languages import PIVOT, Language
from hubbub_udfs.text.lexicons import word_classes
from hubbub_udfs.text.vocabulary import stem
from training.language.inflections import bases
from training.language.senses import GLOSS_WORDS, senses
from training.language.words import LEAST_FREQUENCY, agreement, in_space, listed, taught

NEIGHBOURS = 5
KEPT = 4
# These are in units of the teachers' cosine.
LISTED_BONUS = 0.25  # for the dictionary's likeliest sense
FREQUENCY_BONUS = 0.04  # for a word that is ten times as common
WORD_COST = 0.03  # of each word after the first, and of a verb
TEMPERATURE = 0.06
UNREAD_COSINE = 0.25
# A word that is this much rarer here than in English is English, whatever else it spells.
NATIVE = 0.1
USUAL_ENGLISH = 3e-6  # A rarer sense does not make a false friend: super is no copacetic.
LEAST_SCORE = 0.5
# A gloss is sure where the teachers bear the dictionary out, or are beyond doubt themselves.
SURE_LISTED, SURE_COMPOSED, SURE_ALONE = 0.35, 0.6, 0.7
# Without the teachers, it is sure where no unrelated sense has this share of its weight.
RIVAL_SHARE = 0.7
NOT_DENIED = 0.2
OF_STEM = 0.5  # what a verb's sense counts for another form of its stem
SHORTEST_HALF = {True: 3, False: 1}  # of a compound, by whether its language is spaced
COMPOUNDS_AMONG = 45_000  # of the commonest words
JOINTS = ("", "s", "n", "en", "es")


class Option(NamedTuple):
    score: float
    english: str
    cosine: float | None
    """None where the teachers have not read both."""
    prior: float
    """From the dictionaries, as a share of the likeliest sense's."""


class Entry(NamedTuple):
    english: dict[str, float]
    """Words or phrases, with weights that add up to 1."""
    gloss: str
    """Empty if none is sure."""


@cache
def translations(language: Language) -> dict[str, Entry]:
    """Of words and of set phrases, the commonest first. A name that needs none has none."""
    known, own, frequency = senses(language), taught(language), listed(language)
    vectors = dict(zip(own.words, own.vectors, strict=True))
    near = dict(zip(own.words, _neighbours(own.vectors), strict=True))
    verbs, base_of = _verbs_by_stem(language), bases(language)
    entries: dict[str, Entry] = {}
    for word in dict.fromkeys([*frequency, *filter(lambda w: _is_wanted(w, language), known)]):
        proposed = known.get(word, Counter()) + (
            known.get(base, Counter()) if (base := base_of.get(word, word)) != word else Counter()
        )
        if not proposed and language.romanise and language.romanise(word):
            continue
        if word in vectors and not proposed:
            proposed += verbs.get(stem([word], language)[0], Counter())
        vector = vectors.get(word) if " " not in word else _of_phrase(word, vectors, language)
        is_native = frequency.get(word, 1) > NATIVE * listed(PIVOT).get(word, 0)
        options = _options(word, proposed if is_native else Counter(), vector, near.get(word, []))
        if entry := _entry(options):
            is_initials = language.is_spaced and not word[2:] and entry.gloss.islower()
            entries[word] = entry._replace(gloss="") if is_initials else entry
    if language.writes_compounds or language.own_frequencies:
        unlisted = (
            w for w in islice(frequency, COMPOUNDS_AMONG) if not {w, base_of[w]} & known.keys()
        )
        halves = {word: two for word in unlisted if (two := _halves(word, entries, language))}
        for word, vector in zip(halves, in_space([*halves], language, own.mean), strict=True):
            entries |= _compound(word, vector, halves[word], entries.get(word))
    return entries


def _of_phrase(phrase: str, vectors: dict[str, Floats], language: Language) -> Floats | None:
    words = [word for word in phrase.split() if word not in language.word_list("stop_words")]
    if not words or not all(word in vectors for word in words):
        return None
    total = np.sum([vectors[word] for word in words], axis=0)
    return np.asarray(total / np.linalg.norm(total))


def _is_wanted(word: str, language: Language) -> bool:
    """Beyond the listed words: phrases of them, and all that a segmenter's own dictionary has."""
    parts = word.replace("'", " ").split()
    is_phrase = 1 < len(parts) <= GLOSS_WORDS + 1 and all(p in listed(language) for p in parts)
    return is_phrase or language.own_frequencies is not None


def _verbs_by_stem(language: Language) -> dict[str, Counter[str]]:
    """A dictionary lists only one form of a verb."""
    found: dict[str, Counter[str]] = defaultdict(Counter)
    known = senses(language) if language.stemmer else {}
    for own, stemmed in zip(known.values(), stem(list(known), language), strict=True):
        found[stemmed].update({e: OF_STEM * w for e, w in own.items() if e.startswith("to ")})
    return found


@cache
def _english() -> tuple[dict[str, Floats], set[str]]:
    """Each word's vector, and the words that are English and no loans or fragments."""
    words, vectors, _ = taught(PIVOT)
    is_plain = word_classes(PIVOT.code, hash_words(words)) > 0
    plain = {word for word, keep in zip(words, is_plain, strict=True) if keep and word[2:]}
    return dict(zip(words, vectors, strict=True)), plain | {"i", "is", "of", "in", "no", "we"}


def _neighbours(vectors: Floats) -> Iterator[list[str]]:
    of_word, plain = _english()
    words = sorted(plain & of_word.keys())
    english = np.array([of_word[word] for word in words])
    for block in np.array_split(vectors, 20):
        nearest = np.argpartition(block @ english.T, -NEIGHBOURS, axis=1)[:, -NEIGHBOURS:]
        yield from ([words[column] for column in row] for row in nearest.tolist())


def _options(
    word: str, proposed: Counter[str], vector: Floats | None, near: list[str]
) -> list[Option]:
    """The best first."""
    priors: Counter[str] = Counter()
    verbs = {each[3:] for each in proposed if each.startswith("to ")} - proposed.keys()
    plain = set(stem([each for each in proposed if each.islower()]))
    for english, weight in proposed.items():
        if english.islower() or stem([english.lower()])[0] not in plain:  # Numbers, the book
            priors[english.removeprefix("to ")] += weight
    spelled = {each.lower() for each in priors}
    usual = {e: weight for e, weight in priors.items() if _frequency(e) >= USUAL_ENGLISH}
    if usual and word in _english()[1] and not spelled & {word, word.removesuffix("s")}:
        # The teachers read a false friend as English: red, pain, Gift.
        priors, vector, near = Counter(usual), None, []
    most = max(priors.values(), default=1)
    near = [*near, word] if vector is not None and word in _english()[0] and not usual else near
    options = []
    for english in [*priors, *(each for each in dict.fromkeys(near) if each not in spelled)]:
        words, prior = english.lower().split(), priors[english] / most
        cosine = None if vector is None else _cosine(vector, words)
        if spelled and not prior and (cosine or 0) < SURE_COMPOSED:
            continue
        score = (UNREAD_COSINE if cosine is None else cosine) + LISTED_BONUS * prior**0.5
        score += FREQUENCY_BONUS * min(math.log10(_frequency(english)) + 5, 1)
        score -= WORD_COST * (len(words) - 1 + (english in verbs))
        options.append(Option(score, english, cosine, prior))
    return sorted(options, key=lambda option: (-option.score, option.english))


def _frequency(english: str) -> float:
    """That of its rarest word."""
    return min(listed(PIVOT).get(word, LEAST_FREQUENCY) for word in english.lower().split())


def _cosine(vector: Floats, words: list[str]) -> float | None:
    """A phrase is the sum of its words."""
    of_word = _english()[0]
    if not all(word in of_word for word in words):
        return None
    total = np.sum([of_word[word] for word in words], axis=0)
    total = total / np.linalg.norm(total)
    return max(float(vector @ total), agreement(vector, total))


def _entry(options: list[Option]) -> Entry | None:
    if not options or (not options[0].prior and options[0].score < LEAST_SCORE):
        return None
    best, kept = options[0], options[:KEPT]
    weights = np.exp((np.array([each.score for each in kept]) - best.score) / TEMPERATURE)
    english = dict(zip((each.english for each in kept), weights / weights.sum(), strict=True))
    is_sure = (best.cosine or 0) >= (SURE_LISTED if best.prior else SURE_ALONE)
    if best.prior and not is_sure and (best.cosine is None or best.cosine >= NOT_DENIED):
        rivals = (each for each in options[1:] if each.prior >= RIVAL_SHARE * best.prior)
        is_sure = all(_are_related(best.english, each.english) for each in rivals)
    is_short = len(best.english.split()) <= GLOSS_WORDS or best.english[0].isupper()
    return Entry(english, best.english if is_sure and is_short else "")


def _are_related(one: str, other: str) -> bool:
    first, second = (each.lower().split() for each in (one, other))
    vector = _english()[0].get(first[-1])
    cosine = None if vector is None else _cosine(vector, second[-1:])
    return not set(stem(first)).isdisjoint(stem(second)) or (cosine or 0) >= LEAST_SCORE


def _halves(word: str, entries: dict[str, Entry], language: Language) -> list[tuple[Entry, Entry]]:
    if language.romanise and language.romanise(word):
        return []
    shortest = SHORTEST_HALF[language.is_spaced]
    return [
        (entries[start], entries[word[cut:]])
        for cut in range(shortest, len(word) - shortest + 1)
        for start in sorted({word[:cut].removesuffix(joint) for joint in JOINTS})
        if len(start) >= shortest and start in entries and word[cut:] in entries
    ]


def _compound(
    word: str, vector: Floats, halves: list[tuple[Entry, Entry]], entry: Entry | None
) -> dict[str, Entry]:
    """An unlisted word as its two halves' senses, if the teachers find that it means them."""
    pairs = {
        f"{first} {second}": LISTED_BONUS * (weight * other_weight) ** 0.5
        for one, other in halves
        for (first, weight), (second, other_weight) in product(
            one.english.items(), other.english.items()
        )
    }
    plain = (pair for pair in pairs if pair.islower() and len(set(stem(pair.split()))) == 2)
    cosines = {pair: _cosine(vector, pair.split()) or 0 for pair in plain}
    best = max(cosines, key=lambda pair: cosines[pair] + pairs[pair], default="")
    cosine = cosines.get(best, 0)
    alone = _cosine(vector, next(iter(entry.english)).lower().split()) if entry else 0
    # One half alone says too little: Kundenservice is more than service.
    is_half = entry is not None and not set(stem([*entry.english][:1])).isdisjoint(
        stem(best.split())
    )
    is_better = cosine >= max(SURE_COMPOSED, 0 if is_half else (alone or 0) + WORD_COST)
    return {word: Entry({best: 1}, best)} if is_better else {}
