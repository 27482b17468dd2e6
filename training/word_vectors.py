"""Rebuild the shipped vectors: python -m training.word_vectors DATA_FOLDER WORDNET_FOLDER

They are distilled from all-MiniLM-L6-v2. Each stem starts at the model's embedding of its words,
and ridge regression then moves the stems until a text's sum of them points where its own embedding
does. No text is from a set on which viewpoints are measured.
"""

import hashlib
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import pyarrow as pa
import pyarrow.parquet as pq
import wordfreq
from huggingface_hub import hf_hub_download
from scipy.sparse import csr_array
from tokenizers import Tokenizer

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.meaning.algebra import lengths, unit_rows, weighted_sums
from hubbub_udfs.meaning.ridge import ridge
from hubbub_udfs.meaning.shipped import DIMENSIONS, NOT_WORDS, TABLE
from hubbub_udfs.text.corpus import analyse
from hubbub_udfs.text.lexicons import search

TEACHER = "Xenova/all-MiniLM-L6-v2"
BATCH = 64
LONGEST = 128
WORDS = 80_000
COMMON_WORDS = 8_000  # their mean stands for what all words share
LEAST_USES = 5  # in the texts, for a stem that is not among the words
HALF_WEIGHT_FREQUENCY = 3e-4  # smooth inverse frequency (Arora et al., 2017)
RIDGE = 4.0
ROUNDS = 2  # each weighs the texts by the lengths of their sums so far
SHORTEST_SUM = 0.7
LEVELS = 15  # on either side of 0. They score as 127 do, and compress to half the size.
_NOT_READ = re.compile(r"https?:\S*|^RT\b|@\w+:?|&\w+;|#")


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


def read_texts(data: Path, wordnet: Path) -> list[str]:
    def column(name: str, column: str = "text", **options: object) -> list[Any]:
        return list(pq.read_table(data / f"{name}.parquet", **options)[column].to_pylist())

    reviews = [("source", "in", ["dong2014", "mams", "semeval2014_reviews"])]
    glosses = [
        line.partition("| ")[2].strip()
        for part in ("noun", "verb", "adj", "adv")
        for line in (wordnet / f"data.{part}").read_text().splitlines()
        if not line.startswith(" ")
    ]
    examples = (each for gloss in glosses for each in re.findall(r'"([^"]+)"', gloss))
    return [
        *_distinct(column("labels/sentiment_en")),
        *_distinct(map(" ".join, column("labels/pos_web", "tokens"))),
        *_distinct(column("labels/target_sentiment", filters=reviews)),
        *_distinct(example for example in examples if example.count(" ") >= 3),
    ]


def _distinct(texts: Iterable[str]) -> list[str]:
    """Without links and mentions, in a fixed order that is as good as random."""
    cleaned = {" ".join(_NOT_READ.sub(" ", text).split()) for text in texts}
    return sorted(cleaned, key=lambda text: hashlib.md5(text.encode()).digest())


def stems_of(texts: list[str]) -> tuple[Ints, Ints]:
    """Each word's text, and its stem's hash."""
    corpus = analyse(pa.array(texts), tagged=False)
    tokens = np.flatnonzero(~corpus.has(NOT_WORDS))
    return corpus.owners[tokens], corpus.vocabulary.stem_hashes[corpus.words[tokens]]


def starting_vectors(rows: Ints, frequency: Floats, embeddings: Floats, stems: int) -> Floats:
    """For each stem, the teacher's view of its words out of context. A common one is shorter."""
    sums = weighted_sums(rows, np.arange(len(rows)), frequency**0.5, embeddings, stems)
    weights = HALF_WEIGHT_FREQUENCY / (HALF_WEIGHT_FREQUENCY + np.bincount(rows, frequency, stems))
    return (unit_rows(sums) * weights[:, None]).astype(np.float32)


def distil(start: Floats, uses: csr_array, targets: Floats) -> Floats:
    """`uses` is [texts, stems]. Only a sum's direction counts, so each is divided by its length."""
    vectors = start
    for _ in range(ROUNDS):
        sums = uses @ vectors
        scales = 1 / np.maximum(lengths(sums), SHORTEST_SUM)
        cosine = (np.einsum("ij,ij->i", sums, targets) * scales).mean()
        scaled = csr_array(uses.multiply(scales[:, None]))
        penalty = RIDGE * float((scales**2).mean())
        vectors = start + ridge(scaled, targets / cosine - scaled @ start, penalty)
    return vectors


def train(data: Path, wordnet: Path) -> tuple[Ints, Floats]:
    """The stems' sorted hashes, and their vectors."""
    words = [w for w in wordfreq.top_n_list("en", WORDS) if re.fullmatch("[a-z][a-z0-9']+", w)]
    texts = read_texts(data, wordnet)
    of_words, of_texts = embed(words), embed(texts)
    of_words -= of_words[:COMMON_WORDS].mean(axis=0)
    of_texts -= of_texts.mean(axis=0)
    spread = of_words.T @ of_words / len(words) + of_texts.T @ of_texts / len(texts)
    axes = np.linalg.eigh(spread)[1][:, ::-1][:, :DIMENSIONS].copy()

    listed, word_stems = stems_of(words)
    is_whole = np.bincount(listed)[listed] == 1
    listed, word_stems = listed[is_whole], word_stems[is_whole]
    owners, used = stems_of(texts)
    distinct, counts = np.unique(used, return_counts=True)
    hashes = np.union1d(word_stems, distinct[counts >= LEAST_USES])
    frequency = np.array([wordfreq.word_frequency(words[row], "en") for row in listed.tolist()])
    rows = search(hashes, word_stems)[0]
    start = starting_vectors(rows, frequency, of_words[listed] @ axes, len(hashes))
    columns, is_known = search(hashes, used)
    entries = np.ones(is_known.sum(), np.float32), (owners[is_known], columns[is_known])
    uses = csr_array(entries, (len(texts), len(hashes))).sqrt()
    return hashes, distil(start, uses, unit_rows(of_texts @ axes))


def main(data: Path, wordnet: Path) -> None:
    hashes, vectors = train(data, wordnet)
    vectors /= np.median(lengths(vectors))
    scales = np.abs(vectors).max(axis=1) / LEVELS
    values = np.rint(vectors / scales[:, None]).astype(np.int8)
    np.savez(TABLE, hashes=hashes, values=values, scales=scales.astype(np.float32))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
