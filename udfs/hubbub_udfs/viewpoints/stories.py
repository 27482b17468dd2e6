"""New stories: tweets that share words which the stream has hardly used before."""

import numpy as np

from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.viewpoints.pooled import tally
from hubbub_udfs.viewpoints.posts import Posts

LEAST_TWEETS = 5
LEAST_SHARE = 0.003
LEAST_RISE = 5.0  # times the remembered rate
LEAST_SURPRISE = 4.0  # log-likelihood ratio: a p-value of about 0.002
MOST_RISING = 200
COMPANY = 0.3  # of a word's tweets must hold the story's lead word, for it to be of that story


def find_stories(posts: Posts, carried: Floats, carried_tweets: float) -> list[Ints]:
    """The tweets of each new story, the most surprising first. `carried` is each term's uses.

    A story has a lead word and at least one more that rose with it. One word alone is more often
    the day of the week than news.
    """
    owners, terms = posts.bags
    least = max(LEAST_TWEETS, LEAST_SHARE * len(posts))
    rising = _rising_terms(
        np.bincount(terms, minlength=len(carried)), len(posts), carried, carried_tweets, least
    )
    columns = np.full(len(carried), -1)
    columns[rising] = np.arange(len(rising))
    held = columns[terms] >= 0
    rows, numbers = np.unique(owners[held], return_inverse=True)
    holds: Bools = tally(numbers, columns[terms[held]], (len(rows), len(rising))) > 0
    uses = holds.sum(axis=0)
    stories = []
    for lead in range(len(rising)):
        if holds[:, lead].sum() < max(least, uses[lead] / 2):
            continue
        together = holds[holds[:, lead]].sum(axis=0)
        of_story = together >= np.maximum(COMPANY * uses, 2)
        members = holds[:, of_story].sum(axis=1) >= 2
        if members.sum() >= least:
            stories.append(rows[members])
            holds[members] = False
    return stories


def _rising_terms(uses: Ints, tweets: int, carried: Floats, before: float, least: float) -> Ints:
    """Terms used far more than they were, by the G-test of two rates."""
    rising = np.flatnonzero(
        (uses >= least) & (uses * before >= LEAST_RISE * tweets * (carried + 0.5))
    )
    now, then = uses[rising], carried[rising] + 0.5
    rate = (now + then) / (tweets + before)
    surprise = now * np.log(now / (rate * tweets)) + then * np.log(then / (rate * before))
    order = np.argsort(-surprise, kind="stable")[:MOST_RISING]
    surprising: Ints = rising[order[surprise[order] >= LEAST_SURPRISE]]
    return surprising
