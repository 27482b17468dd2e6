"""Train the sentiment weights: python -m training.sentiment DATA_FOLDER

The settings were chosen, and the probabilities are calibrated, on a fifth of the training split.
"""

import sys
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
from training.opinions import generated_examples

# The prior standard deviation of the weight of a word, a pair, a negated word and a piece.
SPREADS = {"en": (0.2, 0.12, 0.1, 0.1), "zh": (0.25, 0.12, 0.12, 0.18)}
MEASURE_SPREAD = 0.3
# How much a weibo from the two-class set counts, and a generated text.
POLARITY_WEIGHT = 0.3
GENERATED_WEIGHT = 0.4


class Examples(NamedTuple):
    corpus: Corpus
    allowed: Bools  # [n, 3], the classes that a text's label permits
    weights: Floats
    is_three_class: Bools

    def take(self, rows: Ints) -> "Examples":
        columns = self.allowed[rows], self.weights[rows], self.is_three_class[rows]
        return Examples(self.corpus.take(rows), *columns)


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
    generated, classes = zip(*generated_examples(language), strict=True)
    texts += generated
    allowed = np.concatenate((allowed, classes))
    weights = np.concatenate((weights, np.full(len(generated), GENERATED_WEIGHT)))
    return Examples(
        analyse(pa.array(texts), tagged=False), allowed, weights, np.arange(len(texts)) < len(table)
    )


def one_hot(names: pa.ChunkedArray) -> Bools:
    return np.asarray(np.array(names.to_pylist())[:, None] == np.array(LABELS))


def design_matrix(corpus: Corpus) -> sparse.csr_array:
    """A column for each bucket, then the measures, then the intercept."""
    blocks = []
    for offsets, buckets, values, measures in features(corpus):
        shape = len(measures), 1 << BUCKET_BITS
        hashed = sparse.csr_array((np.repeat(values, np.diff(offsets)), buckets, offsets), shape)
        blocks.append(sparse.hstack((hashed, measures, np.ones((len(measures), 1)))))
    return sparse.vstack(blocks, format="csr")


def train(examples: Examples, kind_spreads: tuple[float, ...]) -> Floats:
    """Penalised multinomial logistic regression, on the features seen at least twice."""
    matrix = design_matrix(examples.corpus)
    spreads = np.concatenate(
        (np.tile(kind_spreads, (1 << BUCKET_BITS) // KINDS), [MEASURE_SPREAD] * (MEASURES + 1))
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
    return weights


def pack(weights: Floats) -> Weights:
    steps = np.round(weights[: 1 << BUCKET_BITS] / WEIGHT_STEP).clip(-127, 127).astype(np.int8)
    return Weights(steps, weights[1 << BUCKET_BITS : -1], weights[-1])


def held_out_rows(examples: Examples) -> Bools:
    """Every fifth block of three-class rows. Neighbours share a topic, and so stay together."""
    blocks = np.arange(len(examples.weights)) // 500
    return np.asarray((blocks % 5 == 0) & examples.is_three_class)


def calibration(chances: Floats, examples: Examples) -> tuple[float, Floats]:
    """The scale and shift of the logits that best fit held-out texts (Alexandari et al. 2020).

    On a new topic the model knows fewer words, and would otherwise lean towards neutral.
    """
    truth = examples.allowed.argmax(axis=1)
    balance = 1 / np.bincount(truth)[truth]

    def loss(values: Floats) -> float:
        logits = values[0] * np.log(chances.astype(np.float64)) + values[1:]
        return float(-balance @ special.log_softmax(logits, axis=1)[examples.allowed])

    values = optimize.minimize(loss, [1.0, 0, 0, 0]).x
    return float(values[0]), values[1:]


def main(folder: Path) -> None:
    for language, spreads in SPREADS.items():
        examples = read_examples(folder, language)
        held_out = held_out_rows(examples)
        check = examples.take(np.flatnonzero(held_out))
        trial = pack(train(examples.take(np.flatnonzero(~held_out)), spreads))
        chances = sentiment.score(check.corpus, trial)
        truth = check.allowed.argmax(axis=1)
        recall = recall_score(truth, sentiment.labels(chances), average="macro")
        print(f"{language}: macro-recall {recall:.3f} on {len(truth):,} held-out texts")

        scale, shift = calibration(chances, check)
        weights = train(examples, spreads) * scale
        weights[-1] += shift
        np.savez_compressed(DATA / f"sentiment_{language}.npz", **pack(weights)._asdict())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
