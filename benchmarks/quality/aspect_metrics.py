"""How good a ranked list of phrases is, judged by people's labels of the tweets."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

import numpy as np
import Stemmer
from scipy.stats import binom, entropy
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold

from hubbub_udfs.compiled import Bools

K = 20
FOLDS = 5

_WORD = re.compile(r"[a-z0-9]+(?:'[a-z]+)?|[\u3400-\u9fff]")
_stemmer = Stemmer.Stemmer("english")


@cache
def stems(text: str) -> str:
    """Chinese is matched character by character."""
    words = _WORD.findall(re.sub(r"https?://\S+", " ", text.lower()))
    return f" {' '.join(_stemmer.stemWords(words))} "


def indicators(phrases: Sequence[str], texts: Sequence[str]) -> Bools:
    """[tweets, phrases]: whether a tweet holds a phrase's Snowball stems, side by side."""
    wanted = [stems(phrase) for phrase in phrases[:K]]
    return np.array([[phrase in text for phrase in wanted] for text in map(stems, texts)])


def info(holds: Bools, labels: Sequence[str]) -> float:
    """Info@20: the share of the labels' entropy that the phrases explain, cross-validated."""
    counts = Counter(labels)
    kept = np.array([counts[label] >= FOLDS for label in labels])
    holds, (_, classes) = holds[kept], np.unique(np.array(labels)[kept], return_inverse=True)
    keys = holds @ (1 << np.arange(holds.shape[1])) + (classes << K)
    loss = 0.0
    for seen, unseen in StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(holds, classes):
        # Equal rows go in once, with a weight, which is many times faster.
        _, firsts, copies = np.unique(keys[seen], return_index=True, return_counts=True)
        model = LogisticRegression(C=1, max_iter=1000)
        model.fit(holds[seen[firsts]], classes[seen[firsts]], sample_weight=copies)
        loss -= model.predict_log_proba(holds[unseen])[
            np.arange(len(unseen)), classes[unseen]
        ].sum()
    return float(1 - loss / len(classes) / entropy(np.bincount(classes)))


def hit(holds: Bools, labels: Sequence[str]) -> float:
    """Hit@20: the share of phrases that go with some label (5 tweets, lift 2, p < 0.001), and
    whose tweets are at most 80% covered by earlier hits.
    """
    classes = np.array(labels)[:, None] == np.unique(labels)
    rates, covered, hits = classes.mean(axis=0), np.zeros(len(labels), np.bool_), 0
    for column in holds.T:
        size, found = column.sum(), classes[column].sum(axis=0)
        is_tied = (found >= 5) & (found >= 2 * rates * size)
        is_tied &= binom.sf(found - 1, size, rates) < 0.001
        if is_tied.any() and covered[column].mean() <= 0.8:
            covered |= column
            hits += 1
    return hits / K


def highlight_key(text: str, entity: str) -> str:
    """Ignores case, #, plurals, spaces, articles and the entity's own name."""
    words = re.findall(r"[a-z0-9]+", text.lower())
    return "".join(w.removesuffix("s") for w in words if w not in ("a", "an", "the", entity))


def gains(highlights: Iterable[tuple[str, str]], entity: str) -> dict[str, float]:
    """From (tweet id, highlighted text): log2 of the number of tweets that highlight a phrase."""
    pairs = {(tweet, highlight_key(text, entity)) for tweet, text in highlights}
    return {key: math.log2(count) for key, count in Counter(k for _, k in pairs if k).items()}


def ndcg(phrases: Sequence[str], gain: Mapping[str, float], entity: str) -> float:
    """nDCG@20, in which each highlight counts once."""
    left = dict(gain)
    earned = [left.pop(highlight_key(phrase, entity), 0) for phrase in phrases[:K]]
    ideal = sorted(gain.values(), reverse=True)[:K]
    found, best = (sum(g / math.log2(i + 2) for i, g in enumerate(gs)) for gs in (earned, ideal))
    return found / best


def weighted_precision(phrases: Sequence[str], rating: Mapping[str, float], k: int) -> float:
    """The mean rating of the first k (Das and Kannan, section 3.2). An empty place counts as 0."""
    return sum(rating[phrase] for phrase in phrases[:k]) / k
