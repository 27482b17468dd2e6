"""How far the words beside a phrase differ from those of the whole stream.

A refund comes with one set of words and a lost parcel with another, while the word for the entity's
whole trade comes with them all. That tells a talking point from a word that is merely common.
"""

import numpy as np

from hubbub_udfs.aspects import marks as mark
from hubbub_udfs.aspects.phrases import Phrases, Stream
from hubbub_udfs.compiled import Floats, Ints, kernel
from hubbub_udfs.text.ragged import offsets_of, ranges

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
    _, terms, counts = count_terms(stream, np.array([0, len(everyone)]), everyone)
    rates = np.bincount(terms, counts, len(stream.terms)) / len(everyone)

    sizes = np.minimum(groups.sizes[chosen], GROUPS_A_PHRASE)
    owners = np.repeat(np.arange(len(chosen)), sizes)
    steps = ranges(np.zeros_like(sizes), sizes) * groups.sizes[chosen][owners] // sizes[owners]
    sample = leaders[groups.items[groups.offsets[chosen][owners] + steps]]
    owners, terms, counts = count_terms(stream, offsets_of(sizes), sample)

    # The sum over words of (p - rate)^2 / (rate + floor), with p^2 from distinct pairs of groups.
    n, rate = sizes[owners], rates[terms]
    is_own = np.any([own[owners] == terms for own in phrases.term_table[chosen].T], axis=0)
    squares = counts * (counts - 1) / np.maximum(n * (n - 1), 1)
    parts = np.where(is_own, -(rate**2), squares - 2 * rate * counts / n) / (rate + RATE_FLOOR)
    distances = np.bincount(owners, parts, len(chosen)) + (rates**2 / (rates + RATE_FLOOR)).sum()
    # Rounding hides the order of the sums, which follows the vocabulary's.
    return np.asarray(distances.round(6))


def count_terms(stream: Stream, bounds: Ints, rows: Ints) -> Ints:
    """For each list of tweets `rows[bounds[i]:bounds[i + 1]]`, how many hold each content word:
    int64[3, pairs], of (i, term, tweets).
    """
    corpus = stream.corpus
    found = np.empty((3, (corpus.offsets[rows + 1] - corpus.offsets[rows]).sum()), np.int64)
    met = np.full((len(stream.terms), 2), -1, np.int32)
    tokens = corpus.offsets, corpus.words, stream.terms.of_word, stream.marks
    return found[:, : _count_terms(bounds, rows.astype(np.int64), *tokens, met, found)]


@kernel
def _count_terms(
    bounds: Ints,
    rows: Ints,
    offsets: Ints,
    words: Ints,
    terms: Ints,
    marks: Ints,
    met: Ints,
    found: Ints,
) -> int:
    """`met` holds the last place in `rows` that had each term, and its column in `found`."""
    size = 0
    for owner in range(len(bounds) - 1):
        for place in range(bounds[owner], bounds[owner + 1]):
            for token in range(offsets[rows[place]], offsets[rows[place] + 1]):
                term = np.uint32(terms[np.uint32(words[np.uint64(token)])])
                if marks[np.uint64(token)] & _NOT_CONTENT or met[term, 0] == place:
                    continue
                if met[term, 0] < bounds[owner]:
                    found[0, size], found[1, size], found[2, size] = owner, term, 0
                    met[term, 1] = size
                    size += 1
                met[term, 0] = place
                found[2, met[term, 1]] += 1
    return size
