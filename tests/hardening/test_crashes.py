"""After a kill or a full disk, the tables hold the old contents or the new, whole."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import hubbub

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs fork and resource limits")


def test_a_few_random_kills():
    options = ["--kills", "4", "--steps", "2", "--scale", "0.1"]
    done = subprocess.run(
        [sys.executable, "-m", "benchmarks.kills", *options],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert sum(map(int, re.findall(r"(\d+) (?:old|new) ", done.stdout))) == 4


FULL_DISK = """
    import resource, sys
    import duckdb, hubbub

    database, room, call = sys.argv[1:]
    con = hubbub.connect(database)
    con.execute(f"EXPLAIN {call}")
    unlimited = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(room), unlimited[1]))
    try:
        con.execute(call).fetchall()
    except duckdb.Error as error:
        print(error)
"""


@pytest.mark.parametrize(("tweets", "room"), [(2000, 20_000), (300_000, 1_000_000)])
def test_an_import_that_fills_the_disk_changes_nothing(database, export, in_child, tweets, room):
    call = f"CALL import_tweets('{export(100, tweets)}')"
    message = in_child(FULL_DISK, database, room, call)
    assert "too large" in message
    assert "Python exception" not in message
    with hubbub.connect(database) as con:
        counts = "SELECT (SELECT count(*) FROM tweets), (SELECT count(*) FROM import_files)"
        assert con.sql(counts).fetchall() == [(60, 1)]
        assert con.execute(call).fetchall() == [(tweets, 0, 0)]


def test_a_run_that_fills_the_disk_keeps_the_old_results(database, in_child):
    with hubbub.connect(database) as con:
        old = con.execute("CALL discover_aspects('acme', '2020', k := 2)").fetchall()
    message = in_child(FULL_DISK, database, 500, "CALL discover_aspects('acme', '2020', k := 4)")
    assert "too large" in message
    with hubbub.connect(database) as con:
        assert con.sql("FROM aspects ORDER BY rank").fetchall() == old
