"""Train the sentiment weights: python -m training.sentiment DATA_FOLDER [--validate]

With --validate nothing is written, and a fifth of the training rows is held out and scored. The
settings below were chosen that way.
"""

import argparse
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from scipy import optimize, sparse, special
from sklearn.metrics import recall_score

from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.text import sentiment
from hubbub_udfs.text.characters import DATA
from hubbub_udfs.text.corpus import Corpus, analyse
from hubbub_udfs.text.sentiment import LABELS, NEUTRAL, POSITIVE, WEIGHT_STEP, Weights
from hubbub_udfs.text.sentiment_features import BUCKET_BITS, KINDS, MEASURES, features


class Settings(NamedTuple):
    # The prior standard deviation of the weight of a word, a pair, a negated word and a piece.
    spreads: tuple[float, float, float, float]


SETTINGS = {"en": Settings((0.2, 0.12, 0.1, 0.1)), "zh": Settings((0.2, 0.1, 0.1, 0.15))}
MEASURE_SPREAD = 0.3
# How much a weibo from the two-class set counts.
POLARITY_WEIGHT = 0.3


class Examples(NamedTuple):
    corpus: Corpus
    allowed: Bools  # [n, 3], the classes that a text's label permits
    weights: Floats

    def take(self, rows: Ints) -> "Examples":
        return Examples(self.corpus.take(rows), self.allowed[rows], self.weights[rows])


def read_examples(folder: Path, language: str) -> Examples:
    """The training split, less any text that is also in the test split."""
    table = pq.read_table(folder / "labels" / f"sentiment_{language}.parquet")
    test_texts = table.filter(pc.field("split") == "test")["text"]
    unseen = ~pc.field("text").isin(test_texts)
    table = table.filter(unseen)
    texts, allowed = table["text"].to_pylist(), one_hot(table["sentiment"])
    weights = (len(allowed) / 3 / allowed.sum(axis=0))[allowed.argmax(axis=1)]
    if language == "zh":
        # This set has no neutral class, and calls plain news positive.
        extra = pq.read_table(folder / "labels" / "polarity_zh.parquet").filter(unseen)
        loose = one_hot(extra["sentiment"])
        loose[:, NEUTRAL] = loose[:, POSITIVE]
        shares = np.where(loose[:, NEUTRAL], 2 / 3, 1 / 3)
        balance = shares / loose.mean(axis=0)[loose.argmax(axis=1)]
        texts += extra["text"].to_pylist()
        allowed = np.concatenate((allowed, loose))
        weights = np.concatenate((weights, POLARITY_WEIGHT * balance))
    return Examples(analyse(pa.array(texts)), allowed, weights)


def one_hot(names: pa.ChunkedArray) -> Bools:
    return np.asarray(np.array(names.to_pylist())[:, None] == np.array(LABELS))


def design_matrix(corpus: Corpus) -> sparse.csr_array:
    """A column for each bucket, then the measures, then the intercept."""
    blocks = []
    for offsets, buckets, measures in features(corpus):
        shape = len(measures), 1 << BUCKET_BITS
        hashed = sparse.csr_array((np.ones(len(buckets)), buckets, offsets), shape)
        blocks.append(sparse.hstack((hashed, measures, np.ones((len(measures), 1)))))
    return sparse.vstack(blocks, format="csr")


def train(examples: Examples, settings: Settings) -> Weights:
    """Penalised multinomial logistic regression, on the features seen at least twice."""
    matrix = design_matrix(examples.corpus)
    spreads = np.concatenate(
        (np.tile(settings.spreads, (1 << BUCKET_BITS) // KINDS), [MEASURE_SPREAD] * (MEASURES + 1))
    )
    kept = np.flatnonzero(np.bincount(matrix.indices, minlength=len(spreads)) >= 2)
    matrix = matrix[:, kept] @ sparse.diags_array(spreads[kept])

    def loss(flat: Floats) -> tuple[float, Floats]:
        chances = special.softmax(matrix @ flat.reshape(-1, 3), axis=1)
        right = (chances * examples.allowed).sum(axis=1, keepdims=True)
        errors = (chances - chances * examples.allowed / right) * examples.weights[:, None]
        value = flat @ flat / 2 - examples.weights @ np.log(right[:, 0])
        return float(value), flat + (matrix.T @ errors).ravel()

    start = np.zeros(3 * len(kept))
    fitted = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6})
    weights = np.zeros((len(spreads), 3))
    weights[kept] = fitted.x.reshape(-1, 3) * spreads[kept, None]
    steps = np.round(weights[: 1 << BUCKET_BITS] / WEIGHT_STEP).clip(-127, 127).astype(np.int8)
    return Weights(steps, weights[1 << BUCKET_BITS : -1], weights[-1])


def validation_rows(examples: Examples) -> Bools:
    """Every fifth block of rows. Neighbouring rows share a topic, so blocks keep topics apart."""
    blocks = np.arange(len(examples.weights)) // 500
    return np.asarray(
        (blocks % 5 == 0) & (examples.allowed.sum(axis=1) == 1) & (examples.weights > 0.5)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--validate", action="store_true")
    arguments = parser.parse_args()
    for language, settings in SETTINGS.items():
        examples = read_examples(arguments.folder, language)
        if arguments.validate:
            held_out = validation_rows(examples)
            weights = train(examples.take(np.flatnonzero(~held_out)), settings)
            check = examples.take(np.flatnonzero(held_out))
            guesses = sentiment.labels(sentiment.score(check.corpus, weights))
            recall = recall_score(check.allowed.argmax(axis=1), guesses, average="macro")
            print(f"{language}: macro-recall {recall:.3f} on {len(guesses)} held-out texts")
        else:
            weights = train(examples, settings)
            np.savez_compressed(DATA / f"sentiment_{language}.npz", **weights._asdict())


if __name__ == "__main__":
    main()
