"""What an import changes in the other procedures."""

import calendar
from datetime import datetime, timedelta
from itertools import combinations

import pyarrow as pa
import pytest

WHAT = "engine wheels brakes mirror seats paint gearbox radio heater wipers horn bumper".split()  # noqa: SIM905
WHEN = [*calendar.day_name, *calendar.month_name[1:6]]
LATE = list(zip(calendar.month_name[1:], WHAT, strict=True))
CHINESE = "发动机 轮胎 刹车 后视镜 座椅 油漆 变速箱 收音机 暖气 雨刷 喇叭 保险杠".split()  # noqa: SIM905


def add_tweets(con, texts):
    times = [datetime(2024, 3, 1) + timedelta(minutes=number) for number in range(len(texts))]
    columns = {"id": range(len(texts)), "created_at": times, "text": texts}
    con.from_arrow(pa.table(columns)).create("tweets")


def import_dumps(con, dumps):
    con.execute("CALL import_wikipedia(?)", [str(dumps)]).fetchall()


def about(name):
    return [
        f"So {name} again: the {WHAT[n]} and {WHAT[n - 5]} on {WHEN[n]}, {WHEN[n - 3]} too"
        for n in range(len(WHAT))
    ]


@pytest.mark.parametrize(
    "procedure", ["discover_aspects", "discover_viewpoints", "summarize_viewpoints"]
)
def test_results_are_stale_after_an_import_but_not_after_the_same_one(con, dumps, procedure):
    add_tweets(con, about("Jaguar"))

    def runs():
        return con.execute(f"SELECT DISTINCT run_id FROM {procedure}('*', 'all')").fetchall()

    assert runs() == [(1,)]
    for _ in range(2):
        import_dumps(con, dumps)
        assert runs() == [(2,)]
    con.execute("DELETE FROM wikipedia_anchors")
    assert runs() == [(3,)]


def test_the_paper_links_entities_and_aligns_through_their_articles(con, dumps):
    weibos = [
        f"捷豹，{CHINESE[n]}，{CHINESE[n - 5]}，{CHINESE[n - 1]}" for n in range(len(CHINESE))
    ]
    add_tweets(con, about("Jaguar") + weibos)
    import_dumps(con, dumps)
    con.execute("CALL discover_viewpoints('*', 'all', 'day', 1, 'paper')").fetchall()
    focuses = con.execute("SELECT lang, focus FROM viewpoints ORDER BY lang").fetchall()
    assert focuses == [("en", "Jaguar Cars"), ("zh", "捷豹汽車")]
    assert con.execute("SELECT similarity FROM viewpoint_alignments").fetchall() == [(1.0,)]


def test_synonymous_aspects_merge(con, dumps):
    add_tweets(con, [*about("EWR"), *(f"We waited at Newark for {a} {b}s" for a, b in LATE)])

    def airports():
        query = "SELECT tweets FROM discover_aspects('*', 'all') WHERE aspect ~ '(?i)ewr|newark'"
        return con.execute(query).fetchall()

    assert airports() == [(12,), (12,)]
    import_dumps(con, dumps)
    assert airports() == [(24,)]


def test_suggests_the_name_in_the_language_that_is_missed(con, dumps, caplog):
    add_tweets(con, about("Jaguar") * 3 + [f"捷豹汽车的{part}很好" for part in CHINESE] * 3)
    import_dumps(con, dumps)
    con.execute("CALL discover_viewpoints('jaguar', 'all')").fetchall()
    assert "['jaguar', '捷豹汽車', '積架'" in caplog.text


def test_the_default_aligns_viewpoints_that_share_only_an_article(con, dumps):
    subjects = [
        ("Jaguar", "goalkeeper striker referee penalty stadium coach league trophy"),
        ("Volcano", "pastry butter flour oven recipe sugar dough kitchen"),
        ("捷豹", "课本 钢笔 黑板 教室 作业 考试 老师 书包"),
        ("美洲豹", "窗帘 地毯 枕头 沙发 卧室 衣柜 台灯 被子"),
    ]
    texts = [
        f"{first}, {name}, {second}"
        for name, words in subjects
        for first, second in combinations(words.split(), 2)
    ]
    add_tweets(con, texts)

    def pairs():
        con.execute("CALL discover_viewpoints('*', 'all', viewpoints := 2)").fetchall()
        query = "SELECT max(similarity) FROM viewpoint_alignments"
        return con.execute(query).fetchall()[0][0] or 0

    before = pairs()
    import_dumps(con, dumps)
    assert pairs() > max(before + 0.1, 0.5)
