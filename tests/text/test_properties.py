"""Properties of the tokenizer and the matcher over generated text.

For a long run that also checks every array index, use an empty cache:

    HUBBUB_FUZZ_ROUNDS=1000 NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR=$(mktemp -d) pytest tests/text
"""

import os
import random
import re

import numpy as np
import pyarrow as pa
import pytest

from hubbub_udfs.text.corpus import Corpus, Flag, Tag, analyse
from hubbub_udfs.text.folding import fold, fold_name, fold_slices, to_text
from hubbub_udfs.text.hashing import hash_words
from hubbub_udfs.text.matching import match
from hubbub_udfs.text.noun_phrases import noun_phrases
from hubbub_udfs.text.tokenizer import find_spans

TEXTS_PER_ROUND = 500
MARKUP = "http https:// www. .com t.co/ amp; &amp; &# &#x &lt; 's RT via ... ab AB"
WEIBO_MARKUP = "展开全文 的微博视频 //@ [心] 2北京 L"
CHARACTERS = "   \n\0#@$&;:.,'’-_/+*%<3()[]…=!xXaAbé1２\u200b\u0301\ufe0f😀🇫漢武汉的の，·"
PIECES = [*CHARACTERS, *MARKUP.split(), *WEIBO_MARKUP.split()]

pytestmark = pytest.mark.parametrize("seed", range(int(os.environ.get("HUBBUB_FUZZ_ROUNDS", "3"))))


def generate(chance, length=30):
    """Text made of the pieces that the rules look for, and of any character at all."""

    def piece():
        code = chance.randrange(chance.choice([0x80, 0x3000, 0x20000, 0x110000]))
        return (
            chance.choice(PIECES)
            if chance.random() < 0.85 or 0xD800 <= code < 0xE000
            else chr(code)
        )

    return "".join(piece() for _ in range(chance.randrange(length)))


@pytest.fixture
def texts(seed):
    chance = random.Random(seed)
    return [generate(chance) for _ in range(TEXTS_PER_ROUND)]


def test_compiled_folding_agrees_with_fold_name(texts):
    lines = to_text(fold(pa.array(texts)).cells).split("\n")[1:-1]
    assert [" ".join(line.split()) for line in lines] == [fold_name(text) for text in texts]


def test_tokens_cover_each_text_once_in_order(texts):
    folded = fold(pa.array(texts))
    spelt, spans = to_text(folded.cells), find_spans(folded)
    tokens = [
        "#" * bool(flags & Flag.HASHTAG) + spelt[start:end]
        for start, end, flags in zip(spans.starts, spans.ends, spans.flags.tolist(), strict=True)
    ]
    assert (spans.starts < spans.ends).all()
    for text, first, stop in zip(texts, spans.offsets[:-1], spans.offsets[1:], strict=True):
        assert "".join(tokens[first:stop]) == fold_name(text).replace(" ", "")


def test_batching_changes_nothing(texts):
    array, keywords = pa.array(texts), ["ab", "武汉", "x*"]
    whole = analyse(array, keywords)
    parts = Corpus.concatenate(
        [analyse(array[at : at + 7], keywords) for at in range(0, len(texts), 7)]
    )
    for name in ("offsets", "words", "tags", "flags", "lang"):
        assert np.array_equal(getattr(whole, name), getattr(parts, name)), name
    assert whole.vocabulary.words == parts.vocabulary.words
    assert np.array_equal(whole.vocabulary.hashes, hash_words(whole.vocabulary.words))
    assert whole.tags.max() <= max(Tag)
    noun_phrases(whole, np.zeros(len(texts), bool)).validate(full=True)


def test_slices_hold_every_text_once(texts):
    chunked = pa.chunked_array([texts[:100], [], texts[100:]], pa.string())
    slices = [to_text(folded.cells[1:]) for folded in fold_slices(chunked, slice_bytes=200)]
    assert "".join(slices) == to_text(fold(pa.array(texts)).cells[1:])


def test_any_keyword_finds_itself_and_its_exclusion_removes_it(seed, texts):
    chance = random.Random(seed)
    for keyword in (generate(chance, 6) for _ in range(20)):
        # An accent needs a letter to sit on, and a star something to follow.
        if re.search(r"^$|^\*|(?<![a-z])[\u0300-\u036f]", fold_name(keyword)):
            continue
        around = pa.array([*texts, f"well {keyword.rstrip('*')} then"])
        assert match(around, [keyword])[-1], keyword
        assert not match(around, [keyword], [keyword]).any()


def test_plain_keywords_match_as_a_regular_expression_would(seed):
    chance = random.Random(seed)
    texts = ["".join(chance.choices("aabB  ,汉", k=chance.randrange(12))) for _ in range(300)]
    patterns = {"ab": r"(?<![ab])ab(?![ab])", "ba*": r"(?<![ab])ba", "汉汉": "汉汉"}
    for keyword, pattern in patterns.items():
        expected = [bool(re.search(pattern, text.lower())) for text in texts]
        assert match(pa.array(texts), [keyword]).tolist() == expected
