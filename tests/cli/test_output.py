import csv
import io
import json
import random

import duckdb
import pytest
from rich.cells import cell_len

from hubbub.cli import output, table


def printed(capsys, writer, query, *parameters, **options):
    with duckdb.connect() as con:
        writer(con.sql(query, params=parameters), **options)
    return capsys.readouterr().out


def as_csv(capsys, query, *parameters):
    text = printed(capsys, output.write_csv, query, *parameters)
    return list(csv.reader(io.StringIO(text, newline="")))


def test_a_table_aligns_chinese_and_numbers(capsys):
    query = "FROM (VALUES ('油耗', 12, 1 / 3), ('mpg', 3, NULL)) AS t(aspect, tweets, share)"
    assert printed(capsys, output.write_table, query).splitlines() == [
        "aspect  tweets  share",
        "──────  ──────  ─────",
        "油耗        12  0.333",
        "mpg          3   NULL",
    ]


def test_a_tiny_number_is_not_shown_as_zero(capsys):
    assert "1.2e-07" in printed(capsys, output.write_table, "SELECT 1.2e-7 AS x")


@pytest.mark.parametrize("width", [None, 80])
def test_text_is_never_markup_or_an_escape_code(capsys, width):
    text = "[red]a[/red]\x1b[2J\x9b\x07\u202e\rb"
    shown = printed(capsys, output.write_table, "SELECT ? AS t", text, width=width)
    assert shown.splitlines()[2] == r"[red]a[/red]\u001b[2J\u009b\u0007\u202e b"


def test_a_narrow_screen_names_what_it_leaves_out(capsys):
    query = """SELECT 'hyundai' AS entity, 7 AS run_id, range AS rank, 0.5 AS probability,
        repeat('油耗 is low ', 9) AS example FROM range(2)"""
    lines = printed(capsys, output.write_table, query, width=40).splitlines()
    assert lines[0] == "entity: hyundai, run_id: 7"
    assert lines[1].split() == ["rank", "example"]
    assert "No room for probability" in " ".join(lines)
    assert max(map(cell_len, lines)) <= 40


def test_a_screen_counts_the_rows_it_leaves_out(capsys):
    lines = printed(capsys, output.write_table, "FROM range(25000)", width=80).splitlines()
    assert lines[-1].startswith("The first 1,000 of 25,000 rows")


def test_one_enormous_cell_does_not_pad_every_row(capsys):
    query = "SELECT repeat('x', if(range = 0, 100000, 1)) AS a, 1 AS b FROM range(100)"
    assert 100_000 < len(printed(capsys, output.write_table, query)) < 200_000


def test_wrapping_loses_nothing():
    generator = random.Random(0)
    pieces = ["a", "word", " ", "油", "耗", "，", "。", "😊", "https://example.com/" + "x" * 30]
    for _ in range(500):
        text, width = "".join(generator.choices(pieces, k=30)), generator.randint(4, 40)
        lines = table.wrap(text, width)
        assert "".join(lines).replace(" ", "") == text.replace(" ", "")
        assert max(map(cell_len, lines)) <= width


@pytest.mark.parametrize("writer", [output.write_table, output.write_csv, output.write_json])
def test_every_row_of_a_long_result_arrives_in_order(capsys, writer):
    text = printed(capsys, writer, "SELECT range AS n FROM range(25000) ORDER BY n DESC")
    digits = ["".join(filter(str.isdigit, line)) for line in text.splitlines()]
    assert [int(each) for each in digits if each] == list(range(24999, -1, -1))


@pytest.mark.parametrize("text", ["=1+1", "+cmd", "-2+3", "@united hi", "\t=1", " =1", "＝1"])
def test_csv_defuses_formulas(capsys, text):
    assert as_csv(capsys, 'SELECT ? AS "=a"', text) == [["'=a"], ["'" + text]]


def test_csv_keeps_negative_numbers_and_awkward_text(capsys):
    text = 'a,"b";\r\n现代 😊'
    query = "SELECT -3 AS a, -1e-9 AS a, '-2.5' AS b, NULL AS c, ? AS d"
    assert as_csv(capsys, query, text) == [list("aabcd"), ["-3", "-1e-09", "-2.5", "", text]]


def test_csv_keeps_a_row_that_is_one_null(capsys):
    assert as_csv(capsys, "SELECT NULL AS a") == [["a"], [""]]


def test_json_keeps_types_and_is_strictly_valid(capsys):
    query = """SELECT 1 AS a, ['nan'::DOUBLE, '-inf'] AS b, '="NaN" 油' AS c, DATE '2013-03-05' d"""
    rows = json.loads(printed(capsys, output.write_json, query), parse_constant=pytest.fail)
    assert rows == [{"a": 1, "b": [None, None], "c": '="NaN" 油', "d": "2013-03-05"}]
    assert json.loads(printed(capsys, output.write_json, "FROM range(0)")) == []
