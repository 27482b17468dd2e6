"""Whether a count is higher than chance would make it."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betainc, gammaln

from hubbub_udfs.compiled import Bools, Floats, Ints

# Of the differences that Hubbub calls clear, at most this share are expected to be chance.
DISCOVERY_RATE = 0.05


def share_above(
    hits: ArrayLike, size: ArrayLike, other_hits: ArrayLike, other_size: ArrayLike
) -> Floats:
    """Fisher's one-sided p that `hits` of `size` is no greater a share than the other.

    The hypergeometric tail is bounded by a geometric series, which is tight where p is small.
    """
    k, n, c, m = (np.asarray(each, np.float64) for each in (hits, size, other_hits, other_size))
    log_first = _log_choose(n, k) + _log_choose(m, c) - _log_choose(n + m, k + c)
    ratio = (n - k) * c / ((k + 1) * (m - c + 1))
    bound = np.exp(log_first) / np.maximum(1 - ratio, 1e-9)
    return np.where(k * m > c * n, np.minimum(bound, 1), 1.0)


def share_differs(
    hits: ArrayLike, size: ArrayLike, other_hits: ArrayLike, other_size: ArrayLike
) -> Floats:
    """The two-sided p."""
    sides = (
        share_above(hits, size, other_hits, other_size),
        share_above(other_hits, other_size, hits, size),
    )
    return np.asarray(np.minimum(2 * np.minimum(*sides), 1))


def ratio_interval(
    hits: Ints, size: Ints | int, other_hits: Ints, other_size: Ints | int
) -> tuple[Floats, Floats, Floats]:
    """The ratio of two shares and its 95% interval (Katz), with a half added to each count."""
    k, n, c, m = (np.asarray(each) + 0.5 for each in (hits, size, other_hits, other_size))
    ratio, margin = k / n / (c / m), np.exp(1.96 * np.sqrt(1 / k - 1 / n + 1 / c - 1 / m))
    return ratio, ratio / margin, ratio * margin


def count_above(count: float, mean: float, dispersion: float) -> float:
    """P(X ≥ count) for a negative binomial X whose variance is mean + dispersion · mean²."""
    return float(betainc(count, 1 / dispersion, mean / (mean + 1 / dispersion)))


def discoveries(p_values: Floats, rate: float) -> Bools:
    """The tests that pass with this false discovery rate (Benjamini and Hochberg, 1995)."""
    rising = np.sort(p_values)
    passing = rising[rising <= rate * np.arange(1, len(rising) + 1) / max(len(rising), 1)]
    return np.asarray(p_values <= passing.max(initial=-1))


def _log_choose(n: Floats, k: Floats) -> Floats:
    return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))
