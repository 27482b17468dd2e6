"""Whether labels can be believed: python -m benchmarks.quality.viewpoint_labels DATA [--show]"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

import hubbub
from benchmarks import common
from hubbub_udfs.text.corpus import Flag, analyse
from hubbub_udfs.text.languages import by_script

# The file, its brand, the entity's keywords, the period and the grain.
ENTITIES = {
    "United": ("airlines", None, ["united"], "all", "day"),
    "JetBlue": ("airlines", None, ["jetblue"], "all", "day"),
    "Virgin America": ("airlines", None, ["virginamerica"], "all", "day"),
    "John Lewis": ("brands", "john lewis", [], "all", "day"),
    "Talabat": ("brands", "talabat", [], "all", "week"),
    "Midea": ("brands", "midea", [], "2019-11-11..2019-11-17", "day"),
    "Tencent Video": ("brands", "tencent video", ["腾讯视频"], "all", "year"),
    "covid": ("covid", None, ["coronavirus", "covid", "肺炎", "疫情"], "2020-W06", "day"),
    "$AAPL": ("stocks", None, ["$aapl"], "2015-W11", "day"),
    "Sandy": ("crises", None, ["sandy"], "all", "day"),
}


def holds_label(tweets: pd.DataFrame) -> list[bool]:
    """Words are compared by stem. Where no spaces part them, a whole part must be in the text."""
    texts, langs = pa.array([*tweets.text, *tweets.label]), pa.array([*tweets.lang] * 2)
    corpus = analyse(texts, (), langs, tagged=False)
    stems = np.where(corpus.has(Flag.PUNCTUATION), -1, corpus.vocabulary.stems[corpus.words])
    sets = [set(own) - {-1} for own in np.split(stems, corpus.offsets[1:-1])]
    return [
        bool(sets[row] & sets[len(tweets) + row])
        or any(part in text for part in label.split(", ") if not by_script(part).is_spaced)
        for row, (text, label) in enumerate(zip(tweets.text, tweets.label, strict=True))
    ]


def rows(folder: Path, show: bool) -> Iterator[list[object]]:
    for name, (file, brand, keywords, period, grain) in ENTITIES.items():
        with hubbub.connect() as con:
            filters = [("brand", "=", brand)] if brand else None
            con.from_arrow(common.posts(folder, file, filters=filters)).create("tweets")
            if keywords:
                con.execute("CALL define_entity(?, ?)", [name, keywords])
            arguments = [name if keywords else "*", period, grain]
            found = con.execute("CALL discover_viewpoints(?, ?, grain := ?)", arguments).df()
            tweets = con.sql("FROM viewpoint_tweet_texts").df()
        if show:
            print(found[["period", "label", "tweets", "is_new"]].to_string(index=False))
        placed = tweets[tweets.viewpoint_id > 0]
        holds = placed.assign(holds=holds_label(placed)).groupby(["period", "viewpoint_id"]).holds
        shares = holds.sum().sum() / len(placed), holds.mean().min(), 1 - len(placed) / len(tweets)
        yield [name, len(tweets), *(f"{share:.0%}" for share in shares)]


if __name__ == "__main__":
    parser = common.data_parser(__doc__)
    parser.add_argument("--show", action="store_true", help="print the labels, for reading")
    given = parser.parse_args()
    common.hide_notes()
    header = ["entity", "tweets", "hold a word of their label", "in the worst viewpoint", "'other'"]
    common.print_table(header, rows(given.data, given.show))
