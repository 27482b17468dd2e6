"""Whether real labels help on unseen days: python -m benchmarks.quality.labels DATA

Each airline is alone in the table. A model is trained on its earlier days and ranks the later ones.
The crowd's reasons for complaint stand in for an analyst: an aspect goes with one of them.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import duckdb
import numpy as np
import pyarrow as pa
from sklearn.metrics import roc_auc_score

import hubbub
from benchmarks.common import data_parser, hide_notes, print_table
from benchmarks.quality.aspect_metrics import K, hit, indicators, info
from hubbub.aspects.presets import DEFAULT, PRESETS
from hubbub_udfs.aspects.scoring import by_log_odds

# Each airline's keywords, and its first unseen day in February 2015.
AIRLINES = {
    "American": (["americanair", "american"], 24),
    "JetBlue": (["jetblue"], 21),
    "Southwest": (["southwestair", "southwest"], 21),
    "United": (["united"], 21),
    "US Airways": (["usairways", "us airways"], 21),
    "Virgin America": (["virginamerica", "virgin america"], 21),
}
# A rarer phrase can hardly be shown to go with a reason, so the AUC would only reward frequency.
MIN_TWEETS = 10
METHODS = [
    replace(DEFAULT, name="mixture"),
    replace(DEFAULT, name="logistic", max_components=1),
    replace(DEFAULT, name="mixture alone", score=by_log_odds),
    replace(DEFAULT, name="logistic alone", score=by_log_odds, max_components=1),
]


class Days(NamedTuple):
    period: str
    texts: list[str]
    reasons: list[str]
    is_aspect: dict[str, bool]


def read_days(con: duckdb.DuckDBPyConnection, first: int, last: int) -> Days:
    period = f"2015-02-{first}..2015-02-{last}"
    rows = con.execute(
        "SELECT text, reason FROM tweets WHERE reason <> 'Can''t Tell' "
        "AND day(created_at) BETWEEN ? AND ? ORDER BY id",
        [first, last],
    ).fetchall()
    texts, reasons = [text for text, _ in rows], [reason for _, reason in rows]
    found = con.execute("SELECT phrase FROM aspect_candidates('airline', ?)", [period]).fetchall()
    phrases = [phrase for (phrase,) in found]
    batches = (phrases[start : start + K] for start in range(0, len(phrases), K))
    holds = np.hstack([indicators(batch, texts) for batch in batches])
    labels = [hit(holds[:, [column]], reasons) > 0 for column in range(len(phrases))]
    return Days(period, texts, reasons, dict(zip(phrases, labels, strict=True)))


def top(con: duckdb.DuckDBPyConnection, days: Days, method: str) -> list[str]:
    query = "SELECT aspect FROM discover_aspects('airline', ?, k := ?, method := ?) ORDER BY rank"
    return [aspect for (aspect,) in con.execute(query, [days.period, K, method]).fetchall()]


def trainings(
    con: duckdb.DuckDBPyConnection, seen: Days, method: str
) -> Iterator[tuple[str, Sequence[str]]]:
    """Train in each way in turn. Yields its name, and the phrases that get corrected."""

    def train(labels: str | None = None) -> None:
        call = "CALL train_aspect_model('airline', ?, ?, labels := ?)"
        con.execute(call, [seen.period, method, labels]).fetchall()

    train()
    reviewed = top(con, seen, method)
    yield "the vote", reviewed
    train("crowd")
    yield "crowd labels", reviewed
    train()
    for phrase in reviewed:
        correction = [phrase, seen.is_aspect[phrase]]
        con.execute("CALL label_aspect('airline', ?, ?)", correction).fetchall()
    yield "20 corrections, not retrained", reviewed
    train()
    yield "20 corrections, retrained", reviewed
    con.execute("DELETE FROM hubbub_internal.corrections")


def judge(
    con: duckdb.DuckDBPyConnection, unseen: Days, method: str, reviewed: Sequence[str]
) -> tuple[float, float, float]:
    """Info@20, Hit@20, and the probability's AUC over the phrases that nobody corrected."""
    holds = indicators(top(con, unseen, method), unseen.texts)
    scored = con.execute(
        "SELECT phrase, aspect_score('airline', diversity, uniqueness, burstiness) "
        "FROM aspect_candidates('airline', ?) WHERE tweets >= ?",
        [unseen.period, MIN_TWEETS],
    ).fetchall()
    others = [row for row in scored if row[0] in unseen.is_aspect and row[0] not in reviewed]
    truth = [unseen.is_aspect[phrase] for phrase, _ in others]
    auc = roc_auc_score(truth, [chance for _, chance in others]) if len(set(truth)) == 2 else np.nan
    return info(holds, unseen.reasons), hit(holds, unseen.reasons), auc


def main(folder: Path) -> None:
    hide_notes()
    PRESETS.update({preset.name: preset for preset in METHODS})
    scores = defaultdict(list)
    for airline, (keywords, split) in AIRLINES.items():
        with hubbub.connect() as con:
            con.execute(
                "CREATE TABLE tweets AS FROM read_parquet(?) WHERE airline = ?",
                [str(folder / "posts" / "airlines.parquet"), airline],
            )
            con.execute("CALL define_entity('airline', ?)", [keywords]).fetchall()
            seen, unseen = read_days(con, 17, split - 1), read_days(con, split, 24)
            labels = {"phrase": list(seen.is_aspect), "is_aspect": list(seen.is_aspect.values())}
            con.from_arrow(pa.table(labels)).create("crowd")
            for preset in METHODS:
                for name, reviewed in trainings(con, seen, preset.name):
                    scores[preset.name, name].append(judge(con, unseen, preset.name, reviewed))

    table = []
    for (method, name), rows in scores.items():
        rose = (np.array(rows) > scores[method, "the vote"])[:, 0].sum()
        table.append([method, name, *np.nanmean(rows, axis=0), f"{rose} of {len(rows)}"])
    print_table(["model", "trained on", "Info@20", "Hit@20", "AUC", "Info rose for"], table)


if __name__ == "__main__":
    main(data_parser(__doc__).parse_args().data)
