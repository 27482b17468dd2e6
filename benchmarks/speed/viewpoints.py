"""The viewpoint sampler beside tomotopy's LDA: python -m benchmarks.speed.viewpoints DATA"""

from functools import partial
from pathlib import Path

import numpy as np
import tomotopy

from benchmarks import common
from benchmarks.common import data_parser, print_table, seconds
from hubbub_udfs.text.corpus import analyse
from hubbub_udfs.text.ragged import offsets_of
from hubbub_udfs.viewpoints import pooled
from hubbub_udfs.viewpoints.entities import most_specific_names
from hubbub_udfs.viewpoints.memory import Memory
from hubbub_udfs.viewpoints.posts import read_posts

VIEWPOINTS = 20
SWEEPS = 50
REPEATS = 3


def main(folder: Path) -> None:
    """Both sample the same words of the same tweets, on one core."""
    corpus = analyse(common.posts(folder, "airlines")["text"])
    ones = np.ones(len(corpus), int)
    posts = read_posts(corpus, ones, ones.copy, most_specific_names(corpus), Memory.empty())
    owners, terms = posts.bags
    offsets = offsets_of(np.bincount(owners, minlength=len(posts)))
    tweets, random = pooled.TermSets(offsets, terms), np.random.default_rng(0)
    slots = random.integers(VIEWPOINTS, size=len(posts), dtype=np.int32)
    counts = pooled.count(tweets, slots, np.zeros((len(posts.stems), VIEWPOINTS), np.float32))
    affinity = np.ones((len(posts), VIEWPOINTS), np.float32)

    def sample() -> None:
        for _ in range(SWEEPS):
            pooled.sweep(tweets, affinity, random.random(len(posts)), slots, counts)

    lda = tomotopy.LDAModel(k=VIEWPOINTS, seed=0)
    for bag in np.split(terms, offsets[1:-1]):
        lda.add_doc([posts.words[term] for term in bag])
    ours, theirs = (
        SWEEPS * len(terms) / seconds(work, REPEATS)
        for work in (sample, partial(lda.train, SWEEPS, workers=1))
    )
    print_table(
        ["token updates a second", "tomotopy's", "ratio"],
        [[round(ours), round(theirs), f"{ours / theirs:.1f} ×"]],
    )


if __name__ == "__main__":
    main(data_parser(__doc__).parse_args().data)
