"""A sentence-transformers model whose embeddings are kept in the database."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa

from hubbub.db.database import Database
from hubbub.db.executor import Executor
from hubbub.errors import HubbubError, first_line
from hubbub_udfs.compiled import Floats

BATCH = 512  # texts between two checks for a cancellation
STORED = np.dtype("<f2")

# A tokenizer serves one thread at a time, and two threads must not encode the same text.
_encoding = threading.Lock()


@dataclass(frozen=True)
class Encoder:
    """Any thread may call it. It writes on a connection of its own, so that a call that fails or is
    cancelled does not lose what it encoded. The model is loaded only for a text that is new."""

    database: Database
    catalog: str
    model: str
    check_cancelled: Callable[[], None]

    def __call__(self, texts: Sequence[str]) -> Floats:
        # Texts of like length share a batch, which spares the model padding.
        distinct = sorted(set(texts), key=lambda text: (len(text), text))
        wanted = pa.table({"place": np.arange(len(distinct)), "text": distinct})
        with _encoding, self.database.open(self.catalog) as sql:
            rows = sql.rows("meaning/kept", model=self.model, texts=wanted)
            kept = {text: row[0] for text, row in zip(distinct, rows, strict=True)}
            new = [text for text in distinct if kept[text] is None]
            for start in range(0, len(new), BATCH):
                self.check_cancelled()
                check_access(sql)
                batch = new[start : start + BATCH]
                embeddings = [vector.tobytes() for vector in _encode(self.model, batch)]
                kept.update(zip(batch, embeddings, strict=True))
                if not sql.file()[1]:
                    encoded = pa.table({"text": batch, "embedding": embeddings})
                    sql.execute("meaning/keep", model=self.model, encoded=encoded)
        joined = np.frombuffer(b"".join(kept[text] for text in texts), STORED)
        return joined.reshape(len(texts), -1).astype(np.float32)


def check_access(sql: Executor) -> None:
    if not sql.setting("enable_external_access"):
        raise HubbubError(
            "An encoder is read from a folder or a model hub, and this database's settings "
            "(enable_external_access) allow neither."
        )


def encode_afresh(model: str, text: str) -> Floats:
    """With the model as it is now, which a folder's need not have been."""
    with _encoding:
        _load.cache_clear()
        return np.asarray(_encode(model, [text])[0], np.float32)


def _encode(model: str, texts: list[str]) -> Floats:
    vectors = _load(model).encode(texts, normalize_embeddings=True, show_progress_bar=False)
    return np.asarray(vectors, STORED)


@lru_cache(maxsize=1)
def _load(model: str) -> Any:
    way_back = "CALL use_encoder(NULL) returns to the shipped vectors."
    try:
        from sentence_transformers import SentenceTransformer
    except ModuleNotFoundError:
        raise HubbubError(
            f"The encoder {model!r} needs Hubbub's encoder extra: pip install '.[encoder]' in a "
            f"clone, or pip install sentence-transformers. {way_back}"
        ) from None
    try:
        return SentenceTransformer(model)
    except Exception as error:  # The hub, the tokenizer and torch each have errors of their own.
        raise HubbubError(
            f"{model!r} cannot be loaded as a sentence-transformers model, by hub name or folder "
            f"({first_line(error)}). {way_back}"
        ) from None
