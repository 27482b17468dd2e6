"""Topics from five examples: F1 at Hubbub's own cut-off, against people's labels.

The examples are drawn at random from a label's texts, and are not scored. Hubbub's few constants
were chosen on eleven sources, these among them, so no row is held out.
"""

from collections.abc import Iterator
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

import hubbub
from benchmarks.common import data_parser, hide_notes, print_table

EXAMPLES, LABELS, DRAWS = 5, 8, 5
AIRLINES = "SELECT text, reason AS label FROM '{data}/posts/airlines.parquet'"
SUBJECTS = "SELECT text, subject AS label FROM '{data}/labels/subjects.parquet' WHERE "
SOURCES = {
    "airlines": AIRLINES,
    "airlines, complaints only": f"{AIRLINES} WHERE reason IS NOT NULL",
    "banking77": SUBJECTS + "source = 'banking77'",
    "trec_tweets": SUBJECTS + "source = 'trec_tweets'",
    "nlpcc2016 (Chinese)": SUBJECTS + "source = 'nlpcc2016'",
    "xsid, Chinese from English examples": SUBJECTS + "source = 'xsid' AND lang IN ('en', 'zh')",
    "sib200, Chinese from English examples": SUBJECTS
    + "source = 'sib200' AND lang IN ('en', 'zh')",
}


def scores(data: Path, name: str) -> Iterator[tuple[str, float]]:
    query = f"SELECT text, min(label) AS label FROM ({SOURCES[name]}) GROUP BY 1 ORDER BY md5(text)"
    texts = duckdb.connect().execute(query.format(data=data)).df()
    is_scored = texts.text.str.contains("[一-鿿]") if "from English" in name else texts.text.notna()
    pool = texts[~is_scored] if "from English" in name else texts
    random = np.random.default_rng(0)
    with hubbub.connect() as con:
        con.from_df(texts).select("text AS id, DATE '2020-01-01' AS created_at, text").create(
            "tweets"
        )
        for label in pool.label[pool.label != "Can't Tell"].value_counts().index[:LABELS]:
            for _ in range(DRAWS):
                examples = random.choice(pool.text[pool.label == label], EXAMPLES, replace=False)
                con.execute("CALL define_entity('topic', examples := ?)", [list(examples)])
                found = con.sql("SELECT text FROM entity_tweets('topic', '2020')").df().text
                scored = texts[is_scored & ~texts.text.isin(examples)]
                is_found, is_true = scored.text.isin(found), scored.label == label
                yield label, 2 * (is_found & is_true).sum() / (is_found.sum() + is_true.sum())


if __name__ == "__main__":
    hide_notes()
    folder, rows = data_parser(__doc__).parse_args().data, []
    for source in SOURCES:
        found = pd.DataFrame(scores(folder, source), columns=["label", "f1"])
        luggage = found.f1[found.label == "Lost Luggage"]
        rows.append([source, found.f1.mean(), luggage.mean() if len(luggage) else ""])
    print_table(["source", "mean F1", "lost luggage"], rows)
