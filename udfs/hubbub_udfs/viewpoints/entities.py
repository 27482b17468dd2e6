"""A tweet's entity, where no Wikipedia is at hand to link it."""

import numpy as np

from hubbub_udfs.text.corpus import Corpus, Flag, Tag
from hubbub_udfs.viewpoints.posts import distinct, is_content

LEAST_TWEETS = 2  # a name used once connects nothing
MOST_FREQUENT = 3e-4  # in general text; a commoner word is a name only by accident of its capital


def most_specific_names(corpus: Corpus) -> list[str]:
    """Each tweet's proper noun or hashtag that is rarest in general text, or ''."""
    vocabulary = corpus.vocabulary
    # A Weibo topic is a whole clause, whose words are not names.
    is_hashtag = corpus.flags & int(Flag.HASHTAG | Flag.HAN) == int(Flag.HASHTAG)
    tokens = np.flatnonzero(is_hashtag | (corpus.tags == Tag.PROPN))
    tokens = tokens[is_content(corpus, tokens)]
    holders = np.repeat(np.arange(len(corpus)), np.diff(tokens.searchsorted(corpus.offsets)))
    pairs = distinct(holders * len(vocabulary) + corpus.words[tokens])
    owners, words = np.divmod(pairs, max(len(vocabulary), 1))
    tweets, frequency = np.bincount(words)[words], vocabulary.frequency[words]
    usable = (tweets >= LEAST_TWEETS) & (frequency <= MOST_FREQUENT) & ~vocabulary.is_generic[words]
    owners, words = owners[usable], words[usable]
    # Of equally rare ones the commonest here wins, and then the latest to be used.
    used, tweets = np.unique(words, return_counts=True)
    ranked = used[np.lexsort((tweets, -vocabulary.frequency[used]))]
    ranks, best = np.zeros(len(vocabulary), np.int64), np.zeros(len(corpus), np.int64)
    ranks[ranked] = np.arange(1, len(ranked) + 1)
    np.maximum.at(best, owners, ranks[words])
    names = ["", *vocabulary.take(ranked).words]
    return [names[rank] for rank in best.tolist()]
