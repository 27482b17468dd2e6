"""The UDF behind `aspect_score`."""

import numpy as np
import pyarrow as pa

from hubbub.db.database import Database
from hubbub.db.executor import Executor
from hubbub.errors import HubbubError
from hubbub.functions import Udf
from hubbub.tweets import entities, periods


def aspect_score(database: Database, requests: pa.ChunkedArray) -> pa.Array:
    table = pa.Table.from_struct_array(requests)
    catalog = table["catalog"][0].as_py()
    names = ("diversity", "uniqueness", "burstiness")
    indicators = np.column_stack([table[name].to_numpy() for name in names])
    keys = list(zip(table["entity"].to_pylist(), table["period"].to_pylist(), strict=True))
    scores, error = np.full(len(table), np.nan), None
    with database.open(catalog) as executor:
        for key in {key for key in keys if key[0] is not None}:
            rows = np.array([each == key for each in keys]) & np.isfinite(indicators).all(axis=1)
            try:
                scores[rows] = _score(executor, *key, indicators[rows])
            except HubbubError as refusal:
                error = str(refusal)
    fields = [pa.array(scores, mask=np.isnan(scores)), pa.array([error] * len(table), pa.string())]
    return pa.StructArray.from_arrays(fields, ["score", "error"])


def _score(
    executor: Executor, entity: str, period: str | None, indicators: np.ndarray
) -> np.ndarray:
    from hubbub.aspects.models import from_rows
    from hubbub_udfs.aspects.scoring import probability

    name, text = entities.fold(entity), period and periods.parse(period).text
    rows = executor.table("aspects/latest_model", entity=name, period=text)
    if not len(rows):
        raise HubbubError(
            f"{name!r} has no model{f' for {text}' if text else ''} yet. "
            "CALL discover_aspects or train_aspect_model first."
        )
    return probability(from_rows(rows).log_odds(indicators))


FUNCTIONS = [
    Udf(
        "hubbub_aspect_score",
        aspect_score,
        [
            "STRUCT(catalog VARCHAR, entity VARCHAR, period VARCHAR, "
            "diversity DOUBLE, uniqueness DOUBLE, burstiness DOUBLE)"
        ],
        "STRUCT(score DOUBLE, error VARCHAR)",
        takes_database=True,
        volatile=True,
    )
]
