"""Settling the language of a short post by its author's other posts, and by the stream's."""

import numpy as np

from hubbub_udfs.compiled import Ints
from hubbub_udfs.text.languages.detection import EN, ENGLISH_ADVANTAGE, PER_NAT

# A text with no rival language this close is sure, and speaks for its author and stream.
SURE = 5 * PER_NAT
# No language is taken to be rarer than this, so that a clear text always keeps its own.
LEAST_SHARE = 1e-3
CLEAR = ENGLISH_ADVANTAGE - PER_NAT * np.log(LEAST_SHARE)


def in_context(doubts: Ints, authors: Ints) -> Ints:
    """Each text's likeliest language by Bayes' rule. `authors` are numbers, or -1 if unknown.

    An author's prior is their sure posts, and one more that is divided as the stream's are.
    """
    own, languages = doubts.argmin(axis=1), doubts.shape[1]
    doubtful = np.flatnonzero(np.count_nonzero(doubts < CLEAR, axis=1) > 1)
    # English had its advantage for want of a prior. It now has that of one more post.
    advantage = ENGLISH_ADVANTAGE * (np.arange(languages) == EN)
    plain = doubts[doubtful] + advantage
    plain -= plain.min(axis=1, keepdims=True)
    is_sure = np.ones(len(own), np.bool_)
    is_sure[doubtful] = np.count_nonzero(plain < SURE, axis=1) == 1
    unseen = np.exp(advantage / PER_NAT)
    in_stream = np.bincount(own[is_sure], minlength=languages) + unseen / unseen.sum()

    is_known = is_sure & (authors >= 0)
    size = (authors.max(initial=0) + 2) * languages  # The last row is for unknown authors.
    posts = np.bincount(authors[is_known] * languages + own[is_known], minlength=size)
    others = posts.reshape(-1, languages)[authors[doubtful]]
    others[np.arange(len(doubtful)), own[doubtful]] -= is_known[doubtful]
    priors = others + in_stream / in_stream.sum()
    priors = np.maximum(priors, LEAST_SHARE * priors.max(axis=1, keepdims=True))
    own[doubtful] = (PER_NAT * np.log(priors) - plain).argmax(axis=1)
    return np.asarray(own, np.uint8)
