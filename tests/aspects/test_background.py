import random

import numpy as np
import pyarrow as pa

from hubbub_udfs.aspects import background


def test_counts_are_those_of_a_plain_search():
    rng = random.Random(0)
    words = [*"abcdefgh", "中"]

    def text(most):
        return " ".join(rng.choices(words, k=rng.randint(1, most)))

    phrases = [{text(4) for _ in range(rng.randint(1, 3))} for _ in range(300)]
    phrases += [*phrases[:50], {" ".join("abcdefg")}]
    texts = [*(text(12) for _ in range(500)), "a b c d e f g", "", None]
    listed, owners = zip(*((each, i) for i, own in enumerate(phrases) for each in own), strict=True)
    index = background.index(pa.array(listed), np.array(owners), len(phrases))

    expected = np.zeros((2, len(phrases) + 1), int)
    for each in (f" {each or ''} " for each in texts):
        held = [any(f" {spelling} " in each for spelling in own) for own in phrases]
        expected[int("中" in each)] += [*held, True]
    assert background.count_tweets(index, pa.array(texts)).tolist() == expected.tolist()
