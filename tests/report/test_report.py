import html
import json
import re
import subprocess
import sys
from datetime import datetime, timedelta
from itertools import combinations
from pathlib import Path

import pytest

import hubbub
from hubbub.cli.app import run
from hubbub.demo.database import fill
from hubbub_udfs.text.languages import BY_CODE

pytest.importorskip("jinja2", reason="the report extra is not installed")

from hubbub.report import analyses, lists, render
from hubbub.report.quoting import Quoting


class Page:
    def __init__(self, source):
        self.source = source
        self.data = json.loads(re.search(r'<script id="data".*?>(.*?)</script>', source)[1])

    def section(self, name):
        found = re.search(rf'<section id="{name}".*?</section>', self.source, re.DOTALL)
        return found[0] if found else ""

    def text(self, name):
        return " ".join(html.unescape(re.sub("<.*?>", " ", self.section(name))).split())

    def figures(self, name):
        """Each title, with its list's posts, its wordings, and the entries that are in the file."""
        found = re.findall(r'data-list="(\d+)" data-title="(.*?)"', self.section(name))
        return {html.unescape(title): self.entries(int(number)) for number, title in found}

    def entries(self, number):
        posts, wordings, packed = self.data["lists"][number]
        own = zip(packed[::3], packed[1::3], packed[2::3], strict=True)
        return posts, wordings, [(*self.data["posts"][post], n, mood) for post, n, mood in own]

    def size(self, name, title):
        """The number of posts that a figure opens. The title may leave out a gloss."""
        own = {re.sub(r" \(.*?\)", "", each): found for each, found in self.figures(name).items()}
        return sum(entry[4] for entry in own[title][2]) if title in own else 0


@pytest.fixture
def demo(con):
    fill(con)
    return con


@pytest.fixture(scope="module")
def database():
    with hubbub.connect() as con:
        fill(con)
        yield con


@pytest.fixture(scope="module")
def march(database):
    return Page(render(database, "Hyundai", "2013-03", rivals=["voltaro"]))


def test_the_largest_complaint_and_praise_come_first(march):
    complaints, praise = march.text("answer").split("Most praised")
    assert re.match(r"Largest complaints (touch screen|road noise) \d+ people", complaints)
    assert re.match(r" (fuel economy|油耗)", praise)
    assert re.search(r"concept car ↑ 0% to \d+%", march.text("changes"))
    assert "retweets or near-copies" in march.text("caveats")
    assert "CALL" not in march.source


def test_each_figure_opens_as_many_posts_as_its_procedure_counts(march, database):
    def check(query, section, title):
        rows = database.sql(query.replace("...", "'hyundai', '2013-03'")).to_dicts()
        assert rows
        assert [march.size(section, title.format(**row)) for row in rows] == [r["n"] for r in rows]

    counts = "SELECT *, tweets AS n FROM"
    check(f"{counts} top_complaints(..., k := 4)", "answer", "Complaints about {aspect} · hyundai")
    check(
        f"{counts} top_praise('voltaro', '2013-03', k := 2)",
        "rivals",
        "Praise for {aspect} · voltaro",
    )
    check(f"{counts} aspects", "aspects", "{aspect}")
    check(f"{counts} changes WHERE rank <= 3", "changes", "{aspect} · March 2013")
    before = "SELECT aspect, baseline_tweets AS n FROM changes WHERE rank <= 3"
    check(before, "changes", "{aspect} · February 2013")
    check(
        f"{counts} entity_comparisons WHERE relation = 'distinctive'",
        "rivals",
        "{aspect} · {entity}",
    )
    check(f"{counts} top_mentions(..., k := 5)", "names", "{name}")
    check(f"{counts} top_authors(..., k := 10)", "names", "Posts by {author}")
    check(
        "SELECT *, retweeted AS n FROM top_authors(..., k := 10)", "names", "Retweets of {author}"
    )
    check(f"{counts} entity_volumes(...)", "timeline", "{period_start.day} Mar 2013")


def test_viewpoints_share_out_every_post_and_a_flood_folds_into_one(march):
    rows = re.findall(r'class="figure" data-list="(\d+)"', march.section("viewpoints"))
    found = [march.entries(int(number)) for number in rows]
    assert sum(posts for posts, _, _ in found) == march.size("changes", "March 2013")
    assert any(posts >= 300 and len(entries) < 5 for posts, _, entries in found)


def test_the_planted_news_is_labelled_on_its_day_and_steady_talk_is_not(march):
    titles = "\n".join(march.figures("timeline"))
    for words, day in [("concept car", 5), ("waiting list", 19), ("优惠", 26)]:
        assert re.search(f"{words}.* · {day} Mar", titles)
    assert not re.search("fuel economy|road noise|warranty", titles)
    assert re.search(
        "5 Mar 2013 was among the busiest[^%]* grew most was [^%]*(concept car|概念车)",
        march.text("timeline"),
    )


