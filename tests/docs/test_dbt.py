"""Runs the dbt recipe as it is written. dbt's pins clash with mypy's, so it has its own venv."""

import re
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

import hubbub
from hubbub.demo.database import fill

pytest.importorskip("dbt.adapters.duckdb", reason="dbt-duckdb is not installed")

RECIPES = (Path(__file__).parents[2] / "docs" / "recipes.md").read_text(encoding="utf-8")
PROJECT = """\
name: listening
profile: listening
flags: {send_anonymous_usage_stats: false}
"""


def block(language):
    return re.search(rf"```{language}\n(.*?)```", RECIPES, re.DOTALL)[1]


@pytest.mark.parametrize("dbt_builds_tweets", [False, True])
def test_a_model_selects_from_a_procedure(tmp_path, dbt_builds_tweets):
    models, model = tmp_path / "models", block("jinja")
    models.mkdir()
    with hubbub.connect(tmp_path / "hubbub-demo.duckdb") as con:
        fill(con)
        if dbt_builds_tweets:
            con.execute("ALTER TABLE tweets RENAME TO posts")
            (models / "tweets.sql").write_text("SELECT * FROM posts")
            model += re.search(r"`(-- depends_on.*?)`", RECIPES)[1] + "\n"
    (models / "monthly_aspects.sql").write_text(model)
    (tmp_path / "profiles.yml").write_text(block("yaml"))
    (tmp_path / "dbt_project.yml").write_text(PROJECT)

    command = [Path(sys.executable).with_name("dbt"), "run", "--profiles-dir", "."]
    for _ in range(2):
        outcome = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert outcome.returncode == 0, outcome.stdout + outcome.stderr

    with duckdb.connect(tmp_path / "hubbub-demo.duckdb", read_only=True) as plain:
        rows = plain.sql("SELECT period, aspect FROM monthly_aspects").fetchall()
    assert len(rows) == 15
    assert ("2013-03", "fuel economy") in rows
