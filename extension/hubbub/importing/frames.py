"""`hubbub.import_frame`: `import_tweets` for a table that is already in memory."""

from typing import Any

import duckdb
import pyarrow as pa

from hubbub.errors import HubbubError
from hubbub.importing.options import Counts, Options
from hubbub.results.call import call_on


def import_frame(con: duckdb.DuckDBPyConnection, frame: Any, **options: Any) -> Counts:
    """Append a pandas, Polars or Arrow table to `tweets`.

    The options are `import_tweets`' named arguments. Returns how many rows were `imported`, were
    `duplicates` or were `rejected`.
    """
    from hubbub.importing.pipeline import import_table

    checked = Options.from_keywords(options)
    table = _as_arrow(frame)
    with call_on(con) as call:
        return import_table(call, "the data frame", table, checked)


def _as_arrow(frame: Any) -> pa.Table:
    if not hasattr(frame, "__arrow_c_stream__"):
        raise HubbubError(
            f"import_frame takes a pandas, Polars or Arrow table, not {type(frame).__name__}. "
            "For a file, CALL import_tweets('path')."
        )
    try:
        table = pa.table(frame)
    except (pa.ArrowInvalid, pa.ArrowTypeError, OverflowError):
        # A pandas column may mix numbers and text, which Arrow's may not.
        mixed = [name for name, kind in frame.dtypes.items() if kind.name == "object"]
        table = pa.table(frame.astype(dict.fromkeys(mixed, "string")))
    if not table.num_columns:
        raise HubbubError("The data frame holds no tweets: it has no columns.")
    return table
