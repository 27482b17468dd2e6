import itertools

import numpy as np
import pytest

from benchmarks.wikipedia_dumps import Page, write_language_links, write_pages
from hubbub import demo
from hubbub_udfs.meaning.shipped import SHIPPED
from hubbub_udfs.text.languages import BY_CODE
from hubbub_udfs.viewpoints import clva
from hubbub_udfs.viewpoints.alignment import Side
from hubbub_udfs.viewpoints.memory import Memory

ENGLISH = {
    "Volcano": "lava eruption ash crater magma smoke",
    "Liverpool": "referee goal penalty stadium coach striker",
    "Piano": "melody keyboard concert sonata pianist chord",
}
CHINESE = {
    "火山": "熔岩 喷发 火山灰 火山口 岩浆 烟雾",
    "足球": "裁判 进球 点球 体育场 教练 前锋",
    "银行": "利率 贷款 存款 账户 柜台 信用卡",
}
# The paper's sampler can put two subjects in one viewpoint, so ties must break one way.
PAIRS = """
    SELECT mode(english.text.split_part(' ', 1) ORDER BY english.text DESC),
        mode(chinese.text.split_part('，', 1))
    FROM viewpoint_alignments
    JOIN viewpoint_tweet_texts AS english ON english.viewpoint_id = viewpoint_en
    JOIN viewpoint_tweet_texts AS chinese ON chinese.viewpoint_id = viewpoint_zh
    GROUP BY viewpoint_en, viewpoint_zh
"""


@pytest.fixture
def bilingual(con):
    """Two subjects in both languages, and one in each that the other lacks."""
    texts = [
        separator.join([name, *words])
        for subjects, separator in ((ENGLISH, " and the "), (CHINESE, "，"))
        for name, listed in subjects.items()
        for words in itertools.combinations(listed.split(), 3)
    ]
    con.execute(
        "CREATE TABLE tweets AS SELECT row_number() OVER () AS id, "
        "TIMESTAMP '2024-03-01' + INTERVAL (day) DAY AS created_at, text "
        "FROM unnest(?) AS texts(text), range(2) AS days(day)",
        [texts],
    )
    return con


@pytest.mark.parametrize("method", ["default", "paper"])
def test_shared_subjects_are_paired_and_the_rest_stay_unmatched(bilingual, method, caplog):
    bilingual.execute("CALL discover_viewpoints('*', 'all', method := ?)", [method])
    assert set(bilingual.sql(PAIRS).fetchall()) == {("Volcano", "火山"), ("Liverpool", "足球")}
    assert ("Without Wikipedia" in caplog.text) == (method == "paper")


def test_chinese_viewpoints_have_english_keywords(bilingual):
    bilingual.execute("CALL discover_viewpoints('*', 'all')")
    query = "SELECT label_en, keywords_en FROM viewpoints WHERE keywords LIKE '%贷款%'"
    rows = bilingual.sql(query).fetchall()
    assert rows
    for label, keywords in rows:
        assert label.isascii()
        assert {"loan", "credit card"} <= set(keywords.split(", "))


def test_the_demos_pairs_each_tell_one_story(con):
    con.from_arrow(demo.generate(labelled=True)).create("tweets")
    con.execute("CALL define_entity('hyundai', ['hyundai', '现代汽车'])")
    con.execute("CALL discover_viewpoints('hyundai', '2013-03', grain := 'week')")
    pairs = con.sql("""
        WITH stories AS (
            SELECT viewpoint_id, mode(story) AS story
            FROM tweet_viewpoints JOIN tweets ON id::VARCHAR = tweet_id GROUP BY ALL
        )
        SELECT DISTINCT english.story, chinese.story
        FROM viewpoint_alignments
        JOIN stories AS english ON english.viewpoint_id = viewpoint_en
        JOIN stories AS chinese ON chinese.viewpoint_id = viewpoint_zh
    """).fetchall()
    assert len(pairs) >= 4
    assert ("giveaway", "giveaway") in pairs
    assert all(english == chinese for english, chinese in pairs)


def test_with_wikipedia_the_paper_aligns_by_articles(bilingual, tmp_path, caplog):
    def similarities():
        bilingual.execute("CALL discover_viewpoints('*', 'all', method := 'paper')")
        query = "SELECT max(similarity) FROM viewpoint_alignments GROUP BY period ORDER BY period"
        return [similarity for (similarity,) in bilingual.sql(query).fetchall()]

    assert max(similarities()) < 1
    caplog.clear()
    for lang, subjects in (("en", ENGLISH), ("zh", CHINESE)):
        links = " ".join(f"[[{name}]]" for name in subjects) * 3
        articles = [Page(name, f"{words} " * 20) for name, words in subjects.items()]
        write_pages(tmp_path, lang, [*articles, Page("Index", links)])
    write_language_links(tmp_path, "en", [(1, "zh", "火山"), (2, "zh", "足球")])
    bilingual.execute("CALL import_wikipedia(?)", [str(tmp_path)])

    assert similarities() == pytest.approx([1, 2])  # eq. 3, summed over the days
    assert set(bilingual.sql(PAIRS).fetchall()) == {("Volcano", "火山"), ("Liverpool", "足球")}
    assert "Without Wikipedia" not in caplog.text


def test_entity_similarity_follows_equation_3():
    english = Side(BY_CODE["en"], Memory.empty(), ["a", "b"], np.array([0.5, 0.2]), SHIPPED)
    chinese = Side(BY_CODE["zh"], Memory.empty(), ["c"], np.array([0.4]), SHIPPED)
    articles, before = np.array([[0.9], [0.1]]), np.array([[1.0], [0.0]])
    summed = clva.entity_similarity(lambda *_: articles, english, chinese, before)
    assert summed.ravel() == pytest.approx([1 + 0.9 * 0.5 * 0.4, 0])


def test_the_walk_gives_a_column_to_one_row_only():
    similarity = np.array([[0.3, 0.0], [0.8, 0.0], [0.0, 0.5], [0.0, 0.0]])
    assert clva.walk_pairs(similarity) == [(1, 0), (2, 1)]
    assert clva.walk_pairs(np.zeros((2, 2))) == []
