import numpy as np
import pytest

from hubbub_udfs.text.dictionary import in_english, translate
from hubbub_udfs.text.hashing import hash_words


@pytest.mark.parametrize(
    ("phrase", "english"),
    [
        ("大学", "university"),
        ("东西", "thing"),
        ("粉丝", "fan"),
        ("巴黎", "Paris"),
        ("试驾", "test drive"),
        ("概念 车", "concept car"),
        ("王小帆", "Wang Xiaofan"),
        ("café", "café"),
    ],
)
def test_a_gloss_is_the_usual_sense_and_not_the_first(phrase, english):
    assert in_english([phrase]) == [english]


def test_a_words_weights_add_up_to_one():
    words = ["phone", "手机", "手机电池", "王小帆", "café"]
    found = translate(words, hash_words(words))
    assert np.bincount(found.rows, found.weights, 5) == pytest.approx([0, 1, 1, 1, 0])
    stems = ["phone", "batteri", "xiaofan"]
    for row, stem in enumerate(hash_words(stems), 1):
        assert stem in found.stems[found.rows == row]
