import json

import duckdb
import pytest

import hubbub


class Importer:
    """Writes files and imports them through SQL."""

    def __init__(self, con, folder):
        self.con = con
        self.folder = folder

    def write(self, name, content, encoding="utf-8"):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    def call(self, path, **options):
        named = "".join(f", {name} := ${name}" for name in options)
        path = [str(each) for each in path] if isinstance(path, list) else str(path)
        query = f"CALL import_tweets($path{named})"
        return self.con.execute(query, {"path": path, **options}).fetchall()[0]

    def __call__(self, content, name="export.csv", **options):
        return self.call(self.write(name, content), **options)

    def lines(self, *records, name="export.jsonl", **options):
        return self("".join(json.dumps(each) + "\n" for each in records), name, **options)

    def refusal(self, content, name="export.csv", **options):
        with pytest.raises(duckdb.InvalidInputException) as caught:
            self(content, name, **options)
        assert "Python exception" not in str(caught.value)
        return str(caught.value)

    def rows(self, columns="id, created_at::VARCHAR, text", table="tweets"):
        return self.con.sql(f"SELECT {columns} FROM {table} ORDER BY rowid").fetchall()

    def column(self, expression, table="tweets"):
        return [value for (value,) in self.rows(expression, table)]


@pytest.fixture(scope="module")
def shared_con():
    with hubbub.connect() as con:
        yield con


@pytest.fixture
def bring(shared_con, tmp_path):
    """Imports into a database that is emptied between tests, which is quicker than a new one."""
    yield Importer(shared_con, tmp_path)
    shared_con.execute(
        "DROP TABLE IF EXISTS tweets; RESET GLOBAL TimeZone; "
        "DELETE FROM import_files; DELETE FROM import_rejects; DELETE FROM import_leftovers; "
        "DELETE FROM hubbub_internal.import_ends"
    )
