"""Lengths and weighted sums of the rows of a matrix."""

import numpy as np
from scipy import sparse

from hubbub_udfs.compiled import Floats, Ints


def lengths(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)))


def unit_rows(vectors: Floats) -> Floats:
    """Each row scaled to length 1. A row of zeros stays as it is."""
    scaled: Floats = vectors / np.maximum(lengths(vectors), 1e-12)[:, None]
    return scaled


def weighted_sums(rows: Ints, columns: Ints, weights: Floats, vectors: Floats, size: int) -> Floats:
    """The sparse matrix (rows, columns, weights), with `size` rows, times `vectors`, as float32."""
    entries = np.asarray(weights, np.float32), (rows, columns)
    sums: Floats = sparse.coo_array(entries, (size, len(vectors))) @ np.asarray(vectors, np.float32)
    return sums.reshape(size, vectors.shape[1])
