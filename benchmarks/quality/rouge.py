"""ROUGE-1, ROUGE-2 and ROUGE-W F-scores (Lin, 2004), over English stems and Chinese characters."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import Stemmer

from hubbub_udfs.compiled import Floats, Ints, kernel

W_EXPONENT = 1.2


def units(texts: Sequence[str]) -> list[list[str]]:
    """Each text's stems and Chinese characters, without links."""
    stemmer = Stemmer.Stemmer("porter")
    without_links = (re.sub(r"https?://[!-~]+", " ", text.lower()) for text in texts)
    return [stemmer.stemWords(re.findall(r"[a-z0-9]+|[一-鿿]", text)) for text in without_links]


def rouge(summary: Sequence[str], reference: Sequence[str]) -> tuple[float, float, float]:
    """The three scores of a summary. ROUGE-W reads each side as one sequence, in order."""
    ours, theirs = units(summary), units(reference)
    return _rouge_n(ours, theirs, 1), _rouge_n(ours, theirs, 2), _rouge_w(ours, theirs)


def _rouge_n(ours: list[list[str]], theirs: list[list[str]], n: int) -> float:
    mine, wanted = (
        Counter(tuple(text[at : at + n]) for text in texts for at in range(len(text) - n + 1))
        for texts in (ours, theirs)
    )
    return 2 * (mine & wanted).total() / (mine.total() + wanted.total())


def _rouge_w(ours: list[list[str]], theirs: list[list[str]]) -> float:
    numbers: dict[str, int] = {}
    mine, wanted = (
        np.array([numbers.setdefault(u, len(numbers)) for text in texts for u in text], np.int64)
        for texts in (ours, theirs)
    )
    weights, runs = np.zeros((2, len(mine) + 1, len(wanted) + 1))
    _weighted_common_subsequence(mine, wanted, weights, runs)
    return float(2 * weights[-1, -1] ** (1 / W_EXPONENT) / (len(mine) + len(wanted)))


@kernel
def _weighted_common_subsequence(a: Ints, b: Ints, weights: Floats, runs: Floats) -> None:
    for i in range(len(a)):
        for j in range(len(b)):
            if a[i] == b[j]:
                gain = (runs[i, j] + 1) ** W_EXPONENT - runs[i, j] ** W_EXPONENT
                weights[i + 1, j + 1] = weights[i, j] + gain
                runs[i + 1, j + 1] = runs[i, j] + 1
            else:
                weights[i + 1, j + 1] = max(weights[i, j + 1], weights[i + 1, j])
