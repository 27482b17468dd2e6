"""Posts that are written to be found, and say nothing of what they name."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hubbub_udfs.compiled import Bools, Ints
from hubbub_udfs.text.corpus import Corpus, Flag
from hubbub_udfs.text.languages import PIVOT, Language

FLOOD_COPIES = 20
FLOOD_SHARE = 0.1


def is_flood(copies: Ints, tweets: int) -> Bools:
    """Which wordings are copied so often that they swamp a period of so many tweets."""
    return copies >= max(FLOOD_COPIES, FLOOD_SHARE * tweets)


def is_advert(texts: pa.ChunkedArray, languages: Iterable[Language]) -> Bools:
    """In any of the languages, or in English, which all borrow."""
    pattern = "|".join(sorted({each.sales_talk for each in (PIVOT, *languages) if each.sales_talk}))
    return np.asarray(pc.match_substring_regex(texts, pattern, ignore_case=True).to_numpy())


def is_ticker_list(corpus: Corpus, most: float) -> Bools:
    """Which tweets have more than `most` cashtags."""
    cashtags = np.flatnonzero(corpus.has(Flag.CASHTAG))
    return np.diff(np.searchsorted(cashtags, corpus.offsets)) > most