def test_only_new_subjects_are_new_and_none_is_among_the_smaller(march):
    rows = march.section("viewpoints").split("<tbody>")
    new = [re.search('dir="auto">(.*?)<', row)[1] for row in rows if "chip new" in row]
    assert any("waiting list" in label for label in new)
    assert not any(re.match("road noise|test drive|fuel economy", label) for label in new)
    smaller = re.findall("<details.*?</details>", march.section("viewpoints"), re.DOTALL)
    assert smaller
    assert "chip new" not in str(smaller)


def test_a_shared_subject_has_one_colour_and_a_gloss(march):
    subjects = march.section("languages").split('class="subject')
    (own,) = (each for each in subjects if '">touch screen' in each and '">触摸屏' in each)
    assert len(set(re.findall(r"border-color:(#\w+)", own))) == 1
    assert re.search(r'<b lang="zh".*?>触摸屏.*?<small lang="en">touch', own)
    assert '<blockquote lang="zh"' in own


def test_languages_other_than_chinese_share_subjects_too(con):
    words = {
        "en": "volcano lava eruption ash crater smoke",
        "es": "volcán lava erupción ceniza cráter humo",
    }
    others = {
        "en": "piano melody concert violin orchestra song",
        "es": "banco cuenta dinero tarjeta crédito pago",
    }
    rows = [
        (", ".join(own), code)
        for code, listed in (*words.items(), *others.items())
        for own in combinations(listed.split(), 3)
    ]
    con.execute("CREATE TABLE tweets (text TEXT, lang TEXT, id INT, created_at DATE)")
    values = [(*row, number, "2013-03-01") for number, row in enumerate(rows)]
    con.executemany("INSERT INTO tweets VALUES (?, ?, ?, ?)", values)
    shared = Page(render(con, "*", "all")).section("languages")
    assert re.search('<b lang="es".*?(volcán|lava|erupción|ceniza|cráter|humo)', shared)
    assert "piano" not in shared


def test_one_busy_days_label_does_not_name_a_viewpoint(demo, monkeypatch):
    def analyse_and_mislabel(*arguments):
        findings = analyses.analyse(*arguments)
        demo.execute("""
            UPDATE viewpoints SET label = 'volcano, ' || label, wordings = 100000
            WHERE period = '2013-03-13' AND viewpoint_id > 0
        """)
        return findings

    monkeypatch.setattr("hubbub.report.page.analyse", analyse_and_mislabel)
    source = render(demo, "voltaro", "2013-03-12..2013-03-13")
    assert demo.sql("FROM viewpoints WHERE label LIKE 'volcano%'").fetchall()
    assert "volcano" not in source


def test_a_coarse_grain_adds_nothing_from_outside_the_period(demo):
    demo.execute("UPDATE tweets SET text = text || ' outsider' WHERE month(created_at) <> 2")
    page = Page(render(demo, "voltaro", "2013-02", grain="week"))
    ((expected,),) = demo.sql("SELECT count(*) FROM entity_tweets('voltaro', '2013-02')").fetchall()
    for name in ("viewpoints", "summaries"):
        assert "outsider" not in str(re.findall("<blockquote.*?</", page.section(name)))
        assert "outsider" not in str(list(page.figures(name).values()))
    weeks = {title: own[0] for title, own in page.figures("summaries").items() if "·" not in title}
    assert list(weeks)[::4] == ["1–3 Feb 2013", "25–28 Feb 2013"]
    assert sum(weeks.values()) == expected


def test_a_long_list_is_a_sample_that_keeps_the_most_repeated(database, march, monkeypatch):
    monkeypatch.setattr(lists, "POSTS_BYTES", 150_000)
    page = Page(render(database, "hyundai", "2013-03"))
    assert len(json.dumps(page.data, ensure_ascii=False, separators=",:").encode()) < 150_000
    for title, (posts, wordings, entries) in page.figures("aspects").items():
        whole = march.figures("aspects")[title]
        assert (posts, wordings) == whole[:2]
        assert 0.75 * min(wordings, page.data["size"]) <= len(entries) <= page.data["size"]
        assert max(entry[4] for entry in entries) == max(entry[4] for entry in whole[2])
    assert page.data["size"] < page.figures("aspects")["fuel economy"][1]


def test_a_short_event_goes_by_the_hour_on_its_own_clocks(demo):
    demo.execute("UPDATE tweets SET author = 'someone'")
    demo.execute("DELETE FROM tweets WHERE created_at::DATE <> '2013-03-05'")
    demo.execute(
        "UPDATE tweets SET created_at = TIMESTAMP '2013-03-05 20:00' + INTERVAL (id % 240) MINUTE"
    )
    page = Page(render(demo, "hyundai", "all", timezone="Asia/Shanghai"))
    assert page.text("summaries").startswith("Hour by hour")
    _, _, entries = page.figures("timeline")["6 Mar 2013, 04:00–05:00"]
    assert {(datetime(1970, 1, 1) + timedelta(minutes=each[2])).hour for each in entries} == {4}
    assert "the second half is compared with the first" in page.text("changes")
    assert "Generated demo data" not in page.source


