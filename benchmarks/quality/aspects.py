"""Aspects on every labelled source, each left out of the model's fitting, beside today's peers.

python -m benchmarks.quality.aspects DATA [--paper] [--keep FILE] [--pool FILE | --ratings FILE]
"""

import csv
import json
import random
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from scipy.stats import ttest_rel

from benchmarks.common import NOT_INSTALLED, data_parser, hide_notes, if_installed, print_table
from benchmarks.quality import aspect_cases, aspect_metrics
from benchmarks.quality.aspect_cases import Case
from benchmarks.quality.aspect_systems import FROM_LIBRARIES, FROM_THE_PAPER, by_default, top
from hubbub_udfs.aspects.mixture import Mixture
from hubbub_udfs.compiled import Bools, Floats
from training import aspect_model

HUBBUB = "Hubbub"
SYSTEMS = FROM_THE_PAPER | FROM_LIBRARIES
RATED = ("JetBlue", "2012_Typhoon_Pablo", "whaling")
PRECISION_AT = (5, 10, 20)

Lists = Mapping[Case, Sequence[str]]
"""One system's phrases for each case."""


def rank(
    cases: Sequence[Case], keep: Path | None, systems: Iterable[str] = SYSTEMS
) -> dict[str, Lists | None]:
    """None for a system that is not installed. The libraries' lists are remembered in `keep`."""
    kept = json.loads(keep.read_text(encoding="utf-8")) if keep and keep.exists() else {}

    def phrases(name: str, case: Case) -> list[str]:
        if name in FROM_THE_PAPER:
            return top(SYSTEMS[name], case)
        if (key := f"{name}: {case.name}") not in kept:
            kept[key] = top(SYSTEMS[name], case)
            if keep:
                keep.write_text(json.dumps(kept, indent=1), encoding="utf-8")
        return list(kept[key])

    def lists(name: str) -> Lists:
        return {case: phrases(name, case) for case in cases}

    return {name: if_installed(partial(lists, name)) for name in systems}


def left_out_models(folder: Path, sources: Iterable[str]) -> dict[str, Mixture]:
    """For each source, the model that all the others give."""
    cases = [*aspect_cases.labelled_cases(folder), *aspect_cases.annotated_cases(folder)]
    lessons = aspect_model.lessons(cases)
    return {s: aspect_model.fit([each for each in lessons if each.source != s]) for s in sources}


def by_ids(case: Case, tweets: Iterable[Sequence[str]]) -> Bools:
    """[labelled tweets, aspects]: whether each is among an aspect's tweets."""
    ids = case.labelled["id"].to_pylist()
    return np.array([[each in own for each in ids] for own in map(set, tweets)]).T


def info_and_hit(case: Case, holds: Bools) -> tuple[float, float]:
    labels = case.labelled["label"].to_pylist()
    return aspect_metrics.info(holds, labels), aspect_metrics.hit(holds, labels)


def highlights(case: Case) -> Iterator[tuple[str, str]]:
    for tweet in case.tweets.select(["id", "mentions"]).to_pylist():
        yield from ((tweet["id"], mention["text"]) for mention in tweet["mentions"] or ())


def compare(folder: Path, keep: Path | None, systems: Iterable[str]) -> None:
    cases, whaling = aspect_cases.labelled_cases(folder), aspect_cases.whaling(folder)
    sources = np.array([case.source for case in cases])
    names = list(dict.fromkeys(sources.tolist()))
    models = left_out_models(folder, [*names, whaling.source])
    own = {case: by_default(models[case.source], case) for case in [*cases, whaling]}
    ranked = {
        HUBBUB: {case: list(own[case]) for case in own},
        **rank([*cases, whaling], keep, systems),
    }

    def holds(name: str, lists: Lists, case: Case) -> Bools:
        if name == HUBBUB:
            return by_ids(case, own[case].values())
        return aspect_metrics.indicators(lists[case], case.labelled["text"].to_pylist())

    scores = {
        name: np.array([info_and_hit(case, holds(name, lists, case)) for case in cases])
        for name, lists in ranked.items()
        if lists
    }
    gains = aspect_metrics.gains(highlights(whaling), whaling.name)

    def row(name: str, lists: Lists | None) -> list[object]:
        if not lists:
            return [name, NOT_INSTALLED]
        means = np.array([scores[name][sources == source].mean(axis=0) for source in names])
        return [
            name,
            *means[:, 0],
            means[:, 1].mean(),
            aspect_metrics.ndcg(lists[whaling], gains, whaling.name),
        ]

    header = ["system", *(f"Info: {name}" for name in names), "Hit", "whaling: nDCG"]
    print_table(header, [row(*each) for each in ranked.items()])
    infos = {name: values[:, 0] for name, values in scores.items()}
    print_table(
        ["source", "entities", "strongest peer", "Hubbub over it", "ahead on", "p, paired t-test"],
        [[s, *standing({name: each[sources == s] for name, each in infos.items()})] for s in names],
    )


