"""What the procedures ask of an imported Wikipedia. Without one, they get empty answers."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from hubbub.db.executor import Executor, Sql
from hubbub_udfs.compiled import Floats
from hubbub_udfs.text.corpus import Corpus
from hubbub_udfs.wikipedia.mentions import mentions
from hubbub_udfs.wikipedia.names import name_key

MAX_SUGGESTIONS = 3
# A phrase is a synonym of an article's name if this share of the links with its text lead there.
LEAST_COMMONNESS = 0.1


def fingerprint(executor: Executor) -> int | None:
    """Changes with any row that a result can depend on. None without an import."""
    contents: int | None = executor.value("wikipedia/fingerprint")
    return contents


def link(executor: Executor, corpus: Corpus) -> list[str | None]:
    """The title of each tweet's main entity, as `link_entity` gives it."""
    tweets = pa.table({"tweet": np.arange(len(corpus)), "mentions": mentions(corpus)})
    return [title for (title,) in executor.rows("wikipedia/link", tweet_mentions=tweets)]


def similarities(executor: Executor, left: Sequence[str], right: Sequence[str]) -> Floats:
    """Cosines of the articles' topic vectors (Ren et al., eq. 4); 0 without an English article."""
    rows = executor.rows("wikipedia/topics", titles=sorted({*left, *right}))
    articles = {title: article for title, article, _ in rows}
    topics = {title: vector for title, _, vector in rows}
    none = np.zeros(max(map(len, topics.values()), default=1))

    def unit_vectors(titles: Sequence[str]) -> Floats:
        vectors = np.array([topics.get(title, none) for title in titles]).reshape(-1, len(none))
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        return np.asarray(vectors / np.where(lengths > 0, lengths, 1))

    cosines = np.einsum("ik,jk->ij", unit_vectors(left), unit_vectors(right))
    # An article is like itself even if it has no topics.
    is_same = [[a in articles and articles[a] == articles.get(b) for b in right] for a in left]
    return np.where(np.reshape(is_same, cosines.shape), 1.0, cosines)


def other_names(executor: Executor, names: Sequence[str], lang: str) -> list[str]:
    """The likeliest other names, in one language, of what has these names."""
    if not executor.value(Sql("SELECT EXISTS (FROM main.wikipedia_anchors)")):
        return []
    values = {"names": list(names), "lang": lang, "most": MAX_SUGGESTIONS}
    return [name for (name,) in executor.rows("wikipedia/other_names", **values)]


def synonyms(executor: Executor, phrases: Sequence[str]) -> list[list[str]]:
    """The groups of phrases that name one article each, such as EWR and Newark Airport."""
    if not phrases or not executor.value(Sql("SELECT EXISTS (FROM main.wikipedia_anchors)")):
        return []
    table = pa.table({"phrase": phrases, "key": list(map(name_key, phrases))})
    rows = executor.rows("wikipedia/synonyms", phrases=table, least_commonness=LEAST_COMMONNESS)
    return [group for (group,) in rows]
