import re
import shlex
from pathlib import Path

import duckdb


def test_the_demo_shows_its_results_and_its_advice_works(hubbub_cli):
    outcome = hubbub_cli("demo")
    assert outcome.code == 0
    introduction, aspects, spikes, summary = re.split(
        r"  CALL \w+\('hyundai', '2013-03.*", outcome.out
    )
    assert "generated" in introduction
    assert "concept car" in aspects
    assert "travel mug" not in aspects
    assert "road noise" in aspects.partition("top_complaints")[2]
    assert "concept car" in spikes
    assert "Hyundai" in summary
    assert "现代汽车" in summary

    advice = re.search(r"hubbub (sql .*CALL.*)", outcome.out)[1]
    assert "battery range" in hubbub_cli(*shlex.split(advice)).out

    hubbub_cli("sql", "hubbub-demo.duckdb", "CREATE TABLE mine AS SELECT 'kept'")
    assert hubbub_cli("demo").code == 0
    assert "kept" in hubbub_cli("sql", "hubbub-demo.duckdb", "FROM mine").out


def test_the_demo_leaves_other_files_alone(hubbub_cli):
    Path("notes.txt").write_text("mine")
    with duckdb.connect("hubbub-demo.duckdb") as con:
        con.execute("CREATE TABLE tweets AS SELECT 1 AS id")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    for path in before:
        assert "left alone" in hubbub_cli("demo", path.name).error
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
