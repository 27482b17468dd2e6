"""The form in which a tweet's words meet Wikipedia's anchors and titles."""

import re
from functools import lru_cache

from hubbub_udfs.text.folding import fold_name

_NOT_A_LETTER = re.compile(r"[\W_]+")


@lru_cache(maxsize=1 << 16)
def name_key(name: str) -> str:
    """Only the folded letters and digits, so that #TigerWoods is Tiger Woods, and a name
    does not depend on its script or segmentation."""
    return _NOT_A_LETTER.sub("", name.lower() if name.isascii() else fold_name(name))
