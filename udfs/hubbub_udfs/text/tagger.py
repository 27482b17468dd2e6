"""A greedy averaged-perceptron tagger over hashed features, with weights for each language.

`training/tagger.py` trains it, through these same features.
"""

from functools import cache

import numpy as np

from hubbub_udfs.compiled import Ints, kernel, step
from hubbub_udfs.text.characters import CODE, DATA, DIGIT, LETTER, MARK
from hubbub_udfs.text.kinds import UNTAGGED, Flag, Tag

# X is given by rule, which leaves 16 bytes of weights for each feature.
LEARNED_TAGS = 16
WEIGHT_BITS = 16
FEATURES = 20
# The columns of a word's traits.
WORD, WORD_CLASS, SUFFIX_1, SUFFIX_2, SUFFIX_3, SUFFIX_4, PREFIX, SHAPE = range(8)
# The golden ratio, as a signed 64-bit multiplier (Fibonacci hashing).
GOLDEN = 0x9E3779B97F4A7C15 - (1 << 64)

CASE = int(Flag.CAPITALISED | Flag.UPPER)
LOOKS = CASE | int(Flag.HASHTAG | Flag.MENTION | Flag.CASHTAG | Flag.NUMBER | Flag.PUNCTUATION)
NOT_WORD = int(
    Flag.MENTION | Flag.CASHTAG | Flag.LINK | Flag.NUMBER | Flag.EMOJI | Flag.PUNCTUATION
)


@cache
def _weights(code: str) -> Ints:
    """int8[features * LEARNED_TAGS]."""
    with np.load(DATA / code / "tagger.npz") as stored:
        return np.asarray(stored["weights"])


def tags_by_rule(flags: Ints, listed_tags: Ints) -> Ints:
    """Each token's tag where its flags or its word's listed tag decide; UNTAGGED elsewhere."""
    tags = _rule_table()[flags]
    np.copyto(
        tags,
        listed_tags,
        where=((tags == UNTAGGED) | (tags == Tag.PUNCT.value)) & (listed_tags != UNTAGGED),
    )
    return tags


@cache
def _rule_table() -> Ints:
    flags = np.arange(2 * max(Flag))
    tags = np.full(len(flags), UNTAGGED, np.uint8)
    tags[flags & Flag.PUNCTUATION != 0] = Tag.PUNCT
    tags[flags & (Flag.MENTION | Flag.CASHTAG) != 0] = Tag.PROPN
    tags[(flags & Flag.NAME != 0) & (flags & Flag.HAN != 0)] = Tag.PROPN
    tags[flags & (Flag.LINK | Flag.BOILERPLATE) != 0] = Tag.X
    tags[flags & Flag.EMOJI != 0] = Tag.SYM
    return tags


def word_traits(cells: Ints, starts: Ints, ends: Ints, hashes: Ints, classes: Ints) -> Ints:
    """What the features need of each distinct word, [words + 1, 8]. The last row is "no word"."""
    traits = np.zeros((len(hashes) + 1, 8), np.int64)
    traits[:-1, WORD] = hashes.view(np.int64)
    traits[:-1, WORD_CLASS] = classes
    _spelling_traits(cells, starts, ends, traits)
    return traits


def tag(
    code: str, texts: Ints, offsets: Ints, words: Ints, flags: Ints, traits: Ints, tags: Ints
) -> None:
    """Fill in every tag that is still UNTAGGED, in the texts of one language."""
    _tag(texts, offsets, words, flags, traits, _weights(code), np.empty(FEATURES, np.uint32), tags)


@kernel
def _spelling_traits(cells: Ints, starts: Ints, ends: Ints, traits: Ints) -> None:
    for word in range(len(starts)):
        start, end = starts[word], ends[word]
        suffix = 0
        for length in range(4):
            if end - length > start:
                suffix = suffix * 131 + (cells[end - length - 1] & CODE)
            traits[word, SUFFIX_1 + length] = suffix
        shape = 0
        for at in range(start, end):
            shape |= cells[at] & (LETTER | DIGIT | MARK)
            if at < start + 3:
                traits[word, PREFIX] = traits[word, PREFIX] * 131 + (cells[at] & CODE)
        traits[word, SHAPE] = shape + min(end - start, 6)


