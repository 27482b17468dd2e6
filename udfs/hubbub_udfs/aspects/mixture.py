"""A Gaussian mixture of logistic experts (Das and Kannan, section 2.3), fitted by EM and IRLS.

    p(x, y) = sum over c of  weight[c] * N(x | mean[c], covariance[c]) * p(y | x, c)

The Gaussians may cover only the first g features, and leave the others to the experts alone.

Everything is plain NumPy, so nothing needs compiling, and sums go through `einsum` and not through
BLAS, whose rounding depends on its thread count. While fitting, each parameter array has a leading
axis of restarts, which all advance together.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike

from hubbub_udfs.aspects.sampling import distinct_rows, weighted_sample
from hubbub_udfs.compiled import Floats

# EM sees a sample of this many distinct rows: 45 for each parameter of the largest model.
SAMPLE_ROWS = 2500
# All restarts take this many steps, and the best goes on (Biernacki, Celeux and Govaert 2003).
TRIAL_STEPS = 8
# A weak prior, with standard deviation 10, keeps an intercept finite when all labels agree.
INTERCEPT_L2 = 0.01
TOLERANCE = 1e-4
MAX_ITERATIONS = 200
# Enough halvings to tame a Newton step taken from a saturated expert.
_MAX_HALVINGS = 30
_TINY = 1e-10


@dataclass(frozen=True, eq=False)
class Mixture:
    """A model of k components, heaviest first, over d features. Scoring needs only the arrays."""

    weights: Floats  # [k]
    means: Floats  # [k, g]
    covariances: Floats  # [k, g, g]
    coefficients: Floats  # [k, d]
    intercepts: Floats  # [k]
    log_likelihood: float = math.nan
    bic: float = math.nan  # as in the paper, larger is better
    converged: bool = False
    objectives: tuple[float, ...] = ()  # the log-likelihood less the L2 penalty, after each step

    @property
    def iterations(self) -> int:
        return len(self.objectives)


class _Parameters(NamedTuple):
    weights: Floats  # [restarts, k]
    means: Floats  # [restarts, k, g]
    variances: Floats  # [restarts, k, g], the covariance's eigenvalues
    axes: Floats  # [restarts, k, g, g], its eigenvectors in columns
    experts: Floats  # [restarts, k, 1 + d], the intercept first


class _Rows:
    """Rows laid out so that each sum in EM is one product with `terms`."""

    def __init__(self, x: Floats, y: Floats, weights: Floats, gated: int) -> None:
        self.gated, self.weights, self.signs = x[:, :gated], weights, 2 * y - 1
        self.linear = np.concatenate((np.ones((1, len(x))), x.T))
        self.pairs = np.triu_indices(len(self.linear))
        self.terms = self.linear[self.pairs[0]] * self.linear[self.pairs[1]]
        self.is_gated = self.pairs[1] <= gated
        self._term_of = np.zeros((len(self.linear),) * 2, np.int64)
        self._term_of[self.pairs] = self._term_of.T[self.pairs] = np.arange(len(self.terms))

    def moments(self, weights: Floats) -> Floats:
        """The weighted sum of (1, x)(1, x)^T: [restarts, k, 1 + d, 1 + d]."""
        return _product("rkn,tn->rkt", weights, self.terms)[..., self._term_of]


def fit_mixture(
    x: ArrayLike,
    y: ArrayLike,
    seed: int = 0,
    *,
    weights: ArrayLike | None = None,
    gated: int | None = None,
    max_components: int = 4,
    restarts: int = 3,
    floor: float = 0.05,
    l2: float = 1.0,
    tolerance: float = TOLERANCE,
    max_iterations: int = MAX_ITERATIONS,
) -> Mixture:
    """Fit 1 to `max_components` components to x [n, d] and labels y [n]; BIC picks among them.

    Standardise x first: `floor` is the least variance of a component in any direction, and `l2`
    the penalty on its coefficients. A row of weight 2 counts as two rows. EM has converged when a
    step gains less than `tolerance` for each row. The order of the rows does not matter.
    """
    x, y = np.asarray(x, np.float64), np.asarray(y, np.float64)
    weights = np.ones(len(y)) if weights is None else np.asarray(weights, np.float64)
    _check(x, y, weights)
    table, weights = distinct_rows(np.column_stack((x, y)), weights)
    random = np.random.default_rng(seed % 2**64)
    chosen, sample_weights = weighted_sample(table, weights, SAMPLE_ROWS, random)
    gated = gated or x.shape[1]
    rows = _Rows(table[:, :-1], table[:, -1], weights, gated)
    sample = _Rows(table[chosen, :-1], table[chosen, -1], sample_weights, gated)
    penalty = np.array([INTERCEPT_L2] + [max(l2, _TINY)] * x.shape[1])

    models = []
    for size in range(1, min(max_components, len(chosen)) + 1):
        if size > 1 and _parameter_count(size, gated, x.shape[1]) > weights.sum():
            break
        starts = _random_starts(sample, size, restarts if size > 1 else 1, random)
        run = _Run(sample, starts, floor, penalty)
        while len(run.objectives) < max_iterations and not run.converged(tolerance):
            run.advance()
            if len(run.objectives) == TRIAL_STEPS:
                run.keep_best()
        run.keep_best()
        models.append(replace(_finish(run, rows), converged=run.converged(tolerance)))
    return max(models, key=lambda model: model.bic)


def adapt_experts(prior: Mixture, x: Floats, y: ArrayLike, l2: float) -> Mixture:
    """The prior's Gaussians, with experts that EM moves towards the labels against a penalty on the
    distance from the prior's. So a few labels move them little.
    """
    table, weights = distinct_rows(np.column_stack((x, y)), np.ones(len(x)))
    rows = _Rows(table[:, :-1], table[:, -1], weights, prior.means.shape[1])
    start = _parameters_of(prior)
    _, posterior = _normalise(_log_gates(start, rows))
    run = _Run(rows, posterior, 0, np.array([INTERCEPT_L2] + [l2] * x.shape[1]), start)
    while len(run.objectives) < MAX_ITERATIONS and not run.converged(TOLERANCE):
        run.advance()
    return replace(_finish(run, rows), converged=run.converged(TOLERANCE))


def _parameters_of(model: Mixture) -> _Parameters:
    experts = np.column_stack((model.intercepts, model.coefficients))
    arrays = model.weights, model.means, *np.linalg.eigh(model.covariances), experts
    return _Parameters(*(array[None] for array in arrays))


def log_odds(model: Mixture, x: ArrayLike) -> Floats:
    """ln p(y = 1 | x) - ln p(y = 0 | x) for x [n, d]. It still ranks where p rounds to 1."""
    x = np.asarray(x, np.float64).reshape(-1, model.coefficients.shape[1])
    rows = _Rows(x, np.ones(len(x)), np.ones(len(x)), model.means.shape[1])
    parameters = _parameters_of(model)
    log_gates = _log_gates(parameters, rows)
    margins = _margins(parameters.experts, rows)
    log_yes, _ = _normalise(log_gates + _log_sigmoid(margins))
    log_no, _ = _normalise(log_gates + _log_sigmoid(-margins))
    return (log_yes - log_no).ravel()


class _Run:
    """EM for one number of components. No step lowers the objective."""

    def __init__(
        self,
        rows: _Rows,
        posterior: Floats,
        floor: float,
        penalty: Floats,
        prior: _Parameters | None = None,
    ) -> None:
        self.rows, self.posterior, self.floor, self.penalty = rows, posterior, floor, penalty
        self.prior, self.centre = prior, prior.experts if prior else 0
        self.experts: Floats = np.zeros((*posterior.shape[:2], len(penalty))) + self.centre
        self.log_labels = _log_sigmoid(_margins(self.experts, rows))
        self.objectives: list[Floats] = []

    def advance(self) -> None:
        responsibilities = self.posterior * self.rows.weights
        self._improve_experts(responsibilities)
        if self.prior:
            self.parameters = self.prior._replace(experts=self.experts)
        else:
            gated = slice(1 + self.rows.gated.shape[1])
            moments = self.rows.moments(responsibilities)[..., gated, gated]
            self.parameters = _Parameters(*_fit_gaussians(moments, self.floor), self.experts)
        log_joint = _log_gates(self.parameters, self.rows) + self.log_labels
        log_rows, self.posterior = _normalise(log_joint)
        log_likelihood = _product("rn,n->r", log_rows, self.rows.weights)
        self.objectives.append(log_likelihood - self._cost(self.experts).sum(axis=1))

    def converged(self, tolerance: float) -> bool:
        if len(self.objectives) < 2:
            return False
        gain = (self.objectives[-1] - self.objectives[-2]).max()
        return bool(gain < tolerance * self.rows.weights.sum())

    def keep_best(self) -> None:
        best = [int(self.objectives[-1].argmax())]
        self.parameters = _Parameters(*(array[best] for array in self.parameters))
        self.posterior, self.log_labels = self.posterior[best], self.log_labels[best]
        self.experts = self.experts[best]
        self.objectives = [objective[best] for objective in self.objectives]

    def _cost(self, experts: Floats) -> Floats:
        moved = experts - self.centre
        return _product("rki,rki,i->rk", moved, moved, self.penalty) / 2

    def _improve_experts(self, responsibilities: Floats) -> None:
        """One IRLS step on eq. 8, halved for any expert that it would make worse."""
        rows, right = self.rows, np.exp(self.log_labels)
        errors = responsibilities * (1 - right)
        gradient = _product("rkn,in->rki", errors * rows.signs, rows.linear)
        gradient -= self.penalty * (self.experts - self.centre)
        hessian = rows.moments(errors * right) + np.diag(self.penalty)
        change = np.linalg.solve(hessian, gradient[..., None])[..., 0]
        before = _product("rkn,rkn->rk", responsibilities, self.log_labels)
        before -= self._cost(self.experts)
        for _ in range(_MAX_HALVINGS):
            experts = self.experts + change
            log_labels = _log_sigmoid(_margins(experts, rows))
            after = _product("rkn,rkn->rk", responsibilities, log_labels) - self._cost(experts)
            worse = after < before - _TINY
            if not worse.any():
                self.experts, self.log_labels = experts, log_labels
                return
            change[worse] /= 2


def _fit_gaussians(moments: Floats, floor: float) -> tuple[Floats, Floats, Floats, Floats]:
    """Eq. 7. Raising small eigenvalues to the floor is the exact maximum under that constraint."""
    mass = moments[..., 0, 0] + _TINY
    moments = moments / mass[..., None, None]
    means = moments[..., 0, 1:]
    variances, axes = np.linalg.eigh(moments[..., 1:, 1:] - means[..., None] * means[..., None, :])
    return mass / mass.sum(axis=1, keepdims=True), means, np.maximum(variances, floor), axes


def _log_gates(parameters: _Parameters, rows: _Rows) -> Floats:
    """ln p(x, c), eq. 2, as a quadratic form in (1, x): [restarts, k, n]."""
    weights, means, variances, axes, _ = parameters
    shift = -_product("rki,rkij->rkj", means, axes)[..., None, :]
    whiten = np.concatenate((shift, axes), axis=2) / np.sqrt(variances)[..., None, :]
    i, j = (each[rows.is_gated] for each in rows.pairs)
    form = _product("rkia,rkja->rkij", whiten, whiten)[..., i, j] * np.where(i == j, -0.5, -1)
    form[..., 0] += np.log(weights) - np.log(2 * math.pi * variances).sum(axis=2) / 2
    return _product("rkt,tn->rkn", form, rows.terms[rows.is_gated])


def _margins(experts: Floats, rows: _Rows) -> Floats:
    """Each expert's log-odds of each row's own label, eq. 3: [restarts, k, n]."""
    return _product("rki,in->rkn", experts, rows.linear) * rows.signs


def _log_sigmoid(z: Floats) -> Floats:
    return cast(Floats, np.minimum(z, 0) - np.log(1 + np.exp(-np.abs(z))))


def _normalise(log_joint: Floats) -> tuple[Floats, Floats]:
    """The log of the sum over components [restarts, n], and each one's share of it."""
    top = log_joint.max(axis=1, keepdims=True)
    # The lower bound keeps out subnormal numbers, on which arithmetic is many times slower.
    shares = np.exp(np.maximum(log_joint - top, -200))
    total = shares.sum(axis=1, keepdims=True)
    return (top + np.log(total))[:, 0], shares / total


