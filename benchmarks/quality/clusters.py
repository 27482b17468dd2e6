"""Viewpoints beside Ren et al.'s comparisons and today's peers, against people's labels.

python -m benchmarks.quality.clusters DATA

The first table has three airlines and ten crises. The daily table has all six airlines.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from sklearn.cluster import KMeans, kmeans_plusplus
from sklearn.metrics import normalized_mutual_info_score
from sklearn.preprocessing import normalize

from benchmarks import common, peers
from benchmarks.common import NOT_INSTALLED, cleaned, if_installed, posts, print_table
from benchmarks.quality.cluster_metrics import accuracy, purity
from benchmarks.quality.topic_models import Words, sentiment_lda, tam
from benchmarks.quality.viewpoints import SET_ASIDE, discover, tf_idf
from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.text.corpus import analyse
from hubbub_udfs.viewpoints.fit import capacity

SEEDS = range(3)
VIEWPOINTS = 20
SPHERICAL_ROUNDS = 30
METRICS = {"purity": purity, "accuracy": accuracy, "NMI": normalized_mutual_info_score}

Clusterer = Callable[[pd.DataFrame, int, int], Ints]
"""Given tweets, a number of clusters and a seed, returns each tweet's cluster."""


def by_hubbub(method: str, grain: str, tweets: pd.DataFrame, size: int, seed: int) -> Ints:
    arguments = f"grain := {grain}, viewpoints := {size}, method := '{method}', seed := {seed}"
    return np.asarray(discover(tweets, f"'all', {arguments}")["assigned"].viewpoint_id)


def by_topic_model(
    model: Callable[[Words, int, int], Ints], tweets: pd.DataFrame, size: int, seed: int
) -> Ints:
    return model(Words.of(analyse(pa.array(tweets.text.tolist()))), size, seed)


def texts_of(tweets: pd.DataFrame) -> tuple[str, ...]:
    return tuple(map(cleaned, tweets.text))


@cache
def embed(texts: tuple[str, ...]) -> Floats:
    return np.asarray(peers.minilm().encode(list(texts)))


def minilm_k_means(tweets: pd.DataFrame, size: int, seed: int) -> Ints:
    return np.asarray(KMeans(size, random_state=seed).fit_predict(embed(texts_of(tweets))))


def bertopic(tweets: pd.DataFrame, size: int, seed: int) -> Ints:
    """Topics are merged down to the size, and each outlier joins the nearest by its embedding."""
    texts, vectors = list(texts_of(tweets)), embed(texts_of(tweets))
    model = peers.bertopic(texts, vectors, seed, peers.word_counter(), nr_topics=size + 1)
    if -1 not in model.topics_:
        return np.array(model.topics_)
    return np.array(
        model.reduce_outliers(texts, model.topics_, strategy="embeddings", embeddings=vectors)
    )


def spherical_k_means(tweets: pd.DataFrame, size: int, seed: int) -> Ints:
    vectors = tf_idf(list(texts_of(tweets)))
    centres, _ = kmeans_plusplus(vectors, size, random_state=seed)
    for _ in range(SPHERICAL_ROUNDS):
        clusters = (vectors @ centres.T).argmax(axis=1)
        centres = normalize(np.eye(size)[clusters].T @ vectors)
    return np.asarray(clusters)


def tomotopy(tweets: pd.DataFrame, size: int, seed: int) -> Ints:
    model = peers.lda(texts_of(tweets), size, seed)
    return np.array([document.get_topic_dist().argmax() for document in model.docs])


def at_random(tweets: pd.DataFrame, size: int, seed: int) -> Ints:
    return np.random.default_rng(seed).integers(size, size=len(tweets))


def days_of(tweets: pd.DataFrame) -> list[Ints]:
    return list(tweets.groupby(tweets.created_at.dt.date).indices.values())


def each_day_alone(clusterer: Clusterer, tweets: pd.DataFrame, size: int, seed: int) -> Ints:
    """With as many clusters as Hubbub allows for the day's tweets."""
    clusters = np.zeros(len(tweets), np.int64)
    for rows in days_of(tweets):
        clusters[rows] = clusterer(tweets.iloc[rows], capacity(len(rows), size), seed)
    return clusters


POOLED: dict[str, Clusterer] = {
    "Hubbub": partial(by_hubbub, "default", "NULL"),
    "VTTM": partial(by_hubbub, "paper", "NULL"),
    "TAM": partial(by_topic_model, tam),
    "Sen-LDA": partial(by_topic_model, sentiment_lda),
    "BERTopic": bertopic,
    "MiniLM, k-means": minilm_k_means,
    "spherical TF-IDF k-means": spherical_k_means,
    "tomotopy's LDA": tomotopy,
    "random": at_random,
}
DAILY: dict[str, Clusterer] = {
    "Hubbub": partial(by_hubbub, "default", "'day'"),
    "Hubbub, each day alone": partial(each_day_alone, POOLED["Hubbub"]),
    "VTTM": partial(by_hubbub, "paper", "'day'"),
    "VTTM-S": partial(each_day_alone, POOLED["VTTM"]),
    **{name: partial(each_day_alone, POOLED[name]) for name in ("TAM", "Sen-LDA", "random")},
}


def cells(
    clusterer: Clusterer, tweets: pd.DataFrame, size: int, parts: Sequence[Ints]
) -> list[str]:
    """Each metric over the parts, weighted by their tweets: the seeds' mean and deviation."""
    labels, runs = tweets.label.to_numpy(), [clusterer(tweets, size, seed) for seed in SEEDS]
    scores = np.average(
        [
            [[m(labels[rows], run[rows]) for rows in parts] for run in runs]
            for m in METRICS.values()
        ],
        axis=2,
        weights=[len(rows) for rows in parts],
    )
    return [f"{by_seed.mean():.3f} ± {by_seed.std():.3f}" for by_seed in scores]


def pooled_rows(samples: Sequence[tuple[pd.DataFrame, int]]) -> Iterator[list[str]]:
    def row(clusterer: Clusterer) -> list[str]:
        each = (cells(clusterer, *sample, [np.arange(len(sample[0]))]) for sample in samples)
        return [cell for part in each for cell in part]

    for name, clusterer in POOLED.items():
        yield [name, *(if_installed(partial(row, clusterer)) or [NOT_INSTALLED])]


def main(folder: Path) -> None:
    common.hide_notes()
    airlines = posts(folder, "airlines").to_pandas()
    airlines = airlines.assign(label=airlines.reason).query(
        'label.notna() and label != "Can\'t Tell"'
    )
    # Calling every tweet English keeps those in other languages in, as they are for the peers.
    crises = posts(folder, "crises_typed").to_pandas()
    crises = crises.assign(label=crises.event, lang="en")
    events = sorted(set(crises.label))[1::2]
    samples = {
        "airlines": (airlines[airlines.airline.isin(SET_ASIDE)], VIEWPOINTS),
        "crises": (crises[crises.label.isin(events)], len(events)),
    }
    columns = [f"{name}: {metric}" for name in samples for metric in METRICS]
    print_table(["all days at once", *columns], pooled_rows(list(samples.values())))
    days = days_of(airlines)
    rows = ([name, *cells(each, airlines, VIEWPOINTS, days)] for name, each in DAILY.items())
    print_table(["day by day", *METRICS], rows)


if __name__ == "__main__":
    main(common.data_parser(__doc__).parse_args().data)
