"""Sentiment against people's labels, beside VADER: python -m benchmarks.quality.sentiment DATA"""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from sklearn.metrics import recall_score
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from benchmarks.common import data_parser, posts, print_table
from hubbub_udfs.compiled import Ints
from hubbub_udfs.text.corpus import analyse
from hubbub_udfs.text.sentiment import LABELS, NEUTRAL, adjust_to_corpus, labels, probabilities

# VADER's authors call a compound score within this distance of 0 neutral.
VADER_MARGIN = 0.05


def vader(texts: pa.ChunkedArray) -> Ints:
    analyser = SentimentIntensityAnalyzer()
    scores = np.array([analyser.polarity_scores(text)["compound"] for text in texts.to_pylist()])
    return np.where(np.abs(scores) < VADER_MARGIN, NEUTRAL, NEUTRAL + np.sign(scores)).astype(int)


def report(name: str, table: pa.Table, with_vader: bool) -> None:
    table = table.filter(pc.field("sentiment").isin(LABELS))
    truth = np.array([LABELS.index(label) for label in table["sentiment"].to_pylist()])
    corpus = analyse(table["text"])
    chances = probabilities(corpus)
    methods = {
        "people": truth,
        "each text alone": labels(chances),
        "adjusted to the corpus": labels(adjust_to_corpus(chances, corpus.lang)),
    }
    if with_vader:
        methods["VADER"] = vader(table["text"])
    rows = []
    for method, guesses in methods.items():
        recall = recall_score(truth, guesses, average="macro")
        shares = (f"{(guesses == label).mean():.1%}" for label in range(len(LABELS)))
        rows.append([method, recall, (guesses == truth).mean(), *shares])
    print_table([f"{name}, {len(truth):,} texts", "macro-recall", "accuracy", *LABELS], rows)


def main(folder: Path) -> None:
    for name, language in (("English", "en"), ("Chinese", "zh")):
        table = pq.read_table(folder / "labels" / f"sentiment_{language}.parquet")
        report(f"{name} test", table.filter(pc.field("split") == "test"), language == "en")
    for name in ("airlines", "whaling"):
        report(name, posts(folder, name), with_vader=True)


if __name__ == "__main__":
    main(data_parser(__doc__).parse_args().data)
