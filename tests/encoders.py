"""A stand-in for the sentence-transformers library, so that tests need no torch and no download."""

import re
import zlib

import numpy as np

DIMENSIONS = 96


class Library:
    """Its models sum a random vector for each word, and read the keys of `synonyms` as their
    values. As in a real model, all texts share a large common part."""

    def __init__(self):
        self.texts = []
        self.synonyms = {"zorble": "battery"}
        self.revision = 0

    def SentenceTransformer(self, name):  # noqa: N802
        if name.startswith("missing"):
            raise OSError(f"{name} is not a valid model identifier")
        self._seed = [zlib.crc32(name.encode()), self.revision]
        return self

    def encode(self, texts, normalize_embeddings, show_progress_bar):
        self.texts += texts
        vectors = np.array([self._vector(text) for text in texts])
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def _vector(self, text):
        words = [self.synonyms.get(word, word) for word in re.findall(r"\w+", text.lower())]
        return self._direction("") + sum(map(self._direction, words)) / max(len(words), 1) ** 0.5

    def _direction(self, word):
        random = np.random.default_rng([*self._seed, zlib.crc32(word.encode())])
        return random.standard_normal(DIMENSIONS)
