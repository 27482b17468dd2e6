"""The UDF with which an import undoes markup."""

import pyarrow as pa

from hubbub.functions import Udf


def without_markup(texts: pa.ChunkedArray) -> pa.Array:
    from hubbub.importing.markup import plain_text

    return pa.array([text and plain_text(text) for text in texts.to_pylist()], pa.string())


FUNCTIONS = [Udf("hubbub_without_markup", without_markup, ["VARCHAR"], "VARCHAR")]
