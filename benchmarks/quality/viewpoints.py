"""Viewpoints over days and across languages: python -m benchmarks.quality.viewpoints DATA"""

import re
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_mutual_info_score
from sklearn.preprocessing import normalize

import hubbub
from benchmarks.common import data_parser, hide_notes
from hubbub_udfs.compiled import Floats

SEEDS = range(5)
SET_ASIDE = ["American", "JetBlue", "Southwest"]
STORY_TWEETS = 30
STORY_DAY = "2015-02-22"
# Subjects withheld from the airline stream until STORY_DAY.
LATE_SUBJECTS = [
    "kids?|child|baby",
    "pilot|captain",
    "voucher",
    "miles|points",
    "fees?",
    "email",
    "tarmac|runway",
    "rude",
]
COVID_DAYS = "2020-01-20..2020-02-09"


def discover(tweets: pd.DataFrame, arguments: str) -> dict[str, pd.DataFrame]:
    """The result tables of one call. `assigned` is the tweets with their period and viewpoint."""
    with hubbub.connect() as con:
        con.from_arrow(pa.table(tweets.assign(id=range(len(tweets))))).create("tweets")
        con.execute(f"CALL discover_viewpoints('*', {arguments})").fetchall()
        queries = {
            "viewpoints": "FROM viewpoints",
            "alignments": "FROM viewpoint_alignments",
            "assigned": "SELECT tweets.*, period, coalesce(viewpoint_id, 0) AS viewpoint_id "
            "FROM tweets LEFT JOIN tweet_viewpoints ON tweet_id = id::VARCHAR ORDER BY id",
        }
        return {name: con.sql(query).df() for name, query in queries.items()}


def plain_texts(tweets: pd.DataFrame) -> list[str]:
    return [re.sub(r"@\w+|http\S+", "", text) for text in tweets.text]


def tf_idf(texts: list[str]) -> Floats:
    vectors: Floats = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit_transform(texts)
    return vectors


def follow_days(name: str, tweets: pd.DataFrame) -> None:
    """An id is kept if, of the day before's viewpoints, its own is the closest by TF-IDF."""
    vectors = tf_idf(plain_texts(tweets))
    kept, informations = [], []
    for seed in SEEDS:
        days = []
        for _, day in discover(tweets, f"'all', seed := {seed}")["assigned"].groupby("period"):
            labelled = day.dropna(subset="label")
            informations.append(adjusted_mutual_info_score(labelled.label, labelled.viewpoint_id))
            groups = day.groupby("viewpoint_id").groups
            sums = [np.asarray(vectors[np.array(rows)].sum(axis=0)) for rows in groups.values()]
            days.append((day, np.array(list(groups)), normalize(np.vstack(sums))))
        for (_, old_ids, old), (day, ids, new) in pairwise(days):
            stable = ids[old_ids[(new @ old.T).argmax(axis=1)] == ids]
            kept += list(day.viewpoint_id.isin(stable))
    print(f"{name}: {np.mean(kept):.1%} keep their id; daily AMI {np.mean(informations):.3f}")


def is_born(stream: pd.DataFrame, story: pd.DataFrame, seed: int) -> bool:
    """Whether one new viewpoint holds half of a story's tweets, and they make half of it."""
    late = story.sample(STORY_TWEETS, random_state=seed)
    late = late[["text"]].assign(created_at=pd.Timestamp(STORY_DAY), is_story=True)
    tweets = pd.concat([stream[["text", "created_at"]].assign(is_story=False), late])
    found = discover(tweets, f"'2015-02-17..{STORY_DAY}', seed := {seed}")
    new = found["viewpoints"].query("is_new and period == @STORY_DAY").set_index("viewpoint_id")
    held = found["assigned"].query("is_story").viewpoint_id.value_counts().reindex(new.index)
    return bool((2 * held >= np.maximum(STORY_TWEETS, new.tweets)).any())


def count_births(airlines: pd.DataFrame, crises: pd.DataFrame) -> None:
    english = crises[crises.text.str.contains(" the ")].groupby("label")
    stories = [event for _, event in english if len(event) >= STORY_TWEETS]
    outside = [is_born(airlines, story, seed) for seed, story in enumerate(stories)]
    inside = []
    for subject in LATE_SUBJECTS:
        about = airlines.text.str.contains(rf"\b(?:{subject})\b", case=False)
        inside += [is_born(airlines[~about], airlines[about], seed) for seed in SEEDS[:2]]
    print(f"A crisis among the airline tweets is born in {sum(outside)} of {len(outside)} runs")
    print(f"A withheld airline subject is born in {sum(inside)} of {len(inside)} runs")


def show_pairs(name: str, tweets: pd.DataFrame) -> None:
    """Each pair once, with its labels on the day of its highest similarity, for reading."""
    found = discover(tweets, f"'{COVID_DAYS}'")
    labels = found["viewpoints"].set_index(["period", "viewpoint_id"])
    pairs = found["alignments"].sort_values("similarity", ascending=False)
    pairs = pairs.drop_duplicates(["viewpoint_en", "viewpoint_zh"])
    print(f"{name}: {len(pairs)} aligned pairs")
    for pair in pairs.itertuples():
        english, chinese = (
            labels.loc[pair.period, v] for v in (pair.viewpoint_en, pair.viewpoint_zh)
        )
        print(f"  {pair.similarity:.2f} {english.label} = {chinese.label} ({chinese.label_en})")


def check_alignment(posts: Path) -> None:
    covid = pd.read_parquet(posts / "covid.parquet", columns=["created_at", "text", "lang"])
    show_pairs("Covid", covid)
    weibos = covid[covid.lang == "zh"]
    for name in ("airlines", "crises", "stocks"):
        others = pd.read_parquet(posts / f"{name}.parquet", columns=["text"])
        others = others.sample(len(weibos), random_state=0)
        others = others.assign(created_at=weibos.created_at.to_numpy(), lang="en")
        show_pairs(f"Weibos against {name}", pd.concat([weibos, others]))


def main(folder: Path) -> None:
    hide_notes()
    airlines = pd.read_parquet(folder / "posts/airlines.parquet")
    airlines["label"] = airlines.reason.where(airlines.reason != "Can't Tell")
    aside = airlines[airlines.airline.isin(SET_ASIDE)]
    crises = pd.read_parquet(folder / "posts/crises_typed.parquet").rename(
        columns={"event": "label"}
    )
    crises_aside = crises[crises.label.isin(sorted(set(crises.label))[1::2])]

    follow_days("Airlines", airlines)
    follow_days("Three airlines", aside)
    count_births(airlines, crises_aside)
    check_alignment(folder / "posts")


if __name__ == "__main__":
    main(data_parser(__doc__).parse_args().data)
