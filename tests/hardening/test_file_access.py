"""Procedures that read files honour DuckDB's settings, also where Python does the reading."""

from pathlib import Path

import duckdb
import pyarrow as pa
import pytest

import hubbub
from hubbub.importing.unrestricted import import_unrestricted

DENIED = "do not allow access to files"


@pytest.fixture
def utf16(export):
    """A file that Python reads, not DuckDB."""
    path = Path(export(100))
    path.write_text(path.read_text(), encoding="utf-16")
    return str(path)


@pytest.mark.parametrize(
    "setting", ["enable_external_access = false", "disabled_filesystems = 'LocalFileSystem'"]
)
def test_no_procedure_reads_or_reveals_a_file(con, export, utf16, tmp_path, setting):
    con.execute("CALL import_tweets(?)", [export()]).fetchall()
    con.execute(f"SET {setting}")
    for path in (export(), utf16, tmp_path, tmp_path / "*.csv", tmp_path / "missing.csv"):
        with pytest.raises(duckdb.InvalidInputException, match=DENIED):
            con.execute("CALL import_tweets(?)", [str(path)]).fetchall()
    with pytest.raises(duckdb.InvalidInputException, match=DENIED):
        con.execute("CALL import_wikipedia(?)", [utf16]).fetchall()


def test_an_allowed_folder_is_readable_but_a_link_out_of_it_is_not(con, export, utf16, tmp_path):
    allowed = tmp_path / "allowed"
    allowed.mkdir()
    Path(export()).rename(allowed / "a.csv")
    con.execute(f"SET allowed_directories = ['{allowed}']; SET enable_external_access = false")
    assert con.execute("CALL import_tweets(?)", [str(allowed)]).fetchall() == [(60, 0, 0)]
    (allowed / "link.csv").symlink_to(utf16)
    for path in (allowed, allowed / ".." / "100.csv"):
        with pytest.raises(duckdb.InvalidInputException, match=DENIED):
            con.execute("CALL import_tweets(?)", [str(path)]).fetchall()


def test_the_owning_program_can_still_import(export):
    with hubbub.connect(enable_external_access=False, lock_configuration=True) as con:
        assert import_unrestricted(con, export()) == (60, 0, 0)
        frame = pa.table({"id": [-1], "date": ["2020-01-01"], "text": ["hi"]})
        assert hubbub.import_frame(con, frame) == (1, 0, 0)
