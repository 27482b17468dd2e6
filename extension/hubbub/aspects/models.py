"""Fitting, storing and reading aspect models."""

import numpy as np
import pyarrow as pa

from hubbub.aspects.candidates import Candidates
from hubbub.aspects.labels.examples import Examples
from hubbub.aspects.presets import Preset
from hubbub.db.executor import Executor, Sql
from hubbub.results.runs import Run
from hubbub.tweets.entities import Entity
from hubbub_udfs.aspects.mixture import Mixture, fit_mixture
from hubbub_udfs.aspects.scoring import INDICATORS, Model, Scale
from hubbub_udfs.compiled import Floats

_PAIRS = list(zip(*np.triu_indices(len(INDICATORS)), strict=True))
_COVARIANCES = [f"covariance_{INDICATORS[i][0]}{INDICATORS[j][0]}" for i, j in _PAIRS]


_TRAINED = "main.aspect_models WHERE entity = $entity AND method = $method AND is_trained"


def fit(run: Run, examples: Examples) -> Model:
    """EM on the candidates' indicators. An unknown label has the weight 0."""
    preset, indicators = examples.found.subject.preset, examples.found.features
    scale = Scale.of(indicators)
    mixture = fit_mixture(
        scale.apply(indicators),
        examples.is_aspect,
        run.arguments["seed"],
        weights=examples.weights(),
        max_components=preset.max_components,
        floor=preset.covariance_floor,
        l2=preset.l2,
    )
    run.converged = mixture.converged and run.converged is not False
    run.iterations = max(mixture.iterations, run.iterations or 0)
    return Model(mixture, scale)


def for_period(run: Run, found: Candidates) -> tuple[Model, str]:
    """The entity's trained mixture on this period's scale, or else a fit to this period alone; and
    the period that it was fitted to.
    """
    if len(trained := trained_rows(run.call.sql, run.entity, found.subject.preset)):
        model = Model(from_rows(trained).mixture, Scale.of(found.features))
        return model, trained["period"][0].as_py()
    return fit(run, Examples(found)), found.subject.period.text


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
        columns[f"coefficient_{name}"] = mixture.coefficients[:, i]
        columns[f"centre_{name}"] = np.full(count, model.scale.centres[i])
        columns[f"spread_{name}"] = np.full(count, model.scale.spreads[i])
    return pa.table(columns)


def from_rows(rows: pa.Table) -> Model:
    def matrix(prefix: str) -> Floats:
        return np.column_stack([rows[f"{prefix}_{name}"].to_numpy() for name in INDICATORS])

    covariances = np.empty((len(rows), len(INDICATORS), len(INDICATORS)))
    for name, (i, j) in zip(_COVARIANCES, _PAIRS, strict=True):
        covariances[:, i, j] = covariances[:, j, i] = rows[name].to_numpy()
    weights, intercepts = rows["weight"].to_numpy(), rows["intercept"].to_numpy()
    mixture = Mixture(weights, matrix("mean"), covariances, matrix("coefficient"), intercepts)
    return Model(mixture, Scale(matrix("centre")[0], matrix("spread")[0]))