@kernel
def _tag(
    texts: Ints,
    offsets: Ints,
    words: Ints,
    flags: Ints,
    traits: Ints,
    weights: Ints,
    rows: Ints,
    tags: Ints,
) -> None:
    for text in texts:
        first, stop = offsets[text], offsets[text + 1]
        style = case_style(flags, first, stop)
        for at in range(first, stop):
            if tags[at] != UNTAGGED:
                continue
            find_features(words, flags, traits, tags, first, stop, at, style, rows)
            tags[at] = _best_tag(weights, rows)


@step
def _best_tag(weights: Ints, rows: Ints) -> int:
    """Narrow integers and unsigned indices let the compiler score all the tags at once."""
    best = np.int32(-(1 << 30))
    for tag in range(LEARNED_TAGS):
        score = np.int32(0)
        for feature in range(FEATURES):
            score = np.int32(score + weights[np.uint64(rows[feature] * LEARNED_TAGS + tag)])
        best = max(best, np.int32(score * LEARNED_TAGS + tag))
    return int(best & LEARNED_TAGS - 1)


@step
def case_style(flags: Ints, first: int, stop: int) -> int:
    """How the text uses capitals: 0 ordinarily, 1 not at all, 2 in Title Case, 3 in CAPS."""
    words = capitalised = upper = 0
    for at in range(first, stop):
        if not flags[at] & NOT_WORD:
            words += 1
            capitalised += flags[at] & 1
            upper += flags[at] >> 1 & 1
    if capitalised == 0:
        return 1
    return 3 if 5 * upper > 3 * words else 2 if 5 * capitalised > 3 * words else 0


@step
def _row(feature: int, first: int, second: int) -> int:
    mixed = ((first + feature * 1_000_003) * GOLDEN + second) * GOLDEN
    return mixed >> 64 - WEIGHT_BITS & (1 << WEIGHT_BITS) - 1


@step
def _within(values: Ints, at: int, first: int, stop: int, otherwise: int) -> int:
    """`values[at]` if `at` is in `first:stop`. Having no branch spares numba's reference counts."""
    nearest = min(max(at, first), stop - 1)
    return int(otherwise + (nearest == at) * (values[np.uint64(nearest)] - otherwise))


@step
def find_features(
    words: Ints,
    flags: Ints,
    traits: Ints,
    tags: Ints,
    first: int,
    stop: int,
    at: int,
    style: int,
    rows: Ints,
) -> None:
    """Write the weight row of each feature of the token `at`, in the text `first:stop`."""
    none = len(traits) - 1
    word = np.uint64(words[at])
    before = np.uint64(_within(words, at - 1, first, stop, none))
    after = np.uint64(_within(words, at + 1, first, stop, none))
    later = np.uint64(_within(words, at + 2, first, stop, none))
    tag_1 = _within(tags, at - 1, first, stop, -1) + 1
    tag_2 = _within(tags, at - 2, first, stop, -1) + 1
    looks = (flags[at] & LOOKS) * 4 + style
    looks_before = _within(flags, at - 1, first, stop, -1) & LOOKS
    looks_after = _within(flags, at + 1, first, stop, -1) & LOOKS
    word_class = traits[word, WORD_CLASS]

    rows[0] = _row(0, traits[word, WORD], 0)
    rows[1] = _row(1, word_class, 0)
    rows[2] = _row(2, traits[word, SUFFIX_1], traits[word, SHAPE])
    rows[3] = _row(3, traits[word, SUFFIX_2], 0)
    rows[4] = _row(4, traits[word, SUFFIX_3], 0)
    rows[5] = _row(5, traits[word, SUFFIX_4], 0)
    rows[6] = _row(6, traits[word, PREFIX], 0)
    rows[7] = _row(7, looks, word_class)
    rows[8] = _row(8, looks, looks_before * 1024 + looks_after)
    rows[9] = _row(9, tag_1, tag_2)
    rows[10] = _row(10, tag_1, word_class)
    rows[11] = _row(11, tag_1, traits[word, WORD])
    rows[12] = _row(12, traits[before, WORD], 0)
    rows[13] = _row(13, traits[after, WORD], 0)
    rows[14] = _row(14, traits[after, WORD_CLASS], tag_1)
    rows[15] = _row(15, traits[after, WORD_CLASS], word_class)
    rows[16] = _row(16, traits[after, WORD_CLASS], traits[word, WORD])
    rows[17] = _row(17, traits[after, WORD_CLASS], traits[later, WORD_CLASS])
    rows[18] = _row(18, looks, tag_1)
    rows[19] = _row(19, traits[after, SUFFIX_2], 0)
