"""Updates: tweets that say what was said before, but with a new figure, as when a toll rises."""

from collections.abc import Sequence

import numpy as np

from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.summaries.terms import NOT_CONTENT, Terms, incidence
from hubbub_udfs.text.corpus import Corpus, Flag
from hubbub_udfs.text.hashing import MIXER, intern

# A figure is news if so many accounts give it, and this share of all. One person's wait is not.
LEAST_VOICES, LEAST_SHARE = 5, 0.01


def updates(corpus: Corpus, voices: Floats, shown: Sequence[Ints]) -> Bools:
    """Which tweets have a figure that many give, and that is among the stems of no `shown` one."""
    holds, figures = incidence(_figures(corpus), len(corpus))
    is_news = voices @ holds >= max(LEAST_VOICES, LEAST_SHARE * voices.sum())
    is_news &= ~np.isin(figures, np.concatenate([figures[:0], *shown]))
    return np.asarray(holds @ is_news > 0)


def agreeing(corpus: Corpus, leaders: Ints) -> Ints:
    """For each tweet, how many of its near-copies have its figures, since theirs may differ."""
    keys = leaders.astype(np.uint64) * MIXER
    np.add.at(keys, *_figures(corpus))
    numbers, _ = intern(keys)
    return np.bincount(numbers)[numbers]


def _figures(corpus: Corpus) -> Terms:
    tokens = np.flatnonzero(corpus.flags & (NOT_CONTENT | Flag.NUMBER.value) == Flag.NUMBER.value)
    owners = np.searchsorted(corpus.offsets, tokens, "right") - 1
    return Terms(owners, corpus.vocabulary.stem_hashes[corpus.words[tokens]])
