import os
import subprocess
import sys

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit, log_expit
from scipy.stats import multivariate_normal

from hubbub_udfs.aspects import scoring
from hubbub_udfs.aspects.mixture import (
    INTERCEPT_L2,
    Mixture,
    adapt_experts,
    fit_mixture,
    log_odds,
)

TRUTH = Mixture(
    weights=np.array([0.5, 0.3, 0.2]),
    means=np.array([[-1.5, 0, 0], [1.5, 1.5, 0], [1, -2, 1.5]]),
    covariances=np.array(
        [np.diag([0.3, 0.5, 0.4]), [[0.4, 0.2, 0], [0.2, 0.4, 0], [0, 0, 0.3]], np.eye(3) * 0.3]
    ),
    coefficients=np.array([[0, 2.0, 0], [0, -1, 1.5], [1.5, 0, -1]]),
    intercepts=np.array([-0.5, 1.5, 0]),
)


def generate(n, seed=0):
    random = np.random.default_rng(seed)
    c = random.choice(3, n, p=TRUTH.weights)
    noise = np.linalg.cholesky(TRUTH.covariances)[c] @ random.normal(size=(n, 3, 1))
    x = TRUTH.means[c] + noise[..., 0]
    return x, random.random(n) < expit((TRUTH.coefficients[c] * x).sum(1) + TRUTH.intercepts[c])


def probability(model, x):
    return scoring.probability(log_odds(model, x))


def plain_joint(model, x):
    """p(x, c) and p(y = 1 | x, c), by eqs. 2 and 3."""
    parts = zip(model.weights, model.means, model.covariances, strict=True)
    gates = np.array([w * multivariate_normal(m, c).pdf(x) for w, m, c in parts]).T
    return gates, expit(x @ model.coefficients.T + model.intercepts)


@pytest.mark.parametrize("n", [1500, 30_000])
def test_recovers_known_parameters(n):
    model = fit_mixture(*generate(n))
    assert model.converged
    np.testing.assert_allclose(model.weights, TRUTH.weights, atol=0.03)
    np.testing.assert_allclose(model.means, TRUTH.means, atol=0.1)
    np.testing.assert_allclose(model.covariances, TRUTH.covariances, atol=0.1)
    np.testing.assert_allclose(model.coefficients, TRUTH.coefficients, atol=0.6)
    unseen, _ = generate(2000, seed=1)
    assert np.abs(probability(model, unseen) - probability(TRUTH, unseen)).mean() < 0.04


def test_scores_and_likelihood_match_the_plain_formulas():
    x, y = generate(4000)
    model = fit_mixture(x, y)
    gates, yes = plain_joint(model, x)
    np.testing.assert_allclose(probability(model, x), (gates * yes).sum(1) / gates.sum(1))
    log_likelihood = np.log((gates * np.where(y[:, None], yes, 1 - yes)).sum(1)).sum()
    assert model.log_likelihood == pytest.approx(log_likelihood)
    assert model.bic == pytest.approx(log_likelihood - 41 / 2 * np.log(4000))


def test_features_beyond_the_gates_reach_only_the_experts():
    x, _ = generate(6000)
    random = np.random.default_rng(1)
    more = np.column_stack([x, random.normal(size=len(x))])
    y = random.random(len(x)) < expit(x[:, 0] + 2 * more[:, 3])
    model = fit_mixture(more, y, gated=3)
    np.testing.assert_allclose(model.means, TRUTH.means, atol=0.1)
    np.testing.assert_allclose(model.coefficients, [[1, 0, 0, 2]] * 3, atol=0.4)


def test_adapted_experts_move_as_far_as_the_labels_warrant():
    x, y = generate(5000)
    few, many = (adapt_experts(TRUTH, x[:n], 1.0 - y[:n], l2=10) for n in (5, 5000))
    np.testing.assert_allclose(few.coefficients, TRUTH.coefficients, atol=0.4)
    np.testing.assert_allclose(many.coefficients, -TRUTH.coefficients, atol=0.9)
    np.testing.assert_allclose(many.means, TRUTH.means)


