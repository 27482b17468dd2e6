"""What each part of the default method is worth: python -m benchmarks.quality.aspect_ablations DATA

A row takes one part out, or moves one threshold. Each source is left out of the model's fitting.
With --pairs, it also writes a sample of the merged pairs to be judged, or scores the judgements.
"""

import csv
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.common import data_parser, hide_notes, print_table
from benchmarks.quality import aspect_cases
from benchmarks.quality.aspect_cases import Case
from benchmarks.quality.aspect_metrics import K, info
from benchmarks.quality.aspects import by_ids
from hubbub.aspects import models, ranking
from hubbub.aspects.candidates import Candidates
from hubbub.aspects.presets import DEFAULT, PAPER
from hubbub.aspects.ranking import Aspect
from hubbub_udfs.aspects import merging, selection, terms, variants
from hubbub_udfs.aspects.mixture import Mixture
from hubbub_udfs.aspects.scoring import FEATURES, Model
from training import aspect_model

SOURCES = ("airlines", "crises", "reviews")
PAIRS = 150

Change = Callable[[], AbstractContextManager[Any]]
# These change the candidates, which must then be found again.
FINDING: dict[str, Change] = {
    "no merging": lambda: patch.dict(vars(DEFAULT), merge=PAPER.merge),
    "no thesaurus": lambda: patch.object(terms, "_first_synonyms", lambda hashes, _: hashes),
    "no merging by cosine": lambda: patch.object(variants, "SAME_MEANING", 2),
    "no abbreviations": lambda: patch.object(variants, "abbreviations", lambda _: ()),
    "no absorbing of fragments": lambda: patch.multiple(merging, MOSTLY=9, OFTEN=9),
    "no limit on verbs": lambda: patch.object(variants, "MOST_SWELLING", 10**9),
}
CHOOSING: dict[str, Change] = {
    "no skipping of repeats": lambda: patch.dict(vars(DEFAULT), select=PAPER.select),
    "no skipping by cosine": lambda: patch.multiple(
        selection, CLOSE_MEANING=2, CLOSE_SPELLING=2, SAME_MEANING=2
    ),
    "the trade's word may rank": lambda: patch.dict(vars(DEFAULT), trade_words=PAPER.trade_words),
    "no quota for names": lambda: patch.dict(vars(DEFAULT), name_share=1),
}


def top(found: Candidates, mixture: Mixture) -> list[Aspect]:
    return ranking.rank(found, Model(mixture, models.scale_of(found)), K)[0]


def info_of(case: Case, found: Candidates, aspects: Sequence[Aspect]) -> float:
    ids = found.subject.table["id"]
    rows = (a.part.tweets.rows[a.part.phrases.tally.tweets.row(a.phrase)] for a in aspects)
    holds = by_ids(case, (ids.take(own).to_pylist() for own in rows))
    return info(holds, case.labelled["label"].to_pylist())


def by_one(feature: str | None, mixture: Mixture) -> Mixture:
    """No model: the order of one feature, or else of the alphabet."""
    coefficients = np.tile([name == feature for name in FEATURES], (len(mixture.weights), 1))
    return replace(mixture, coefficients=coefficients * 1.0, intercepts=0 * mixture.intercepts)


def ablate(
    cases: Mapping[Case, Candidates], fit: Callable[..., dict[str, Mixture]]
) -> Iterator[list[object]]:
    mixtures = fit()
    whole = {case: {a.name for a in top(cases[case], mixtures[case.source])} for case in cases}

    def row(
        name: str, change: Change = nullcontext, by: Mapping[str, Mixture] = mixtures
    ) -> list[object]:
        with change():
            found = {case: aspect_model.find(case) for case in cases} if name in FINDING else cases
            tops = {case: top(found[case], by[case.source]) for case in cases}
        infos = {case: info_of(case, found[case], tops[case]) for case in cases}
        changed = np.mean([a.name not in whole[case] for case in cases for a in tops[case]])
        means = (np.mean([infos[case] for case in cases if case.source == s]) for s in SOURCES)
        return [name, *means, f"{changed:.0%}"]

    yield row("the whole method")
    yield row("no mixture", by={s: by_one(None, each) for s, each in mixtures.items()})
    yield row(
        "diversity in its place", by={s: by_one("diversity", each) for s, each in mixtures.items()}
    )
    yield row("one component", by=fit(components=1))
    yield row("the three indicators alone", by=fit(without=FEATURES[3:]))
    for feature in FEATURES[3:-1]:
        yield row(f"no {feature}", by=fit(without=[feature]))
    for name, change in (CHOOSING | FINDING).items():
        yield row(name, change)


def merged_pairs(
    cases: Mapping[Case, Candidates], mixtures: Mapping[str, Mixture]
) -> list[tuple[str, str, str]]:
    """Each top aspect's name with each other phrase in it. Inflections are no merges."""
    pairs = set()
    for case, found in cases.items():
        for aspect in top(found, mixtures[case.source]):
            if merged := aspect.part.phrases.merged:
                others = merged[1].row(aspect.phrase)[1:].tolist()
                pairs |= {(case.name, aspect.name, merged[0].texts[other]) for other in others}
    return sorted(pairs)


def judge_pairs(pairs: Sequence[tuple[str, str, str]], file: Path) -> None:
    if not file.exists():
        rows = [[*pair, ""] for pair in random.Random(0).sample(pairs, PAIRS)]
        with file.open("w", encoding="utf-8", newline="") as lines:
            csv.writer(lines).writerows([["entity", "aspect", "phrase", "same"], *rows])
        print(f"Wrote {PAIRS} of {len(pairs)} pairs to {file}. Fill in `same` with 1 or 0.")
        return
    with file.open(encoding="utf-8-sig", newline="") as lines:
        same = [int(row["same"]) for row in csv.DictReader(lines)]
    print(f"{sum(same)} of {len(same)} merged pairs are one thing.")


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--pairs", type=Path, help="a CSV file of merged pairs")
    arguments = parser.parse_args()
    hide_notes()
    labelled = aspect_cases.labelled_cases(arguments.data)
    cases = {case: aspect_model.find(case) for case in labelled if case.source in SOURCES}
    others = [
        *(c for c in labelled if c not in cases),
        *aspect_cases.annotated_cases(arguments.data),
    ]
    lessons = [aspect_model.lesson(*each) for each in cases.items()] + aspect_model.lessons(others)

    def fit(**options: Any) -> dict[str, Mixture]:
        left = {s: [each for each in lessons if each.source != s] for s in SOURCES}
        return {source: aspect_model.fit(own, **options) for source, own in left.items()}

    if arguments.pairs:
        judge_pairs(merged_pairs(cases, fit()), arguments.pairs)
    header = ["", *(f"Info: {source}" for source in SOURCES), "top 20 changed"]
    print_table(header, ablate(cases, fit))


if __name__ == "__main__":
    main()
