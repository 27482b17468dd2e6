"""How well near-duplicates are grouped: python -m benchmarks.quality.duplicates DATA

Recall is measured on recorded retweets. A merge is counted as false when a tweet shares under half
of its and its leader's words; most such pairs in the stock tweets are still one spam template.
"""

import itertools
from pathlib import Path

import numpy as np
import pyarrow as pa

from benchmarks import common
from benchmarks.common import data_parser, print_table
from hubbub_udfs.compiled import Ints
from hubbub_udfs.text.corpus import Corpus, Flag, analyse
from hubbub_udfs.text.duplicates import group_tweets

NOT_WORDS = int(
    Flag.LINK | Flag.MENTION | Flag.CASHTAG | Flag.NUMBER | Flag.PUNCTUATION | Flag.BOILERPLATE
)


def false_merges(corpus: Corpus, leaders: Ints) -> float:
    words = [
        set(corpus.words[start:end][corpus.flags[start:end] & NOT_WORDS == 0].tolist())
        for start, end in itertools.pairwise(corpus.offsets)
    ]
    pairs = ((own, words[leader]) for own, leader in zip(words, leaders.tolist(), strict=True))
    return float(np.mean([2 * len(a & b) < len(a | b) for a, b in pairs]))


def retweet_recall(posts: pa.Table, leaders: Ints) -> list[str]:
    group_of = dict(zip(posts["id"].to_pylist(), leaders.tolist(), strict=True))
    first_retweets: dict[str, int] = {}
    with_siblings, with_originals = [], []
    for original, leader in zip(posts["retweet_of"].to_pylist(), leaders.tolist(), strict=True):
        if original in group_of:
            with_originals.append(leader == group_of[original])
        if original in first_retweets:
            with_siblings.append(leader == first_retweets[original])
        elif original:
            first_retweets[original] = leader
    return [f"{np.mean(each):.1%} of {len(each):,}" for each in (with_siblings, with_originals)]


def main(folder: Path) -> None:
    rows = []
    for name in ("airlines", "crises", "stocks", "covid"):
        posts = common.posts(folder, name).sort_by("created_at")
        corpus = analyse(posts["text"])
        leaders = group_tweets(corpus)
        recall = retweet_recall(posts, leaders) if "retweet_of" in posts.column_names else []
        rows.append([name, f"{false_merges(corpus, leaders):.2%}", *recall])
    print_table(["tweets", "falsely merged", "retweets with the first", "with the original"], rows)


if __name__ == "__main__":
    main(data_parser(__doc__).parse_args().data)
