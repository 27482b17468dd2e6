"""Runs the `sql` and `python` blocks of the README and of every page, in order.

Each page gets a folder with a fresh `hubbub-demo.duckdb`, on which its SQL runs. To skip a block,
put `<!-- not run: the reason -->` on the line before it. The tutorial's shell commands run too.
"""

import gc
import re
import shlex
import shutil
from pathlib import Path

import pytest

import hubbub
from hubbub.cli.app import run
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
    page.relative_to(ROOT).as_posix(): found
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


def test_the_readmes_question_has_the_answer_that_it_gives(demo_file, tmp_path):
    (_, _, question), *_ = PAGES["README.md"]
    with hubbub.connect(shutil.copy(demo_file, tmp_path)) as con:
        leading = {aspect for aspect, *_ in con.execute(question).fetchmany(4)}
    assert leading == {"road noise", "touch screen", "噪音", "触摸屏"}


def test_the_tutorial_leads_to_its_report(demo_file, tmp_path, monkeypatch, capsys):
    shutil.copy(demo_file, tmp_path)
    monkeypatch.chdir(tmp_path)
    tutorial = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    demo, *commands = re.findall(r"(?m)^hubbub (.+)$", tutorial)
    assert demo == "demo"  # Its database is the fixture.
    for command in commands:
        assert run(shlex.split(command)) == 0, command
    shown = capsys.readouterr().out
    assert [
        word for word in ("copies", "concept car", "buttons", "menus") if word not in shown
    ] == []
    report = Path("march.html").read_text(encoding="utf-8")
    assert "road noise" in report
    assert "voltaro" in report
    assert "travel mug" in shown
    assert "travel mug" not in report  # The giveaway is left out.


def test_only_marked_blocks_are_skipped():
    markdown = "```sql\nA\n```\n<!-- not run: needs a file -->\n```sql\nB\n```\n```sh\nC\n```\n"
    assert examples(markdown + "- item\n  ```python\n  D\n  ```\n") == [
        (2, "sql", "A\n"),
        (13, "python", "D\n"),
    ]
