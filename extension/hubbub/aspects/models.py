"""Fitting, storing and reading aspect models."""

import numpy as np
import pyarrow as pa

from hubbub.aspects.candidates import Candidates
from hubbub.aspects.labels.examples import Examples
from hubbub.aspects.presets import Preset
from hubbub.db.executor import Executor, Sql
from hubbub.results.runs import Run
from hubbub.tweets.entities import Entity
from hubbub_udfs.aspects.mixture import Mixture, adapt_experts, fit_mixture
from hubbub_udfs.aspects.scoring import FEATURES, INDICATORS, Model, Scale
from hubbub_udfs.compiled import Floats

_PAIRS = list(zip(*np.triu_indices(len(INDICATORS)), strict=True))
_COVARIANCES = [f"covariance_{INDICATORS[i][0]}{INDICATORS[j][0]}" for i, j in _PAIRS]


_COEFFICIENTS = [f"coefficient_{name}" for name in FEATURES]
_TRAINED = "main.aspect_models WHERE entity = $entity AND method = $method AND is_trained"


SHIPPED = "shipped"
# Without a floor, a component shrinks onto the phrases that share a D. The paper has no penalty.
PAPER_FLOOR = PAPER_L2 = 1e-3
# The penalty on a coefficient's distance from the shipped model's.
PRIOR_L2 = 0.3


def fit(run: Run, examples: Examples) -> Model:
    """EM on the candidates' features. An unknown label has the weight 0."""
    preset, weights = examples.found.subject.preset, examples.weights()
    scale = scale_of(examples.found)
    x, y = scale.apply(examples.found.features), examples.is_aspect
    if preset.prior is None:
        seed, most = run.arguments["seed"], preset.max_components
        mixture = fit_mixture(
            x, y, seed, weights=weights, max_components=most, floor=PAPER_FLOOR, l2=PAPER_L2
        )
    elif weights.any():
        mixture = adapt_experts(preset.prior(), x[weights > 0], y[weights > 0], PRIOR_L2)
    else:
        mixture = preset.prior()
    run.converged = mixture.converged and run.converged is not False
    run.iterations = max(mixture.iterations, run.iterations or 0)
    return Model(mixture, scale)


def for_period(run: Run, found: Candidates) -> tuple[Model, str]:
    """The entity's trained mixture, or else the shipped one, on this period's scale; or else a fit
    to this period alone. Also what it was fitted to.
    """
    preset = found.subject.preset
    if len(trained := trained_rows(run.call.sql, run.entity, preset)):
        mixture = from_rows(trained).mixture
        if mixture.coefficients.shape[1] == found.features.shape[1]:
            return Model(mixture, scale_of(found)), trained["period"][0].as_py()
        run.call.notes.add(
            f"The model of {run.entity.name!r} was trained by an earlier Hubbub, on less evidence, "
            "so the shipped one ranked instead. CALL train_aspect_model to train it again.",
            about=run.entity.name,
        )
    if preset.prior:
        return Model(preset.prior(), scale_of(found)), SHIPPED
    return fit(run, Examples(found)), found.subject.period.text


def scale_of(found: Candidates) -> Scale:
    return (Scale.of_contenders if found.subject.preset.prior else Scale.of)(found.features)


def trained_rows(sql: Executor, entity: Entity, preset: Preset) -> pa.Table:
    query = Sql(f"FROM {_TRAINED} ORDER BY component")
    return sql.table(query, entity=entity.name, method=preset.name)


def store_trained(run: Run, examples: Examples, model: Model) -> None:
    method, period = examples.found.subject.preset.name, run.period
    for table in _TRAINED, "main.aspect_model_labels WHERE entity = $entity AND method = $method":
        run.call.sql.execute(Sql(f"DELETE FROM {table}"), entity=run.entity.name, method=method)
    components = rows(model, method=method, is_trained=True, trained_on=period.text)
    run.insert("main.aspect_models", run.labelled(period, components))
    run.insert("main.aspect_model_labels", run.labelled(period, examples.as_table()))


def rows(model: Model, **labels: str | bool) -> pa.Table:
    """A row for each component. `labels` are `method`, `is_trained` and `trained_on`."""
    mixture, count = model.mixture, len(model.mixture.weights)
    columns = {
        **{name: [value] * count for name, value in labels.items()},
        "component": np.arange(1, count + 1),
        "weight": mixture.weights,
        "intercept": mixture.intercepts,
        **{
            name: mixture.covariances[:, i, j]
            for name, (i, j) in zip(_COVARIANCES, _PAIRS, strict=True)
        },
    }
    for i, name in enumerate(INDICATORS):
        columns[f"mean_{name}"] = mixture.means[:, i]
        columns[f"centre_{name}"] = np.full(count, model.scale.centres[i])
        columns[f"spread_{name}"] = np.full(count, model.scale.spreads[i])
    columns |= dict(zip(_COEFFICIENTS, mixture.coefficients.T, strict=False))
    return pa.table(columns)


def from_rows(rows: pa.Table) -> Model:
    def matrix(prefix: str) -> Floats:
        return np.column_stack([rows[f"{prefix}_{name}"].to_numpy() for name in INDICATORS])

    covariances = np.empty((len(rows), len(INDICATORS), len(INDICATORS)))
    for name, (i, j) in zip(_COVARIANCES, _PAIRS, strict=True):
        covariances[:, i, j] = covariances[:, j, i] = rows[name].to_numpy()
    weights, intercepts = rows["weight"].to_numpy(), rows["intercept"].to_numpy()
    stored = [rows[name].to_numpy() for name in _COEFFICIENTS if not rows[name].null_count]
    mixture = Mixture(weights, matrix("mean"), covariances, np.column_stack(stored), intercepts)
    return Model(mixture, Scale(matrix("centre")[0], matrix("spread")[0]))
