"""Choosing the top phrases of one language so that each says something of its own."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hubbub_udfs.aspects.phrases import Phrases
from hubbub_udfs.aspects.tally import AS_PROPER_NOUN
from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.text.vocabulary import stem

# A phrase gives way to a longer one that has this share of its groups.
EXTENSION_SHARE = 0.5
# If that one repeats an earlier aspect, the phrase itself may do, unless the share is this high.
BOUND_SHARE = 0.7
# Two phrases in so many of the same groups (Jaccard) are one talking point.
SAME_TALK = 0.4
# Part of a chosen phrase is a fragment if this share of its groups hold that phrase.
FRAGMENT_SHARE = 0.25
PHRASES_PER_STEM = 2
NAME_SHARE = 0.8


class Pick(NamedTuple):
    phrase: int
    score: float


def top(phrases: Phrases, ranked: Ints, scores: Floats, given: Sequence[int]) -> Iterator[Pick]:
    """As published: simply in order. The `given` phrases are in the result already."""
    return (Pick(phrase, scores[phrase]) for phrase in ranked.tolist() if phrase not in given)


def distinct(
    phrases: Phrases, ranked: Ints, scores: Floats, given: Sequence[int]
) -> Iterator[Pick]:
    """In order, completing fragments and skipping what an earlier phrase has said."""
    chosen = [_Phrase(phrases, phrase) for phrase in given]
    stems = Counter(each for phrase in chosen for each in set(phrase.stems))
    names = {_run_together(name.strip("@$#*")) for name in phrases.stream.terms.names}
    is_met = np.zeros(len(phrases.stream.groups), np.bool_)

    def is_new(phrase: _Phrase) -> bool:
        if _run_together(phrase.text) in names and phrase.number >= phrases.requested:
            return False
        if any(stems[each] >= PHRASES_PER_STEM for each in phrase.stems):
            return False
        is_met[phrase.tweets] = True
        repeats = any(phrase.repeats(other, is_met) for other in chosen)
        is_met[phrase.tweets] = False
        return not repeats

    for number in ranked.tolist():
        own, longer = _Phrase(phrases, number), _Phrase(phrases, _extend(phrases, number))
        options = [longer] if longer.groups >= BOUND_SHARE * own.groups else [longer, own]
        if phrase := next(filter(is_new, options), None):
            chosen.append(phrase)
            stems.update(set(phrase.stems))
            yield Pick(phrase.number, scores[number])


class _Phrase:
    def __init__(self, phrases: Phrases, number: int) -> None:
        self.number = number
        self.text = phrases.texts[number]
        self.tweets = phrases.tally.tweets.row(number)
        self.groups = int(phrases.group_counts[number])
        self._group_of = phrases.stream.groups
        vocabulary, words = phrases.stream.corpus.vocabulary, phrases.words[number]
        words = words[words >= 0]
        uses = phrases.tally.counts[number]
        self.is_name = self.text.isascii() and uses[AS_PROPER_NOUN] >= NAME_SHARE * self.groups
        # Acme Inc says no more than Acme.
        is_plain = vocabulary.is_stop[words] | vocabulary.is_generic[words]
        telling = words if is_plain.all() else words[~is_plain]
        self.stems = tuple(stem([vocabulary.words[word] for word in telling.tolist()]))

    @cached_property
    def initials(self) -> set[str]:
        words = self.text.split()
        kept = [word for word in words if word != "of"]
        return {"".join(word[0] for word in some) for some in (words, kept)} if words[1:] else set()

    def is_spelling_of(self, other: "_Phrase") -> bool:
        """Another inflection, spacing or order of the same words, their initials, or a fuller
        name (Ada Lovelace, Lovelace).
        """
        is_same_name = self.is_name and other.is_name and self.stems[-1:] == other.stems[-1:]
        return (
            sorted(self.stems) == sorted(other.stems)
            or _run_together(self.text) == _run_together(other.text)
            or self.text in other.initials
            or other.text in self.initials
            or (is_same_name and 1 in (len(self.stems), len(other.stems)))
        )

    def is_part_of(self, other: "_Phrase") -> bool:
        is_within = not self.text.isascii() and self.text in other.text
        return is_within or set(self.stems) <= set(other.stems)

    def repeats(self, other: "_Phrase", is_own_tweet: np.ndarray) -> bool:
        # Several words are specific already, and one more seldom makes another point.
        if self.is_spelling_of(other) or (len(other.stems) > 1 and other.is_part_of(self)):
            return True
        own, others = self.groups, other.groups
        is_part = self.is_part_of(other)
        if not is_part and min(own, others) < SAME_TALK * max(own, others):
            return False
        needed = SAME_TALK * (own + others) / (1 + SAME_TALK)
        needed = min(needed, FRAGMENT_SHARE * own) if is_part else needed
        # A group counts only if one tweet holds both: a template can put rival phrases in a group.
        both = other.tweets[is_own_tweet[other.tweets]]
        return len(both) >= needed and len(np.unique(self._group_of[both])) >= needed


def _run_together(text: str) -> str:
    """Without spaces, hyphens, a plural or a number that is tacked on."""
    return (
        re.sub(r"(?<=[a-z]{4})-?\d+$", "", text).replace(" ", "").replace("-", "").removesuffix("s")
    )


def _extend(phrases: Phrases, phrase: int) -> int:
    """The longest phrase that holds this one in enough of its groups; else the phrase itself."""
    if phrase < phrases.requested:
        return phrase
    sizes, terms = phrases.group_counts, phrases.term_table
    own = terms[phrase][terms[phrase] >= 0]
    rivals = np.flatnonzero((sizes >= EXTENSION_SHARE * sizes[phrase]) & (sizes <= sizes[phrase]))
    windows = np.lib.stride_tricks.sliding_window_view(terms[rivals], len(own), axis=1)
    holders = rivals[(windows == own).all(axis=2).any(axis=1)].tolist()
    return int(min(holders, key=lambda i: (-(terms[i] >= 0).sum(), -sizes[i], phrases.texts[i])))
