import numpy as np
import pytest
from scipy.sparse import csr_array

from hubbub_udfs.summaries.coranking import Graph, corank


def sparse(dense):
    return csr_array(unit(dense))


def unit(dense):
    lengths = np.linalg.norm(dense, axis=1, keepdims=True)
    return dense / np.where(lengths > 0, lengths, 1)


@pytest.mark.parametrize("by_votes", [False, True])
@pytest.mark.parametrize(("n", "s"), [(1, 0), (1, 1), (40, 0), (40, 7)])
def test_the_walk_through_factors_equals_the_dense_one(n, s, by_votes, dense_walk):
    random = np.random.default_rng(n + s)
    new, old = (random.random((size, 25)) * (random.random((size, 25)) < 0.12) for size in (n, s))
    divergence, restart = random.random((n, s)), random.dirichlet(np.ones(n + s))

    scores = corank(Graph(sparse(new), sparse(old), divergence, restart, by_votes))

    new, old = unit(new), unit(old)
    for found, across in zip(scores, (divergence, new @ old.T), strict=True):
        expected = dense_walk(new @ new.T, old @ old.T, across, restart, by_votes)
        assert np.abs(found - expected).sum() < 1e-3
