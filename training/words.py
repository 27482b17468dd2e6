"""Build the English words' classes: python -m training.words DATA_FOLDER WORDNET_FOLDER

Through its class the tagger knows a word that it was not trained on. WordNet 3.0 is Debian's
`wordnet-base`.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import wordfreq

from hubbub_udfs.text.kinds import Tag
from hubbub_udfs.text.languages.english import ENGLISH
from training import treebanks
from training.language.words import save_table

MIN_ENGLISH_FREQUENCY = 1e-7

OPEN_CLASSES = {"noun": Tag.NOUN, "verb": Tag.VERB, "adj": Tag.ADJ, "adv": Tag.ADV}
SENSE_TYPES = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}
MIN_FUNCTION_WORD_USES = 4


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
    classes = word_classes(data, wordnet)
    by_size = Counter(sorted(classes.values())).most_common(255)
    numbers = {name: number for number, (name, _) in enumerate(by_size, 1)}
    save_table(
        ENGLISH, "classes", {w: numbers.get(name, 0) for w, name in classes.items()}, np.uint8
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
