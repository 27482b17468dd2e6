"""Build the word table: python -m training.words DATA_FOLDER WORDNET_FOLDER

For each word it holds a class, through which the tagger knows words it was not trained on, and the
evidence that a text with this word is English. WordNet 3.0 is Debian's `wordnet-base`.
"""

import math
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import wordfreq

from hubbub_udfs.text.characters import DATA
from hubbub_udfs.text.hashing import hash_words
from hubbub_udfs.text.kinds import Tag
from hubbub_udfs.text.lexicons import table_keys
from training import treebanks

LATIN_SCRIPT_LANGUAGES = (
    "ca cs da de es fi fil fr hu id is it lt lv ms nb nl pl pt ro sh sk sl sv tr vi"
)
# Rarer foreign words add more to the table's size than to its evidence.
MIN_FOREIGN_FREQUENCY = 2e-5
MIN_ENGLISH_FREQUENCY = 1e-7
# Keeps one word from deciding alone. In quarters of a nat.
MAX_EVIDENCE = 16

OPEN_CLASSES = {"noun": Tag.NOUN, "verb": Tag.VERB, "adj": Tag.ADJ, "adv": Tag.ADV}
SENSE_TYPES = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}
MIN_FUNCTION_WORD_USES = 4


def english_evidence() -> dict[str, int]:
    """The log-ratio of each word's frequency in English to its highest in another language."""
    english = wordfreq.get_frequency_dict("en")
    foreign: dict[str, float] = {}
    for lang in LATIN_SCRIPT_LANGUAGES.split():
        for word, frequency in wordfreq.get_frequency_dict(lang, "small").items():
            foreign[word] = max(frequency, foreign.get(word, 0))
    words = [word for word, frequency in english.items() if frequency >= 1e-6]
    words += [word for word, frequency in foreign.items() if frequency >= MIN_FOREIGN_FREQUENCY]
    ratios = {word: (english.get(word, 0) + 1e-6) / (foreign.get(word, 0) + 1e-6) for word in words}
    return {
        word: max(-MAX_EVIDENCE, min(MAX_EVIDENCE, round(4 * math.log(ratio))))
        for word, ratio in ratios.items()
        if len(word) > 1 and word.replace("'", "").isalpha()
    }


def inflections(lemma: str, part: str) -> Iterator[tuple[str, str]]:
    """A lemma's regular forms, with the name of each. Misspelt ones are too rare to be kept."""
    yield lemma, ""
    stems = {lemma, lemma.removesuffix("e"), lemma + lemma[-1]}
    with_i = {lemma[:-1] + "i"} if lemma.endswith("y") else set()
    if part in ("noun", "verb") and len(lemma) > 2:
        takes_es = {lemma} if lemma.endswith(("s", "x", "z", "h", "o")) else set()
        yield from (
            (form, "s") for form in [lemma + "s", *(stem + "es" for stem in takes_es | with_i)]
        )
    for ending in {"verb": ["ed", "ing", "in"], "adj": ["er", "est"]}.get(part, []):
        yield from ((stem + ending, ending[:2]) for stem in stems | with_i if len(stem) > 2)


def wordnet_readings(wordnet: Path) -> dict[str, Counter[str]]:
    """How often each word form is each part of speech: its senses plus their tagged uses."""
    weights: Counter[tuple[str, str]] = Counter()
    proper: Counter[str] = Counter()
    for part in OPEN_CLASSES:
        for line in (wordnet / f"data.{part}").read_text().splitlines():
            if not line.startswith(" "):
                fields = line.split()
                for lemma in fields[4 : 4 + 2 * int(fields[3], 16) : 2]:
                    if part == "noun" and lemma[0].isupper():
                        proper[lemma.lower()] = 1
                    else:
                        weights[lemma.lower().split("(")[0], part] += 1
    for line in (wordnet / "cntlist.rev").read_text().splitlines():
        key, _, uses = line.split()
        lemma, sense = key.split("%")
        if (lemma, SENSE_TYPES[sense[0]]) in weights:
            weights[lemma, SENSE_TYPES[sense[0]]] += int(uses)

    readings: dict[str, Counter[str]] = defaultdict(Counter)
    for (lemma, part), weight in weights.items():
        for form, ending in set(inflections(lemma, part)):
            if ending != "in" or not form.endswith("in") or (form, "noun") not in weights:
                readings[form][f"{part}-{ending}"] += weight
    for part in ("noun", "verb"):
        for line in (wordnet / f"{part}.exc").read_text().splitlines():
            form, lemma, *_ = line.split()
            ending = (
                "s" if part == "noun" or form[-1] == "s" else "in" if form[-3:] == "ing" else "ed"
            )
            readings[form][f"{part}-{ending}"] = weights[lemma, part]
    for name in proper:
        readings[name]["proper"] = 1
    return {form: +counts for form, counts in readings.items() if +counts}


def word_classes(data: Path, wordnet: Path) -> dict[str, str]:
    """Name each word's class by its likeliest reading and its runner-up, as in "noun-s verb-s"."""
    common = {
        word
        for word, share in wordfreq.get_frequency_dict("en").items()
        if share >= MIN_ENGLISH_FREQUENCY
    }
    classes = {}
    for word, readings in wordnet_readings(wordnet).items():
        if word in common:
            (first, most), *others = sorted(readings.items(), key=lambda item: (-item[1], item[0]))
            classes[word] = first
            if others:
                second, fewer = others[0]
                classes[word] += (
                    f" {second.split('-')[0]} {'often' if 4 * fewer > most else 'seldom'}"
                )

    uses: dict[str, Counter[Tag]] = defaultdict(Counter)
    for sentence in treebanks.web_sentences(data) + treebanks.tweets(data, "train"):
        for token, tags in sentence:
            uses[token.lower()].update(sorted(tags))
    for word, counts in uses.items():
        for tag, count in counts.most_common(1):
            if count >= MIN_FUNCTION_WORD_USES and tag not in (*OPEN_CLASSES.values(), Tag.PROPN):
                classes[word] = tag.name
    return classes


def main(data: Path, wordnet: Path) -> None:
    evidence = english_evidence()
    classes = word_classes(data, wordnet)
    by_size = Counter(sorted(classes.values())).most_common(255)
    numbers = {name: number for number, (name, _) in enumerate(by_size, 1)}
    words = sorted({*classes, *evidence})
    keys, kept = np.unique(table_keys(hash_words(words)), return_index=True)
    np.savez(
        DATA / "words.npz",
        keys=keys,
        classes=np.array([numbers.get(classes.get(word, ""), 0) for word in words], np.uint8)[kept],
        evidence=np.array([evidence.get(word, 0) for word in words], np.int8)[kept],
    )
    print(f"{len(keys):,} words in {len(numbers)} classes")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
