"""How much a phrase keeps company of its own.

A refund comes with one set of words and a lost parcel with another, while the word for the entity's
whole trade comes with them all. That tells a talking point from a word that is merely common.
"""

import numpy as np

from hubbub_udfs.aspects import marks as mark
from hubbub_udfs.aspects.phrases import Phrases, Stream
from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.text.ragged import ranges

GROUPS_A_PHRASE = 400
GROUPS_IN_ALL = 10_000
# Added to a word's rate, so that a few pairs of a rare word do not decide.
RATE_FLOOR = 0.01

_NOT_CONTENT = mark.BREAK | mark.STOP | mark.NAME | mark.NUMBER


def focus(phrases: Phrases, chosen: Ints) -> Floats:
    """The chi-square distance from the rates of other words beside each chosen phrase to their
    rates in the whole stream. Estimated from pairs of groups, it is not inflated by having few.
    """
    stream, groups = phrases.stream, phrases.tally.groups
    leaders = np.flatnonzero(stream.is_leader)
    everyone = leaders[:: -(-len(leaders) // GROUPS_IN_ALL)]
    _, terms = content_terms(stream, everyone)
    rates = np.bincount(terms, minlength=len(stream.terms)) / len(everyone)

    sizes = np.minimum(groups.sizes[chosen], GROUPS_A_PHRASE)
    owners = np.repeat(np.arange(len(chosen)), sizes)
    steps = ranges(np.zeros_like(sizes), sizes) * groups.sizes[chosen][owners] // sizes[owners]
    places, terms = content_terms(
        stream, leaders[groups.items[groups.offsets[chosen][owners] + steps]]
    )
    pairs, counts = np.unique(owners[places] << 32 | terms, return_counts=True)
    owners, terms = pairs >> 32, pairs & 0xFFFFFFFF

    # The sum over words of (p - rate)^2 / (rate + floor), with p^2 from distinct pairs of groups.
    n, rate = sizes[owners], rates[terms]
    is_own = (phrases.term_table[chosen][owners] == terms[:, None]).any(axis=1)
    squares = counts * (counts - 1) / np.maximum(n * (n - 1), 1)
    parts = np.where(is_own, -(rate**2), squares - 2 * rate * counts / n) / (rate + RATE_FLOOR)
    distances = np.bincount(owners, parts, len(chosen)) + (rates**2 / (rates + RATE_FLOOR)).sum()
    # Rounding hides the order of the sums, which follows the vocabulary's.
    return np.asarray(distances.round(6))


def content_terms(stream: Stream, rows: Ints) -> tuple[Ints, Ints]:
    """Each distinct content word of some tweets, as (its tweet's place in `rows`, its term)."""
    starts, ends = stream.corpus.offsets[rows], stream.corpus.offsets[rows + 1]
    tokens, places = ranges(starts, ends), np.repeat(np.arange(len(rows)), ends - starts)
    is_content = stream.marks[tokens] & _NOT_CONTENT == 0
    pairs = np.sort(places[is_content] << 32 | stream.terms_at(tokens[is_content]))
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    return pairs >> 32, pairs & 0xFFFFFFFF