def test_one_component_is_penalised_logistic_regression():
    x, y = generate(300)

    def loss(w):
        penalty = INTERCEPT_L2 * w[0] ** 2 + 2 * (w[1:] ** 2).sum()
        return penalty / 2 - log_expit((w[0] + x @ w[1:]) * (2 * y - 1)).sum()

    model = fit_mixture(x, y, max_components=1, l2=2)
    fitted = [*model.intercepts, *model.coefficients[0]]
    np.testing.assert_allclose(fitted, minimize(loss, np.zeros(4)).x, atol=1e-3)


@pytest.mark.parametrize("seed", range(12))
def test_the_objective_never_falls(seed):
    random = np.random.default_rng(seed)
    x = np.round(random.lognormal(0, 1, (300, 1 + seed % 5)), seed % 2)
    x = (x - x.mean(0)) / x.std(0)
    y = x[:, 0] + random.normal(size=300) * (seed % 3) > 0.5
    options = {"floor": 1e-4, "l2": 0} if seed % 4 == 0 else {}
    model = fit_mixture(x, y, seed, tolerance=-1, max_iterations=40, **options)
    assert model.iterations == 40
    assert not model.converged
    assert np.diff(model.objectives).min() > -1e-6
    assert model.objectives[-1] > model.objectives[0]
    assert np.linalg.eigvalsh(model.covariances).min() >= options.get("floor", 0.05) * 0.999


def test_bic_keeps_one_component_for_one_gaussian():
    random = np.random.default_rng(0)
    x = random.normal(size=(20_000, 3))
    assert len(fit_mixture(x, random.random(len(x)) < expit(x[:, 0])).weights) == 1


@pytest.mark.parametrize("n", [1, 2, 5, 40, 3000])
@pytest.mark.parametrize("label", [0, 1])
def test_survives_one_class_constant_features_and_few_rows(n, label):
    x = np.column_stack((np.random.default_rng(0).normal(size=n), np.zeros(n), np.ones(n)))
    for features in (x, x * 0):
        scores = probability(fit_mixture(features, np.full(n, label)), features)
        assert (np.abs(scores - label) < 0.1).all()


def test_log_odds_rank_where_probabilities_round_to_one():
    far = np.array([[0, 100, 0], [0, 200, 0]])
    assert probability(TRUTH, far).tolist() == [1, 1]
    assert log_odds(TRUTH, far) == pytest.approx([199.5, 399.5])
    assert len(probability(TRUTH, np.empty((0, 3)))) == 0


def test_a_weight_counts_as_copies_and_order_does_not_matter():
    x, y = generate(4000)
    random = np.random.default_rng(0)
    weights = random.integers(0, 4, len(x))
    copies = random.permutation(np.repeat(np.arange(len(x)), weights))
    weighted, copied = fit_mixture(x, y, weights=weights), fit_mixture(x[copies], y[copies])
    assert log_odds(weighted, x).tobytes() == log_odds(copied, x).tobytes()


def test_the_thread_count_changes_no_bit():
    script = (
        "import numpy as np; from hubbub_udfs.aspects.mixture import *;"
        "x = np.random.default_rng(0).lognormal(size=(20000, 3));"
        "print(log_odds(fit_mixture(x, x[:, 0] > x[:, 1] ** 2), x[:50]).tolist())"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"OPENBLAS_NUM_THREADS": threads}
        )
        for threads in "14"
    }
    assert len(outputs) == 1


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        (np.empty((0, 3)), [], "at least one row"),
        ([[np.nan]], [1], "finite"),
        ([[0]], [2], "0 or 1"),
        ([[0], [1]], [1], "one label"),
    ],
)
def test_refuses_bad_input(x, y, message):
    with pytest.raises(ValueError, match=message):
        fit_mixture(x, y)
