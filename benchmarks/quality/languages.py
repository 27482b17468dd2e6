"""Each language beside its peers: python -m benchmarks.quality.languages DATA [PART...]

The parts are text, sentiment, subjects and alignment. No row that is scored was trained on.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import recall_score
from sklearn.pipeline import make_pipeline

import hubbub
from benchmarks import common
from benchmarks.common import if_installed, print_table
from benchmarks.quality.subjects import Labelled, by_hubbub, by_k_means
from hubbub_udfs.text.annotation import tag_tokens
from hubbub_udfs.text.corpus import Tag, analyse
from hubbub_udfs.text.languages import BY_CODE, LANGUAGES, OTHER, PIVOT, Language
from hubbub_udfs.text.languages.context import in_context
from training import treebanks
from training.sentiment.sources import reports

NOUNS = [Tag.NOUN, Tag.PROPN]
# A subject needs this many texts on each side to make a viewpoint there.
LEAST_TEXTS = 8
# Any two help desks share subjects, such as an app that fails. These streams share none.
NO_HELP_DESK = {"bourbon", "john lewis", "minas gerais"}


def labels(folder: Path, name: str) -> pd.DataFrame:
    return pd.read_parquet(folder / "labels" / f"{name}.parquet")


def noun_f1(folder: Path, language: Language) -> float | None:
    """Given the treebank's tokens. Common and proper nouns are one class."""
    if not (sentences := treebanks.universal(folder, language, "test")):
        return None
    found = np.isin(tag_tokens(*treebanks.to_arrays(sentences, language)), NOUNS)
    truth = np.array([not tags.isdisjoint(NOUNS) for each in sentences for _, tags in each])
    return float(2 * (truth & found).sum() / (truth.sum() + found.sum()))


def text(folder: Path) -> None:
    """A source's posts count as all in its main language, though some are not."""
    brands, world = common.posts(folder, "brands").to_pandas(), labels(folder, "sentiment_world")
    others = [
        world.assign(brand=world.source),
        labels(folder, "subjects").query("source == 'xsid'"),
    ]
    sources = pd.concat([brands.assign(lang=brands.language), *others]).fillna({"brand": "xsid"})
    sources = sources[sources.brand != "talabat"]  # A quarter of it is in Arabic.
    rows = []
    for code in [*BY_CODE, "ar", "tr"]:
        wanted, own = BY_CODE[code].number if code in BY_CODE else OTHER, []
        for _, posts in sources[sources.lang == code].groupby("brand"):
            corpus = analyse(pa.array(posts.text.tolist()), tagged=False)
            settled = in_context(corpus.doubts, pd.factorize(posts.author)[0])
            own.append([(corpus.lang == wanted).mean(), (settled == wanted).mean()])
        f1 = noun_f1(folder, BY_CODE[code]) if code in BY_CODE else None
        rows.append([code, f1 or "", len(own), *np.mean(own, axis=0), np.min(own, axis=0)[1]])
    header = ["noun F1", "sources", "detected alone", "in its stream", "in the worst stream"]
    print_table(["language", *header], rows)


def sentiment(folder: Path) -> None:
    """Macro-recall on the development rows. A text that is left out counts as wrong."""
    world, rows = labels(folder, "sentiment_world"), []
    with hubbub.connect() as con:
        for code, own in world[world.lang.isin(BY_CODE.keys() - {PIVOT.code})].groupby("lang"):
            train, test = own[own.split == "train"], own[own.split == "dev"]
            query = "SELECT coalesce(sentiment(unnest(?)), '')"
            ours = [label for (label,) in con.execute(query, [test.text.tolist()]).fetchall()]
            grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
            linear = make_pipeline(grams, LogisticRegression(class_weight="balanced", max_iter=500))
            found = ours, linear.fit(train.text, train.sentiment).predict(test.text)
            moods = sorted(set(test.sentiment))
            scores = (recall_score(test.sentiment, f, labels=moods, average="macro") for f in found)
            rows.append([code, len(test), *scores])
        print_table(["macro-recall", "texts", "Hubbub", "character n-grams"], rows)
        news = [e.text for e in reports(folder) if (e.source, e.lang) == ("reports", PIVOT.code)]
        query = """
            SELECT language(text) AS lang, count(*), avg((sentiment(text) = 'negative')::INT)
            FROM unnest(?) AS news(text) GROUP BY lang HAVING count(*) >= 50 ORDER BY 2 DESC
        """
        header = ["news of disasters", "texts", "called negative"]
        print_table(header, con.execute(query, [news]).fetchall())


