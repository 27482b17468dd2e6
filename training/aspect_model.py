"""Refit the shipped aspect model: python -m training.aspect_model DATA_FOLDER

An entity's aspects are taken to be the 20 candidates that tell most about people's labels of its
tweets, or that people most often marked as aspect terms. EM fits one mixture to all the entities.
"""

import json
import sys
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from benchmarks.common import hide_notes
from benchmarks.quality.aspect_cases import Case, annotated_cases, labelled_cases
from benchmarks.quality.aspect_metrics import K, stems
from hubbub.aspects import candidates, models
from hubbub.aspects.candidates import Candidates
from hubbub.aspects.presets import DEFAULT, Preset
from hubbub.results.call import call_on
from hubbub.tweets import entities
from hubbub_udfs.aspects.mixture import Mixture, fit_mixture
from hubbub_udfs.aspects.scoring import FEATURES, INDICATORS, SHIPPED, commonest
from hubbub_udfs.compiled import Bools, Floats

# Sides and stars go with words of opinion, which are no aspects.
NOT_FOR_FITTING = ("opinions", "whaling")
COMPONENTS = 3
# The one coefficient that is not fitted, since each entity here is alone in its table.
OWN_RATE = 2.0


class Lesson(NamedTuple):
    """One entity's commonest candidates."""

    source: str
    x: Floats
    is_aspect: Bools


def find(case: Case, preset: Preset = DEFAULT) -> Candidates:
    with case.connect() as con, call_on(con) as call:
        whole, entity = call.survey.resolve("all", "UTC"), entities.look_up(call.sql, case.entity)
        (found,) = candidates.of_period(call, [entity], preset, whole)
    return found


def lessons(cases: Iterable[Case]) -> list[Lesson]:
    return [lesson(case, find(case)) for case in cases if case.source not in NOT_FOR_FITTING]


def lesson(case: Case, found: Candidates) -> Lesson:
    rows = commonest(found.features[:, 0])
    worth = _marked(case, found) if case.source == "terms" else _information(case, found)
    is_aspect = np.isin(np.arange(len(rows)), np.argsort(-worth[rows], kind="stable")[:K])
    return Lesson(case.source, models.scale_of(found).apply(found.features)[rows], is_aspect)


def _information(case: Case, found: Candidates) -> Floats:
    """The mutual information between holding each candidate and a tweet's label, times the tweets,
    less what chance would give.
    """
    label_of = dict(zip(*case.labelled.select(["id", "label"]).to_pydict().values(), strict=True))
    (part,) = found.parts
    ids = found.subject.table["id"].take(part.tweets.rows).to_pylist()
    labels = np.array([label_of.get(each) for each in ids], object)
    classes = (labels[:, None] == np.array(sorted(set(label_of.values())), object)) * 1.0
    holding = part.phrases.tally.tweets.matrix(len(ids)) @ classes
    rates = classes.sum(axis=0) / classes.sum()
    total = -np.minimum(len(rates) - 1, holding.sum(axis=1)) / 2
    for counts in holding, classes.sum(axis=0) - holding:
        expected = np.maximum(counts.sum(axis=1, keepdims=True) * rates, 1e-9)
        total += xlogy(counts, counts / expected).sum(axis=1)
    return np.asarray(total)


def _marked(case: Case, found: Candidates) -> Floats:
    marked = Counter(stems(term) for terms in case.tweets["terms"].to_pylist() for term in terms)
    return np.array([marked[stems(name)] for part in found.parts for name in part.names], float)


def fit(
    lessons: Sequence[Lesson], without: Collection[str] = (), components: int = COMPONENTS
) -> Mixture:
    """The features `without` get no weight. A source of many entities counts as fewer."""
    lessons = [each for each in lessons if each.source not in NOT_FOR_FITTING]
    sizes = Counter(each.source for each in lessons)
    is_used = np.array([name not in without for name in FEATURES])
    mixture = fit_mixture(
        np.concatenate([each.x * is_used for each in lessons]),
        np.concatenate([each.is_aspect for each in lessons]),
        weights=np.concatenate(
            [np.full(len(each.x), sizes[each.source] ** -0.5) for each in lessons]
        ),
        gated=len(INDICATORS),
        max_components=components,
    )
    mixture.coefficients[:, FEATURES.index("own_rate")] = OWN_RATE
    return replace(mixture, coefficients=mixture.coefficients * is_used)


def main(folder: Path) -> None:
    hide_notes()
    mixture = fit(lessons([*labelled_cases(folder), *annotated_cases(folder)]))
    names = "weights", "means", "covariances", "coefficients", "intercepts"
    lines = (f'"{name}": {json.dumps(getattr(mixture, name).round(4).tolist())}' for name in names)
    SHIPPED.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
