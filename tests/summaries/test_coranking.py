import numpy as np
import pytest
from scipy.sparse import csr_array

from hubbub_udfs.summaries.coranking import Graph, corank


def unit(dense):
    lengths = np.linalg.norm(dense, axis=1, keepdims=True)
    return dense / np.where(lengths > 0, lengths, 1)


@pytest.mark.parametrize("by_votes", [False, True])
@pytest.mark.parametrize("viewpoints", [1, 3])
@pytest.mark.parametrize(("n", "s"), [(1, 0), (1, 1), (40, 0), (40, 7)])
def test_the_walk_equals_a_dense_one_of_each_viewpoint(n, s, viewpoints, by_votes, dense_walk):
    random = np.random.default_rng(n + s)
    vectors = unit(random.random((n + s, 25)) * (random.random((n + s, 25)) < 0.12))
    divergence, restart = random.random((n, s)), random.dirichlet(np.ones(n + s))
    parts = random.integers(viewpoints, size=n + s)
    blocks, similarity = 2 * parts + (np.arange(n + s) >= n), vectors[:n] @ vectors[n:].T

    scores = corank(Graph(csr_array(vectors), similarity, divergence, restart, blocks, by_votes))

    for part in set(parts[:n]):
        is_new, is_old = parts[:n] == part, parts[n:] == part
        new, old = vectors[:n][is_new], vectors[n:][is_old]
        for found, across in zip(scores, (divergence, similarity), strict=True):
            own = across[is_new][:, is_old], restart[parts == part]
            expected = dense_walk(new @ new.T, old @ old.T, *own, by_votes)
            assert np.abs(found[is_new] / len(new) - expected).sum() < 1e-3
