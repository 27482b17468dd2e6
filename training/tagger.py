"""Train the English tagger: python -m training.tagger DATA_FOLDER

An averaged perceptron (Collins 2002) that learns from its own earlier tags. Run `training.words`
first. The development and test tweets are never trained on.
"""

import itertools
import random
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np

from hubbub_udfs.compiled import Floats, Ints, kernel
from hubbub_udfs.text import tagger
from hubbub_udfs.text.annotation import settled_tags, split_tokens, word_traits
from hubbub_udfs.text.characters import DATA
from hubbub_udfs.text.kinds import UNTAGGED, Tag
from hubbub_udfs.text.languages import Language
from hubbub_udfs.text.languages.english import ENGLISH
from hubbub_udfs.text.tagger import FEATURES, LEARNED_TAGS, case_style, find_features
from training import treebanks
from training.treebanks import Sentence

# Checked on the development tweets.
TWEET_REPEATS = 4
HEADLINE_REPEATS = 2
EPOCHS = 6
MARGIN = 20
DROPOUT = 0.15
RESTYLED_SHARE = 0.3
HASHTAG_SHARE = 0.1
RECOMPOUNDED_SHARE = 0.5

CASES: list[Callable[[str], str]] = [str.upper, str.lower, str.capitalize, str.capitalize, str]
NOUNS = {Tag.NOUN, Tag.PROPN}
CONTENT = {Tag.NOUN, Tag.PROPN, Tag.ADJ, Tag.VERB}


def restyle(sentence: Sentence, chance: random.Random) -> Sentence:
    """The sentence as someone else might type it: in other case, or with hashtags for words."""
    case = chance.choice(CASES)
    restyled = []
    for token, tags in sentence:
        is_content = bool(tags & CONTENT) and token.isalpha()
        keeps_case = case is str.capitalize and (
            token.isupper() or (not is_content and chance.random() < 0.4)
        )
        sign = "#" if is_content and chance.random() < HASHTAG_SHARE else ""
        restyled.append((sign + (token if keeps_case else case(token)), tags))
    return restyled


def nouns_that_are_verbs(sentences: list[Sentence]) -> list[str]:
    """Words such as drop, which have no ending to tell one from the other."""
    tokens = [(token.lower(), tags) for sentence in sentences for token, tags in sentence]
    nouns, verbs = (
        {word for word, tags in tokens if tags == {tag}} for tag in (Tag.NOUN, Tag.VERB)
    )
    both = nouns & verbs - ENGLISH.word_list("stop_words")
    return sorted(word for word in both if word.isalpha() and not word.endswith(("s", "ed", "ing")))


def recompound(sentence: Sentence, heads: list[str], chance: random.Random) -> Sentence:
    """With other heads for its compounds. The treebanks have too few like "price drop"."""
    changed = sentence[:1]
    for (before, before_tags), (token, tags) in itertools.pairwise(sentence):
        if before_tags | tags <= NOUNS and token.isalpha() and "s" not in (before[-1], token[-1]):
            token = chance.choice(heads).capitalize() if token.istitle() else chance.choice(heads)
        changed.append((token, tags))
    return changed


@kernel
def _learn(
    order: Ints,
    offsets: Ints,
    words: Ints,
    flags: Ints,
    traits: Ints,
    tags: Ints,
    allowed: Ints,
    weights: Floats,
    timed_updates: Floats,
    clock: int,
) -> int:
    """One epoch. `allowed` holds a bit for each tag that would be right for a token."""
    np.random.seed(clock)
    rows = np.empty(FEATURES, np.uint32)
    for text in order:
        first, stop = offsets[text], offsets[text + 1]
        style = case_style(flags, first, stop)
        for at in range(first, stop):
            if tags[at] != UNTAGGED:
                continue
            find_features(words, flags, traits, tags, first, stop, at, style, rows)
            kept = rows[np.random.random(FEATURES) >= DROPOUT]
            scores = weights[kept].sum(axis=0)
            tags[at] = scores.argmax()
            is_right = allowed[at] >> np.arange(LEARNED_TAGS) & 1 == 1
            right = np.where(is_right, scores, -np.inf).argmax()
            wrong = np.where(is_right, -np.inf, scores).argmax()
            clock += 1
            if allowed[at] and scores[right] - scores[wrong] < MARGIN:
                for row in kept:
                    for label, change in ((right, 1), (wrong, -1)):
                        weights[row, label] += change
                        timed_updates[row, label] += change * clock
    return clock


def train(sentences: list[Sentence], language: Language) -> None:
    """Saves the averaged weights, scaled to fit a byte."""
    words, heads = split_tokens(*treebanks.to_arrays(sentences, language))
    inputs = words.spans.offsets, words.numbers, words.spans.flags, word_traits(words)
    gold = np.array([sum(1 << tag for tag in tags) for s in sentences for _, tags in s])
    allowed = np.zeros(len(words.numbers), np.int64)
    allowed[heads[heads >= 0]] = gold[heads >= 0]

    weights = np.zeros((1 << tagger.WEIGHT_BITS, LEARNED_TAGS))
    timed_updates = np.zeros_like(weights)
    shuffler = np.random.default_rng(0)
    clock = 0
    for _ in range(EPOCHS):
        order = shuffler.permutation(len(sentences))
        clock = _learn(order, *inputs, settled_tags(words), allowed, weights, timed_updates, clock)
    averaged = weights - timed_updates / clock
    scaled = np.round(averaged * 127 / np.abs(averaged).max()).astype(np.int8)
    np.savez_compressed(DATA / language.code / "tagger.npz", weights=scaled.ravel())


def main(data: Path) -> None:
    chance = random.Random(0)
    sentences = treebanks.web_sentences(data) + TWEET_REPEATS * treebanks.tweets(data, "train")
    heads = nouns_that_are_verbs(sentences)
    chosen = [s for s in sentences if chance.random() < RECOMPOUNDED_SHARE]
    sentences += [new for s in chosen if (new := recompound(s, heads, chance)) != s]
    sentences += [restyle(s, chance) for s in sentences if chance.random() < RESTYLED_SHARE]
    sentences += [restyle(s, chance) for s in HEADLINE_REPEATS * treebanks.headlines(data)]
    train(sentences, ENGLISH)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
