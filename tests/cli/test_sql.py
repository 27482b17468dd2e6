import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from hubbub.cli.statements import is_complete

HUBBUB = [sys.executable, "-m", "hubbub"]


def test_a_script_prints_each_query_and_no_status(sql):
    outcome = sql("CREATE TABLE t AS SELECT 'a;b' AS x; FROM t; SELECT 2 AS y")
    assert (outcome.code, outcome.out) == (0, "x\n───\na;b\n\ny\n─\n2\n")


def test_json_is_one_document_though_every_call_runs(sql):
    script = "CALL define_entity('a', ['b']); SELECT keyword FROM entity_keywords; CHECKPOINT"
    assert json.loads(sql(script, "--format", "json").out) == [{"keyword": "b"}]


def test_csv_can_be_marked_for_excel(sql):
    assert sql("SELECT '油' AS a", "--format", "csv", "--bom").out == "\ufeffa\n油\n"


def test_sql_comes_from_a_file_as_windows_saves_it(sql):
    Path("q.sql").write_bytes("-- note\r\nSELECT '油' AS a;\r\n".encode("utf-8-sig"))
    assert sql("-f", "q.sql", "--format", "csv").out == "a\n油\n"
    Path("q.sql").write_bytes("SELECT '油'".encode("gb18030"))
    assert "UTF-8" in sql("-f", "q.sql").error
    assert sql("-f", "none.sql").error == "Error: none.sql: No such file or directory."


def test_sql_can_open_with_a_comment(sql):
    assert sql("-- why\nSELECT 1 AS a", "--format", "csv").out == "a\n1\n"


def test_an_argument_in_another_encoding_is_refused(sql):
    assert "UTF-8" in sql("SELECT '\udcff'").error


def test_sql_comes_from_standard_input(sql, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"SELECT 1 AS a")))
    assert sql("--format", "csv").out == "a\n1\n"


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("SELECT 1;\nSELEC 1", 'syntax error at or near "SELEC" (line 2)'),
        ("FROM aspcts", "aspcts does not exist"),
        ("CALL define_entity(NULL, ['a'])", "NULL"),
        ("SELECT error('a' || chr(27) || '[2J')", r"a\u001b[2J"),
    ],
)
def test_an_error_is_one_line_and_no_output(sql, script, words):
    outcome = sql(script, "--format", "csv")
    assert (outcome.code, outcome.out) == (1, "")
    assert words in outcome.error


def test_an_error_after_the_first_rows_is_still_an_error(sql):
    script = "SELECT if(range > 3e6, error('late'), 1) FROM range(4000000) WHERE range % 50 = 0"
    assert sql(script, "--format", "csv").error == "Error: late"


def test_notes_go_to_standard_error(sql):
    outcome = sql(
        """CREATE TABLE tweets AS SELECT 1 id, DATE '2013-03-05' created_at, 'nice car' AS text;
        SELECT count(*) AS n FROM discover_viewpoints('car', '2013-03')""",
        *("--format", "csv"),
    )
    assert (outcome.code, outcome.out) == (0, "n\n1\n")
    assert "Note: No tweets about 'car' in 30 of the 31 days" in outcome.err


def test_misuse_exits_with_2(hubbub_cli):
    outcome = hubbub_cli("sql", ":memory:", "SELECT 1", "--format", "xml")
    assert outcome.code == 2
    assert outcome.error.endswith("See: hubbub sql --help")


def test_a_mistyped_database_is_not_created(hubbub_cli):
    assert hubbub_cli("sql", "tweets.duckdb", "CREATE TABLE t AS SELECT 1").code == 0
    assert "Did you mean tweets.duckdb?" in hubbub_cli("sql", "twets.duckdb", "FROM t").error
    assert not Path("twets.duckdb").exists()


def test_a_new_database_stays_only_if_something_reached_it(hubbub_cli):
    assert hubbub_cli("sql", "a.duckdb", "CREATE TABLE t AS FROM nothing").code == 1
    assert hubbub_cli("sql", "b.duckdb", "CREATE TABLE t AS SELECT 1; FROM nothing").code == 1
    assert hubbub_cli("sql", "c.duckdb", "SELECT 1", "--create").code == 0
    assert sorted(path.name for path in Path().iterdir()) == ["b.duckdb", "c.duckdb"]


def test_read_only_refuses_a_change(hubbub_cli):
    hubbub_cli("sql", "a.duckdb", "CREATE TABLE t AS SELECT 1")
    assert "read-only" in hubbub_cli("sql", "a.duckdb", "DROP TABLE t", "--read-only").error


def test_an_endless_result_streams_until_the_pipe_closes():
    command = [*HUBBUB, "sql", ":memory:", "FROM range(1000000000000)", "--format", "csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"range\n"
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (141, b"")


@pytest.mark.parametrize(
    ("text", "complete"),
    [
        ("SELECT 1;", True),
        ("SELECT '油耗' ; -- why", True),
        ("", True),
        ("SELECT 1", False),
        ("SELECT 'a;", False),
        ("SELECT 1 -- a;", False),
        ("SELECT 1; SELECT", False),
    ],
)
def test_the_prompt_knows_when_a_statement_has_ended(text, complete):
    assert is_complete(text) is complete


def test_the_prompt_goes_on_after_an_error(sql, monkeypatch):
    typed = io.StringIO("FROM nothing;\n.help define_entity\n.format csv\nSELECT\n42 AS a;\n")
    typed.isatty = lambda: True
    monkeypatch.setattr(sys, "stdin", typed)
    outcome = sql()
    assert outcome.code == 0
    assert "nothing does not exist" in outcome.err
    assert "define_entity(name, keywords" in outcome.err
    assert "a\n42\n" in outcome.out


@pytest.mark.parametrize("ending", ["; -- One.", ";\n/* 一 */\n", " -- One.", ";; -- One."])
def test_a_comment_may_follow_the_last_statement(sql, ending):
    assert sql(f"SELECT 1 AS a{ending}", "--format", "csv").out == "a\n1\n"
