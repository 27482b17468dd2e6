"""Viewpoints against people's subjects: python -m benchmarks.quality.subjects DATA [--ablate]

No text of these sets went into the shipped vectors. The method's constants were chosen on them, so
`--ablate` also scores each set under the variant that does best on the other sources alone.
"""

import random
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
import pandas as pd
import pyarrow as pa
from sklearn.cluster import KMeans
from sklearn.metrics import normalized_mutual_info_score

import hubbub
from benchmarks import common, peers
from benchmarks.common import NOT_INSTALLED, cleaned, if_installed, print_table

ENCODERS = {"en": peers.MINILM, "zh": peers.MULTILINGUAL_MINILM}
NAMES = {"Adler": 8, "Baxter": 4, "Corwin": 3, "Dalton": 2, "Ann Ellis": 2, "Farley": 1, "Gould": 1}
VARIANTS: dict[str, dict[str, Any]] = {
    "as shipped": {},
    "no context": {"viewpoints.embedding.CONTEXT": 0.0},
    "common names keep their vectors": {"viewpoints.embedding.COMMON_NAME": np.inf},
    "no function words": {"meaning.shipped._is_function_word": lambda corpus: corpus.has(0)},
    "runs of words not split": {"meaning.shipped._parts_of": lambda words: [[]] * len(words)},
    "one seed a place": {"viewpoints.start.SEEDS_A_PLACE": 1},
    "no Gibbs sampler": {"viewpoints.pooled.sweep": lambda *_: None},
}


class Labelled(NamedTuple):
    source: str
    lang: str
    texts: list[str]
    subjects: list[str]
    size: int

    @property
    def seeds(self) -> range:
        """A small set's score varies more."""
        return range(10 if len(self.texts) < 1000 else 3)


def read_sets(folder: Path) -> dict[str, Labelled]:
    def labelled(source: str, rows: pd.DataFrame, column: str, size: int = 0) -> Labelled:
        rows = rows[~rows.text.map(cleaned).duplicated()]
        subjects = rows[column].tolist()
        size = size or len(set(subjects))
        return Labelled(source, rows.lang.iloc[0], rows.text.tolist(), subjects, size)

    subjects, stance, targets = (
        pd.read_parquet(folder / f"labels/{name}.parquet")
        for name in ("subjects", "stance", "target_sentiment")
    )
    airlines = common.posts(folder, "airlines").to_pandas().assign(lang="en")
    airlines = airlines[airlines.reason.notna() & (airlines.reason != "Can't Tell")]
    cars = targets[targets.source == "bdci2018_cars"].drop_duplicates("text", keep=False)
    sets = {"airlines": labelled("airlines", airlines, "reason", 20)}
    for source, lang in [
        *((source, "en") for source in ("trec_tweets", "sib200", "banking77", "xsid")),
        *((source, "zh") for source in ("tnews", "sib200", "nlpcc2016")),
    ]:
        rows = subjects[(subjects.source == source) & (subjects.lang == lang)]
        sets[source if source not in sets else f"{source}, {lang}"] = labelled(
            source, rows, "subject"
        )
    sets["stance"] = labelled("stance", stance[stance.lang == "en"], "target")
    sets["cars"] = labelled("cars", cars.sample(3000, random_state=0), "category")
    one = labelled("airlines", airlines[airlines.airline == "US Airways"], "reason", 10)
    return sets | {"names": one._replace(texts=with_names(one.texts))}


def with_names(texts: list[str]) -> list[str]:
    """As in a debate: most tweets name one of a few people, and all carry the event's tag."""
    rng = random.Random(0)
    names = rng.choices([*NAMES, ""], [*NAMES.values(), 9], k=len(texts))
    tags = rng.choices(["#BigDebate", "#BigDebates"], [3, 1], k=len(texts))
    return [" ".join(parts).strip() for parts in zip(names, map(cleaned, texts), tags, strict=True)]


def by_hubbub(each: Labelled, model: str | None = None) -> float:
    """`'other'` counts as one more cluster."""
    scores = []
    with hubbub.connect() as con:
        tweets = pa.table(
            {"id": range(len(each.texts)), "text": each.texts, "subject": each.subjects}
        )
        columns = f"*, TIMESTAMP '2020-01-01' AS created_at, '{each.lang}' AS lang"
        con.from_arrow(tweets).select(columns).create("tweets")
        con.execute("CALL use_encoder(?)", [model])
        for seed in each.seeds:
            call = "CALL discover_viewpoints('*', 'all', viewpoints := ?, seed := ?)"
            con.execute(call, [each.size, seed]).fetchall()
            query = (
                "FROM tweet_viewpoints JOIN tweets ON id = tweet_id SELECT subject, viewpoint_id"
            )
            scores.append(normalized_mutual_info_score(*con.sql(query).fetchnumpy().values()))
            con.execute("CALL drop_results('*')")
    return float(np.mean(scores))


def by_k_means(each: Labelled, is_multilingual: bool = False) -> float:
    texts = list(map(cleaned, each.texts))
    model = peers.MULTILINGUAL_MINILM if is_multilingual else ENCODERS[each.lang]
    vectors = peers.minilm(model).encode(texts, normalize_embeddings=True)
    runs = (KMeans(each.size, random_state=seed).fit_predict(vectors) for seed in each.seeds)
    return float(np.mean([normalized_mutual_info_score(each.subjects, run) for run in runs]))


def beside_minilm(sets: dict[str, Labelled]) -> Iterator[list[object]]:
    for name, each in sets.items():
        peer = if_installed(lambda each=each: by_k_means(each))  # type: ignore[misc]
        encoded = [peer, by_hubbub(each, ENCODERS[each.lang])] if peer else [NOT_INSTALLED]
        yield [name, len(each.texts), each.size, by_hubbub(each), *encoded]


def ablations(sets: dict[str, Labelled]) -> Iterator[list[object]]:
    scores = []
    for name, changes in VARIANTS.items():
        with ExitStack() as stack:
            for target, value in changes.items():
                stack.enter_context(patch(f"hubbub_udfs.{target}", value))
            scores.append([by_hubbub(each) for each in sets.values()])
        yield [name, *scores[-1], float(np.mean(scores[-1]))]
    table, sources = np.array(scores), np.array([each.source for each in sets.values()])
    chosen = [table[:, sources != source].mean(axis=1).argmax() for source in sources]
    left_out = table[chosen, np.arange(len(sets))].tolist()
    yield ["the best on the other sources", *left_out, float(np.mean(left_out))]


def main(folder: Path, ablate: bool) -> None:
    common.hide_notes()
    sets = read_sets(folder)
    if ablate:
        print_table(["variant", *sets, "mean"], ablations(sets))
    else:
        header = ["NMI", "texts", "clusters", "Hubbub", "MiniLM, k-means", "Hubbub with MiniLM"]
        print_table(header, beside_minilm(sets))


if __name__ == "__main__":
    parser = common.data_parser(__doc__)
    parser.add_argument("--ablate", action="store_true", help="take out one part at a time")
    arguments = parser.parse_args()
    main(arguments.data, arguments.ablate)