def parallel(folder: Path) -> Iterator[tuple[str, pd.DataFrame]]:
    every = labels(folder, "subjects")
    for source in ("xsid", "sib200"):
        yield source, every[(every.source == source) & every.lang.isin(BY_CODE.keys())]


def subjects(folder: Path) -> None:
    rows = []
    for source, every in parallel(folder):
        for code, own in every.drop_duplicates(["lang", "text"]).groupby("lang"):
            each = Labelled(source, code, [*own.text], [*own.subject], own.subject.nunique())
            peer = if_installed(lambda each=each: by_k_means(each, True))  # type: ignore[misc]
            rows.append([source, code, len(own), by_hubbub(each), peer or common.NOT_INSTALLED])
    print_table(["NMI", "language", "texts", "Hubbub", "multilingual MiniLM, k-means"], rows)


def aligned(sides: list[pd.DataFrame]) -> list[list[str]]:
    """For each pair, the subject of most of each viewpoint's texts."""
    with hubbub.connect() as con:
        texts = pd.concat(sides, ignore_index=True).reset_index(names="id")
        con.from_df(texts).select("*, TIMESTAMP '2020-01-01' AS created_at").create("tweets")
        con.execute("CALL discover_viewpoints('*', 'all')").fetchall()
        found = con.sql("""
            SELECT list(subject) FROM (
                SELECT subject_id, mode(subject ORDER BY subject) AS subject
                FROM tweet_viewpoints JOIN viewpoints USING (viewpoint_id)
                JOIN tweets ON id = tweet_id
                GROUP BY subject_id, viewpoint_id
            ) GROUP BY subject_id HAVING count(*) = 2
        """)
        return [pair for (pair,) in found.fetchall()]


def alignment(folder: Path) -> None:
    """Each language beside English and beside the next, with different items on each side."""
    rows, sets = [], dict(parallel(folder))
    for source, every in sets.items():
        is_odd, totals = pd.factorize(every.item, sort=True)[0] % 2 == 1, Counter[str]()
        codes = [each.code for each in LANGUAGES if each.code in set(every.lang)]
        for first, second in (p for p in combinations(codes, 2) if _is_tried(*p, codes)):
            sides = [every[(every.lang == first) & is_odd], every[(every.lang == second) & ~is_odd]]
            sizes = pd.concat([side.subject.value_counts() for side in sides], axis=1).fillna(0)
            shared, pairs = set(sizes.index[sizes.min(axis=1) >= LEAST_TEXTS]), aligned(sides)
            right = [one for one, other in pairs if one == other]
            totals.update(streams=1, shared=len(shared), found=len(shared & {*right}))
            totals.update(pairs=len(pairs), right=len(right))
        shares = totals["found"] / totals["shared"], totals["right"] / totals["pairs"]
        rows.append([source, totals["streams"], totals["pairs"], *shares])
    brands = common.posts(folder, "brands").to_pandas()
    streams = {
        brand: own.head(1000).assign(lang=own.language, subject=brand)[["text", "lang", "subject"]]
        for brand, own in brands.groupby("brand")
    }
    apart = [
        [streams[one], streams[other]]
        for one, other in combinations(streams, 2)
        if {one, other} & NO_HELP_DESK and streams[one].lang.iloc[0] != streams[other].lang.iloc[0]
    ]
    rows.append(["unrelated brands", len(apart), sum(len(aligned(each)) for each in apart), "", ""])
    print_table(["alignment", "streams", "pairs", "subjects aligned", "pairs right"], rows)


def _is_tried(first: str, second: str, codes: list[str]) -> bool:
    return first == PIVOT.code or codes.index(second) == codes.index(first) + 1


PARTS: dict[str, Callable[[Path], None]] = {
    part.__name__: part for part in (text, sentiment, subjects, alignment)
}


def main(folder: Path, parts: list[str]) -> None:
    common.hide_notes()
    for part in parts or PARTS:
        PARTS[part](folder)


if __name__ == "__main__":
    parser = common.data_parser(__doc__)
    parser.add_argument("parts", nargs="*")
    arguments = parser.parse_args()
    main(arguments.data, arguments.parts)
