"""The UDFs behind `sentiment` and `sentiment_score`."""

import numpy as np
import pyarrow as pa

from hubbub.errors import HubbubError
from hubbub.functions import Udf


def label(texts: pa.ChunkedArray, targets: pa.ChunkedArray | None = None) -> pa.Array:
    from hubbub_udfs.text.sentiment import LABELS, labels

    chances = _chances(texts, targets)
    return pa.array(LABELS).take(pa.array(labels(chances), mask=np.isnan(chances[:, 0])))


def score(texts: pa.ChunkedArray, targets: pa.ChunkedArray | None = None) -> pa.Array:
    from hubbub_udfs.text.sentiment import NEGATIVE, POSITIVE

    chances = _chances(texts, targets).astype(np.float64)
    return pa.array(chances[:, POSITIVE] - chances[:, NEGATIVE], mask=np.isnan(chances[:, 0]))


def _chances(texts: pa.ChunkedArray, targets: pa.ChunkedArray | None) -> np.ndarray:
    from hubbub_udfs.text.sentiment import of_texts

    named = pa.nulls(len(texts), pa.string()) if targets is None else targets.combine_chunks()
    try:
        return of_texts(texts.combine_chunks(), named)
    except ValueError as error:
        raise HubbubError(f"Cannot use that target. {error}") from None


FUNCTIONS = [
    Udf("hubbub_sentiment", lambda texts: label(texts), ["VARCHAR"], "VARCHAR"),
    Udf("hubbub_sentiment_score", lambda texts: score(texts), ["VARCHAR"], "DOUBLE"),
    Udf("hubbub_sentiment_towards", label, ["VARCHAR", "VARCHAR"], "VARCHAR"),
    Udf("hubbub_sentiment_score_towards", score, ["VARCHAR", "VARCHAR"], "DOUBLE"),
]
