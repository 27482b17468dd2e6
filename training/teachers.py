"""Vectors of words and phrases from pretrained multilingual encoders, cached on disk."""

import pickle
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from hubbub_udfs.compiled import Floats

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LABSE = "sentence-transformers/LaBSE"
CACHE = Path.home() / ".cache" / "hubbub"
MAX_TOKENS = 64
TOKENS_IN_BATCH = 1024


def embed(texts: Sequence[str], teacher: str) -> Floats:
    """[texts, 2, width]: the encoder's own embedding, and the mean of its pieces' vectors."""
    known = _cached(teacher)
    if missing := sorted(set(texts) - set(known)):
        known |= (new := dict(zip(missing, _encode(missing, teacher), strict=True)))
        (folder := CACHE / teacher).mkdir(parents=True, exist_ok=True)
        (folder / f"{len(known)}-{len(new)}.pickle").write_bytes(pickle.dumps(new))
    return np.array([known[text] for text in texts], np.float32)


def pieces(texts: list[str], teacher: str) -> list[int]:
    """How many pieces the encoder cuts each text into. It knows a whole word best."""
    return list(map(len, AutoTokenizer.from_pretrained(teacher)(texts)["input_ids"]))


@cache
def _cached(teacher: str) -> dict[str, Floats]:
    parts = (pickle.loads(path.read_bytes()) for path in (CACHE / teacher).glob("*.pickle"))
    return {text: vectors for part in parts for text, vectors in part.items()}


def _encode(texts: list[str], teacher: str) -> Floats:
    pieces = AutoTokenizer.from_pretrained(teacher)(texts, truncation=True, max_length=MAX_TOKENS)
    model: Any = AutoModel.from_pretrained(teacher).requires_grad_(False)
    lengths = np.array(list(map(len, pieces["input_ids"])))
    vectors = np.zeros((len(texts), 2, model.config.hidden_size), np.float16)
    for length in np.unique(lengths):
        rows = np.flatnonzero(lengths == length)
        for batch in np.array_split(rows, 1 + len(rows) * length // TOKENS_IN_BATCH):
            ids = torch.tensor([pieces["input_ids"][row] for row in batch])
            read = model(ids)
            own = read.pooler_output if teacher == LABSE else read.last_hidden_state.mean(1)
            vectors[batch, 0] = own
            vectors[batch, 1] = model.embeddings.word_embeddings(ids[:, 1:-1]).mean(1).nan_to_num()
    return vectors
