"""Fit the chance that a tweet is worth a place in a summary: python -m training.merit DATA_FOLDER

A tweet is useful if the crowd found a specific complaint in it, or called it informative.
"""

import json
import sys
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from sklearn.linear_model import LogisticRegression

from hubbub_udfs.compiled import Bools, Floats
from hubbub_udfs.summaries.merit import WEIGHTS, features
from hubbub_udfs.text.corpus import analyse
from hubbub_udfs.text.duplicates import group_tweets
from hubbub_udfs.text.languages import OTHER

# Each gives id, created_at, text, author, stream, label and is_useful.
LABELLED = {
    "airlines": """
        SELECT id, created_at, text, author, airline AS stream,
            nullif(reason, 'Can''t Tell') AS label, label IS NOT NULL AS is_useful
        FROM read_parquet($posts || '/airlines.parquet')""",
    "crises": """
        SELECT id, created_at, text, NULL::VARCHAR AS author, event AS stream,
            if(info_type LIKE 'Not %', NULL, info_type) AS label,
            informativeness = 'Related and informative' AS is_useful
        FROM read_parquet($posts || '/crises_typed.parquet')""",
}


class Examples(NamedTuple):
    """One stream's wordings."""

    source: str
    features: dict[str, Floats]
    is_useful: Bools


def streams(folder: Path, query: str) -> list[pa.Table]:
    with duckdb.connect() as con:
        posts = con.sql(query, params={"posts": str(folder / "posts")}).to_arrow_table()
    names = sorted(set(posts["stream"].to_pylist()))
    return [posts.filter(pc.field("stream") == name) for name in names]


def examples(source: str, tweets: pa.Table) -> Examples:
    corpus = analyse(tweets["text"])
    rows = np.unique(group_tweets(corpus))
    rows = rows[corpus.lang[rows] != OTHER]
    return Examples(source, features(corpus.take(rows)), tweets["is_useful"].to_numpy()[rows])


def fit(parts: Sequence[Examples], without: Collection[str] = ()) -> dict[str, float]:
    """Each source has its own base rate, so that no feature is credited for telling them apart."""
    names = list(parts[0].features)
    columns = [np.concatenate([part.features[name] for part in parts]) for name in names]
    columns = [column * (name not in without) for name, column in zip(names, columns, strict=True)]
    sources = np.repeat([part.source for part in parts], [len(part.is_useful) for part in parts])
    offsets = sources[:, None] == np.unique(sources)
    model = LogisticRegression(fit_intercept=False, solver="newton-cholesky").fit(
        np.column_stack([*columns, offsets - offsets.mean(axis=0)]),
        np.concatenate([part.is_useful for part in parts]),
    )
    return dict(zip(names, model.coef_[0].round(2).tolist(), strict=False))


def main(folder: Path) -> None:
    parts = [
        examples(source, tweets)
        for source, query in LABELLED.items()
        for tweets in streams(folder, query)
    ]
    WEIGHTS.write_text(json.dumps(fit(parts), indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