def _product(subscripts: str, *arrays: Floats) -> Floats:
    return cast(Floats, np.einsum(subscripts, *arrays))


def _random_starts(rows: _Rows, size: int, restarts: int, random: np.random.Generator) -> Floats:
    """Assign each row to the nearest of `size` k-means++ seeds: one-hot [restarts, size, n]."""
    distances = np.empty((restarts, size, len(rows.gated)))
    chances = np.tile(rows.weights, (restarts, 1))
    for component in range(size):
        running = np.cumsum(chances, axis=1)
        seeds = (running < random.random((restarts, 1)) * running[:, -1:]).sum(axis=1)
        offsets = rows.linear[1 : 1 + rows.gated.shape[1]] - rows.gated[seeds][..., None]
        distances[:, component] = _product("rin,rin->rn", offsets, offsets)
        chances = rows.weights * distances[:, : component + 1].min(axis=1)
    return cast(Floats, np.eye(size)[distances.argmin(axis=1)].transpose(0, 2, 1).copy())


def _parameter_count(size: int, gated: int, features: int) -> int:
    return size * (gated + gated * (gated + 1) // 2 + features + 2) - 1


def _finish(run: _Run, rows: _Rows) -> Mixture:
    """The run's model, judged on all the rows and not only on the sample."""
    log_labels = _log_sigmoid(_margins(run.experts, rows))
    log_rows, _ = _normalise(_log_gates(run.parameters, rows) + log_labels)
    log_likelihood = float((log_rows[0] * rows.weights).sum())
    order = np.argsort(-run.parameters.weights[0], kind="stable")
    weights, means, variances, axes, experts = (array[0, order] for array in run.parameters)
    count = _parameter_count(len(means), means.shape[1], len(rows.linear) - 1)
    scaled = axes * np.sqrt(variances)[:, None, :]
    return Mixture(
        weights=weights,
        means=means,
        covariances=_product("kia,kja->kij", scaled, scaled),
        coefficients=experts[:, 1:],
        intercepts=experts[:, 0],
        log_likelihood=log_likelihood,
        bic=log_likelihood - count / 2 * math.log(rows.weights.sum()),
        objectives=tuple(float(objective[0]) for objective in run.objectives),
    )


def _check(x: Floats, y: Floats, weights: Floats) -> None:
    if x.ndim != 2 or y.shape != (len(x),) or weights.shape != y.shape:
        raise ValueError("x must be [n, d], with one label and one weight for each row")
    if not np.isfinite(x).all():
        raise ValueError("features must be finite")
    if not ((y == 0) | (y == 1)).all():
        raise ValueError("labels must be 0 or 1")
    if not (np.isfinite(weights).all() and (weights >= 0).all() and weights.any()):
        raise ValueError("fitting needs at least one row, and weights that are not negative")
