"""The UDFs behind entity linking."""

import pyarrow as pa

from hubbub.functions import Udf

MENTIONS = """STRUCT(
    lang VARCHAR, key VARCHAR, start BIGINT, stop BIGINT, is_name BOOLEAN, is_ordinary BOOLEAN
)[]"""


def find_mentions(texts: pa.ChunkedArray) -> pa.Array:
    from hubbub_udfs.text.corpus import analyse
    from hubbub_udfs.wikipedia.mentions import mentions

    return mentions(analyse(texts))


def key_of(name: str | None) -> str | None:
    from hubbub_udfs.wikipedia.names import name_key

    return None if name is None else name_key(name)


FUNCTIONS = [
    Udf("hubbub_mentions", find_mentions, ["VARCHAR"], MENTIONS),
    Udf("hubbub_name_key", key_of, ["VARCHAR"], "VARCHAR", arrow=False),
]
