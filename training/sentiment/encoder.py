"""Vectors of words from a pretrained multilingual encoder, cached on disk."""

import pickle
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from hubbub_udfs.compiled import Floats

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MAX_TOKENS = 64
TOKENS_IN_BATCH = 1024


def embed(texts: Sequence[str], cache: Path) -> Floats:
    """[texts, 2, width]: the means of the encoder's last layer, and of its pieces' own vectors."""
    known: dict[str, Floats] = pickle.loads(cache.read_bytes()) if cache.exists() else {}
    if missing := sorted(set(texts) - set(known)):
        known |= zip(missing, _encode(missing), strict=True)
        cache.parent.mkdir(parents=True, exist_ok=True)
        cache.write_bytes(pickle.dumps(known))
    return np.array([known[text] for text in texts], np.float32)


def _encode(texts: list[str]) -> Floats:
    pieces = AutoTokenizer.from_pretrained(MODEL)(texts, truncation=True, max_length=MAX_TOKENS)
    model: Any = AutoModel.from_pretrained(MODEL).requires_grad_(False)
    lengths = np.array(list(map(len, pieces["input_ids"])))
    vectors = np.zeros((len(texts), 2, model.config.hidden_size), np.float16)
    for length in np.unique(lengths):
        rows = np.flatnonzero(lengths == length)
        for batch in np.array_split(rows, 1 + len(rows) * length // TOKENS_IN_BATCH):
            ids = torch.tensor([pieces["input_ids"][row] for row in batch])
            vectors[batch, 0] = model(ids).last_hidden_state.mean(1)
            vectors[batch, 1] = model.embeddings.word_embeddings(ids[:, 1:-1]).mean(1).nan_to_num()
    return vectors
