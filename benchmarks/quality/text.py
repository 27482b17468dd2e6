"""The English tagger's F1: python -m benchmarks.quality.text DATA_FOLDER [SPLIT]"""

import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.common import print_table
from hubbub_udfs.text.annotation import tag_tokens
from hubbub_udfs.text.corpus import Tag
from hubbub_udfs.text.languages import PIVOT
from training.treebanks import ark_tweets, to_arrays

# ARK's tags for mentions, links, hashtags, emoticons and retweet marks.
NOT_SCORED = list("@U#E~")
CLASSES = {
    "noun": ("NS^Z", [Tag.NOUN, Tag.PROPN]),
    "common noun": ("NS", [Tag.NOUN]),
    "proper noun": ("^Z", [Tag.PROPN]),
    "adjective": ("A", [Tag.ADJ]),
    "verb": ("V", [Tag.VERB, Tag.AUX]),
}
CASES: dict[str, Callable[[str], str]] = {
    "as written": str,
    "Title Case": str.capitalize,
    "ALL CAPS": str.upper,
}


def report_tagger(data: Path, split: str) -> None:
    tweets = ark_tweets(data, split)
    gold = np.array([ark for tweet in tweets for _, ark in tweet])
    scored = ~np.isin(gold, NOT_SCORED)
    rows = []
    for name, case in CASES.items():
        recased = [[(case(token), ark) for token, ark in tweet] for tweet in tweets]
        tags = tag_tokens(*to_arrays(recased, PIVOT))
        scores = []
        for ark_tags, universal_tags in CLASSES.values():
            truth, found = (
                np.isin(gold[scored], list(ark_tags)),
                np.isin(tags[scored], universal_tags),
            )
            scores.append(2 * (truth & found).sum() / (truth.sum() + found.sum()))
        rows.append([name, *scores])
    print_table([f"F1 on {scored.sum():,} tokens of the {split} tweets", *CLASSES], rows)


if __name__ == "__main__":
    report_tagger(Path(sys.argv[1]), sys.argv[2] if len(sys.argv) > 2 else "test")
