"""Labels made of what most of a viewpoint's tweets say, and the tweets that fit no viewpoint."""

from typing import NamedTuple

import numpy as np

from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.groups import best_of_each, places_within
from hubbub_udfs.text.corpus import Tag
from hubbub_udfs.viewpoints.fit import usual_rates
from hubbub_udfs.viewpoints.phrases import Phrases
from hubbub_udfs.viewpoints.posts import Posts

PARTS = 4  # the last only where the others leave too many tweets out
LEAST_HELD = 0.6  # of a viewpoint's tweets hold a word of its label, while 'other' has room
MOST_OTHER = 0.25
# What a tweet that holds an earlier part counts for a later one; and how common a later part must
# be, beside the first.
LATER_PART = 0.25
TELLING = 2  # the least lift of a later part
MISFIT = 0.7  # of the cosine that the holders of a label have with their viewpoint


class Cells(NamedTuple):
    """The terms that each slot's tweets hold, in order."""

    slots: Ints
    terms: Ints
    worths: Floats  # how far the term sets the viewpoint apart
    numbers: Ints  # the cell of each of the `Posts.bags`

    @staticmethod
    def of(posts: Posts, slots: Ints, counts: Floats, tweets: Floats) -> "Cells":
        """Worth is log lift over the other viewpoints and general text. `counts` [terms, k] and
        `tweets` [k] pool this period with the remembered, so that a few tweets do not sway it."""
        owners, terms = posts.bags
        keys = slots[owners].astype(np.int64) * posts.size + terms
        is_used = np.bincount(keys) > 0
        slots, terms = np.divmod(np.flatnonzero(is_used), posts.size)
        numbers = (np.cumsum(is_used) - 1)[keys]
        in_stream = counts.sum(axis=1) / tweets.sum()
        usual = usual_rates(in_stream, in_stream.sum() * posts.frequency, len(tweets))
        uses = counts[terms, slots] + np.bincount(numbers, np.log(posts.copies)[owners])
        # The 1 keeps a word of two or three tweets from standing out by chance.
        lifts = uses / (tweets[slots] * usual[terms] + 1)
        return Cells(slots, terms, np.maximum(np.log(lifts), 1e-6 * lifts), numbers)

    def tweets(self, posts: Posts, weights: Floats | Ints) -> Floats:
        """The weights of the tweets that hold each."""
        return np.bincount(self.numbers, weights[posts.bags[0]]).astype(np.float64)


def choose_labels(
    posts: Posts, slots: Ints, cells: Cells, phrases: Phrases
) -> tuple[dict[int, list[str]], Bools]:
    """The parts of each slot's label, and whether each tweet holds a word of its own.

    It is a greedy cover: each part is the telling word that most tweets hold, above all those that
    hold no earlier part. Copies count: a viewpoint that is mostly one campaign must read as that.
    """
    sizes, holders = np.bincount(slots, posts.copies), cells.tweets(posts, posts.copies)
    worths = cells.worths * _fitness_for_label(posts)[cells.terms]
    keys = cells.slots * posts.size + cells.terms
    parts: dict[int, list[str]] = {}
    taken: dict[int, set[int]] = {}
    is_taken, is_holder = np.zeros(len(keys), np.bool_), np.zeros(len(slots), np.bool_)
    is_telling = np.ones(len(keys), np.bool_)
    # In a handful of tweets no word can stand out, but one may still be what many of them say.
    is_usual = holders > LATER_PART * sizes[cells.slots]
    for part in range(PARTS):
        is_short = np.bincount(slots, posts.copies * is_holder) < LEAST_HELD * sizes
        fresh = cells.tweets(posts, posts.copies * ~is_holder)
        is_open = is_short[cells.slots] & (is_telling | is_usual & (fresh > 0))
        is_open |= is_telling & (part < PARTS - 1)
        gains = fresh + LATER_PART * (holders - fresh)
        best = best_of_each(cells.slots, gains * worths * (is_open & ~is_taken), 1)
        if part == 0:
            first = np.bincount(cells.slots[best], holders[best], len(sizes))[cells.slots]
            is_telling = holders >= np.maximum(LATER_PART * first, np.minimum(first, 2))
            is_telling &= cells.worths >= np.log(TELLING)
        for slot, term in zip(cells.slots[best].tolist(), cells.terms[best].tolist(), strict=True):
            phrase, terms = phrases.grow(slot, term, taken.setdefault(slot, set()))
            parts.setdefault(slot, []).append(phrase)
            taken[slot].update(terms)
        is_taken[keys.searchsorted([s * posts.size + t for s in taken for t in taken[s]])] = True
        is_holder[posts.bags[0][is_taken[cells.numbers]]] = True
    return parts, is_holder


def misfits(posts: Posts, slots: Ints, likeness: Floats, is_holder: Bools) -> Bools:
    """The tweets for 'other', given each one's cosine with its viewpoint's centre.

    Those without words go. So do, while there is room, those that hold no word of their label and
    either would leave it true of too few or are far from the centre. The least true
    labels are mended first.
    """
    copies, is_empty = posts.copies, np.diff(posts.holds.indptr) == 0
    holders = np.bincount(slots, copies * is_holder)
    usual = np.bincount(slots, copies * is_holder * likeness) / np.maximum(holders, 1)
    fits = likeness / np.maximum(usual, 1e-9)[slots]
    is_loose = ~is_holder & ~is_empty
    if posts.stored_slots is not None:
        is_loose &= posts.stored_slots < 0
    rows = np.flatnonzero(is_loose)
    rows = rows[np.lexsort((-fits[rows], slots[rows]))]
    # How many would hold no word, if this tweet stayed with all that fit its viewpoint better.
    running = np.cumsum(copies[rows])
    lacking = running - (running - copies[rows])[np.arange(len(rows)) - places_within(slots[rows])]
    held = holders[slots[rows]] / (holders[slots[rows]] + lacking)
    order = np.lexsort((fits[rows], np.minimum(held, LEAST_HELD)))
    leaving = rows[order[((held < LEAST_HELD) | (fits[rows] < MISFIT))[order]]]
    room = MOST_OTHER * copies.sum() - copies[is_empty].sum()
    is_other: Bools = is_empty.copy()
    is_other[leaving[np.cumsum(copies[leaving]) <= room]] = True
    return is_other


def _fitness_for_label(posts: Posts) -> Floats:
    """A specific noun makes twice as good a label as another word."""
    corpus = posts.corpus
    tags, words = corpus.tags[posts.tokens], corpus.words[posts.tokens]
    is_noun = ((tags == Tag.NOUN) | (tags == Tag.PROPN)) & ~corpus.vocabulary.is_generic[words]
    return 1 + np.bincount(posts.terms, is_noun) / np.bincount(posts.terms)
