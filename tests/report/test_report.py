import json
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

import hubbub
from hubbub.cli.app import run
from hubbub.demo.database import fill

pytest.importorskip("altair", reason="the report extra is not installed")

from hubbub.report import render


@pytest.fixture
def demo(con):
    fill(con)
    return con


@pytest.fixture(scope="module")
def march():
    with hubbub.connect() as con:
        fill(con)
        return render(con, "Hyundai", "2013-03"), con.sql("FROM aspects").to_dicts()


def section(page, name):
    found = re.search(rf'<section id="{name}">(.*?)</section>', page, re.DOTALL)
    return found and found[1]


def charts(html):
    specs = re.findall(r'<script type="application/json">(.*?)</script>', html)
    return [json.loads(spec) for spec in specs]


def day(milliseconds):
    return datetime.fromtimestamp(milliseconds / 1000, UTC).day


def test_the_planted_news_is_labelled_on_its_day_and_steady_talk_is_not(march):
    (timeline,) = charts(section(march[0], "timeline"))
    labels = {day(label["middle"]): label["label"] for label in timeline["datasets"]["labels"]}
    assert "concept car" in labels[5]
    assert "wait" in labels.get(19, "") + labels.get(20, "")
    assert "优惠" in labels[26]
    assert not re.search("fuel economy|road noise|warranty", str(labels))


def test_each_aspects_chart_adds_up_to_its_tweets(march):
    page, aspects = march
    drawn = [chart["datasets"]["bars"] for chart in charts(section(page, "aspects"))]
    expected = [row["tweets"] for row in sorted(aspects, key=lambda row: row["rank"])]
    assert [sum(bar["tweets"] for bar in bars) for bars in drawn] == expected


def test_each_days_viewpoints_add_up_to_the_whole(march):
    for chart in charts(section(march[0], "viewpoints")):
        tops = {bar["at"]: bar["high"] for bar in chart["datasets"]["bars"]}
        assert list(tops.values()) == pytest.approx([1] * 31, abs=0.001)


def test_a_shared_story_is_side_by_side(march):
    pairs = (
        section(march[0], "languages").split('class="columns unpaired"')[0].split("columns pair")
    )
    assert any("touch screen" in pair and "触摸屏" in pair for pair in pairs)


def test_the_charts_are_valid_vega_lite(march):
    import altair

    for name in ("timeline", "aspects", "viewpoints"):
        spec = charts(section(march[0], name))[0]
        few = {dataset: rows[:2] for dataset, rows in spec["datasets"].items()}
        kind = altair.LayerChart if "layer" in spec else altair.Chart
        kind.validate({**spec, "datasets": few})


def test_only_generated_posts_are_called_generated(march, demo):
    assert "Generated demo data" in march[0]
    demo.execute("UPDATE tweets SET author = 'someone'")
    assert "Generated demo data" not in render(demo, "voltaro", "2013-03-12")


def test_one_language_and_too_few_tweets_are_explained(demo):
    demo.execute("DELETE FROM tweets WHERE lang = 'zh'")
    page = render(demo, "beagle", "2013-02-05")
    assert "too few" in section(page, "aspects")
    assert section(page, "languages") is None
    assert "beagle" in section(page, "summaries")


def test_a_few_posts_in_the_other_language_are_only_noted(demo):
    demo.execute("DELETE FROM tweets WHERE lang = 'zh' AND id % 100 > 0")
    page = render(demo, "hyundai", "2013-W10")
    assert section(page, "languages") is None
    assert "Posts in Chinese are too few to show" in page


def test_dates_without_times_get_daily_bars(demo):
    demo.execute("UPDATE tweets SET created_at = created_at::DATE")
    timeline = section(render(demo, "hyundai", "2013-03-03..2013-03-05"), "timeline")
    assert "Posts each day" in timeline
    assert "concept car" in timeline


def test_stored_results_are_kept_as_the_user_made_them(demo):
    settings = "'voltaro', '2013-W11', seed := 7, timezone := 'Asia/Shanghai'"
    demo.execute(f"CALL discover_aspects({settings}, k := 3)").fetchall()
    demo.execute(f"CALL summarize_viewpoints({settings}, words := 60)").fetchall()
    page = render(demo, "voltaro", "2013-W11")
    assert demo.sql("SELECT count(*) FROM hubbub_runs").fetchall() == [(2,)]
    assert len(charts(section(page, "aspects"))) == 3
    assert "11 Mar 2013 to 17 Mar 2013" in page


def test_a_coarse_grain_does_not_add_tweets_from_outside_the_period(demo):
    (timeline,) = charts(section(render(demo, "voltaro", "2013-02", grain="week"), "timeline"))
    ((expected,),) = demo.sql("SELECT count(*) FROM entity_tweets('voltaro', '2013-02')").fetchall()
    assert sum(bar["tweets"] for bar in timeline["datasets"]["bars"]) == expected


def test_the_command_writes_the_file_or_says_why_not(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with hubbub.connect("my.duckdb") as con:
        fill(con)
    for entity, output, words in [
        ("hundai", "a.html", "No tweets about 'hundai'"),
        ("hyundai", "my.duckdb", "not an HTML file"),
        ("hyundai", "nowhere/a.html", "no folder"),
    ]:
        assert run(["report", "my.duckdb", entity, "2013-03-05", "-o", output]) == 1
        assert words in capsys.readouterr().err
    assert not Path("a.html").exists()
    assert run(["report", "my.duckdb", "hyundai", "2013-03-05", "-o", "a.html"]) == 0
    assert "concept car" in Path("a.html").read_text(encoding="utf-8")
