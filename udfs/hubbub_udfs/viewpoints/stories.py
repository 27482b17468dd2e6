"""New stories: tweets that share words which the stream has hardly used before."""

import numpy as np

from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.viewpoints.pooled import tally
from hubbub_udfs.viewpoints.posts import Posts
from hubbub_udfs.viewpoints.spherical import cosines, directions
from hubbub_udfs.viewpoints.vectors import word_vectors

LEAST_TWEETS = 5
LEAST_SHARE = 0.003
LEAST_RISE = 5.0  # times the remembered rate
LEAST_SURPRISE = 4.0  # log-likelihood ratio: a p-value of about 0.002
LONE_SURPRISE = 10.0
SYNONYM = 0.55  # the cosine from which two words rise as one
MOST_RISING = 200
COMPANY = 0.3  # of a word's tweets must hold the story's lead word, for it to be of that story


def find_stories(posts: Posts, carried: Floats, carried_tweets: float) -> list[Ints]:
    """The tweets of each new story, the most surprising first. `carried` is each term's uses.

    A story is a lead word and the others that rose with it. A word that rose alone needs to have
    risen much further, and a generic one, such as the day of the week, leads nothing.
    """
    owners, terms = posts.bags
    least = max(LEAST_TWEETS, LEAST_SHARE * len(posts))
    uses = np.bincount(terms, minlength=len(carried))
    uses[posts.terms[posts.corpus.vocabulary.is_generic[posts.corpus.words[posts.tokens]]]] = 0
    rising, surprises = _rising_terms(uses, len(posts), carried, carried_tweets, least)
    if not len(rising):
        return []
    columns = np.full(len(carried), -1)
    columns[rising] = np.arange(len(rising))
    held = columns[terms] >= 0
    rows, numbers = np.unique(owners[held], return_inverse=True)
    holds: Bools = tally(numbers, columns[terms[held]], (len(rows), len(rising))) > 0
    uses = holds.sum(axis=0)
    vectors = directions(word_vectors([posts.stems[term] for term in rising.tolist()]))
    synonyms = cosines(vectors, vectors) >= SYNONYM
    stories = []
    for lead in range(len(rising)):
        if holds[:, lead].sum() < max(least, uses[lead] / 2):
            continue
        together = holds[holds[:, lead]].sum(axis=0)
        of_story = together >= np.maximum(COMPANY * uses, 2)
        members = holds[:, of_story].sum(axis=1) >= 2
        if (surprises * synonyms[lead]).sum() >= LONE_SURPRISE:
            members |= holds[:, synonyms[lead]].any(axis=1)
        if members.sum() >= least:
            stories.append(rows[members])
            holds[members] = False
    return stories


def _rising_terms(
    uses: Ints, tweets: int, carried: Floats, before: float, least: float
) -> tuple[Ints, Floats]:
    """Terms used far more than they were, with the G-test's log-likelihood ratio."""
    rising = np.flatnonzero(
        (uses >= least) & (uses * before >= LEAST_RISE * tweets * (carried + 0.5))
    )
    now, then = uses[rising], carried[rising] + 0.5
    rate = (now + then) / (tweets + before)
    surprise = now * np.log(now / (rate * tweets)) + then * np.log(then / (rate * before))
    order = np.argsort(-surprise, kind="stable")[:MOST_RISING]
    order = order[surprise[order] >= LEAST_SURPRISE]
    return rising[order], surprise[order]
