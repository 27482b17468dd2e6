"""Whether real labels help on unseen days: python -m benchmarks.quality.labels DATA

Each airline is alone in the table, under a model fitted to no airline. It is taught on its earlier
days and ranks the later ones. The crowd's reasons for complaint stand in for an analyst: an aspect
goes with one of them.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from benchmarks.common import data_parser, hide_notes, print_table
from benchmarks.quality import aspect_cases
from benchmarks.quality.aspect_cases import Case
from benchmarks.quality.aspect_metrics import K, hit
from benchmarks.quality.aspects import by_ids, info_and_hit, left_out_models
from hubbub.aspects.presets import DEFAULT, PRESETS

METHOD = "left out"
LABELLED = 100
# Each airline's first unseen day in February 2015. American's tweets start late.
FIRST_UNSEEN = defaultdict(lambda: 21, {"American": 24})


class Days:
    def __init__(self, con: DuckDBPyConnection, case: Case, first: int, last: int) -> None:
        self.con, self.period = con, f"2015-02-{first}..2015-02-{last}"
        is_within = [first <= time.day <= last for time in case.own["created_at"].to_pylist()]
        self.case = replace(case, tweets=case.own.filter(is_within))

    def aspects(self) -> dict[str, list[str]]:
        """The best hundred, each with the ids of its tweets."""
        call = "CALL discover_aspects(?, ?, k := ?, method := ?)"
        (_, period, *_), *_ = self.con.execute(
            call, [self.case.entity, self.period, LABELLED, METHOD]
        ).fetchall()
        query = """SELECT aspect, list(tweet_id)
            FROM aspects JOIN aspect_tweets USING (aspect, period)
            WHERE period = ? GROUP BY aspect, rank ORDER BY rank"""
        return dict(self.con.execute(query, [period]).fetchall())

    def crowd_labels(self) -> dict[str, bool]:
        aspects, reasons = self.aspects(), self.case.labelled["label"].to_pylist()
        holds = by_ids(self.case, aspects.values())
        return {name: hit(holds[:, [i]], reasons) > 0 for i, name in enumerate(aspects)}

    def judge(self, reviewed: Collection[str]) -> tuple[float, float, float]:
        """Info@20 and Hit@20, and Info@20 of the aspects that nobody corrected."""
        aspects = self.aspects()
        rest = [tweets for name, tweets in aspects.items() if name not in reviewed]
        every, others = (by_ids(self.case, own[:K]) for own in (list(aspects.values()), rest))
        return *info_and_hit(self.case, every), info_and_hit(self.case, others)[0]


def teach(case: Case) -> Iterator[tuple[str, tuple[float, float, float]]]:
    with case.connect() as con:
        split = FIRST_UNSEEN[case.name]
        seen, unseen = Days(con, case, 17, split - 1), Days(con, case, split, 24)
        labels = seen.crowd_labels()
        reviewed = list(labels)[:K]
        yield "nothing", unseen.judge(reviewed)

        for phrase in reviewed:
            con.execute(
                "CALL label_aspect(?, ?, ?)", [case.entity, phrase, labels[phrase]]
            ).fetchall()
        yield "20 corrections", unseen.judge(reviewed)

        con.execute("CALL forget_corrections(?)", [case.entity]).fetchall()
        con.from_arrow(
            pa.table({"phrase": list(labels), "is_aspect": list(labels.values())})
        ).create("crowd")
        call = "CALL train_aspect_model(?, ?, ?, labels := 'crowd')"
        con.execute(call, [case.entity, seen.period, METHOD]).fetchall()
        yield "a table of labels", unseen.judge(reviewed)


def main(folder: Path) -> None:
    hide_notes()
    model = left_out_models(folder, ["airlines"])["airlines"]
    PRESETS[METHOD] = replace(DEFAULT, name=METHOD, prior=lambda: model)
    scores = defaultdict(list)
    for case in aspect_cases.labelled_cases(folder):
        for name, figures in teach(case) if case.source == "airlines" else ():
            scores[name].append(figures)
    header = ["taught with", "Info@20", "Hit@20", "Info@20 of the uncorrected"]
    print_table(header, [[name, *np.mean(rows, axis=0)] for name, rows in scores.items()])


if __name__ == "__main__":
    main(data_parser(__doc__).parse_args().data)
