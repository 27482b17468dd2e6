"""A language's tagger, and the classes through which it knows words that its treebank lacks."""

import random
import zlib
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np

from hubbub_udfs.compiled import Floats
from hubbub_udfs.text.characters import unaccented
from hubbub_udfs.text.kinds import Tag
from hubbub_udfs.text.languages import Language
from training import tagger, treebanks
from training.language.senses import senses
from training.language.words import in_all_spellings, save_table, taught
from training.treebanks import Sentence
from training.words import MIN_FUNCTION_WORD_USES

OPEN = (Tag.NOUN, Tag.PROPN, Tag.VERB, Tag.ADJ, Tag.ADV)
SUFFIX_FEATURES = 512
SUFFIX_WEIGHT = 0.2
PENALTY = 0.3
FOLDS = 5
# A runner-up with these shares of the likeliest tag's score is seldom right, or often.
SELDOM, OFTEN = 0.25, 0.6
# Treebanks are mostly edited prose, so half of their sentences are read again as people type.
RESTYLED_SHARE = 0.5
COMPOUNDED = 5  # one sentence in so many


def predicted_tags(language: Language, uses: dict[str, Counter[Tag]]) -> Floats:
    """[taught words, OPEN], by ridge regression. No word's own uses go into its prediction, so the
    tagger learns how far the class of a word that it has not met can be trusted.
    """
    words, vectors, _ = taught(language)
    suffixes = np.zeros((len(words), SUFFIX_FEATURES), np.float32)
    for row, word in enumerate(words):
        for size in (1, 2, 3, 4):
            suffixes[row, zlib.crc32(word[-size:].encode()) % SUFFIX_FEATURES] += SUFFIX_WEIGHT
    features = np.hstack([vectors, suffixes])
    counts = np.array([[uses[word][tag] for tag in OPEN] for word in words], np.float32)
    seen = np.flatnonzero(counts.any(axis=1))
    shares = counts[seen] / counts[seen].sum(axis=1, keepdims=True)
    known, folds = features[seen], np.arange(len(words)) % FOLDS
    products = known.T @ known + PENALTY * np.eye(known.shape[1], dtype=np.float32)
    predicted = np.empty_like(counts)
    for fold in range(FOLDS):
        out = folds[seen] == fold
        weights = np.linalg.solve(
            products - known[out].T @ known[out], known[~out].T @ shares[~out]
        )
        predicted[folds == fold] = features[folds == fold] @ weights
    return predicted


def word_classes(language: Language, sentences: list[Sentence]) -> dict[str, str]:
    uses: dict[str, Counter[Tag]] = defaultdict(Counter)
    for sentence in sentences:
        for token, tags in sentence:
            uses[token.lower()].update(tags)
    classes = {}
    for word, scores in zip(taught(language).words, predicted_tags(language, uses), strict=True):
        first, second, *_ = np.argsort(-scores).tolist()
        doubt = np.searchsorted([SELDOM, OFTEN], scores[second] / max(scores[first], 1e-6))
        classes[word] = OPEN[first].name + (f" {OPEN[second].name} {doubt}" if doubt else "")
    # A form that a dictionary lists, and not as a verb, is no conjugation of one: client.
    for word, own in senses(language).items():
        if word in classes and not all(sense.startswith("to ") for sense in own):
            classes[word] += " listed"
    for word, counts in uses.items():
        for tag, count in counts.most_common(1):
            if count >= MIN_FUNCTION_WORD_USES and tag not in OPEN:
                classes[word] = tag.name
    return in_all_spellings(classes, language)


def with_compounds(sentence: Sentence, nouns: list[str], chance: random.Random) -> Sentence:
    """With nouns in place of the adjectives that follow one. The treebanks have too few like
    "service client".
    """
    changed = sentence[:1]
    for (_, before), (token, tags) in pairwise(sentence):
        is_replaced = before == {Tag.NOUN} and tags == {Tag.ADJ}
        changed.append((chance.choice(nouns), before) if is_replaced else (token, tags))
    return changed


def save(language: Language, data: Path) -> None:
    sentences, chance = treebanks.universal(data, language, "train"), random.Random(0)
    classes = word_classes(language, sentences)
    numbers = {name: number for number, name in enumerate(sorted(set(classes.values())), 1)}
    save_table(language, "classes", {w: numbers[name] for w, name in classes.items()}, np.uint8)
    # Without its capitals a name may pass for a noun, but a noun should not pass for a name.
    chosen = [
        [(token, tags | {Tag.NOUN} if Tag.PROPN in tags else tags) for token, tags in each]
        for each in sentences
        if chance.random() < RESTYLED_SHARE
    ]
    if language.is_head_first:
        nouns = [token for each in sentences for token, tags in each if tags == {Tag.NOUN}]
        made = (with_compounds(each, nouns, chance) for each in sentences[::COMPOUNDED])
        sentences += [
            new for new, old in zip(made, sentences[::COMPOUNDED], strict=True) if new != old
        ]
    typed = [[(unaccented(token), tags) for token, tags in each] for each in chosen[::3]]
    lowered = [[(token.lower(), tags) for token, tags in each] for each in chosen[1::2]]
    tagger.train(
        sentences + [tagger.restyle(s, chance) for s in chosen] + typed + lowered, language
    )
