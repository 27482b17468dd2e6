"""New stories: tweets that share words which the stream has hardly used before, and floods."""

import numpy as np

from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.text.spam import is_flood
from hubbub_udfs.viewpoints.fit import LEAST_TWEETS
from hubbub_udfs.viewpoints.memory import MOST_TERMS
from hubbub_udfs.viewpoints.pooled import tally
from hubbub_udfs.viewpoints.posts import Posts
from hubbub_udfs.viewpoints.spherical import cosines, directions

LEAST_SHARE = 0.003  # of the period's tweets, in a story
LEAST_RISE = 5.0  # times the remembered rate
# Log-likelihood ratios: of a word (a p-value of about 0.01), and of a story's words together.
LEAST_SURPRISE = 2.5
STORY_SURPRISE = 7.0
UNSEEN = 0.2  # uses imputed to every word's past
MOST_RISING = 200
RELATED = 0.5  # the cosine from which two words, stories or viewpoints are on one subject


def find_floods(posts: Posts, points: Ints, anchors: Floats) -> list[Ints]:
    """Each tweet that is copied so often that it would swamp a viewpoint it has no part in."""
    rows = np.flatnonzero(is_flood(posts.copies, posts.copies.sum()))
    likeness = cosines(points[rows], directions(anchors)).max(axis=1, initial=0)
    return list(rows[(likeness < RELATED) & points[rows].any(axis=1), None])


def find_stories(
    posts: Posts, vectors: Floats, carried: Floats, carried_tweets: float
) -> list[Ints]:
    """The tweets of each new story, the most surprising first. `carried` is each term's uses.

    A story is a rising word, its rising synonyms, and the rising words that are mostly used with
    them. Generic words, such as the days of the week, are no part of one.
    """
    owners, terms = posts.bags
    least = max(LEAST_TWEETS, LEAST_SHARE * len(posts))
    uses = np.bincount(terms, minlength=len(carried))
    uses[posts.terms[posts.corpus.vocabulary.is_generic[posts.corpus.words[posts.tokens]]]] = 0
    rising, surprises = _rising_terms(uses, len(posts), carried, carried_tweets, least / 2)
    if not len(rising):
        return []
    columns = np.full(len(carried), -1)
    columns[rising] = np.arange(len(rising))
    held = columns[terms] >= 0
    rows, numbers = np.unique(owners[held], return_inverse=True)
    holds: Bools = tally(numbers, columns[terms[held]], (len(rows), len(rising))) > 0
    uses = holds.sum(axis=0)
    meanings = directions(vectors[rising])
    synonyms = cosines(meanings, meanings) >= RELATED
    stories = []
    for lead in range(len(rising)):
        if holds[:, lead].sum() < uses[lead] / 2:
            continue  # It belongs to an earlier story.
        together = holds[holds[:, synonyms[lead]].any(axis=1)].sum(axis=0)
        words = synonyms[lead] | (2 * together >= uses)
        members = holds[:, words].any(axis=1)
        if members.sum() >= least and surprises[words].sum() >= max(STORY_SURPRISE, least / 2):
            stories.append(rows[members])
            holds[members] = False
    return stories


def _rising_terms(
    uses: Ints, tweets: int, carried: Floats, before: float, least: float
) -> tuple[Ints, Floats]:
    """Terms used far more than they were, with the G-test's log-likelihood ratio."""
    # A large stream's memory drops its rarer words, which may have had nearly the least count kept.
    is_large = np.count_nonzero(carried) >= MOST_TERMS / 2
    unseen = carried[carried > 0].min() if is_large else 0
    carried = np.maximum(carried + UNSEEN, unseen)
    rising = np.flatnonzero((uses >= least) & (uses * before >= LEAST_RISE * tweets * carried))
    now, then = uses[rising], carried[rising]
    rate = (now + then) / (tweets + before)
    surprise = now * np.log(now / (rate * tweets)) + then * np.log(then / (rate * before))
    order = np.argsort(-surprise, kind="stable")[:MOST_RISING]
    order = order[surprise[order] >= LEAST_SURPRISE]
    return rising[order], surprise[order]
