"""Posts that are written to be found, and say nothing of what they name."""

import numpy as np

from hubbub_udfs.compiled import Bools
from hubbub_udfs.text.corpus import Corpus, Flag


def is_ticker_list(corpus: Corpus, most: float) -> Bools:
    """Which tweets have more than `most` cashtags."""
    cashtags = np.flatnonzero(corpus.flags & Flag.CASHTAG.value)
    return np.diff(np.searchsorted(cashtags, corpus.offsets)) > most
