import pyarrow as pa
import pytest

from hubbub_udfs.text.corpus import Flag, analyse

NOT_PROSE = Flag.BOILERPLATE | Flag.MENTION | Flag.PUNCTUATION | Flag.EMOJI | Flag.LINK


def tokens(text, keywords=()):
    corpus = analyse(pa.array([text]), keywords)
    words = [corpus.vocabulary.words[word] for word in corpus.words]
    return list(zip(words, corpus.flags.tolist(), strict=True))


def flagged(text, flag, keywords=()):
    return [word for word, flags in tokens(text, keywords) if flags & flag]


def test_traditional_reads_as_simplified():
    assert tokens("這個電池的續航很差") == tokens("这个电池的续航很差")


@pytest.mark.parametrize(
    "text",
    [
        "电池很差 ...展开全文c",
        "电池很差O网页链接",
        "电池很差L数码小站的微博视频",
        "电池很差，数码小站的秒拍视频",
        "轉發微博//@数码-小站:回复@小王:电池很差",
        "电池很差[怒][doge]",
        "电池很差2成都·春熙路 \u200b",
        "电池很差2成都",
        "http://t.cn/A1，电池很差 我在:http://t.cn/B2",
    ],
)
def test_only_the_prose_is_left_unflagged(text):
    assert "".join(word for word, flags in tokens(text) if not flags & NOT_PROSE) == "电池很差"


def test_a_count_at_the_end_is_no_place():
    assert flagged("排队等了2小时", Flag.BOILERPLATE) == []


def test_faces_topics_mentions_and_cuts():
    text = "#电池续航# 不行[泪]@数码小站 #快充 屏幕也一…展开全文"
    assert flagged(text, Flag.EMOJI) == ["[泪]"]
    assert "".join(flagged(text, Flag.HASHTAG)) == "电池续航快充"
    assert flagged(text, Flag.MENTION) == ["@数码小站"]
    assert flagged(text, Flag.CUT_OFF) == ["一"]


def test_a_keyword_is_kept_whole_for_its_own_entity_only():
    text = "我觉得蓝色大海汽车不错"
    before = tokens(text)
    assert flagged(text, Flag.NAME, ["藍色大海"]) == ["蓝色大海"]
    assert tokens(text) == before
    assert "蓝色大海" not in dict(before)
