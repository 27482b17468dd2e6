"""Rebuild the table of what names stand for: python -m training.name_kinds WORDNET_FOLDER

A common noun for a person, a place or a group of people keeps that kind, for the names that end in
it (Lake, Agency). A named-entity tagger judges wordfreq's other common words, each in a context
that gives nothing away. It knows no products, so those go by the word vectors.
"""

import sys
import textwrap
from collections.abc import Iterator
from itertools import compress, groupby
from pathlib import Path

import wordfreq

from hubbub_udfs.aspects.kinds import NAME, NOUN, TABLE, WORD
from hubbub_udfs.meaning.shipped import SHIPPED

TEACHER = "dslim/bert-base-NER"
WORDS = 40_000
# Rarer common nouns are seldom names as well.
COMMON_NOUNS = 12_000
BATCH = 128
# WordNet's lexicographer files: group, location, object and person.
KIND_OF_FILE = {14: "organisation", 15: "place", 17: "place", 18: "person"}
# The tagger's other class holds peoples, faiths and events as well as products.
KIND_OF_LABEL = {"PER": "person", "LOC": "place", "ORG": "organisation", "MISC": "topic"}
PRODUCTS = "device software gadget app smartphone laptop console"
LIKE_A_PRODUCT = 0.35
# WordNet files buildings and roads among the artifacts.
PLACES = {"structure", "facility", "way"}


def usual_senses(wordnet: Path) -> dict[str, tuple[str, bool]]:
    """The kind of each noun's first sense, and whether that sense is a name."""
    synsets = {fields[0]: fields for fields in _entries(wordnet / "data.noun")}

    def is_place(fields: list[str]) -> bool:
        parent = fields[fields.index("@") + 1] if "@" in fields else None
        return fields[4] in PLACES or (parent is not None and is_place(synsets[parent]))

    senses = {}
    for word, _, count, *rest in _entries(wordnet / "index.noun"):
        fields = synsets[rest[-int(count)]]
        kind = KIND_OF_FILE.get(int(fields[1]), "topic")
        senses[word] = "place" if is_place(fields) else kind, word not in fields[4:]
    return senses


def _entries(file: Path) -> Iterator[list[str]]:
    lines = file.read_text().splitlines()
    return (line.partition("|")[0].split() for line in lines if not line.startswith(" "))


def tagged(words: list[str]) -> Iterator[tuple[str, str]]:
    import torch
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(TEACHER)
    model = AutoModelForTokenClassification.from_pretrained(TEACHER).eval()
    words = sorted(words, key=lambda word: len(tokenizer.tokenize(word.title())))
    for start in range(0, len(words), BATCH):
        batch = words[start : start + BATCH]
        inputs = tokenizer([f"about {w.title()}" for w in batch], padding=True, return_tensors="pt")
        with torch.no_grad():
            labels = model(**inputs).logits[:, 2].argmax(dim=1).tolist()
        for word, label in zip(batch, labels, strict=True):
            if kind := KIND_OF_LABEL.get(model.config.id2label[label][2:]):
                yield word, kind


def main(wordnet: Path) -> None:
    senses = usual_senses(wordnet)
    plain = {word for word, (_, is_name) in senses.items() if not is_name}
    plain |= {f[0] for part in ("verb", "adv") for f in _entries(wordnet / f"index.{part}")}
    endings = ("", "s", "es", "ed", "d", "ing", "ly")
    words = [word for word in wordfreq.top_n_list("en", WORDS) if word.isalpha() and word[1:]]
    kinds = {word: senses[word][0] for word in words if word in plain and word in senses}
    kinds = {word: kind for word, kind in kinds.items() if kind != "topic"}
    names = [
        word
        for rank, word in enumerate(words)
        if (word in senses and (word not in plain or rank < COMMON_NOUNS))
        or plain.isdisjoint(map(word.removesuffix, endings))
    ]
    table = {word: (kind, NOUN) for word, kind in kinds.items()}
    for word, kind in tagged([word for word in names if word not in kinds]):
        listed, is_name = senses.get(word, ("person", False))
        # Many of WordNet's people are better known as towns, but it is right about all else.
        table[word] = (
            listed if is_name and listed != "person" else kind,
            WORD if word in plain else NAME,
        )
    unlisted = [word for word in table if word not in senses]
    likeness = SHIPPED.of_phrases(unlisted) @ SHIPPED.of_phrases([PRODUCTS])[0]
    table |= dict.fromkeys(compress(unlisted, likeness >= LIKE_A_PRODUCT), ("product", NAME))
    lines = ["# What each word stands for as a name, by training/name_kinds.py. See NOTICE."]
    for (kind, use), own in groupby(sorted(table, key=lambda w: (table[w], w)), table.__getitem__):
        lines += [f"[{kind} {use}]", *textwrap.wrap(" ".join(own), 100)]
    TABLE.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
