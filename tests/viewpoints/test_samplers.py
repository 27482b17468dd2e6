import itertools
import math
from collections import Counter

import numpy as np
import pytest

from hubbub_udfs.viewpoints import pooled, vttm

# Three tweets: "a and a", "b but c", "c". The second and third share an entity.
OFFSETS, ROWS, LINKS, ENTITIES = [0, 2, 4, 5], [0, 0, 1, 2, 2], [0, 1, 0, -1, 0], [0, 1, 1]
OWNERS = [0, 0, 1, 1, 2]
VIEWPOINTS, TOPICS = 2, 2
WORD_PRIOR = np.random.default_rng(1).uniform(0.05, 0.6, (3, VIEWPOINTS, TOPICS * 3))
TWEET_PRIOR = np.array([0.7, 1.5])


def dirichlet_multinomial(draws, prior):
    """The log probability of a sequence of draws, with their distribution integrated out."""
    total = sum(prior)
    return (
        math.lgamma(total)
        - math.lgamma(total + len(draws))
        + sum(math.lgamma(prior[x] + n) - math.lgamma(prior[x]) for x, n in Counter(draws).items())
    )


def log_joint(viewpoints, cells):
    words = list(zip((viewpoints[owner] for owner in OWNERS), cells, ROWS, LINKS, strict=True))
    total = dirichlet_multinomial(viewpoints, TWEET_PRIOR)
    for v in range(VIEWPOINTS):
        own = [word for word in words if word[0] == v]
        entities = [e for e, viewpoint in zip(ENTITIES, viewpoints, strict=True) if viewpoint == v]
        total += dirichlet_multinomial(entities, [vttm.DELTA] * 2)
        total += dirichlet_multinomial([cell // 3 for _, cell, _, _ in own], [vttm.CHI] * TOPICS)
        for topic in range(TOPICS):
            free = [cell % 3 for _, cell, _, link in own if cell // 3 == topic and link == 0]
            total += dirichlet_multinomial(free, [vttm.ETA] * 3)
        for cell in range(TOPICS * 3):
            rows = [row for _, other, row, _ in own if other == cell]
            total += dirichlet_multinomial(rows, WORD_PRIOR[:, v, cell])
    return total


def posterior_by_enumeration():
    weights = {}
    for viewpoints in itertools.product(range(VIEWPOINTS), repeat=3):
        for cells in itertools.product(range(TOPICS * 3), repeat=5):
            if cells[1] % 3 == cells[0] % 3 and cells[3] % 3 == 2 - cells[2] % 3:
                weights[viewpoints + cells] = math.exp(log_joint(viewpoints, cells))
    total = sum(weights.values())
    return {state: weight / total for state, weight in weights.items()}


def marginal(distribution, places):
    summed = Counter()
    for state, probability in distribution.items():
        summed[tuple(state[place] for place in places)] += probability
    return summed


def test_the_papers_sampler_visits_states_as_often_as_the_exact_posterior_says():
    tweets = vttm.WordSequences(
        np.array(OFFSETS), np.int32(ROWS), np.int8(LINKS), np.int32(ENTITIES)
    )
    counts = vttm.empty_counts(WORD_PRIOR.copy(), TWEET_PRIOR.copy(), entities=2)
    viewpoints, cells = np.full(3, -1, np.int32), np.zeros(5, np.int32)
    random, sweeps, visits = np.random.default_rng(0), 100_000, Counter()
    for _ in range(sweeps):
        vttm.sweep(tweets, viewpoints, cells, counts, random)
        visits[(*viewpoints.tolist(), *cells.tolist())] += 1 / sweeps

    exact = posterior_by_enumeration()
    assert set(visits) <= set(exact)
    # All viewpoints; a tweet's viewpoint with both its cells; one word's cell in two tweets.
    for places in [(0, 1, 2), (0, 3, 4), (1, 5, 6), (6, 7)]:
        found, expected = marginal(visits, places), marginal(exact, places)
        distance = sum(abs(found[key] - expected[key]) for key in expected) / 2
        assert distance < 0.015, places


def test_the_default_sampler_draws_by_its_formula():
    tweets = pooled.TermSets(np.array([0, 2, 3, 5]), np.int32([0, 1, 1, 1, 2]))
    carried = np.float32([[3, 0], [1, 2], [0, 4]])
    affinity = np.float32([[1, 2.5], [1, 1], [1, 1]])
    start = np.int32([0, 0, 1])

    others = carried + np.array([[0, 0], [1, 1], [0, 1]]) + pooled.WORD_PRIOR
    odds = affinity[0] * others[0] * others[1] / (others.sum(axis=0) + 1 / 2) ** 2

    drawn = []
    for uniform in np.linspace(0, 1, 1000, endpoint=False):
        viewpoints = start.copy()
        counts = pooled.count(tweets, viewpoints, carried)
        pooled.sweep(tweets, affinity, np.full(3, uniform), viewpoints, counts)
        drawn.append(viewpoints[0])
    assert np.mean(drawn) == pytest.approx(odds[1] / odds.sum(), abs=0.002)
    assert counts.words == pytest.approx(pooled.count(tweets, viewpoints, carried).words, abs=1e-5)
