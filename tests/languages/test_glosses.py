import numpy as np
import pytest

from hubbub_udfs.text.dictionary import translate
from hubbub_udfs.text.glosses import Usage, gloss
from hubbub_udfs.text.hashing import hash_words
from hubbub_udfs.text.languages import BY_CODE
from hubbub_udfs.text.vocabulary import Vocabulary


@pytest.mark.parametrize(
    ("code", "phrase", "english"),
    [
        ("zh", "大学", "university"),
        ("zh", "东西", "thing"),
        ("zh", "粉丝", "fans"),
        ("zh", "优惠", "discount"),
        ("zh", "巴黎", "Paris"),
        ("zh", "王小帆", "Wang Xiaofan"),
        ("zh", "韩红", "Han Hong"),
        ("zh", "café", "café"),
        ("zh", "瑞德西韦", "remdesivir"),
        ("zh", "莫洛克韦", None),
        ("zh", "莫洛 克 韦", None),
        ("es", "tarjeta de crédito", "credit card"),
        ("es", "puerta amarilla", "yellow door"),
        ("es", "puerta xilquenada", None),
        ("fr", "pain", "bread"),
        ("de", "kundenservice", "customer service"),
        ("id", "air", "water"),
        ("id", "less sugar", "less sugar"),
        ("ja", "電車", "train"),
        ("ja", "服部", "Hattori"),
    ],
)
def test_a_gloss_is_the_usual_sense_or_none(code, phrase, english):
    assert gloss(phrase, BY_CODE[code]) == english


def test_a_name_stays_a_name():
    spanish = BY_CODE["es"]
    assert gloss("flores", spanish).startswith("flower")
    assert gloss("flores", spanish, Usage({"flores"})) == "flores"
    assert gloss("casa de flores", spanish, Usage({"flores"})) == "flores house"
    assert gloss("alemania", spanish, Usage({"alemania"})) == "Germany"


def test_a_clause_keeps_its_order():
    assert gloss("pagar dinero", BY_CODE["es"], Usage(verbs={"pagar"})) == "pay money"


def test_a_words_weights_add_up_to_one():
    words = Vocabulary.of(["手机", "手机电池", "王小帆"])
    found = translate(words, words.hashes, BY_CODE["zh"])
    assert np.bincount(found.rows, found.weights) == pytest.approx([1, 1, 1])
    for row, stem in enumerate(hash_words(["phone", "batteri", "xiaofan"])):
        assert stem in found.stems[found.rows == row]
