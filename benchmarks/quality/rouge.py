"""ROUGE-1 and ROUGE-2 F-scores (Lin, 2004), over English stems and Chinese characters."""

import re
from collections import Counter
from collections.abc import Sequence

import Stemmer


def units(texts: Sequence[str]) -> list[list[str]]:
    """Each text's stems and Chinese characters, without links."""
    stemmer = Stemmer.Stemmer("porter")
    without_links = (re.sub(r"https?://[!-~]+", " ", text.lower()) for text in texts)
    return [stemmer.stemWords(re.findall(r"[a-z0-9]+|[一-鿿]", text)) for text in without_links]


def rouge(summary: Sequence[str], reference: Sequence[str]) -> tuple[float, float]:
    ours, theirs = units(summary), units(reference)
    return _rouge_n(ours, theirs, 1), _rouge_n(ours, theirs, 2)


def _rouge_n(ours: list[list[str]], theirs: list[list[str]], n: int) -> float:
    mine, wanted = (
        Counter(tuple(text[at : at + n]) for text in texts for at in range(len(text) - n + 1))
        for texts in (ours, theirs)
    )
    return 2 * (mine & wanted).total() / (mine.total() + wanted.total())
