"""Ridge regression of many targets at once."""

import numpy as np
from scipy.sparse import csr_array

from hubbub_udfs.compiled import Floats

STEPS = 8  # of conjugate gradients; more change no score


def ridge(features: Floats | csr_array, targets: Floats, penalty: float | Floats = 1.0) -> Floats:
    """float32[features, d] for `features` [n, features] and `targets` [n, d].

    Conjugate gradients, preconditioned by the diagonal, never build the features' own products.
    """
    penalties = np.full(features.shape[1], penalty, np.float32)[:, None]
    diagonal = (features * features).sum(axis=0)[:, None] + penalties
    residual = features.T @ targets
    solution: Floats = np.zeros_like(residual)
    direction = residual / diagonal
    size = _column_products(residual, direction)
    for _ in range(STEPS):
        image = features.T @ (features @ direction) + penalties * direction
        stride = size / _column_products(direction, image)
        solution += stride * direction
        residual -= stride * image
        scaled = residual / diagonal
        before, size = size, _column_products(residual, scaled)
        direction = scaled + size / before * direction
    return solution


def _column_products(left: Floats, right: Floats) -> Floats:
    """Never quite 0, so that a column that is solved stays so."""
    return np.asarray(np.einsum("ij,ij->j", left, right) + np.finfo(np.float32).tiny)
