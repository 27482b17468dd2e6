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
    tokens = np.flatnonzero(is_content(corpus) & (is_hashtag | (corpus.tags == Tag.PROPN)))
    pairs = distinct(corpus.owners[tokens] * len(vocabulary) + corpus.words[tokens])
    owners, words = np.divmod(pairs, max(len(vocabulary), 1))
    tweets, frequency = np.bincount(words)[words], vocabulary.frequency[words]
    usable = (tweets >= LEAST_TWEETS) & (frequency <= MOST_FREQUENT) & ~vocabulary.is_generic[words]
    order = np.lexsort((tweets, -frequency))
    order = order[usable[order]]
    best = dict(zip(owners[order].tolist(), words[order].tolist(), strict=True))
    return [vocabulary.words[best[row]] if row in best else "" for row in range(len(corpus))]
