"""Hubbub's objects in a user's database."""

import hashlib
import os
import subprocess
import sys

import duckdb
import pytest

import hubbub
from hubbub.db import install
from streams import add_acme, column


@pytest.mark.parametrize(
    ("statement", "name"),
    [
        ("CREATE TABLE Aspects AS SELECT 1 AS mine", "aspects"),
        ("CREATE VIEW aspect_timeline AS SELECT 1 AS mine", "aspect_timeline"),
        ("CREATE MACRO uniqueness(x) AS x", "uniqueness"),
        ("CREATE SCHEMA hubbub_internal", "hubbub_internal"),
    ],
)
def test_a_clash_of_names_says_which_and_changes_nothing(statement, name):
    con = duckdb.connect()
    tables = con.execute(f"{statement}; SHOW ALL TABLES").fetchall()
    with pytest.raises(hubbub.HubbubError, match=f"did not create: {name}\\."):
        hubbub.load(con)
    assert con.execute("SHOW ALL TABLES").fetchall() == tables


def test_a_table_that_took_the_place_of_ours_is_left_alone(acme):
    acme.execute("CALL discover_aspects('acme', '2013-03')").fetchall()
    acme.execute("CREATE OR REPLACE TABLE aspects AS FROM aspects")
    for call in "discover_aspects('acme', '2013-03', seed := 1)", "drop_results('acme')":
        with pytest.raises(duckdb.Error, match="did not create: aspects"):
            acme.execute(f"CALL {call}").fetchall()
    assert column(acme, "SELECT count(*) FROM aspects") == [4]


def test_a_dropped_table_comes_back(acme):
    rows = column(acme, "SELECT aspect FROM discover_aspects('acme', '2013-03')")
    acme.execute("DROP TABLE aspect_trends")
    with pytest.raises(duckdb.Error, match="aspect_trends was dropped"):
        acme.execute("CALL discover_aspects('acme', '2013-03')").fetchall()
    hubbub.load(acme).execute("CALL discover_aspects('acme', '2013-03')").fetchall()
    assert sorted(column(acme, "SELECT aspect FROM aspect_trends")) == sorted(rows)


def test_a_later_version_migrates_and_an_earlier_one_then_refuses(tmp_path, monkeypatch):
    path = tmp_path / "db.duckdb"
    with hubbub.connect(path) as con:
        add_acme(con)
        rows = con.execute("CALL discover_aspects('acme', '2013-03')").fetchall()
    with monkeypatch.context() as later:
        steps = [*install.migrations(), "ALTER TABLE aspects ADD COLUMN added INT DEFAULT 7;"]
        later.setattr(install, "migrations", lambda: steps)
        with hubbub.connect(path) as con:
            assert con.execute("FROM aspects ORDER BY rank").fetchall() == [(*r, 7) for r in rows]
    with pytest.raises(hubbub.HubbubError, match="Upgrade Hubbub"):
        hubbub.connect(path)


def test_an_upgrade_keeps_a_macro_that_the_user_replaced(con, monkeypatch):
    con.execute("CREATE OR REPLACE MACRO simhash_distance(a, b) AS 'mine'")
    changed = install.code() + "\n-- changed"
    monkeypatch.setattr(install, "code", lambda: changed)
    with pytest.raises(hubbub.HubbubError, match="did not create: simhash_distance"):
        hubbub.load(con)
    assert column(con, "SELECT simhash_distance(1, 2)") == ["mine"]


def test_result_tables_are_flat_and_signed(con):
    kinds = column(
        con,
        "SELECT data_type FROM duckdb_columns() WHERE schema_name = 'main' AND NOT internal",
    )
    assert not [kind for kind in kinds if kind.startswith(("U", "STRUCT", "MAP")) or "[" in kind]


def test_kernels_import_neither_duckdb_nor_hubbub():
    script = """
import importlib, pkgutil, sys, hubbub_udfs
for found in pkgutil.walk_packages(hubbub_udfs.__path__, "hubbub_udfs."):
    importlib.import_module(found.name)
assert len(sys.modules) > 100 and not {"duckdb", "hubbub"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_released_format_never_changes():
    digests = [hashlib.sha256(script.encode()).hexdigest()[:16] for script in install.migrations()]
    assert digests[:1] == ["d81fc48202760c5f"]


def test_a_warm_start_compiles_nothing_and_a_stored_result_loads_no_numba(tmp_path):
    script = """
import sys, hubbub
from hubbub.demo.database import fill
with hubbub.connect(sys.argv[1]) as con:
    if sys.argv[2:]:
        fill(con)
    for options in (["2013-02", "week", "default"], ["2013-03", "month", "paper"]):
        for name in ("discover_aspects", "summarize_viewpoints"):
            call = f"CALL {name}('hyundai', ?, grain := ?, method := ?)"
            assert con.execute(call, options).fetchall()
print("numba is loaded:", "numba" in sys.modules)
"""

    def printed(*arguments):
        command = [sys.executable, "-c", script, *arguments]
        return subprocess.check_output(
            command, text=True, env=os.environ | {"NUMBA_DEBUG_CACHE": "1"}
        )

    printed(tmp_path / "first.duckdb", "fill")
    warm = printed(tmp_path / "second.duckdb", "fill")
    assert "[cache] data loaded" in warm
    assert "[cache] data saved" not in warm
    assert "numba is loaded: False" in printed(tmp_path / "second.duckdb")
