"""Diversity and burstiness of phrases (Das and Kannan, sections 2.2.1 and 2.2.3)."""

from functools import partial

import numpy as np

from hubbub_udfs.aspects.bursts import burstiness, clock_resolution
from hubbub_udfs.aspects.phrases import Phrases
from hubbub_udfs.aspects.tally import Lists
from hubbub_udfs.compiled import Ints
from hubbub_udfs.mapping import Mapper
from hubbub_udfs.text.duplicates import diversities

# A template shows when this share of a phrase's groups lie within TEMPLATE_BITS of it (a
# cosine of .77). All within FILLING_BITS (.59) are then taken to fill it in.
TEMPLATE_SHARE = 0.4
TEMPLATE_BITS = 28
FILLING_BITS = 38
TEMPLATE_MIN_GROUPS = 12
# Many of its fillings are near-copies outright, unlike short tweets that merely share a phrase.
TEMPLATE_COPIES = 2.5
TEMPLATE_SAMPLE = 21
TEMPLATE_VOICES = 3


def farthest_points(phrases: Phrases) -> Ints:
    """As published: the most tweets with the phrase whose simhashes all lie apart."""
    return diversities(*phrases.tally.tweets, phrases.stream.simhashes)


def voices(phrases: Phrases) -> Ints:
    """Groups of near-copies with the phrase, of which an author or a template adds only a few."""
    groups, sizes = phrases.tally.groups, phrases.group_counts
    templates = _templates(phrases)[groups.items]
    places = np.flatnonzero(templates >= 0)
    owners = np.searchsorted(groups.offsets, places, "right") - 1
    pairs, counts = np.unique(owners << 32 | templates[places], return_counts=True)
    excess = np.bincount(pairs >> 32, np.maximum(counts - TEMPLATE_VOICES, 0), len(sizes))
    return np.minimum(phrases.counts["voices"], sizes - excess.astype(np.int64))


def _templates(phrases: Phrases) -> Ints:
    """For each group, a number for the template that it fills in, or -1.

    A giveaway with a few words changed falls into many groups, since its copies lie far enough from
    each other. But each is close to the template itself, whose simhash is the majority vote of the
    groups that hold one of its phrases.
    """
    simhashes = phrases.stream.simhashes[phrases.stream.is_leader]
    is_copied = phrases.tally.tweets.sizes >= TEMPLATE_COPIES * phrases.group_counts
    is_suspect = is_copied & (phrases.group_counts >= TEMPLATE_MIN_GROUPS)
    groups = phrases.tally.groups.take(np.flatnonzero(is_suspect))
    starts, sizes = groups.offsets[:-1], groups.sizes
    sample = starts[:, None] + np.arange(TEMPLATE_SAMPLE) * sizes[:, None] // TEMPLATE_SAMPLE
    bits = np.unpackbits(simhashes[groups.items[sample]].view(np.uint8), axis=2)
    votes = bits.sum(axis=1, dtype=np.uint8)
    templates = np.packbits(votes > TEMPLATE_SAMPLE // 2, axis=1).view(np.uint64)
    apart = np.bitwise_count(simhashes[groups.items] ^ np.repeat(templates, sizes, axis=0))
    distances = apart[:, 0] + apart[:, 1]
    close = np.add.reduceat(distances <= TEMPLATE_BITS, starts, dtype=np.int64)
    is_filling = np.repeat(close >= TEMPLATE_SHARE * sizes, sizes) & (distances <= FILLING_BITS)
    # A group that fits several phrases' templates goes with the one that most groups fit closely.
    order = np.lexsort((*templates.T, close))
    numbers = np.full(len(simhashes), -1, np.int32)
    np.maximum.at(
        numbers,
        groups.items[is_filling],
        np.repeat(order.argsort().astype(np.int32), sizes)[is_filling],
    )
    return numbers


def bursts_on_clock(phrases: Phrases, each: Mapper) -> Ints:
    """As published: over the times of the phrase's tweets."""

    def measure(tweets: Lists) -> Ints:
        series = tweets.offsets, phrases.stream.times[tweets.items]
        return burstiness(*series, clock_resolution(*series))

    return np.concatenate(list(each(measure, phrases.tally.tweets.pieces())))


def bursts_in_rank(phrases: Phrases, each: Mapper) -> Ints:
    """Over each group's rank in time, so that the entity's own busy hours are no burst.

    The period's two ends count as uses, since Kleinberg takes the base rate from a series' own
    span, and a phrase used in one afternoon alone would otherwise look steady.
    """
    end = int(phrases.stream.groups.max()) + 1
    return np.concatenate(list(each(partial(_bursts_until, end), phrases.tally.groups.pieces())))


def _bursts_until(end: int, groups: Lists) -> Ints:
    series = np.arange(len(groups.sizes)) << 32
    # Sorting each series' number and its ranks as one integer is far faster than a general sort.
    uses = np.concatenate(
        [series, np.repeat(series, groups.sizes) + groups.items + 1, series + end + 1]
    )
    return burstiness(
        groups.offsets + 2 * np.arange(len(groups.offsets)), np.sort(uses) & 0xFFFFFFFF
    )
