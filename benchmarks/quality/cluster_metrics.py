"""How well clusters agree with people's labels."""

from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment
from sklearn.metrics.cluster import contingency_matrix


def purity(labels: ArrayLike, clusters: ArrayLike) -> float:
    """The share of tweets that have their cluster's commonest label."""
    counts = contingency_matrix(labels, clusters)
    return float(counts.max(axis=0).sum() / counts.sum())


def accuracy(labels: ArrayLike, clusters: ArrayLike) -> float:
    """The share of tweets that the best one-to-one matching of clusters to labels gets right."""
    counts = contingency_matrix(labels, clusters)
    return float(counts[linear_sum_assignment(counts, maximize=True)].sum() / counts.sum())