def standing(infos: Mapping[str, Floats]) -> list[object]:
    own, peer = infos[HUBBUB], max(FROM_LIBRARIES.keys() & infos, key=lambda n: infos[n].mean())
    chance = ttest_rel(own, infos[peer]).pvalue if len(own) > 1 else "-"
    ratio = f"{own.mean() / infos[peer].mean():.2f} ×"
    return [len(own), peer, ratio, int((own > infos[peer]).sum()), chance]


def rated_lists(folder: Path, keep: Path | None) -> dict[str, Lists | None]:
    cases = [*aspect_cases.labelled_cases(folder), aspect_cases.whaling(folder)]
    cases = [case for case in cases if case.name in RATED]
    models = left_out_models(folder, [case.source for case in cases])
    own = {case: list(by_default(models[case.source], case)) for case in cases}
    return {HUBBUB: own, **rank(cases, keep)}


def read_ratings(file: Path) -> dict[str, dict[str, float]]:
    """Each entity's phrases with their mean rating. Each judge's rating is a row of its own."""
    given: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    with file.open(encoding="utf-8-sig", newline="") as lines:
        for row in csv.DictReader(lines):
            if rating := row["rating"].strip():
                if rating not in ("0", "1", "2", "3"):
                    sys.exit(f"{file} rates {row['phrase']!r} {rating}. Use 0, 1, 2 or 3.")
                given[row["entity"]][row["phrase"]].append(float(rating))
    return {
        entity: {phrase: float(np.mean(ratings)) for phrase, ratings in phrases.items()}
        for entity, phrases in given.items()
    }


def pooled(ranked: Mapping[str, Lists | None]) -> set[tuple[str, str]]:
    every = (each for lists in ranked.values() for each in (lists or {}).items())
    return {(case.name, phrase) for case, phrases in every for phrase in phrases}


def write_pool(ranked: Mapping[str, Lists | None], file: Path) -> None:
    """Add the phrases that the file lacks, shuffled, with no sign of which system found them."""
    pool, is_new = pooled(ranked), not file.exists()
    if not is_new:
        with file.open(encoding="utf-8-sig", newline="") as lines:
            pool -= {(row["entity"], row["phrase"]) for row in csv.DictReader(lines)}
    rows = sorted(random.Random(0).sample(sorted(pool), len(pool)), key=lambda row: row[0])
    with file.open("a", encoding="utf-8", newline="") as lines:
        writer = csv.writer(lines)
        writer.writerows([["entity", "phrase", "rating"]] * is_new + [[*row, ""] for row in rows])
    print(f"Added {len(rows)} phrases to {file}. Rate each from 0 (irrelevant) to 3 (an aspect).")


def compare_ratings(ranked: Mapping[str, Lists | None], file: Path) -> None:
    ratings = read_ratings(file)
    if unrated := [p for entity, p in pooled(ranked) if p not in ratings.get(entity, {})]:
        sys.exit(f"{len(unrated)} phrases have no rating. List them with --pool {file}")

    def precisions(lists: Lists) -> Iterator[str]:
        for k in PRECISION_AT:
            each = [aspect_metrics.weighted_precision(lists[c], ratings[c.name], k) for c in lists]
            yield f"{np.mean(each):.2f}"

    print_table(
        ["system", *(f"weighted precision at {k}" for k in PRECISION_AT)],
        [[name, *(precisions(each) if each else [NOT_INSTALLED])] for name, each in ranked.items()],
    )


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--keep", type=Path, help="a JSON file that saves rerunning the libraries")
    parser.add_argument("--paper", action="store_true", help="add the paper's method and its parts")
    rating = parser.add_mutually_exclusive_group()
    rating.add_argument("--pool", type=Path, help="write or extend a CSV file of phrases to rate")
    rating.add_argument("--ratings", type=Path, help="print weighted precision from that file")
    arguments = parser.parse_args()
    hide_notes()
    if arguments.pool:
        write_pool(rated_lists(arguments.data, arguments.keep), arguments.pool)
    elif arguments.ratings:
        compare_ratings(rated_lists(arguments.data, arguments.keep), arguments.ratings)
    else:
        compare(arguments.data, arguments.keep, SYSTEMS if arguments.paper else FROM_LIBRARIES)


if __name__ == "__main__":
    main()
