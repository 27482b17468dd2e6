import json
from pathlib import Path

import typer

from hubbub.cli.app import app

WEIBOS = "id,时间,内容\n1,01月20日 23:38,今天天气很好\n"


def test_files_are_imported_once(hubbub_cli):
    Path("it's.csv").write_text("created_at,text\n2013-03-05 10:00,first\n")
    Path("b.jsonl").write_text('{"created_at": "2013-03-06 10:00", "text": "second"}\n')
    for expected in ([2, 0, 0], [0, 2, 0]):
        outcome = hubbub_cli("import", "my.duckdb", "it's.csv", "b.jsonl", "--format", "json")
        assert list(json.loads(outcome.out)[0].values()) == expected


def test_an_error_names_the_option_that_mends_it(hubbub_cli):
    Path("weibo.csv").write_text(WEIBOS, encoding="gb18030")
    columns = ("--created-at", "时间", "--text", "内容", "--encoding", "gb18030")
    assert "--year 2020" in hubbub_cli("import", "my.duckdb", "weibo.csv", *columns).error
    assert not Path("my.duckdb").exists()

    facts = ("--year", "2020", "--timezone", "Asia/Tokyo")
    assert hubbub_cli("import", "my.duckdb", "weibo.csv", *columns, *facts).code == 0
    stored = hubbub_cli("sql", "my.duckdb", "SELECT created_at FROM tweets", "--format", "csv")
    assert stored.out == "created_at\n2020-01-20 14:38:00\n"


def test_a_data_file_is_not_taken_for_the_database(hubbub_cli):
    Path("a.csv").write_text("created_at,text\n2013-03-05 10:00,first\n")
    assert "not a DuckDB database" in hubbub_cli("import", "a.csv", "a.csv").error
    assert ".duckdb" in hubbub_cli("import", "out.parquet", "a.csv").error


def test_every_argument_of_the_procedure_is_an_option(con):
    query = "SELECT parameters FROM duckdb_functions() WHERE function_name = 'import_tweets'"
    ((parameters,),) = con.sql(query).fetchall()
    options = {each.name for each in typer.main.get_command(app).commands["import"].params}
    assert set(parameters) - options == {"path"}