def test_few_posts_make_no_headline_and_no_percentage(demo):
    demo.execute("UPDATE tweets SET created_at = created_at::DATE")
    demo.execute("DELETE FROM tweets WHERE lang = 'zh' OR id % 4 > 0")
    page = Page(render(demo, "beagle", "2013-02-05"))
    assert "Too few people complain" in page.text("answer")
    assert "too few" in page.text("aspects")
    assert "% negative" not in page.source
    assert "handful of people" in page.text("caveats")
    assert "no times of day" in page.text("caveats")
    assert not page.section("languages")
    assert "Generated demo data" in page.source


def test_a_few_posts_in_another_language_are_only_noted(demo):
    demo.execute("DELETE FROM tweets WHERE lang = 'zh' AND id % 100 > 0")
    page = Page(render(demo, "hyundai", "2013-W10"))
    assert not page.section("languages")
    assert re.search(r"Too few for viewpoints: \d posts? in Chinese", page.text("caveats"))
    assert "tickers" not in page.text("caveats")


def test_stored_results_are_kept_as_the_user_made_them(demo):
    zoned = "'voltaro', '2013-W11', timezone := 'Asia/Shanghai'"
    demo.execute(f"CALL discover_aspects({zoned}, seed := 7, k := 3)").fetchall()
    demo.execute(f"CALL summarize_viewpoints({zoned}, seed := 7, words := 60)").fetchall()
    demo.execute(f"CALL explain_change({zoned}, baseline := '2013-02')").fetchall()
    page = Page(render(demo, "voltaro", "2013-W11"))
    runs = "SELECT max(run_id) FROM (SELECT run_id FROM aspects UNION SELECT run_id FROM summaries)"
    assert demo.sql(runs).fetchall() == [(2,)]
    assert len(page.figures("aspects")) == 3
    assert "February 2013" in page.text("changes")
    assert "11–17 Mar 2013 (Asia/Shanghai)" in page.source


def test_masks_reach_every_part_of_the_file(demo):
    demo.execute(
        "UPDATE tweets SET text = text || ' @nosy_parker, fucking shitshow' WHERE id % 3 = 0"
    )
    source = render(demo, "voltaro", "2013-W11", mask_profanity=True, mask_handles=True)
    assert not re.search("nosy_parker|generated_|fucking|shitshow", source, re.IGNORECASE)
    assert "@•••, f****** s*******" in source


@pytest.mark.parametrize(
    ("text", "lang", "masked"),
    [
        ("RT @Ann_1: hi @Acme", "en", "RT @•••: hi @Acme"),
        ("转发//@小明-同学:真他妈的慢", "zh", "转发//@•••:真他**慢"),
        ("ann@mail.example, @bo@host.example.", "en", "@•••, @•••."),
        ("https://twitter.com/ann/status/1", "en", "https://twitter.com/•••/status/1"),
        ("A classic pass in Scunthorpe @ noon", "en", "A classic pass in Scunthorpe @ noon"),
        ("con gusto, MIERDA", "es", "con gusto, M*****"),
        ("quel con, WTF", "fr", "quel c**, W**"),
    ],
)
def test_masks(text, lang, masked):
    assert Quoting(["acme"], True, True, usages={}).post(text, lang) == masked
    assert Quoting(["acme"], False, False, usages={}).post(text, lang) == text


def test_every_language_has_a_list_of_profanity():
    listed = Path(lists.__file__).with_name("profanity.toml").read_text(encoding="utf-8")
    assert set(BY_CODE) <= set(re.findall(r"^(\w+) =", listed, re.MULTILINE))


HOLDER = """
import duckdb, sys
con = duckdb.connect("my.duckdb")
con.execute("UPDATE tweets SET text = text || ' uncheckpointed' WHERE day(created_at) = 5")
print(flush=True)
sys.stdin.read()
"""


def test_the_command_writes_the_file_even_while_it_is_held_or_says_why_not(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    with hubbub.connect("my.duckdb") as con:
        fill(con)
    for entity, options, words in [
        ("hundai", "-o a.html", "No tweets about 'hundai'"),
        ("hyundai", "-o a.html --rival voltro", "No tweets about 'voltro'"),
        ("hyundai", "-o a.html --baseline 1999", "No tweets about 'hyundai' in 1999"),
        ("hyundai", "-o my.duckdb", "not an HTML file"),
        ("hyundai", "-o nowhere/a.html", "no folder"),
    ]:
        assert run(["report", "my.duckdb", entity, "2013-03-05", *options.split()]) == 1
        assert words in capsys.readouterr().err
    assert not Path("a.html").exists()

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLDER], **pipes) as holder:
        holder.stdout.readline()
        assert Path("my.duckdb.wal").exists()
        assert run(["report", "my.duckdb", "hyundai", "2013-03-05", "-o", "a.html"]) == 0
    assert "works on a copy" in capsys.readouterr().err
    page = Page(Path("a.html").read_text(encoding="utf-8"))
    assert "concept car" in page.text("aspects")
    assert "uncheckpointed" in page.text("answer")
