"""Runs the `sql` and `python` blocks of the README and of every page, in order.

Each page gets a folder with a fresh `hubbub-demo.duckdb`, on which its SQL runs. To skip a block,
put `<!-- not run: the reason -->` on the line before it.
"""

import gc
import re
import shutil
from pathlib import Path

import pytest

import hubbub
from hubbub.demo.database import fill

ROOT = Path(__file__).parents[2]
DATABASE = "hubbub-demo.duckdb"
BLOCK = re.compile(
    r"(?P<skip><!-- not run: [^\n]+ -->\s*)?^(?P<indent> *)```(?P<language>\w*)\n"
    r"(?P<code>.*?)^ *```$",
    re.DOTALL | re.MULTILINE,
)


def examples(markdown):
    """The line, language and code of each block to run."""
    return [
        (
            markdown.count("\n", 0, block.start("code")) + 1,
            block["language"],
            re.sub(f"(?m)^{block['indent']}", "", block["code"]),
        )
        for block in BLOCK.finditer(markdown)
        if block["language"] in ("sql", "python") and not block["skip"]
    ]


PAGES = {
    page.name: found
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    if (found := examples(page.read_text(encoding="utf-8")))
}


@pytest.fixture(scope="module")
def demo_file(tmp_path_factory):
    """The database as `hubbub demo` leaves it."""
    path = tmp_path_factory.mktemp("demo") / DATABASE
    with hubbub.connect(path) as con:
        fill(con)
        con.execute("CALL discover_aspects('hyundai', '2013-03')").fetchall()
        con.execute("CALL summarize_viewpoints('hyundai', '2013-03-05')").fetchall()
    return path


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_run(page, demo_file, tmp_path, monkeypatch):
    shutil.copy(demo_file, tmp_path)
    monkeypatch.chdir(tmp_path)
    variables, con = {"__name__": "example"}, None
    try:
        for line, language, code in PAGES[page]:
            try:
                if language == "python":
                    exec(compile(code, page, "exec"), variables)
                else:
                    con = con or hubbub.connect(DATABASE)
                    for statement in con.extract_statements(code):
                        con.execute(statement).fetchall()
            except Exception as error:
                error.add_note(f"In the example at {page}:{line}")
                raise
    finally:
        variables.clear()
        con = None
        gc.collect()  # Closes whatever the examples left open.


def test_each_of_the_ten_questions_has_an_answer(demo_file, tmp_path):
    recipes = (ROOT / "docs" / "recipes.md").read_text(encoding="utf-8")
    calls, *queries = (code for *_, code in examples(recipes.partition("## Ten questions")[2]))
    assert len(queries) == 10
    with hubbub.connect(shutil.copy(demo_file, tmp_path)) as con:
        con.execute(calls).fetchall()
        assert [query for query in queries if not con.execute(query).fetchall()] == []


def test_only_marked_blocks_are_skipped():
    markdown = "```sql\nA\n```\n<!-- not run: needs a file -->\n```sql\nB\n```\n```sh\nC\n```\n"
    assert examples(markdown + "- item\n  ```python\n  D\n  ```\n") == [
        (2, "sql", "A\n"),
        (13, "python", "D\n"),
    ]
