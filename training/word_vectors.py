"""Rebuild the shipped word vectors: python -m training.word_vectors DATA_FOLDER.

They are distilled from all-MiniLM-L6-v2. Each stem starts at the model's embedding of its words,
and ridge regression then moves the stems until a text's sum of them predicts its own embedding.
The texts are general tweets and web sentences; no viewpoint benchmark uses them.
"""

import re
import sys
from pathlib import Path

import numpy as np
import onnxruntime
import pyarrow as pa
import pyarrow.parquet as pq
import scipy.sparse
import wordfreq
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from hubbub_udfs.compiled import Floats
from hubbub_udfs.meaning.algebra import unit_rows, weighted_sums
from hubbub_udfs.meaning.shipped import DIMENSIONS, TABLE
from hubbub_udfs.text.corpus import analyse
from hubbub_udfs.text.hashing import hash_words
from hubbub_udfs.text.languages.english import ENGLISH
from hubbub_udfs.text.vocabulary import stem

TEACHER = "Xenova/all-MiniLM-L6-v2"
WORDS = 40_000
COMMON_STEMS = 8_000  # these choose the axes
HALF_WEIGHT_FREQUENCY = 3e-4  # smooth inverse frequency (Arora et al., 2017)
RIDGE = 2.0
GRADIENT_STEPS = 12
BATCH = 64
LONGEST = 128


def embed(texts: list[str]) -> Floats:
    """The teacher's unit embedding of each text."""
    tokenizer = Tokenizer.from_file(hf_hub_download(TEACHER, "tokenizer.json"))
    tokenizer.no_padding()
    model = onnxruntime.InferenceSession(hf_hub_download(TEACHER, "onnx/model_quantized.onnx"))
    pieces = [encoding.ids[:LONGEST] for encoding in tokenizer.encode_batch(texts)]
    lengths = np.array([len(ids) for ids in pieces])
    embeddings = np.zeros((len(texts), 384), np.float32)
    for length in np.unique(lengths):
        rows = np.flatnonzero(lengths == length)
        for batch in np.split(rows, range(BATCH, len(rows), BATCH)):
            ids = np.array([pieces[row] for row in batch])
            inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            embeddings[batch] = model.run(None, inputs)[0].mean(axis=1)
    return unit_rows(embeddings)


def starting_vectors() -> tuple[list[str], Floats]:
    """Common stems, commonest first, each with the teacher's view of its words out of context."""
    words = [
        word
        for word in wordfreq.top_n_list("en", WORDS)
        if re.fullmatch("[a-z]{2,}", word) and word not in ENGLISH.word_list("stop_words")
    ]
    numbers: dict[str, int] = {}
    stems = np.array([numbers.setdefault(each, len(numbers)) for each in stem(words)])
    frequency = np.array([wordfreq.word_frequency(word, "en") for word in words])
    embeddings = embed(words)
    embeddings -= embeddings[:COMMON_STEMS].mean(axis=0)
    sums = weighted_sums(stems, np.arange(len(words)), frequency**0.5, embeddings, len(numbers))
    weights = HALF_WEIGHT_FREQUENCY / (HALF_WEIGHT_FREQUENCY + np.bincount(stems, frequency))
    return list(numbers), (unit_rows(sums) * weights[:, None]).astype(np.float32)


def read_texts(folder: Path) -> list[str]:
    tweets = pq.read_table(folder / "labels/sentiment_en.parquet")["text"].to_pylist()
    sentences = pq.read_table(folder / "labels/pos_web.parquet")["tokens"].to_pylist()
    texts = tweets + [" ".join(tokens) for tokens in sentences]
    return [re.sub(r"@\w+|http\S+", "", text) for text in texts]


def stem_matrix(texts: list[str], stems: list[str]) -> scipy.sparse.csr_array:
    """Which stems each text holds, with rows of length 1."""
    corpus = analyse(pa.array(texts))
    vocabulary = corpus.vocabulary
    numbers = {stem: number for number, stem in enumerate(stems)}
    known = np.array([numbers.get(stem, -1) for stem in vocabulary.stem_words])[vocabulary.stems]
    columns = np.where(vocabulary.is_stop, -1, known)[corpus.words]
    rows = np.repeat(np.arange(len(texts)), np.diff(corpus.offsets))
    rows, columns = np.unique(np.stack([rows, columns])[:, columns >= 0], axis=1)
    values = (np.bincount(rows)[rows] ** -0.5).astype(np.float32)
    return scipy.sparse.csr_array((values, (rows, columns)), (len(texts), len(stems)))


def ridge(matrix: scipy.sparse.csr_array, targets: Floats) -> Floats:
    """Ridge regression of every column of `targets`, by preconditioned conjugate gradients."""
    diagonal = matrix.power(2).sum(axis=0)[:, None] + RIDGE
    residual = matrix.T @ targets
    solution: Floats = np.zeros_like(residual)
    direction = residual / diagonal
    size = (residual * direction).sum(axis=0)
    for _ in range(GRADIENT_STEPS):
        image = matrix.T @ (matrix @ direction) + RIDGE * direction
        stride = size / ((direction * image).sum(axis=0) + 1e-20)
        solution += stride * direction
        residual -= stride * image
        before, size = size, (residual**2 / diagonal).sum(axis=0)
        direction = residual / diagonal + size / (before + 1e-20) * direction
    return solution


def main(folder: Path) -> None:
    stems, vectors = starting_vectors()
    texts = read_texts(folder)
    matrix, targets = stem_matrix(texts, stems), embed(texts)
    targets -= targets.mean(axis=0)
    predicted = matrix @ vectors
    scale = (predicted * targets).sum() / (predicted**2).sum()
    vectors = scale * vectors + ridge(matrix, targets - scale * predicted)
    axes = np.linalg.svd(unit_rows(vectors[:COMMON_STEMS]), full_matrices=False)[2]
    vectors = vectors @ axes[:DIMENSIONS].T
    vectors /= np.median(np.linalg.norm(vectors, axis=1))
    scales = np.abs(vectors).max(axis=1) / np.iinfo(np.int8).max
    hashes = hash_words(stems)
    order = np.argsort(hashes)
    np.savez(
        TABLE,
        hashes=hashes[order],
        values=np.rint(vectors / scales[:, None]).astype(np.int8)[order],
        scales=scales.astype(np.float32)[order],
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
