"""The labels that a corpus gives its tokens."""

from enum import IntEnum, IntFlag


class Tag(IntEnum):
    """Universal parts of speech."""

    ADJ = 0
    ADP = 1
    ADV = 2
    AUX = 3
    CCONJ = 4
    DET = 5
    INTJ = 6
    NOUN = 7
    NUM = 8
    PART = 9
    PRON = 10
    PROPN = 11
    PUNCT = 12
    SCONJ = 13
    SYM = 14
    VERB = 15
    X = 16


UNTAGGED = 255


class Flag(IntFlag):
    """What a token looked like. A kernel needs plain integers: `LINK = int(Flag.LINK)`."""

    CAPITALISED = 1 << 0  # the first letter is a capital
    UPPER = 1 << 1  # two or more letters, all capitals
    HASHTAG = 1 << 2  # also each word of a Weibo #topic#
    MENTION = 1 << 3
    CASHTAG = 1 << 4
    LINK = 1 << 5  # e-mail addresses too
    NUMBER = 1 << 6
    EMOJI = 1 << 7  # emoticons too
    PUNCTUATION = 1 << 8
    HAN = 1 << 9  # kana too
    CUT_OFF = 1 << 10  # the last word of a text that was truncated
    BOILERPLATE = 1 << 11
    NAME = 1 << 12  # part of an entity's keyword
    SPACE_BEFORE = 1 << 13
    NEW_LINE = 1 << 14  # that space holds a line break, which no phrase should cross
