"""The handles and hashtags in some tweets."""

from collections.abc import Iterator

import numpy as np

from hubbub_udfs.compiled import Ints
from hubbub_udfs.text.corpus import Corpus, Flag


def tagged(corpus: Corpus, most: int) -> Iterator[tuple[str, Ints]]:
    """The commonest of each, with their signs and their tweets. The entity's own are left out, as
    is whom a retweet credits, and a Weibo topic, whose words are tokens of their own.
    """
    is_other = ~corpus.has(
        Flag.NAME | Flag.BOILERPLATE | Flag.HAN | Flag.PUNCTUATION | Flag.CUT_OFF
    )
    for sign, flag in ("@", Flag.MENTION), ("#", Flag.HASHTAG):
        tokens = np.flatnonzero(corpus.has(flag) & is_other)
        words, owners = corpus.words[tokens], corpus.owners[tokens]
        counts = np.bincount(words)
        for word in np.argsort(-counts, kind="stable")[
            : min(most, np.count_nonzero(counts))
        ].tolist():
            yield (
                sign + corpus.vocabulary.words[word].lstrip(sign),
                np.unique(owners[words == word]),
            )
