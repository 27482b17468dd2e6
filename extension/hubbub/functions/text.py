"""The UDFs behind `language`, `pos_tags` and `noun_phrases`."""

import pyarrow as pa
import pyarrow.compute as pc

from hubbub.functions import Udf


def pos_tags(token_lists: pa.ChunkedArray) -> pa.Array:
    import numpy as np

    from hubbub_udfs.text.annotation import tag_tokens
    from hubbub_udfs.text.kinds import Tag
    from hubbub_udfs.text.languages.detection import UNDECIDED
    from hubbub_udfs.text.ragged import offsets_of

    lists = token_lists.combine_chunks()
    tokens = lists.flatten()
    offsets = offsets_of(lists.value_lengths().fill_null(0).to_numpy())
    is_null = tokens.is_null().to_numpy(zero_copy_only=False)
    tags = pa.array(
        tag_tokens(tokens, offsets, np.full(len(lists), UNDECIDED, np.uint8)), mask=is_null
    )
    names = pa.array([tag.name for tag in Tag]).take(tags)
    return pa.ListArray.from_arrays(offsets, names, mask=lists.is_null())


def noun_phrases(texts: pa.ChunkedArray) -> pa.Array:
    from hubbub_udfs.text.corpus import analyse
    from hubbub_udfs.text.noun_phrases import noun_phrases

    return noun_phrases(analyse(texts), texts.is_null().to_numpy())


def language(texts: pa.ChunkedArray) -> pa.Array:
    from hubbub_udfs.text.corpus import analyse
    from hubbub_udfs.text.languages import BY_CODE

    codes = pa.array([*BY_CODE, None]).take(analyse(texts, tagged=False).doubts.argmin(axis=1))
    return pc.if_else(texts.is_valid(), codes, None)


FUNCTIONS = [
    Udf("hubbub_language", language, ["VARCHAR"], "VARCHAR"),
    Udf("hubbub_pos_tags", pos_tags, ["VARCHAR[]"], "VARCHAR[]"),
    Udf("hubbub_noun_phrases", noun_phrases, ["VARCHAR"], "VARCHAR[]"),
]
