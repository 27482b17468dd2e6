from pathlib import Path

import duckdb
import typer

from hubbub.cli import catalog
from hubbub.cli.app import app
from hubbub.cli.reference import reference

DOCS = Path(__file__).parents[2] / "docs"


def test_the_reference_is_current():
    stale = "Run: python -m hubbub.cli.reference docs/reference.md"
    assert (DOCS / "reference.md").read_text(encoding="utf-8") == reference(), stale


def test_every_public_name_is_described(con):
    entries = catalog.entries(con)
    assert {"discover_aspects", "simhash", "aspects"} <= {entry.name for entry in entries}
    assert [entry.name for entry in entries if not entry.description] == []
    assert [e.name for e in entries if e.kind != "table" and not e.signatures] == []


def test_every_public_column_is_described(con):
    undescribed = """SELECT table_name, column_name FROM duckdb_columns()
        WHERE NOT internal AND schema_name = 'main' AND coalesce(comment, '') = ''"""
    assert con.sql(undescribed).fetchall() == []


def test_no_public_function_is_missing_from_the_catalog(con):
    names = "SELECT DISTINCT function_name FROM duckdb_functions() WHERE schema_name = 'main'"
    added = set(con.sql(names).fetchall()) - set(duckdb.connect().sql(names).fetchall())
    public = {name for (name,) in added if not name.startswith("hubbub_")}
    assert public == {entry.name for entry in catalog.entries(con) if entry.kind != "table"}


def test_every_command_and_option_is_documented():
    pages = "".join(page.read_text("utf-8") for page in DOCS.glob("*.md"))
    for name, command in typer.main.get_command(app).commands.items():
        assert f"hubbub {name}" in pages
        flags = [flag for each in command.params for flag in each.opts if flag.startswith("--")]
        assert [flag for flag in flags if flag not in pages] == []
        assert [each.name for each in command.params if not each.help] == []
