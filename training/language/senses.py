"""What bilingual dictionaries say that a word may mean in English, and how likely each sense is.

They are the wordnets in NLTK's data (`omw-1.4`, `extended_omw` and `wordnet`), CC-CEDICT and EDICT.
"""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from hubbub_udfs.text import translations
from hubbub_udfs.text.folding import fold_name
from hubbub_udfs.text.languages import Language
from hubbub_udfs.text.languages.chinese import CHINESE
from hubbub_udfs.text.languages.japanese import JAPANESE

Senses = dict[str, Counter[str]]

CORPORA = Path(os.environ.get("NLTK_DATA", Path.home() / "nltk_data")) / "corpora"
EDICT = Path(os.environ.get("EDICT", "/usr/share/edict/edict"))  # Debian's package edict
# Those that let a derived work be shared under CC BY-SA.
LICENCES = re.compile(r"\t(CC BY[ -]|MIT)")
# Wiktionary lists the senses that people use. A wordnet lists all.
WORDNET_WEIGHT = 0.5
PARTS_OF_SPEECH = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
MOST_SENSES = 10
GLOSS_WORDS = 3


@cache
def senses(language: Language) -> Senses:
    """A verb's senses start with "to"."""
    found: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    ordered = {CHINESE: _cedict, JAPANESE: _edict}.get(language)
    for word, own in ordered() if ordered else ():
        for rank, sense in enumerate(own[:MOST_SENSES], 1 + len(found[word])):
            found[word][_shortened(sense)] += 1 / rank
    for word, synset, weight in _wordnets(language):
        for english, share in _english()[synset]:
            if ordered is None or english in found.get(word, ()):
                found[word][english] += weight * share
    return {word: Counter(own) for word, own in found.items() if own}


def _shortened(sense: str) -> str:
    """Without an opening "a", or the description that follows a name."""
    sense = re.sub("^to be |^an? | ?,.*|!$", "", sense) or sense
    name = re.match(r"[A-Z]\S*(?: (?:(?:of|for|and|the) )*[A-Z]\S*)*", sense)
    return name.group() if name and len(sense.split()) > GLOSS_WORDS else sense


def _cedict() -> Iterator[tuple[str, list[str]]]:
    for word in translations.entries():
        if not word.isascii():
            yield word, translations.senses(word)


def _edict() -> Iterator[tuple[str, list[str]]]:
    """Common entries come first. A word that is usually written in kana is listed in kana too."""
    lines = EDICT.read_text("euc_jp").splitlines()[1:]
    for line in sorted(lines, key=lambda line: "(P)" not in line):
        head, _, text = line.partition(" /")
        word, *reading = re.findall(r"[^ \[\]]+", head)
        bare = re.sub(r"\((?:[^()]|\([^()]*\))*\)", "", text)
        own = [" ".join(sense.split()) for sense in bare.split("/") if sense.strip()]
        yield from ((each, own) for each in [word, *reading * ("(uk)" in text)])


def _wordnets(language: Language) -> Iterator[tuple[str, str, float]]:
    for alias in language.aliases:
        for path in sorted(CORPORA.glob(f"*omw*/*/wn-*-{alias}.tab")):
            header, *lines = path.read_text("utf-8").splitlines()
            kind = path.parts[-2] if path.parts[-3] == "extended_omw" else path.parts[-3]
            if kind in ("wikt", "omw-1.4") and LICENCES.search(header):
                for synset, relation, lemma, *_ in (f"{line}\t\t".split("\t") for line in lines):
                    if relation.endswith("lemma") and lemma:
                        word = fold_name(lemma.replace("_", " "), simplified=not language.keeps_han)
                        weight = 1 if kind == "wikt" else WORDNET_WEIGHT
                        yield word, synset.replace("-s", "-a"), weight


@cache
def _english() -> dict[str, list[tuple[str, float]]]:
    """Each synset's words. One counts less for coming late in it, or for having likelier senses."""
    synsets = defaultdict(list)
    for part, letter in PARTS_OF_SPEECH.items():
        index, data = (
            [line.split() for line in (CORPORA / "wordnet" / name).read_text().splitlines()]
            for name in (f"index.{part}", f"data.{part}")
        )
        order = {each[0]: each[-int(each[2]) :] for each in index if each[1:2] == [letter]}
        for fields in (each for each in data if len(each[0]) == len("00000000")):
            for place, lemma in enumerate(fields[4 : 4 + 2 * int(fields[3], 16) : 2], 1):
                lemma = lemma.partition("(")[0]
                rank = 1 + order[lemma.lower()].index(fields[0])
                english = "to " * (part == "verb") + lemma.replace("_", " ")
                synsets[f"{fields[0]}-{letter}"].append((english, (place * rank) ** -0.5))
    return synsets
