"""Keeping an id on its subject when a period is sampled again, or before one that is stored."""

import numpy as np

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.meaning.algebra import unit_rows
from hubbub_udfs.viewpoints.fit import NEWBORN
from hubbub_udfs.viewpoints.memory import Memory, remember

# Of two viewpoints' telling words. Below it they have more apart than in common.
SAME_SUBJECT = 0.5


def guided(
    before: Memory, stored: Memory, next_id: int, tweet_ids: Ints, most: int
) -> tuple[Memory, Ints]:
    """The memory `before`, with a slot for each viewpoint that the period had; and each tweet's
    slot in it, or -1. `stored` and `next_id` are what the period left when it was last sampled.
    """
    held = stored.ids[np.isin(stored.ids, tweet_ids)]
    # The others are those that it carried without tweets, and any born earlier but since then.
    carried = before.ids[np.isin(before.ids, stored.ids) | (before.ids >= next_id)]
    ids = np.append(held, np.setdiff1d(carried, held))[:most]
    slots = before.slots_of(ids)
    counts = np.pad(before.word_counts(), ((0, 0), (0, 1), (0, 0)))[:, slots]
    tweets = np.append(before.tweets, 0)[slots]
    memory = remember(ids, tweets, counts, before.stems, before.words, before.frequency)
    return memory, memory.slots_of(tweet_ids)


def name(found: Memory, stored: Memory, tweets: Ints, next_id: int) -> Ints:
    """The ids of `found`. A newborn takes that of a stored viewpoint on its subject, if no other
    has it. The rest get new ones, the largest first.
    """
    ids = found.ids.astype(np.int64)
    alike = _similarities(found, stored) * np.outer(ids == NEWBORN, ~np.isin(stored.ids, ids))
    while alike.max(initial=0) >= SAME_SUBJECT:
        slot, match = np.unravel_index(alike.argmax(), alike.shape)
        ids[slot], alike[slot], alike[:, match] = stored.ids[match], 0, 0
    newborns = np.flatnonzero(ids == NEWBORN)
    largest_first = newborns[np.argsort(-tweets[newborns], kind="stable")]
    ids[largest_first] = next_id + np.arange(len(newborns))
    return ids


def _similarities(first: Memory, second: Memory) -> Floats:
    if not len(second.ids):
        return np.zeros((len(first.ids), 0))
    _, ours, theirs = np.intersect1d(first.stems, second.stems, return_indices=True)
    return np.asarray(_profiles(first)[:, ours] @ _profiles(second)[:, theirs].T)


def _profiles(memory: Memory) -> Floats:
    """[k, terms]: a word's count, times the root of the share of its uses that those are."""
    counts = memory.word_counts().sum(axis=2).T
    return unit_rows(counts * np.sqrt(counts / counts.sum(axis=0)))
