"""Sentiment against people's labels, beside VADER: python -m benchmarks.quality.sentiment DATA

For a source left out of training, pass the folder that
`python -m training.sentiment DATA --without SOURCE --to FOLDER` wrote as --model.
"""

from collections.abc import Iterator
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
from sklearn.metrics import roc_auc_score
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

import hubbub
from benchmarks.common import data_parser, hide_notes, print_table
from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.text.sentiment import LABELS, NEGATIVE, NEUTRAL, POSITIVE, labels, of_texts
from hubbub_udfs.text.sentiment.network import SHIPPED, Model

# VADER's authors call a compound score within this distance of 0 neutral.
VADER_MARGIN = 0.05
LEFT_OUT_AIRLINES = {
    "United": "united",
    "Southwest": "southwestair",
    "JetBlue": "jetblue",
    "Virgin America": "virginamerica",
}
TARGETS = "FROM 'labels/target_sentiment.parquet' WHERE split = 'test' AND source = "
WHOLE = "SELECT text, sentiment, NULL::VARCHAR AS target FROM "
SETS = {
    "MAMS": TARGETS + "'mams'",
    "Dong": TARGETS + "'dong2014'",
    "SemEval-2014": TARGETS + "'semeval2014_reviews'",
    "SemEval-2015 topics": TARGETS + "'semeval2015_topics'",
    "peng2018": TARGETS + "'peng2018'",
    "SemEval tweets": WHOLE + "'labels/sentiment_en.parquet' WHERE split = 'test'",
    "SMP2020-EWECT": WHOLE + "'labels/sentiment_zh.parquet' WHERE split = 'test'",
    "four airlines": WHOLE + f"'posts/airlines.parquet' WHERE airline IN {[*LEFT_OUT_AIRLINES]}",
    "whaling": WHOLE + f"'posts/whaling.parquet' WHERE sentiment IN {[*LABELS]}",
    "Midea, one and two stars": """
        SELECT text, 'negative' AS sentiment, NULL::VARCHAR AS target
        FROM 'posts/brands.parquet' WHERE brand = 'midea' AND stars <= 2""",
}
ASPECT_GAPS = """
    SELECT count(*), avg(abs(gap)), avg(gap)
    FROM (
        SELECT any_value(a.negative) - avg((t.sentiment = 'negative')::INT) AS gap
        FROM aspects AS a
        JOIN aspect_tweets AS own USING (entity, aspect)
        JOIN tweets AS t ON t.id::VARCHAR = own.tweet_id
        WHERE a.tweets >= 30
        GROUP BY entity, aspect
    )"""


class Judge:
    def __init__(self, folder: Path, model: Model) -> None:
        self.read = duckdb.connect(config={"file_search_path": str(folder)}).sql
        self._model = model

    def chances(self, table: pa.Table, towards: bool) -> Floats:
        targets = table["target"].combine_chunks() if towards else pa.nulls(len(table), pa.string())
        return of_texts(table["text"].combine_chunks(), targets, self._model)

    def labels(self, table: pa.Table, towards: bool) -> Ints:
        """NULL is -1, and so never right."""
        chances = self.chances(table, towards)
        return np.where(np.isnan(chances[:, 0]), -1, labels(chances))


def vader(texts: pa.ChunkedArray) -> Ints:
    analyser = SentimentIntensityAnalyzer()
    scores = np.array([analyser.polarity_scores(text)["compound"] for text in texts.to_pylist()])
    return np.where(np.abs(scores) < VADER_MARGIN, NEUTRAL, NEUTRAL + np.sign(scores)).astype(int)


def recalls(judge: Judge) -> Iterator[list[object]]:
    for name, query in SETS.items():
        table = judge.read(query).to_arrow_table()
        truth = np.array([LABELS.index(label) for label in table["sentiment"].to_pylist()])
        guesses = judge.labels(table, True), judge.labels(table, False), vader(table["text"])
        means = [np.mean([np.mean(own[truth == k] == k) for k in set(truth)]) for own in guesses]
        negative = (f"{np.mean(own == NEGATIVE):.0%}" for own in (truth, guesses[0]))
        yield [name, len(table), *means, *negative]


def stances(judge: Judge) -> Iterator[list[object]]:
    """Among posts that name the target: the chance that one in favour outscores one against."""
    for lang in ("en", "zh"):
        query = f"FROM 'labels/stance.parquet' WHERE stance != 'none' AND lang = '{lang}'"
        table = judge.read(query).to_arrow_table()
        table = table.filter(judge.labels(table, True) >= 0)
        is_for = np.array(table["stance"].to_pylist()) == "favor"
        both = (judge.chances(table, towards) for towards in (True, False))
        scores = (own[:, POSITIVE] - own[:, NEGATIVE] for own in both)
        yield [lang, len(table), *(roc_auc_score(is_for, own) for own in scores)]


def translations(judge: Judge) -> Iterator[list[object]]:
    for split in ("dev", "train"):
        query = f"FROM 'labels/subjects.parquet' WHERE source = 'sib200' AND split = '{split}'"
        tables = (judge.read(f"{query} AND lang = '{lang}' ORDER BY item") for lang in ("en", "zh"))
        english, chinese = (judge.labels(table.to_arrow_table(), False) for table in tables)
        neutral = (np.mean(own == NEUTRAL) for own in (english, chinese))
        yield [split, len(english), np.mean(english == chinese), *neutral]


def aspect_gaps(folder: Path) -> list[object]:
    """The crowd labelled whole tweets, so this is a rough check of a mood towards an aspect."""
    con = hubbub.connect()
    con.read_parquet(str(folder / "posts" / "airlines.parquet")).create("tweets")
    con.execute("CALL discover_aspects(?, '2015-02')", [list(LEFT_OUT_AIRLINES.values())])
    return list(con.sql(ASPECT_GAPS).fetchall()[0])


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--model", type=lambda name: Model(Path(name)), default=SHIPPED)
    options = parser.parse_args()
    hide_notes()
    judge = Judge(options.data, options.model)
    header = ["macro-recall", "rows", "Hubbub", "on the whole text", "VADER"]
    print_table([*header, "negative by people", "by Hubbub"], recalls(judge))
    print_table(["stance, AUC", "posts", "towards the target", "whole text"], stances(judge))
    print_table(["sib200", "pairs", "same label", "neutral, en", "zh"], translations(judge))
    if options.model is SHIPPED:
        header = ["airline aspects", "mean gap to the crowd's negative share", "signed"]
        print_table(header, [aspect_gaps(options.data)])


if __name__ == "__main__":
    main()
