"""The UDF behind `text_similarity`."""

import numpy as np
import pyarrow as pa

from hubbub.db.database import Database
from hubbub.functions import Udf


def text_similarity(
    database: Database, catalog: pa.ChunkedArray, first: pa.ChunkedArray, second: pa.ChunkedArray
) -> pa.Array:
    from hubbub.meaning.choice import chosen_meaning

    with database.open(catalog[0].as_py()) as sql:
        meaning = chosen_meaning(database, sql)
    texts = pa.concat_arrays([*first.chunks, *second.chunks]).fill_null("").dictionary_encode()
    vectors = meaning.of_phrases(texts.dictionary.to_pylist())
    left, right = np.split(vectors[texts.indices.to_numpy()], 2)
    cosines = np.einsum("ij,ij->i", left, right).astype(np.float64).round(4)
    return pa.array(cosines, mask=~(left.any(axis=1) & right.any(axis=1)))


FUNCTIONS = [
    Udf(
        "hubbub_text_similarity",
        text_similarity,
        ["VARCHAR", "VARCHAR", "VARCHAR"],
        "DOUBLE",
        takes_database=True,
    )
]
