"""The mood towards an aspect in its tweets: in all of them, or in a sample if they are many."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hubbub_udfs.aspects.phrases import Phrases, Stream
from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.groups import firsts_of, places_within
from hubbub_udfs.mapping import Mapper
from hubbub_udfs.text import sentiment
from hubbub_udfs.text.signatures import scramble

# A share of this many wordings has a standard error of 1.6 points at most.
JUDGED_WORDINGS = 1_000
JUDGED_A_DAY = 10
UNJUDGED = -1


class Moods(NamedTuple):
    """Of some tweets, towards one aspect."""

    labels: Ints
    """An index into `sentiment.LABELS`, or UNJUDGED."""
    votes: Bools
    """The tweets that stand for all the wordings."""
    wordings: Ints
    """The wording of each of those."""

    @property
    def judged(self) -> int:
        return len(firsts_of(self.wordings))

    @property
    def shares(self) -> Floats:
        return sentiment.shares(self.labels[self.votes], self.wordings)


def sample_size(judge_all: bool) -> int | None:
    return None if judge_all else JUDGED_WORDINGS


def moods_towards(
    phrases: Phrases,
    asked: Sequence[tuple[int, Ints]],
    most: int | None,
    each: Mapper,
    days: Ints | None = None,
) -> list[Moods]:
    """Towards each phrase, in the `most` wordings of some of its tweets, or in all.

    Given the stream's `days`, none of them is left out.
    """
    stream = phrases.stream
    samples = [_sample(stream, tweets, most, days) for _, tweets in asked]
    pairs = list(zip(asked, samples, strict=True))
    found = _judge(phrases, [(phrase, own[chosen]) for (phrase, own), (chosen, _) in pairs], each)
    moods = []
    for ((_, tweets), (is_judged, votes)), own in zip(pairs, found, strict=True):
        labels = np.full(len(tweets), UNJUDGED, np.int8)
        labels[is_judged] = own
        moods.append(Moods(labels, votes, stream.leaders[tweets[votes]]))
    return moods


def _sample(
    stream: Stream, tweets: Ints, most: int | None, days: Ints | None
) -> tuple[Bools, Bools]:
    """Which tweets to judge, and which of those vote.

    Each tweet draws one lot for all aspects, so their samples overlap and the model reads fewer
    texts. The lowest lots are a fair sample both of a day's tweets and of the wordings' first ones.
    """
    firsts = firsts_of(stream.leaders[tweets])
    if most is None or len(firsts) <= most:
        return np.ones(len(tweets), np.bool_), np.ones(len(tweets), np.bool_)
    lots = (scramble(tweets.astype(np.uint64)) >> 24).astype(np.int64)
    is_judged = lots <= np.partition(lots[firsts], most - 1)[most - 1]
    votes = np.zeros(len(tweets), np.bool_)
    votes[firsts] = is_judged[firsts]
    if days is not None:
        own = days[tweets] - days[tweets[0]]
        order = np.argsort(own << 40 | lots)
        is_judged[order[places_within(own) < JUDGED_A_DAY]] = True
    return is_judged, votes


def _judge(phrases: Phrases, asked: Sequence[tuple[int, Ints]], each: Mapper) -> list[Ints]:
    """Towards a phrase's first use in each tweet. One that counts without a use is judged whole."""
    distinct, numbers = np.unique([phrase for phrase, _ in asked], return_inverse=True)
    sizes = [len(tweets) for _, tweets in asked]
    read, texts = np.unique(np.concatenate([tweets for _, tweets in asked]), return_inverse=True)
    corpus, uses = phrases.uses(distinct.tolist(), read)
    pairs, places = np.unique(texts << 32 | np.repeat(numbers, sizes), return_inverse=True)
    rows = pairs >> 32
    first, last = corpus.offsets[rows], corpus.offsets[rows + 1] - 1
    used = (np.searchsorted(corpus.offsets, uses.first, "right") - 1) << 32 | uses.phrase
    _, found, use = np.intersect1d(pairs, used, return_indices=True)
    first[found], last[found] = uses.first[use], uses.last[use]
    labels = sentiment.labels(sentiment.towards(corpus, rows, first, last, each))
    return np.split(labels[places], np.cumsum(sizes)[:-1])
