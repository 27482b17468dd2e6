import pyarrow as pa
import pytest

from hubbub_udfs.text.corpus import Flag, analyse
from hubbub_udfs.text.folding import MAX_TEXT_BYTES, fold_name
from hubbub_udfs.text.hashing import hash_words
from hubbub_udfs.text.tokenizer import tokenize


def words(text, flag=None, keywords=()):
    corpus = analyse(pa.array([text]), keywords)
    chosen = corpus.words if flag is None else corpus.words[corpus.flags & flag != 0]
    return " ".join(corpus.vocabulary.words[word] for word in chosen)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann’s here, we'll go; don't", "ann 's here , we 'll go ; don't"),
        ("C++ c# AT&amp;T covid-19 Wi-Fi O'Neil", "c++ c# at&t covid-19 wi-fi o'neil"),
        ("fish&chips late.No and/or well--yes", "fish & chips late . no and / or well -- yes"),
        ("$1,200.50 is 3.5% at 9:30 in the U.S.", "$ 1,200.50 is 3.5% at 9:30 in the u.s."),
        ("wow!!! what?!", "wow !!! what ? !"),
        ("#Tag#two #1 @Bo_b: $aapl", "tag two # 1 @bo_b : $aapl"),
        ("(https://a.io/x?y=1&z). www.b.de c.ly/D me@e.org", "( http ) . http http http"),
        ("Parkhttps://t.co/x #hatspic.twitter.com/x @bohttp://a.b", "park http hats http @bo http"),
        ("end.pic.twitter.com/x https://pic.twitter.com/x a/b", "end . http http a / b"),
        ("👍🏽❤️🇫🇷🇩🇪 :-) <3 :D re:do", "👍 ❤ 🇫🇷 🇩🇪 :-) <3 :d re : do"),
        ("ＦＵＬＬ 𝐛𝐨𝐥𝐝 ze\u200bro", "full bold zero"),
        ("a\u00a0&lt;b&gt; &#x41;&#66; &bogus;", "a < b > ab & bogus ;"),
        ("我買了iPhone手機", "我 买 了 iphone 手机"),
    ],
)  # fmt: skip
def test_text_splits_into_folded_words(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize(
    ("flag", "expected"),
    [
        (Flag.CAPITALISED, "rt big news cars"),
        (Flag.UPPER, "rt news"),
        (Flag.HASHTAG, "cars"),
        (Flag.MENTION, "@a @b"),
        (Flag.CASHTAG, "$f"),
        (Flag.LINK, "http"),
        (Flag.NUMBER, "12"),
        (Flag.EMOJI, "🚗"),
        (Flag.PUNCTUATION, ":"),
        (Flag.BOILERPLATE, "rt via"),
        (Flag.NEW_LINE, "12"),
    ],
)
def test_flags_say_what_a_token_looked_like(flag, expected):
    assert words("RT @a: Big NEWS via mail\n 12 #Cars $f 🚗 http://t.co/x via @b", flag) == expected


def test_only_a_truncated_text_has_a_cut_off_word():
    assert words("word " * 27 + "trunc…", Flag.CUT_OFF) == "trunc"
    assert words("word " * 24 + "trunc... http://t.co/x", Flag.CUT_OFF) == "trunc"
    assert words("so tired...", Flag.CUT_OFF) == ""
    assert words("word " * 27 + "wait… done", Flag.CUT_OFF) == ""


def test_name_flags_whole_names_only():
    text = "Apple's #AppleWatch #apple @Apple apple-19 pineapple Tim Cook #TimCook cook"
    flagged = words(text, Flag.NAME, ["apple", "tim cook"])
    assert flagged == "apple apple @apple apple-19 tim cook timcook"
    assert words("@AcmeAir acmes", Flag.NAME, ["acme*"]) == "@acmeair acmes"


def test_bare_tokens_hash_like_words_and_keep_chinese_characters_apart():
    tokens = tokenize(pa.array(["Big #Sale http://t.co/x", None, "手機"]))
    assert tokens.offsets.tolist() == [0, 3, 3, 5]
    assert tokens.hashes.tolist() == hash_words(["big", "sale", "http", "手", "机"]).tolist()


def test_hashes_stay_what_the_shipped_weights_were_trained_on():
    assert hash_words(["tweet"]).tolist() == [9221604295297538510]


def test_a_very_long_text_is_read_up_to_the_limit():
    tokens = tokenize(pa.array(["a " * MAX_TEXT_BYTES, "汉" * MAX_TEXT_BYTES, "next"]))
    assert (tokens.offsets[1:] - tokens.offsets[:-1]).tolist() == [50_000, 33_333, 1]


def test_one_long_word_may_hold_any_number_of_names():
    corpus = analyse(pa.array(["a-" * 49_999 + "a"]), ["a"])
    assert (corpus.flags & Flag.NAME != 0).tolist() == [True]


def test_names_fold_case_spaces_and_script_but_not_simplified_words():
    assert fold_name("  Ｏ’Reilly \t&amp; 蘋果 ") == "o'reilly & 苹果"
    assert fold_name("乾隆 著名 什么 瞭望 藉口") == "乾隆 著名 什么 瞭望 藉口"
