import numpy as np
import pytest

from hubbub_udfs.groups import best_of_each


@pytest.mark.parametrize("seed", range(5))
def test_the_best_of_each_group_equal_a_plain_sort(seed):
    random = np.random.default_rng(seed)
    groups = random.integers(300, size=2000)
    scores = random.integers(-3, 20, size=2000) * 10.0 ** random.integers(-9, 9, size=2000)
    expected = [
        item
        for group in range(300)
        for item in sorted(np.flatnonzero(groups == group), key=lambda item: -scores[item])[:3]
        if scores[item] > 0
    ]
    assert best_of_each(groups, scores, 3).tolist() == expected
