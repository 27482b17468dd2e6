"""More labelled texts for a language that has few: the halves of those, as three teachers judge
them. So the network learns which half of a text holds its mood.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from hubbub_udfs.compiled import Floats
from hubbub_udfs.meaning.algebra import unit_rows
from hubbub_udfs.text.languages import BY_CODE, Language
from hubbub_udfs.text.sentiment import LABELS
from training.sentiment.sources import Example, is_for_training, rows
from training.teachers import LABSE, embed

MOST_TEXTS = 2_000  # of each language
LEAST_WORDS = 8
LEAST_MARGIN = 0.3  # between the two likeliest moods, in the teachers' summed logits


def judged_halves(language: Language, data: Path) -> Iterator[Example]:
    """The teachers are logistic regressions: on LaBSE's embeddings of all languages' texts, on
    those of its own, and on its character n-grams.
    """
    by_language = defaultdict(list)
    for row in rows(data / "labels", "sentiment_world"):
        if is_for_training(row) and row["lang"] in BY_CODE:
            by_language[row["lang"]].append((row["text"], LABELS.index(row["sentiment"])))
    if language.code not in by_language:
        return
    every = [pair for own in by_language.values() for pair in own[:MOST_TEXTS]]
    texts, moods = zip(*by_language[language.code][:MOST_TEXTS], strict=True)
    halves = [
        " ".join(half)
        for words in map(str.split, texts)
        if len(words) >= LEAST_WORDS
        for half in (words[: len(words) // 2], words[len(words) // 2 :])
    ]
    grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
    by_letters = make_pipeline(grams, LogisticRegression(C=3, max_iter=500)).fit(texts, moods)
    logits = by_letters.decision_function(halves)
    for taught, labels in (zip(*every, strict=True), (texts, moods)):
        by_meaning = LogisticRegression(C=5, max_iter=500).fit(_embedded([*taught]), labels)
        logits += by_meaning.decision_function(_embedded(halves))
    margins = np.diff(np.sort(logits))[:, -1]
    for half, mood, margin in zip(halves, logits.argmax(axis=1).tolist(), margins, strict=True):
        if margin > LEAST_MARGIN:
            yield Example(half, language.code, "halves", mood)


def _embedded(texts: list[str]) -> Floats:
    return unit_rows(embed([re.sub(r"http\S+|@\w+", "", t).strip() for t in texts], LABSE)[:, 0])
