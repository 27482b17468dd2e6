"""The UDFs behind `sentiment` and `sentiment_score`."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hubbub.functions import Udf


def sentiment(texts: pa.ChunkedArray) -> pa.Array:
    from hubbub_udfs.text.corpus import analyse
    from hubbub_udfs.text.sentiment import LABELS, labels, probabilities

    names = pa.array(LABELS).take(labels(probabilities(analyse(texts, tagged=False))))
    return pc.if_else(texts.is_valid(), names, None)


def sentiment_score(texts: pa.ChunkedArray) -> pa.Array:
    from hubbub_udfs.text.corpus import analyse
    from hubbub_udfs.text.sentiment import NEGATIVE, POSITIVE, probabilities

    chances = probabilities(analyse(texts, tagged=False)).astype(np.float64)
    scores = pa.array(chances[:, POSITIVE] - chances[:, NEGATIVE])
    return pc.if_else(texts.is_valid(), scores, None)


FUNCTIONS = [
    Udf("hubbub_sentiment", sentiment, ["VARCHAR"], "VARCHAR"),
    Udf("hubbub_sentiment_score", sentiment_score, ["VARCHAR"], "DOUBLE"),
]
