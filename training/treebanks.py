"""The tagged corpora, read as sentences of tokens with Universal parts of speech."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from hubbub_udfs.compiled import Ints
from hubbub_udfs.text.kinds import Tag
from hubbub_udfs.text.languages import Language
from hubbub_udfs.text.ragged import offsets_of

COLUMNS = ("tokens", "lemmas", "upos", "xpos")
# A token, and the tags that would be right for it.
Sentence = list[tuple[str, frozenset[Tag]]]

# The ARK tag set (Owoputi et al. 2013) is coarser in places, so one tag may allow several. Its
# L, M, S, Y and Z are a word with a clitic, and are given the word's tag.
ARK_TAGS = {
    "N": "NOUN", "S": "NOUN", "^": "PROPN", "Z": "PROPN", "M": "PROPN", "O": "PRON", "L": "PRON",
    "Y": "PRON", "V": "VERB AUX", "A": "ADJ", "R": "ADV PART", "!": "INTJ", "D": "DET PRON",
    "P": "ADP SCONJ PART", "&": "CCONJ", "T": "ADP ADV", "X": "PRON DET", "$": "NUM", ",": "PUNCT",
    "E": "SYM", "#": "NOUN PROPN",
}  # fmt: skip


def to_arrays(
    sentences: Sequence[Sequence[tuple[str, object]]], language: Language
) -> tuple[pa.Array, Ints, Ints]:
    """All the tokens, each sentence's offset among them, and its language."""
    tokens = pa.array([token for sentence in sentences for token, _ in sentence])
    offsets = offsets_of(np.array([len(sentence) for sentence in sentences]))
    return tokens, offsets, np.full(len(sentences), language.number, np.uint8)


def universal(data: Path, language: Language, split: str) -> list[Sentence]:
    """A token of several words (al, vederla) has the tag of its first."""
    wanted = [("lang", "=", language.code), ("split", "=", split)]
    rows = pq.read_table(data / "labels" / "pos_world.parquet", filters=wanted).to_pylist()
    return [
        [
            (token, frozenset({Tag[name.partition("+")[0]]} - {Tag.X}))
            for token, name in zip(row["tokens"], row["upos"], strict=True)
            if name != "_"
        ]
        for row in rows
    ]


def ark_tweets(data: Path, split: str) -> list[list[tuple[str, str]]]:
    """Tweets as tokens with their ARK tags."""
    text = (data / "labels" / f"pos_tweets.{split}.conll").read_text("utf-8")
    tweets = (block.split("\n") for block in text.strip("\n").split("\n\n"))
    return [[(line[:-2], line[-1]) for line in tweet] for tweet in tweets]


def tweets(data: Path, split: str) -> list[Sentence]:
    return [
        [
            (token, frozenset(Tag[name] for name in ARK_TAGS.get(ark, "").split()))
            for token, ark in tweet
        ]
        for tweet in ark_tweets(data, split)
    ]


def web_sentences(data: Path) -> list[Sentence]:
    """The English Web Treebank, with negations joined as the tokenizer leaves them (don't)."""
    sentences = []
    for row in pq.read_table(data / "labels" / "pos_web.parquet").to_pylist():
        sentence: Sentence = []
        for token, name in zip(row["tokens"], row["upos"], strict=True):
            if sentence and token.lower() in ("n't", "n’t", "nt", "na", "ta"):
                sentence[-1] = (sentence[-1][0] + token, sentence[-1][1])
            else:
                sentence.append((token, frozenset({Tag[name]} - {Tag.X})))
        sentences.append(sentence)
    return sentences


def headlines(data: Path) -> list[Sentence]:
    """Sentences with a noun before a verb, as headlines: present tense, no articles, no "is"."""
    sentences = []
    for row in pq.read_table(data / "labels" / "pos_web.parquet").to_pylist():
        sentence: Sentence = []
        subject = ""
        for token, lemma, name, penn in zip(*(row[column] for column in COLUMNS), strict=True):
            if name == "VERB" and penn in ("VBD", "VBZ", "VBP") and subject:
                token = lemma if subject.endswith("S") else _third_person(lemma)
            elif lemma in ("a", "the", "be"):
                continue
            subject = penn if penn.startswith("NN") else ""
            sentence.append((token, frozenset({Tag[name]} - {Tag.X})))
        pairs = zip(row["xpos"], row["upos"][1:], strict=False)
        if any(penn.startswith("NN") and following == "VERB" for penn, following in pairs):
            sentences.append(sentence)
    return sentences


def _third_person(verb: str) -> str:
    if verb == "have":
        return "has"
    return re.sub(
        "(?<=[^aeiou])ys$", "ies", verb + ("es" if re.search("([sxzo]|[cs]h)$", verb) else "s")
    )
