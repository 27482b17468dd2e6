"""The libraries that Hubbub is compared with, set up alike for quality and for speed.

Each is imported where it is used, so that a missing one costs only its own row.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

from hubbub_udfs.compiled import Floats

# The defaults of BERTopic and KeyBERT, for English and for other languages.
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# scikit-learn cuts words at the apostrophe, and its list lacks what remains, and some fillers.
_ALSO_STOP = """aren couldn didn doesn don hasn haven isn ll shouldn ve wasn weren won wouldn
    did does got im just like rt"""
STOP_WORDS = ENGLISH_STOP_WORDS | set(_ALSO_STOP.split())


def word_counter(names: Iterable[str] = (), **options: object) -> Any:
    """Counts words of two letters or more, other than stop words and the entity's names."""
    stop_words = sorted(STOP_WORDS | set(names))
    return CountVectorizer(stop_words=stop_words, token_pattern=r"\b[^\W\d]\w+\b", **options)


@cache
def minilm(name: str = MINILM) -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(name, device="cpu")


def yake_phrases(
    texts: Sequence[str], words: int, count: int, names: Iterable[str] = ()
) -> list[str]:
    """YAKE reads one document, so each tweet becomes a sentence of it."""
    import yake

    stop_words = yake.KeywordExtractor().stopword_set | set(names)
    extractor = yake.KeywordExtractor(n=words, top=count, stopwords=stop_words)
    document = "\n".join(text if text.endswith((".", "!", "?")) else f"{text}." for text in texts)
    return [phrase for phrase, _ in extractor.extract_keywords(document)]


def bertopic(
    texts: Sequence[str], embeddings: Floats, seed: int | None, counter: Any, **options: object
) -> Any:
    """A fitted model with BERTopic's own defaults. A seed confines UMAP to one thread."""
    from bertopic import BERTopic
    from umap import UMAP

    reducer = UMAP(n_neighbors=15, n_components=5, min_dist=0, metric="cosine", random_state=seed)
    return BERTopic(umap_model=reducer, vectorizer_model=counter, **options).fit(texts, embeddings)


def lda(texts: Sequence[str], topics: int, seed: int, names: Iterable[str] = ()) -> Any:
    """tomotopy's, after 500 sweeps. A text without words gets a placeholder, to keep its row."""
    import tomotopy

    model = tomotopy.LDAModel(k=topics, seed=seed)
    for words in map(word_counter(names).build_analyzer(), texts):
        model.add_doc(words or ["-"])
    model.train(500, workers=1)
    return model
