import random

import duckdb
import numpy as np
import pyarrow as pa
import pytest

from hubbub_udfs.text.matching import match

CASES = {
    "apple": (
        ["Apple's", "#apple", "@Apple", "$APPLE", "#AppleWatch", "@Apple_UK", "买Apple手机",
         "#NewApple", "#apple2013", "ＡＰＰＬＥ", "𝐀𝐩𝐩𝐥𝐞", "ap\u200bple", "&quot;apple&quot;",
         "sold.Apple fell", "http://t.co/x apple", "http://t.co/x，apple", "apple/google",
         "Applehttps://t.co/x", "#applepic.twitter.com/x"],
        ["pineapple", "apples", "#applebees", "#APPLEBEES", "PineApple", "http://apple.com/x",
         "see https://t.co/a/apple?b", "www.apple.co.uk", "bit.ly/apple", "tim@apple.com",
         "(http://x.co/#apple)", "", None],
    ),
    "tiger woods": (
        ["Tiger  Woods", "#TigerWoods", "#tigerwoods", "@tiger_woods",
         "tiger\nwoods", "#tiger #woods"],
        ["tiger in the woods", "tiger woodsman", "tiger", "tiger. Woods"],
    ),
    "@united": (["@United", ".@united!", "＠united"],
                ["united we stand", "@UnitedWay", "@united_uk"]),
    "american*": (["@americanair", "American", "#AllAmericans"], ["unamerican", "america"]),
    "武汉": (["武漢", "#武汉加油#", "在武汉市"], ["武 汉", "汉武"]),
    "蘋果 手機": (["苹果手机", "蘋果 手機"], ["苹果和手机"]),
    "c++": (["I like C++.", "c++11", "#c++", "学c++"], ["c", "c+", "abc++", "#c"]),
    "o'reilly": (["O’Reilly's", "o&#39;reilly", "#OReilly"], ["reilly", "o'reillys"]),
    "$aapl": (["$AAPL up", "($aapl)"], ["aapl", "$aaplx", "#aapl"]),
    "#tag": (["#Tag", "a#tag"], ["tag", "#tagline", "#TagLine"]),
    "at&t": (["AT&amp;T", "AT&amp;amp;T", "#ATT"], ["att", "that&this"]),
    "a.b*(": (["a.b*("], ["axb(", "a.bb("]),
    "booking.com": (["Booking.com is down."], ["http://booking.com/x", "booking.com/deal"]),
    "nestlé": (["NESTLÉ", "nestle", "nestle\u0301"], ["nestled", "nestle\u0301d"]),
    "zx-81": (["ZX-81", "zx81", "ZX 81", "#zx81"], ["zx-810", "zx8 1"]),
    "model 3": (["Model3", "model-3"], ["model33"]),
    "s-class": (["S-Class", "#SClass"], ["it's class"]),
    "emile": (["Émile", "E\u0301mile"], ["rémile"]),
    "don": (["Don's"], ["don't"]),
    "ps4": (["#PS4Pro"], ["ps45", "ps4x"]),
    "quorvo": (
        ["QUORVONimboX2的续航", "刚买了QUORVOWatch，不错", "QUORVOX2", "quorvonimbo5 is out",
         "QuorvoWatch", "my quorvowatch", "QUORVOPRO", "买了quorvonimbo", "#quorvox2发布#"],
        ["quorvos", "quorvonian", "quorvofan2015", "@quorvofan7", "quorvoproblems", "http://a.b/QuorvoX"],
    ),
    "wmd": (["WMDWatch"], ["WMDs", "WMDXs"]),
    "us": (["#USAirways"], ["USAirways", "usb3"]),
    "星岚13": (["星岚13", "星岚 13"], ["星岚 130", "星 岚13"]),
    "quorvo手机": (["Quorvo手机", "QUORVO 手机"], ["quorvo的手机"]),
    "quorvo 手表": (["Quorvo手表"], ["quorvo手机"]),
    "x": (["X", "on x."], ["xx", "box"]),
    "🍎": (["a🍎b"], ["🍏"]),
}  # fmt: skip


@pytest.mark.parametrize("keyword", CASES)
def test_keyword_matches_what_people_mean_by_it(keyword):
    matching, others = CASES[keyword]
    texts = matching + others
    found = match(pa.array(texts), [keyword])
    assert [text for text, holds in zip(texts, found, strict=True) if holds] == matching


def test_any_keyword_matches_unless_an_exclusion_does():
    texts = pa.array(["apple pie", "apple watch", "an iPhone", "pie", "iphone, apple pie"])
    assert match(texts, ["apple", "iphone"], ["apple pie"]).tolist() == [0, 1, 1, 0, 0]


@pytest.mark.parametrize("seed", range(3))
def test_many_keywords_find_what_each_finds_alone(seed):
    rng = random.Random(seed)
    pieces = ["a", "b", "ab", "É", "武", "汉", "1", " ", "-", "#", "'", "+"]

    def some(most):
        return "".join(rng.choices(pieces, k=rng.randint(2, most)))

    keywords = [keyword for _ in range(150) if (keyword := some(5).strip())]
    texts = pa.array([some(12) for _ in range(400)])
    alone = np.any([match(texts, [keyword]) for keyword in keywords], axis=0)
    assert 0 < alone.sum() < len(texts)
    assert match(texts, keywords).tolist() == alone.tolist()


@pytest.mark.parametrize(
    "query",
    ["tea OR coffee", "(a OR b) AND c", "tea NOT iced", "a NEAR/5 b", "a|b", "tea -iced", '"a b"'],
)
def test_a_boolean_query_is_no_keyword(con, query):
    con.execute(
        "CREATE TABLE tweets AS SELECT 1 AS id, DATE '2020-01-01' AS created_at, 'a' AS text"
    )
    for statement in ("CALL define_entity('x', [?])", "FROM entity_tweets(?, '2020')"):
        with pytest.raises(duckdb.InvalidInputException, match="Boolean query") as caught:
            con.execute(statement, [query]).fetchall()
        assert "query :=" in str(caught.value)


def test_an_entity_with_a_thousand_keywords(con):
    select = "SELECT n AS id, DATE '2020-01-01' AS created_at, 'model ' || n AS text"
    con.execute(f"CREATE TABLE tweets AS {select} FROM range(990, 1010) AS numbers(n)")
    con.execute("CALL define_entity('x', ?)", [[f"model {n}" for n in range(1000)]]).fetchall()
    assert con.sql("SELECT count(*) FROM entity_tweets('x', '2020')").fetchall() == [(10,)]


def test_names_that_only_resemble_a_query_are_keywords(con):
    names = ["black and white", "Portland OR", "AT&T", "ORAL-B", "tea - iced", "minus -1", "NOTION"]
    assert len(con.execute("CALL define_entity('x', ?)", [names]).fetchall()[0][1]) == len(names)


def test_a_match_never_spans_two_texts():
    assert not match(pa.array(["tiger", "woods", "tiger ", " woods"]), ["tiger woods"]).any()


@pytest.mark.parametrize("keyword", ["", "  ", "\u200b", "*", "\u0301"])
def test_an_empty_keyword_is_refused(keyword):
    with pytest.raises(ValueError, match="is empty"):
        match(pa.array(["text"]), ["apple", keyword])
