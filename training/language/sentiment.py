"""Teaching a language's words to the sentiment network, which itself stays as it is.

A word starts from its translations' vectors, and from what the teachers make of it. The language's
own examples then move it.
"""

import itertools
import random
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge

from hubbub_udfs.compiled import Floats
from hubbub_udfs.text.characters import DATA
from hubbub_udfs.text.corpus import Vocabulary
from hubbub_udfs.text.hashing import hash_words
from hubbub_udfs.text.languages import PIVOT, Language
from hubbub_udfs.text.lexicons import search, table_keys
from hubbub_udfs.text.sentiment.network import FILE_NAME, SHIPPED
from hubbub_udfs.text.sentiment.reading import SPECIAL_STEPS, UNKNOWN
from training.language.halves import judged_halves
from training.language.reports import reports
from training.language.translations import translations
from training.language.words import in_all_spellings, listed, taught
from training.sentiment import fitting, generated, lessons, sources
from training.sentiment.network import Adapter

MOST_WORDS = 25_000
PASSES = 4
RUNS = 3  # whose vectors are averaged, since the labels are few and one run is erratic
RATE = 0.06
COMPONENTS = 96
SPLICES = 500
LEAST_REPORTS = 200
GENERATED = 1000  # that are read in a pass


def english_vectors(words: list[str]) -> tuple[Floats, Floats]:
    """Each word's vector, and whether the network knows it."""
    keys, vectors = SHIPPED.words(PIVOT)
    rows, is_known = search(keys, table_keys(hash_words(words)))
    return vectors[rows].astype(np.float32), is_known.astype(np.float32)


def starting_vectors(language: Language) -> dict[str, Floats]:
    """The teachers pair function words badly, so those that turn an opinion are told."""
    found = translations(language)
    english = sorted({word.lower() for entry in found.values() for word in entry.english})
    vectors, is_known = english_vectors(english)
    known = {
        word: vector for word, vector, keep in zip(english, vectors, is_known, strict=True) if keep
    }
    start = {}
    for word in itertools.islice(filter(found.__contains__, listed(language)), MOST_WORDS):
        if own := {e.lower(): w for e, w in found[word].english.items() if e.lower() in known}:
            start[word] = np.average([known[each] for each in own], 0, list(own.values()))
    for word, vector in zip(taught(language).words, _predicted(language), strict=True):
        start[word] = (start.get(word, vector) + vector) / 2
    roles = {"not": language.word_list("negations"), "but": language.adversatives}
    for role, words in roles.items():
        start |= dict.fromkeys(words, english_vectors([role])[0][0])
    return start


def _predicted(language: Language) -> Floats:
    """The taught words' vectors, by a ridge regression that is fitted on English."""
    words, meanings, _ = taught(PIVOT)
    vectors, is_known = english_vectors(words)
    fitted = Ridge().fit(meanings, vectors, sample_weight=is_known)
    return np.asarray(fitted.predict(taught(language).vectors))


def save(language: Language, data: Path, folder: Path = DATA) -> None:
    judged = [*sources.labelled(data, [language.code]), *judged_halves(language, data)]
    plain = list(reports(language, data))
    # More would teach a language with few opinions that every text is neutral.
    plain = plain[:: -(-len(plain) // max(LEAST_REPORTS, len(judged)))]
    examples = [*judged, *generated.generate([language.code]), *plain]
    corpus, start = lessons.analysed(examples, tagged=False), starting_vectors(language)
    spelled = in_all_spellings({word: word for word in start}, language)
    # Marks, emoji and the like are English words, and keep their vectors.
    shared = corpus.vocabulary.take(np.flatnonzero(corpus.vocabulary.lang == PIVOT.number))
    shared = shared.take(np.flatnonzero(english_vectors(shared.words)[1]))
    used = corpus.vocabulary.take(np.flatnonzero(corpus.vocabulary.lang == language.number))
    words = sorted({*spelled, *used.words})
    own = Vocabulary(words, hash_words(words), np.full(len(words), language.number, np.uint8))
    vocabulary, _ = own.extended(shared)

    specials = SHIPPED.weights().special_steps
    first = [start.get(spelled.get(word, word), specials[UNKNOWN]) for word in words]
    starts = np.vstack([specials, first, english_vectors(shared.words)[0]], dtype=np.float32)
    common, vectors, _ = taught(language)
    meanings = PCA(COMPONENTS, random_state=0).fit_transform(vectors)
    meaning_of = dict(zip(common, meanings / meanings.std() / 2, strict=True))
    priors = np.zeros((len(starts), COMPONENTS), np.float32)
    relatives = np.zeros((len(starts), 2), np.int64)
    numbers: dict[str, int] = defaultdict(lambda: len(numbers) + 1)
    for row, (word, stem) in enumerate(zip(words, own.stems, strict=True), SPECIAL_STEPS):
        priors[row] = meaning_of.get(spelled.get(word, word), 0)
        relatives[row] = numbers[spelled.get(word, word)], numbers[f"stem {stem}"]

    reader = lessons.Reader(vocabulary)
    prepared, chance = lessons.prepare(examples, reader), random.Random(0)

    def draw(_: random.Random) -> list[lessons.Lesson]:
        return lessons.in_one_language(prepared, language, reader, GENERATED, SPLICES, chance)

    torch.manual_seed(0)
    networks = [Adapter(SHIPPED.weights(), starts, priors, relatives) for _ in range(RUNS)]
    for network in networks:
        fitting.fit(draw, network, PASSES, RATE)
    learnt = np.mean([network.words() for network in networks], axis=0).round().astype(np.int8)
    keys, rows = reader.words[language]
    (folder / language.code).mkdir(parents=True, exist_ok=True)
    np.savez(folder / language.code / FILE_NAME, keys=keys, vectors=learnt[rows[:, 0]])
