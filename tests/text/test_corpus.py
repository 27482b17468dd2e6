import pickle

import numpy as np
import pyarrow as pa
import pytest

from hubbub_udfs.text.corpus import Corpus, analyse
from hubbub_udfs.text.hashing import LIKELY_DISTINCT, intern
from hubbub_udfs.text.languages import BY_CODE, OTHER

EN, ZH = BY_CODE["en"].number, BY_CODE["zh"].number


def test_take_picks_tweets_in_the_order_given():
    corpus = analyse(pa.array(["one two", None, "三"])).take(np.array([2, 1, 0, 2]))
    assert corpus.offsets.tolist() == [0, 1, 1, 3, 4]
    assert [corpus.vocabulary.words[word] for word in corpus.words] == ["三", "one", "two", "三"]
    assert corpus.lang.tolist() == [ZH, EN, EN, ZH]


@pytest.mark.parametrize(
    "texts", [pa.array([], pa.string()), pa.chunked_array([], pa.string()), pa.array([None, None])]
)
def test_no_text_gives_no_tokens(texts):
    corpus = Corpus.concatenate([analyse(texts, ["a"], texts)] * 2)
    assert corpus.offsets.tolist() == [0] * (2 * len(texts) + 1)
    assert len(corpus.vocabulary.frequency) == len(corpus.vocabulary.stems) == 0


def test_a_corpus_survives_pickling():
    corpus = pickle.loads(pickle.dumps(analyse(pa.array(["late again", "late"]))))
    assert (corpus.words.tolist(), corpus.vocabulary.words) == ([0, 1, 0], ["late", "again"])


def test_vocabulary_knows_its_words_in_both_languages():
    vocabulary = analyse(
        pa.array(["the 的 people 视频 delays delayed great 失望 💔 zqzq"])
    ).vocabulary
    words = np.array(vocabulary.words)
    assert words[vocabulary.is_stop].tolist() == ["the", "的"]
    assert words[vocabulary.is_generic].tolist() == ["people", "视频"]
    assert [vocabulary.stem_words[stem] for stem in vocabulary.stems[4:6]] == ["delay", "delay"]
    assert np.sign(vocabulary.valence[6:]).tolist() == [1, -1, -1, 0]
    frequency = dict(zip(vocabulary.words, vocabulary.frequency, strict=True))
    assert 0.1 > frequency["the"] > 0.01 > frequency["delays"] > frequency["zqzq"] == 0
    assert 0.1 > frequency["的"] > 0.001 > frequency["失望"] > 1e-6


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("my train is late again", EN),
        ("Los Angeles to San Juan, no es bueno and I am stuck at the gate", EN),
        ("Greetings from 北京, what a city", EN),
        ("@a 😀 #vamos", EN),
        ("ugh (ಠ_ಠ)", EN),
        ("新的iPhone Pro Max很好用", ZH),
        ("夏日の海边真美", ZH),
        ("el tren llega tarde otra vez", BY_CODE["es"].number),
        ("mein Zug ist schon wieder zu spät", BY_CODE["de"].number),
        ("電車がまた遅れています", BY_CODE["ja"].number),
        ("新型ウイルス感染拡大", BY_CODE["ja"].number),
        ("기차가 또 늦어요", OTHER),
        ("이 차 너무 좋아", OTHER),
        ("поезд опять опаздывает", OTHER),
    ],
)
def test_language_is_told_from_script_and_words(text, lang):
    assert analyse(pa.array([text])).lang.tolist() == [lang]


def test_a_given_language_counts():
    langs = ["en", "EN-us", "zh_TW", "ru", "und", "qme", "", None]
    corpus = analyse(pa.array(["火车又晚点了"] * len(langs)), langs=pa.chunked_array([langs]))
    assert corpus.lang.tolist() == [EN, EN, ZH, OTHER, *[ZH] * 4]


@pytest.mark.parametrize("distinct", [0, 50, 2 * LIKELY_DISTINCT])
def test_interning_numbers_hashes_by_first_use(distinct):
    random = np.random.default_rng(0)
    hashes = random.permutation(random.integers(2**64, size=distinct, dtype=np.uint64).repeat(2))
    seen = {}
    numbers, firsts = intern(hashes)
    assert numbers.tolist() == [seen.setdefault(each, len(seen)) for each in hashes.tolist()]
    assert hashes[firsts].tolist() == list(seen)
