"""Fitting, storing and reading aspect models."""

import numpy as np
import pyarrow as pa

from hubbub.aspects.candidates import Candidates
from hubbub.aspects.labels.sheet import Sheet
from hubbub.aspects.presets import Preset
from hubbub.db.executor import Executor
from hubbub.results.runs import Run
from hubbub.tweets.entities import Entity
from hubbub_udfs.aspects.mixture import Mixture, fit_mixture
from hubbub_udfs.aspects.scoring import INDICATORS, Model, Scale, stack
from hubbub_udfs.compiled import Floats

_PAIRS = list(zip(*np.triu_indices(len(INDICATORS)), strict=True))
_COVARIANCES = [f"covariance_{INDICATORS[i][0]}{INDICATORS[j][0]}" for i, j in _PAIRS]


def fit(run: Run, sheet: Sheet, seed: int) -> Model:
    """EM on the candidates' indicators. An unknown label has the weight 0."""
    preset, indicators = sheet.found.subject.preset, stack(sheet.found.columns)
    scale = Scale.of(indicators)
    mixture = fit_mixture(
        scale.apply(indicators),
        sheet.is_aspect,
        seed,
        weights=sheet.weights(),
        max_components=preset.max_components,
        floor=preset.covariance_floor,
        l2=preset.l2,
    )
    run.converged = mixture.converged and run.converged is not False
    run.iterations = max(mixture.iterations, run.iterations or 0)
    return Model(mixture, scale)


def for_period(run: Run, found: Candidates, trained: Mixture | None, seed: int) -> Model:
    """The trained mixture on this period's scale; without one, a fit to this period alone."""
    if trained:
        return Model(trained, Scale.of(stack(found.columns)))
    return fit(run, Sheet(found), seed)


def trained(
    executor: Executor, entity: Entity, preset: Preset
) -> tuple[Mixture | None, str | None]:
    """The entity's trained model for the method, and the period that it was trained on."""
    found = executor.table("aspects/trained_model", entity=entity.name, method=preset.name)
    return (from_rows(found).mixture, found["period"][0].as_py()) if len(found) else (None, None)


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
